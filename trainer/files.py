"""Writing files that other processes may be reading."""

import os
import uuid
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        partial.write_bytes(content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
