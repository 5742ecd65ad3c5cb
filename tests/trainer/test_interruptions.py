import os
import re
import signal

from tests.trainer.support import finish, latest_step, read_until, scalars, started

NEVER = 10**6


def test_sigterm_saves_the_step_that_was_reached(tmp_path):
    arguments = ["--steps", NEVER, "--checkpoint-every", NEVER, "--log-every", 2]
    with started(tmp_path, "train.py", *arguments) as process:
        read_until(process, "step 2/")
        process.terminate()
        output = finish(process, status=143)
    assert latest_step(tmp_path) == int(re.search(r"stopped by SIGTERM at step (\d+)", output)[1]) > 2


def test_a_kill_during_a_save_leaves_a_whole_checkpoint_and_every_scalar(tmp_path, command):
    checkpoints = tmp_path / "checkpoints"
    with started(
        tmp_path, "train.py", "--steps", NEVER, "--checkpoint-every", 1, "--log-every", 1
    ) as process:
        read_until(process, "step 2/")
        while not (unfinished := frozen_while_saving(process, checkpoints)):
            assert process.poll() is None
    step = latest_step(tmp_path)
    assert unfinished.name.startswith(f"ckpt-{step + 1}_")
    assert list(scalars(tmp_path / "logs", "train/loss")) == list(range(1, step + 2))

    assert f"resumed from step {step}\n" in command("train", "--steps", step + 2)
    assert latest_step(tmp_path) == step + 2
    assert not unfinished.exists()


def frozen_while_saving(process, checkpoints):
    """Freeze the process if it is writing a checkpoint, and give the folder that it writes to."""
    for unfinished in checkpoints.glob("ckpt-*_temp*"):
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        if unfinished.exists():
            return unfinished
        process.send_signal(signal.SIGCONT)
    return None
