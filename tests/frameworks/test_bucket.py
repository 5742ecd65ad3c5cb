"""The SageMaker scenario on this machine, with real rclone and a real S3 server."""

import contextlib
import os
import subprocess
import sys

from tests.support.board import steps
from tests.support.bucket import EVENTS, SECRET, served_bucket, tools
from tests.support.stack import shipped, until
from trainstack.local.ports import free_ports

RUN = "job-1/validation"


@contextlib.contextmanager
def plain_tensorboard(folder):
    port = free_ports(1)
    flags = [f"--logdir={folder}", "--host=127.0.0.1", f"--port={port}", "--reload_interval=1"]
    with subprocess.Popen([sys.executable, "-m", "tensorboard.main", *flags]) as board:
        try:
            yield f"http://127.0.0.1:{port}/"
        finally:
            board.terminate()


def await_step(url, run, step):
    return until(lambda: step in (seen := steps(url, run, "loss")) and seen)


def test_plain_tensorboard_freezes_and_the_sagemaker_stack_does_not(stack, tmp_path):
    board = shipped("sagemaker")["tensorboard"]
    with served_bucket(tmp_path / "s3", board["logdir"]) as bucket:
        copy = tmp_path / "copy"

        def upload_and_sync(run, step):
            bucket.upload(run, step)
            remote = f":s3,provider=Other,endpoint='{bucket.env['AWS_ENDPOINT_URL']}':{bucket.name}/{bucket.prefix}"
            keys = {
                "RCLONE_S3_ACCESS_KEY_ID": bucket.env["AWS_ACCESS_KEY_ID"],
                "RCLONE_S3_SECRET_ACCESS_KEY": SECRET,
            }
            # Even with the temporary files left out.
            command = [tools() / "rclone", "sync", "--config=", f"--include={EVENTS}", remote, copy]
            subprocess.run(command, env=bucket.env | keys, check=True)

        upload_and_sync(RUN, 1)
        with plain_tensorboard(copy) as plain:
            assert await_step(plain, RUN, 1) == [1]
            upload_and_sync(RUN, 2)
            # Two new runs in turn prove a whole pass over the folder since that upload.
            for witness in ("job-2", "job-3"):
                upload_and_sync(witness, 1)
                await_step(plain, witness, 1)
            assert steps(plain, RUN, "loss") == [1]

        bucket.put("job-1/model.tar.gz", b"no event file")
        stack.env["PATH"] += f"{os.pathsep}{tools()}"
        stack.write({"tensorboard": {**board, "env": board["env"] | bucket.env, "syncInterval": 1}})
        stack.set_secret("tensorboard.secrets.AWS_SECRET_ACCESS_KEY", SECRET)
        stack.up()
        url = stack.outputs["tensorboard_url"]
        assert await_step(url, RUN, 2) == [1, 2]
        for step in range(3, 23):
            bucket.upload(RUN, step)
            assert await_step(url, RUN, step) == list(range(1, step + 1))

        (mirror,) = stack.folder.glob(".trainstack/processes/*/*/bucket")
        assert {file.name for file in mirror.rglob("*") if file.is_file()} == {EVENTS}
        assert SECRET not in stack.pulumi("stack", "export").stdout
        stack.destroy()
        assert not stack.processes() and not mirror.exists()
