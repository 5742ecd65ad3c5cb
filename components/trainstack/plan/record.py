"""What is recorded of a run: all that it takes to tell what it was and to repeat it, and no secret."""

import getpass
import os
import re
from typing import Any

from pydantic import SecretStr

from trainstack.config.late import Late
from trainstack.config.loading.python_file import as_data
from trainstack.config.parameters import as_text, without_spelling
from trainstack.plan.code.provenance import provenance
from trainstack.plan.context import StackContext
from trainstack.plan.cost import pod_price
from trainstack.plan.jobs import JobPlan
from trainstack.plan.launch import shipped
from trainstack.runtime.formats import WITHHELD, RecordJson

# Other teams may read the volume, so what looks like a secret is withheld even where it was typed in clear.
_SECRET_NAME = re.compile(r"((^|[_.-])(token|pass|(api)?key|credentials?)|secret|password|passwd)$", re.I)
# But for git's own user name, and a password that is a shell's variable.
_LOGIN_IN_URL = re.compile(r"(?<=://)(?!git@|([^\s:/@]*:)?\$\{?\w+}?@)([^\s:/@]*:[^\s\"']*|[^\s/@]+)(?=@)")


def records_of(job: JobPlan, context: StackContext) -> dict[str, RecordJson]:
    """Return the record of each of the job's runs, by its id."""
    commit, dirty = provenance(job, context)
    config, user = recorded_config(job), _user()
    return {
        run.id: {
            "project": context.project.name,
            "stack": context.stack,
            "component": context.name,
            "fingerprint": run.fingerprint,
            "siblings": run.siblings,
            "edition": job.edition.number,
            "config": config,
            "params": {key: without_spelling(value) for key, value in run.params.items()},
            "params_text": {key: as_text(value) for key, value in run.params.items()},
            "after": {earlier.name: earlier.runs[0].name for earlier in job.after if len(earlier.runs) == 1},
            "image": job.image if job.runtime or not context.local else None,
            "code": shipped(job, context.layout),
            "commit": commit,
            "dirty": dirty,
            "user": user,
            "team": context.team,
            "labels": dict(job.labels),
            "roles": {
                role.name: {
                    "count": role.count,
                    "gpus": role.gpus,
                    "gpu": role.pool.gpu if role.pool and role.gpus else None,
                    "price": None if context.local else pod_price(role),
                }
                for role in job.roles
            },
        }
        for run in job.runs
    }


def recorded_config(job: JobPlan) -> dict[str, Any]:
    config = {key: value for key, value in as_data(job.config).items() if key not in ("params", "sweep")}
    config["image"] = job.image and str(job.image)
    for file in config.get("files", []):
        if "?" in file["url"]:  # as in a signed link
            file["url"] = f"{file['url'].partition('?')[0]}?{WITHHELD}"
    if "env" in config:
        config["env"] = {name: _variable(name, value) for name, value in config["env"].items()}
    if "secrets" in config:
        config["secrets"] = {
            name: source if isinstance(source, dict) else WITHHELD
            for name, source in config["secrets"].items()
        }
    return {key: _without_secrets(value) for key, value in config.items() if value is not None}


def _variable(name: object, value: object) -> object:
    return WITHHELD if _SECRET_NAME.search(str(name)) else value


def _without_secrets(value: object) -> object:
    if isinstance(value, dict):
        if "name" in value and "value" in value:  # a variable in `podSpec`
            value = {**value, "value": _variable(value["name"], value["value"])}
        return {key: _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_secrets(item) for item in value]
    if isinstance(value, Late | SecretStr) or not isinstance(value, str | int | float | None):
        return WITHHELD
    return _LOGIN_IN_URL.sub(WITHHELD, value) if isinstance(value, str) else without_spelling(value)


def _user() -> str | None:
    try:
        return os.environ.get("GITHUB_ACTOR") or getpass.getuser()
    except (KeyError, OSError):  # the uid has no name
        return None
