"""Writes three scalars with nothing but Python, for images that hold no TensorFlow, and notes what it saw."""

import json
import os
import struct
import sys
import time


def checksum(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0x82F63B78 * (crc & 1))
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


with open(os.path.join(sys.argv[2], "events.out.tfevents.1.test"), "wb") as events:
    for step in (1, 2, 3):
        summary = b"\n\x0b\n\x04loss\x15" + struct.pack("<f", 1 / step)
        event = b"\x09" + struct.pack("<d", time.time()) + bytes([0x10, step, 0x2A, len(summary)]) + summary
        size = struct.pack("<Q", len(event))
        events.write(size + checksum(size) + event + checksum(event))
print(
    json.dumps(
        {"in_image": os.path.exists("/inside-the-image"), "env": dict(os.environ), "argv": sys.argv[3:]}
    )
)
