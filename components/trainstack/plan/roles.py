"""The roles of a job: how many pods each has, and what each pod gets."""

from dataclasses import dataclass

from trainstack.config.job import JobConfig, Resources, RoleConfig
from trainstack.config.values import mebibytes, millicores


@dataclass(frozen=True)
class Role:
    name: str
    count: int
    gpus: int
    millicores: int | None
    mebibytes: int | None


def plan_roles(job: JobConfig) -> tuple[Role, ...]:
    """The first role leads the run."""
    workers = _role("worker", job.workers, job, job.gpus)
    if job.strategy != "parameter-server":
        return (workers,)
    # TensorFlow's coordinator gives each worker as many replicas as the chief has GPUs, so the chief gets them too.
    chief = () if job.chief is False else (_role("chief", job.chief, job, workers.gpus),)
    return (*chief, workers, _role("ps", job.ps, job, 0))


def _role(name: str, given: object, job: JobConfig, gpus: int | None) -> Role:
    own = given if isinstance(given, Resources) else Resources()
    cpu, memory = own.cpu or job.cpu, own.memory or job.memory
    return Role(
        name,
        own.count if isinstance(own, RoleConfig) else 1,
        (gpus or 0) if own.gpus is None else own.gpus,
        millicores(cpu) if cpu else None,
        mebibytes(memory) if memory else None,
    )
