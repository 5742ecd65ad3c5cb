"""`trainstack diff --deployed`: a stack's files against the runs that are really there."""

from trainstack.config.project import Project
from trainstack.deploy.lookouts import as_planned, lookout_of, moved_files
from trainstack.diff.change import Note, ProjectChange, StackChange
from trainstack.ops.fates import Planned, sentences
from trainstack.ops.outputs import fetch_outputs
from trainstack.planner import load_plan
from trainstack.resources import resources_of


def diff_deployed(project: Project, stack: str | None) -> ProjectChange:
    deployed = fetch_outputs(project, stack)
    name = stack.rpartition("/")[2] if stack else deployed.context.stack
    plan = load_plan(project, name)
    moved = moved_files(deployed.context, plan.context)
    planned, lookout = Planned(plan.jobs, as_planned(resources_of(plan)), moved), lookout_of(deployed)
    objects = {each for run in planned.runs.values() for each in run.objects}
    protected = {run.job: run.protected for run in deployed.runs} | {
        job.name: job.is_protected for job in plan.jobs.values()
    }
    seen = [run for run in lookout.runs() if run.job in protected]
    leaving = [run for run in seen if run.objects[0] not in objects]
    kept = {run.id for run in seen if run.objects[0] in objects}
    resumed = {run.id for run in leaving if planned.keeps(run.id)} - kept
    runs = {
        "start": [run for run in planned.runs if run not in kept | resumed],
        "stop": [
            run.id for run in leaving if run.phase in ("going", "waiting") and not planned.keeps(run.id)
        ],
        "resume": sorted(resumed),
        "keep": sorted(kept),
    }
    fates = list(planned.fates(leaving, lookout))
    abandoned = [fate for fate in fates if fate.kind == "abandoned"]
    notes = [Note("{}", (line,), True) for line in sentences(abandoned)]
    notes += [Note("{}", (line,)) for line in sentences(fate for fate in fates if fate.kind != "abandoned")]
    if any(protected[fate.run.job] for fate in abandoned):
        notes.append(Note("{} would refuse that, because of {}.", ("pulumi up", "protectRunning"), True))
    changes = [StackChange(name, "changed", runs, warnings=notes)] if leaving or runs["start"] else []
    return ProjectChange("what is deployed", "", changes)
