"""Records of event files, made with TensorBoard's own protobufs and writer."""

import io
import struct

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.tensorflow_stub.pywrap_tensorflow import masked_crc32c
from tensorboard.summary.writer.record_writer import RecordWriter


def record(**fields):
    buffer = io.BytesIO()
    RecordWriter(buffer).write(Event(wall_time=1.5, **fields).SerializeToString())
    return buffer.getvalue()


def scalar(tag, step, value):
    return record(step=step, summary={"value": [{"tag": tag, "simple_value": value}]})


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def huge_image(path, size):
    """A sparse file: one event with an image of that size and the scalar `beside`, then the scalar `after`."""
    head = b""
    for key in (b"\x22", b"\x22", b"\x0a", b"\x2a"):  # the bytes, in an image, in a value, in a summary
        head = key + varint(len(head) + size) + head
    tail = Event(step=1, summary={"value": [{"tag": "beside", "simple_value": 2}]}).SerializeToString()
    length = struct.pack("<Q", len(head) + size + len(tail))
    with open(path, "wb") as file:
        file.write(length + struct.pack("<I", masked_crc32c(length)) + head)
        file.seek(size, io.SEEK_CUR)
        # Its true checksum would take minutes in Python.
        file.write(tail + b"none" + scalar("after", 2, 3))
