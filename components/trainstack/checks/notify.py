"""Rules for `notify`."""

import json
import re
from collections.abc import Iterator

from pydantic import SecretStr

from trainstack.checks.common import KIND, NO_KUBERNETES_SECRETS, needs_existing_namespace
from trainstack.checks.schedule import sample_names
from trainstack.config.problems import Problem
from trainstack.plan.code.packed import MAX_SHIPPED_BYTES
from trainstack.plan.experiment import Plan
from trainstack.plan.notify import URL

_URL = ("notify", "url")


def notify_problems(plan: Plan) -> Iterator[Problem]:
    notify, context, jobs = plan.notify, plan.context, list(plan.jobs.values())
    if not notify:
        if plan.config.notify:
            message = "is missing; write `{config: NAME}`, and run `pulumi config set --secret NAME`"
            yield Problem(_URL, message)
        return
    url = notify.secrets.own.get(URL)
    is_readable = _URL not in plan.document.encrypted
    if (
        is_readable
        and isinstance(url, SecretStr)
        and not re.fullmatch(r"(?i)https?://\S+\s*", url.get_secret_value())
    ):
        yield Problem(_URL, "is not an http or https URL; to name a Pulumi secret, write `{config: NAME}`")
    if notify.secrets.existing and context.local:
        yield Problem(_URL, NO_KUBERNETES_SECRETS, depends_on=(KIND,))
    elif notify.secrets.existing and not context.cluster.namespace:
        yield needs_existing_namespace(_URL)
    size = 0 if context.local else len(json.dumps(notify.watching(context.stack, jobs, sample_names(jobs))))
    if size > MAX_SHIPPED_BYTES:
        cause = f"the list of runs to watch takes {size:,} bytes, and Kubernetes holds {MAX_SHIPPED_BYTES:,}"
        yield Problem(("notify",), f"{cause}; use fewer trials, shorter names and values, or several stacks")
