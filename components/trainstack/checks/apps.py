"""Rules for TensorBoard and the notebook."""

from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from trainstack.checks.common import (
    KIND,
    NO_KUBERNETES_SECRETS,
    below,
    escapes_root,
    needs_existing_namespace,
)
from trainstack.config.problems import Problem
from trainstack.config.tensorboard import TensorBoardConfig
from trainstack.plan.context import StackContext
from trainstack.plan.identity import RUN_FOLDERS
from trainstack.plan.tensorboard import TensorBoardPlan


def tensorboard_problems(tensorboard: TensorBoardPlan, context: StackContext) -> Iterator[Problem]:
    of_logs = (
        _bucket_problems(tensorboard, context) if tensorboard.config.remote else _folder_problems(tensorboard)
    )
    return below(("tensorboard",), [*_exposure_problems(tensorboard, context), *of_logs])


def notebook_problems(tensorboard: TensorBoardPlan | None) -> Iterator[Problem]:
    """Yield what forbids a notebook beside this TensorBoard, whose login it shares."""
    if not tensorboard:
        message = "needs TensorBoard's login; remove `tensorboard: false`, or set `notebook: false`"
        yield Problem(("notebook",), message)
    elif not tensorboard.login:
        yield Problem(
            ("notebook",), "would let anyone run code; remove `auth: none`, or set `notebook: false`"
        )


def _exposure_problems(tensorboard: TensorBoardPlan, context: StackContext) -> Iterator[Problem]:
    exposure = tensorboard.exposure
    for key in ("ingress_class", "annotations", "tls"):
        if getattr(exposure, key) and not exposure.host:
            message = "belongs to an Ingress, and there is none; add `host`, or remove this"
            yield Problem((to_camel(key),), message, depends_on=(("host",),))
    if tensorboard.config.password is not None and not tensorboard.login:
        yield Problem(("password",), "is of no use with `auth: none`; remove one of the two")
    if exposure.host and tensorboard.login and not exposure.tls and not context.local:
        message = "has no `tls`, so the password travels in clear unless your ingress adds HTTPS; add `tls`"
        yield Problem(("host",), message, warning=True, depends_on=(("tls",),))


def _folder_problems(tensorboard: TensorBoardPlan) -> Iterator[Problem]:
    config = tensorboard.config
    for key in ("env", "secrets", "service_account", "sync_interval", "disk"):
        if getattr(config, key) != TensorBoardConfig.model_fields[key].default:
            message = "is only for logs in a bucket; set `logdir` to its URL, or remove this"
            # A warning, since a team's defaults may hold it for the stacks that do have a bucket.
            yield Problem((to_camel(key),), message, warning=True, depends_on=(("logdir",),))
    logdir = config.logdir or ""
    if logdir.split("/")[0] not in ("", *RUN_FOLDERS.values()) or escapes_root(logdir):
        remedy = "write logs, checkpoints or output, or start with / for a path from the top of the volume"
        yield Problem(("logdir",), f"is not a folder of this stack; {remedy}")


def _bucket_problems(tensorboard: TensorBoardPlan, context: StackContext) -> Iterator[Problem]:
    config = tensorboard.config
    if not tensorboard.mirror:
        forms = (
            "s3://BUCKET/PATH, gs://BUCKET/PATH or https://ACCOUNT.blob.core.windows.net/MAIN_CONTAINER/PATH"
        )
        yield Problem(("logdir",), f"is not a bucket's URL; write {forms}, with no `?`")
    for key in sorted(config.env.keys() & config.secrets.keys()):
        yield Problem(("secrets", key), "is also in `env`; keep one of the two")
    for key in tensorboard.secrets.existing:
        if context.local:
            yield Problem(("secrets", key), NO_KUBERNETES_SECRETS, depends_on=(KIND,))
        elif not context.cluster.namespace:
            yield needs_existing_namespace(("secrets", key))
    if config.service_account and not (context.local or context.cluster.namespace):
        yield needs_existing_namespace(("serviceAccount",))
