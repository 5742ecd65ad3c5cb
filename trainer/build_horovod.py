"""Build Horovod, with Gloo, against the installed TensorFlow: python build_horovod.py VERSION [PIP FLAGS].

A plain `pip install horovod` fails, because its XLA operations use headers that TensorFlow has since changed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = {
    "HOROVOD_WITH_TENSORFLOW": "1",
    "HOROVOD_WITH_GLOO": "1",
    "HOROVOD_WITHOUT_MPI": "1",
    "HOROVOD_WITHOUT_PYTORCH": "1",
    "HOROVOD_WITHOUT_MXNET": "1",
    "CMAKE_POLICY_VERSION_MINIMUM": "3.5",  # CMake 4 refuses the versions that its bundled libraries ask for
    "MAKEFLAGS": f"-j{min(os.cpu_count() or 1, 8)}",
}


def pip(action: str, *arguments: str) -> None:
    command = [sys.executable, "-m", "pip", action, "--no-deps", "--no-build-isolation", *arguments]
    subprocess.run(command, env={**SETTINGS, **os.environ}, check=True)


def main(version: str, *pip_flags: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pip("download", "--no-binary", "horovod", "--dest", scratch, f"horovod=={version}")
        source = Path(scratch) / f"horovod-{version}"
        shutil.unpack_archive(f"{source}.tar.gz", scratch)
        recipe = source / "horovod" / "tensorflow" / "CMakeLists.txt"
        lines = recipe.read_text().splitlines(keepends=True)
        recipe.write_text("".join(line for line in lines if "xla_mpi_ops.cc" not in line))
        pip("install", *pip_flags, str(source))


if __name__ == "__main__":
    main(*sys.argv[1:])
