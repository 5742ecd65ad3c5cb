"""What `rerun` refuses, warns of and carries over. The volume's side is the same on a cluster."""

import shutil


def fails(stack, *arguments):
    before = stack.file.read_bytes()
    result = stack.trainstack("rerun", *arguments, check=False)
    assert result.returncode and stack.file.read_bytes() == before, result.output
    return result.stderr


def test_in_pulumis_own_file(stack):
    team = stack.folder / "stacks/teams/ours.yaml"
    team.parent.mkdir()
    team.write_text("defaults: {job: {env: {A: old}}}")
    train = {
        "code": "scripts",
        "script": "echo $A $TOKEN {{ params.n }}",
        "params": {"n": 1},
        "after": "first",
    }
    stack.write(
        {
            "team": "ours",
            "jobs": {"first": {"command": "echo 1", "env": {"A": "a", "B": "b"}}, "train": train},
        }
    )
    stack.set_secret("jobs.train.secrets.TOKEN", "hunter2")
    stack.up()
    stack.wait()
    run = f"train/{stack.runs('train')[0]}"
    assert "has a job `first` already" in fails(stack, run, "--as", "first")
    assert "`m` is no parameter of that run; use one of n" in fails(stack, run, "--as", "a", "--set", "m=1")
    assert "would have mistakes" in fails(stack, run, "--as", "a/b")

    text = stack.file.read_text()
    stack.file.write_text(text.replace("echo 1", "echo 2"))
    assert f"followed first/{stack.runs('first')[0]} as it then was" in fails(stack, run, "--as", "a")
    stack.file.write_text(text.replace("TOKEN:", "OTHER:"))
    assert "withholds `secrets.TOKEN`" in fails(stack, run, "--as", "a")
    stack.file.write_text(text)

    team.write_text("defaults: {job: {env: {A: new, B: added}}}")
    said = stack.trainstack("rerun", run, "--as", "again", "--set", "n=a: b, #c").output
    assert "`env.B` differs, by the team's defaults" in said
    assert "hunter2" not in said + stack.file.read_text()
    team.write_text("defaults: {job: {env: {A: old}}}")
    stack.up()
    stack.wait()
    assert stack.console("again") == "old hunter2 a: b, #c\n"

    shutil.rmtree(stack.path("runs").parents[2] / "code")
    assert "is gone from the volume" in fails(stack, run, "--as", "a")


def test_a_python_stack_gets_lines_that_work(stack):
    text = """from trainstack import ExperimentConfig, JobConfig
experiment = ExperimentConfig(tensorboard=False, jobs={
    "train": JobConfig(
        command="echo {{ params.a }} {{ params.b }}", params={"a": [1, None], "b": True}, start_timeout=60,
        code="scripts",
    ),
})
"""
    file = stack.file.with_name(f"{stack.name}.py")
    file.write_text(text)
    stack.up()
    stack.wait()
    run = stack.runs("train")
    code = stack.trainstack("pin", "train").stdout.splitlines()[-1]
    again = stack.trainstack("rerun", "train", "--as", "again")
    assert file.read_text() == text and not again.stderr
    lines = again.stdout.partition("\n\n")[2]
    file.write_text(text.replace('code="scripts",', code).replace("\n})", f"\n{lines}}})"))
    shutil.rmtree(stack.folder / "scripts")
    stack.up()
    stack.wait()
    assert stack.runs("train") == stack.runs("again") == run
    assert stack.console("again") == stack.console() == "[1,null] true\n"
