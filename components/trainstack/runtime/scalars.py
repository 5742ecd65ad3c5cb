"""Reads the scalars in a TensorBoard event file, without TensorBoard or protobuf.

A file is a row of records: a length, its checksum, an `Event` and its checksum. As in TensorBoard, reading ends at the
first record that is torn or corrupt. Over NFS that may be bytes which are not there yet, so a caller tries again there.
"""

from __future__ import annotations

import functools
import os
import struct
from typing import Iterator, NamedTuple, Optional, Tuple

# The tag, the step, the value, and whether it belongs to the scalars plugin. None says that the event names no plugin,
# which some writers do only at a tag's first event.
Scalar = Tuple[str, int, float, Optional[bool]]

_BLOCK = 1 << 18
# A longer record is neither read whole nor held to its checksum. Only its outline is searched for scalars.
_SMALL = 4096
_MOST_LAYOUTS = 20_000
_HEADER, _CHECKSUM = struct.Struct("<QI"), struct.Struct("<I")
_FLOAT, _DOUBLE = struct.Struct("<f"), struct.Struct("<d")
_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5
_BFLOAT16 = 14
# By TensorFlow's DataType: the format in `tensor_content`, and the field of TensorProto that is used otherwise.
_DTYPES = {
    1: ("<f", 5),
    2: ("<d", 6),
    19: ("<e", 13),
    _BFLOAT16: ("<H", 13),
    10: ("<?", 11),
    6: ("<b", 7),
    5: ("<h", 7),
    3: ("<i", 7),
    9: ("<q", 10),
    4: ("<B", 7),
    17: ("<H", 7),
    22: ("<I", 16),
    23: ("<Q", 17),
}


class EventFile:
    """The scalars of an open file from `offset` on. Once they have all been taken, `offset` is where to go on."""

    def __init__(self, descriptor: int, offset: int = 0) -> None:
        self.descriptor, self.offset = descriptor, offset
        # A tag's events differ only in time, step and value. So one is parsed, and the rest are known by their other bytes.
        self._places: dict[int, tuple[int, int]] = {}
        self._layouts: dict[tuple[bytes, bytes], tuple[str, struct.Struct, bool | None]] = {}

    def __iter__(self) -> Iterator[Scalar]:
        size, want = os.fstat(self.descriptor).st_size, _BLOCK
        while self.offset < size:
            block = os.pread(self.descriptor, min(want, size - self.offset), self.offset)
            events, used = _small_records(block)
            yield from self._scalars(events)
            self.offset += used
            # Between images, a whole block would be read only to be skipped.
            want = min(_BLOCK, 2 * (used + _SMALL + 16))
            if not used:
                start, length = self.offset + 12, _length(block[:12])
                if length is None or length <= _SMALL or start + length + 4 > size:
                    return
                if not any(os.pread(self.descriptor, 4, start + length)):
                    return
                step, found = _event(_Lazy(self.descriptor), start, start + length)
                yield from ((each.tag, step, each.value, each.plugin) for each in found)
                self.offset = start + length + 4

    def _scalars(self, events: list[bytes]) -> Iterator[Scalar]:
        places, layouts = self._places, self._layouts
        for event in events:
            at = step = 0
            if event[9:10] == b"\x10" and event[0] == 9:
                at, shift = 10, 0
                for byte in event[10:19]:
                    step |= (byte & 127) << shift
                    at += 1
                    if byte < 128:
                        break
                    shift += 7
                else:
                    at = 0
            place = places.get(len(event) - at) if at else None
            if place:
                start = at + place[0]
                layout = layouts.get((event[at:start], event[at + place[1] :]))
                if layout and layout[1].size == place[1] - place[0]:
                    yield layout[0], step, layout[1].unpack_from(event, start)[0], layout[2]
                    continue
            true_step, found = _event(event, 0, len(event))
            for each in found:
                yield each.tag, true_step, each.value, each.plugin
            if at and true_step == step and len(found) == 1 and len(layouts) < _MOST_LAYOUTS:
                tag, _, plugin, start, form = found[0]
                if form:
                    places[len(event) - at] = start - at, start + form.size - at
                    layouts[event[at:start], event[start + form.size :]] = tag, form, plugin


def _small_records(block: bytes) -> tuple[list[bytes], int]:
    """Return the events at the start of `block`, up to one that is long, cut off or corrupt, and the bytes they take."""
    events: list[bytes] = []
    headers: dict[bytes, tuple[int, int]] = {}
    at = all_events = all_checksums = 0
    size, number, checksum_at = len(block), int.from_bytes, _CHECKSUM.unpack_from
    while True:
        header = block[at : at + 12]
        known = headers.get(header)
        if known is None:
            length = _length(header)
            if length is None or length > _SMALL:
                break
            known = headers[header] = length, _crc_of_zeros(length)
        end = at + 12 + known[0]
        if end + 4 > size:
            break
        event = block[at + 12 : end]
        events.append(event)
        # A CRC is linear, so one over the XOR of all events checks them all, at a tenth of the cost in Python.
        all_events ^= number(event, "big")
        rotated = (checksum_at(block, end)[0] - 0xA282EAD8) & 0xFFFFFFFF
        all_checksums ^= (rotated >> 17 | rotated << 15) ^ known[1]
        at = end + 4
    if _crc(all_events.to_bytes((all_events.bit_length() + 7) // 8, "big"), 0) == all_checksums & 0xFFFFFFFF:
        return events, at
    at = 0
    for index, event in enumerate(events):
        if _masked_crc(event) != checksum_at(block, at + 12 + len(event))[0]:
            return events[:index], at
        at += len(event) + 16
    return events, at


def _length(header: bytes) -> int | None:
    if len(header) < 12:
        return None
    length, checksum = _HEADER.unpack(header)
    return length if checksum == _masked_crc(header[:8]) else None


def _crc_of_byte(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return value


_CRC_TABLE = [_crc_of_byte(byte) for byte in range(256)]


def _crc(data: bytes, state: int) -> int:
    for byte in data:
        state = _CRC_TABLE[(state ^ byte) & 255] ^ state >> 8
    return state


@functools.lru_cache(maxsize=None)
def _crc_of_zeros(length: int) -> int:
    return _crc(bytes(length), 0xFFFFFFFF) ^ 0xFFFFFFFF


def _masked_crc(data: bytes) -> int:
    """Return the CRC-32C as a record stores it."""
    crc = _crc(data, 0xFFFFFFFF) ^ 0xFFFFFFFF
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


class _Lazy:
    """A file that can be sliced like bytes, and reads only what is asked for."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor, self.start, self.page = descriptor, 0, b""

    def __getitem__(self, part: slice) -> bytes:
        if part.start < self.start or part.stop > self.start + len(self.page):
            self.start = part.start
            self.page = os.pread(self.descriptor, max(_SMALL, part.stop - part.start), part.start)
        return self.page[part.start - self.start : part.stop - self.start]


class _Found(NamedTuple):
    tag: str
    value: float
    plugin: bool | None
    # Where the value lies and its format, if it has a fixed width.
    start: int
    form: struct.Struct | None


def _event(data: bytes | _Lazy, start: int, end: int) -> tuple[int, list[_Found]]:
    """Return an event's step and scalars. One that is no `Event` has none."""
    step, found = 0, []
    try:
        for field, first, last in _fields(data, start, end):
            if field == (2, _VARINT):
                step = _signed(_varint(data, first)[0])
            elif field == (5, _BYTES):
                for inner, begin, stop in _fields(data, first, last):
                    if inner == (1, _BYTES) and stop - begin <= _SMALL:
                        found.append(_value(data, begin, stop))
    except (ValueError, struct.error):
        return 0, []
    return step, [each for each in found if each]


def _value(data: bytes | _Lazy, start: int, end: int) -> _Found | None:
    """Parse a `Summary.Value`."""
    fields = _message(data, start, end)
    name = fields.get((1, _BYTES)) or fields.get((7, _BYTES)) or (start, start)
    tag = data[name[0] : name[1]].decode(errors="replace")
    if (2, _FIXED32) in fields:
        first, last = fields[2, _FIXED32]
        return _Found(tag, _FLOAT.unpack(data[first:last])[0], True, first, _FLOAT)
    number = _tensor(data, *fields[8, _BYTES]) if (8, _BYTES) in fields else None
    if number is None:
        return None
    plugin = None
    if (9, _BYTES) in fields:
        plugin_data = _message(data, *fields[9, _BYTES]).get((1, _BYTES), (start, start))
        first, last = _message(data, *plugin_data).get((1, _BYTES), (start, start))
        plugin = data[first:last] == b"scalars"
    return _Found(tag, number[0], plugin, number[1], number[2])


def _tensor(data: bytes | _Lazy, start: int, end: int) -> tuple[float, int, struct.Struct | None] | None:
    """Parse a `TensorProto`, if it holds exactly one number."""
    fields = _message(data, start, end)
    dtype = _varint(data, fields[1, _VARINT][0])[0] if (1, _VARINT) in fields else 0
    if dtype not in _DTYPES:
        return None
    for field, first, last in _fields(data, *fields.get((2, _BYTES), (start, start))):
        if field == (2, _BYTES) and data[first : first + min(2, last - first)] != b"\x08\x01":
            return None
    code, number = _DTYPES[dtype]
    form = struct.Struct(code)
    place = fields.get((4, _BYTES)) or next((at for field, at in fields.items() if field[0] == number), None)
    if place is None:
        return 0.0, 0, None
    raw = data[place[0] : place[1]]
    if (4, _BYTES) not in fields and code not in ("<f", "<d"):
        raw = _varint(raw, 0)[0].to_bytes(8, "little")[: form.size]
    if len(raw) != form.size:
        return None
    value = _FLOAT.unpack(b"\0\0" + raw)[0] if dtype == _BFLOAT16 else float(form.unpack(raw)[0])
    return value, place[0], {"<f": _FLOAT, "<d": _DOUBLE}.get(code)


def _message(data: bytes | _Lazy, start: int, end: int) -> dict[tuple[int, int], tuple[int, int]]:
    return {field: (first, last) for field, first, last in _fields(data, start, end)}


def _fields(data: bytes | _Lazy, at: int, end: int) -> Iterator[tuple[tuple[int, int], int, int]]:
    """Yield each field's number and wire type, and where its content starts and ends."""
    while at < end:
        key, start = _varint(data, at)
        kind = key & 7
        if kind == _BYTES:
            length, start = _varint(data, start)
            at = start + length
        elif kind == _VARINT:
            at = _varint(data, start)[1]
        else:
            at = start + (8 if kind == _FIXED64 else 4)
        if at > end or key < 8 or kind not in (_VARINT, _FIXED64, _BYTES, _FIXED32):
            raise ValueError("not a protobuf message")
        yield (key >> 3, kind), start, at


def _varint(data: bytes | _Lazy, at: int) -> tuple[int, int]:
    value = shift = 0
    for byte in data[at : at + 10]:
        value |= (byte & 127) << shift
        at += 1
        if byte < 128:
            return value & (1 << 64) - 1, at
        shift += 7
    raise ValueError("not a varint")


def _signed(value: int) -> int:
    return value - (1 << 64) if value >> 63 else value
