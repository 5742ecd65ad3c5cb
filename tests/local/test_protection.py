import os

from tests.support.pins import Pins
from tests.support.protection import Protection


class TestProtection(Protection):
    pass


class TestPins(Pins):
    def make_big(self, folder):
        (folder / "weights.bin").touch()
        os.truncate(folder / "weights.bin", 65 * 2**20)

    def evict(self, stack):
        (launcher,) = stack.processes_with("launcher")
        launcher.terminate()


def test_up_and_check_warn_of_an_unsteady_python_stack_and_its_effects_come_once(stack):
    text = """
import random, pulumi
from trainstack import ExperimentConfig, JobConfig

print("hello from the stack")
job = JobConfig(command="true", env={"STACK": pulumi.get_stack(), "SEED": %s})
experiment = ExperimentConfig(tensorboard=False, jobs={"train": job})
"""
    file = stack.file.with_name(f"{stack.name}.py")
    file.write_text(text % "random.random()")
    warning = "each time it is read (jobs.train.env.SEED)"
    assert warning in stack.trainstack("check").stderr
    diagnostics = stack.up().output.partition("Diagnostics:")[2]
    assert warning in diagnostics and diagnostics.count("hello from the stack") == 1
    file.write_text(text % 1)
    assert "each time it is read" not in stack.pulumi("preview").output
