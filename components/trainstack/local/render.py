"""All of an experiment's processes, as the components start them."""

from trainstack.local.processes import Process, run_process
from trainstack.local.servers import board_process
from trainstack.plan.experiment import Plan


def render(plan: Plan) -> list[Process]:
    runs = [run_process(plan.site, job, run) for job in plan.jobs.values() for run in job.runs]
    return runs + ([board_process(plan.site, plan.config.board)] if plan.config.board else [])
