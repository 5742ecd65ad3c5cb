"""The results reader, on files made with TensorBoard's own protobufs and record writer."""

import io
import json
import math
import os
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter
from tensorboard.util.tensor_util import make_tensor_proto

from tests.support.events import huge_image, record, scalar
from trainstack.runtime.results import read_results

FILE = "events.out.tfevents.1"
SCALARS = {"plugin_data": {"plugin_name": "scalars"}}


def curve(steps, tag="loss", plus=0):
    return b"".join(scalar(tag, step, step + plus) for step in steps)


def tensor(proto, step=1, **more):
    return record(step=step, summary={"value": [{"tag": "x", "tensor": proto, **more}]})


def read(folder, kept=None):
    results, state = read_results(str(folder), str(folder), kept)
    return results, json.loads(json.dumps(state, sort_keys=True))


def lasts(folder, kept=None):
    return {name: series["last"] for name, series in read(folder, kept)[0].items()}


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        *[(f"float{bits}", -1.5) for bits in (16, 32, 64)],
        *[(f"int{bits}", -(2 ** (bits - 1))) for bits in (8, 16, 32, 64)],
        *[(f"uint{bits}", 2**bits - 1) for bits in (8, 16, 32, 64)],
        ("bool", True),
    ],
)
def test_a_tensor_of_any_dtype_with_metadata_only_at_first(tmp_path, dtype, value):
    array = np.array(value, dtype)
    listed = make_tensor_proto(array)
    packed = {"dtype": listed.dtype, "tensor_content": array.tobytes()}
    events = [tensor({"dtype": listed.dtype}, metadata=SCALARS), tensor(listed, 2), tensor(packed, 3)]
    (tmp_path / FILE).write_bytes(b"".join(events))
    (tmp_path / f"{FILE}0").write_bytes(tensor(packed, 4))
    assert read(tmp_path)[0]["x"]["points"] == [[1, 0], *([step, float(value)] for step in (2, 3, 4))]


@pytest.mark.parametrize(
    "event",
    [
        tensor(make_tensor_proto(1.0)),
        tensor(make_tensor_proto(1.0), metadata={"plugin_data": {"plugin_name": "hparams"}}),
        tensor(make_tensor_proto([1.0, 2.0]), metadata=SCALARS),
        tensor(make_tensor_proto("text"), metadata=SCALARS),
        record(summary={"value": [{"tag": "x", "histo": {"min": 1}}]}),
        record(graph_def=b"x" * 5000),
        record(),
    ],
    ids=range(7),
)
def test_what_is_no_scalar_is_passed_over(tmp_path, event):
    (tmp_path / FILE).write_bytes(event + curve([1]))
    assert lasts(tmp_path) == {"loss": 1}


def test_steps_of_any_size_and_values_that_are_no_numbers(tmp_path):
    steps = [-(2**63), -1, 0, 1, 127, 128, 2**40, 2**63 - 1]
    (tmp_path / FILE).write_bytes(b"".join(scalar("é", step, math.nan) for step in steps))
    results, kept = read(tmp_path)
    assert [step for step, _ in results["é"]["points"]] == steps
    assert math.isnan(lasts(tmp_path, kept)["é"])


def test_a_long_curve_is_thinned_evenly_and_its_state_stays_small(tmp_path):
    (tmp_path / FILE).write_bytes(curve(range(7000)))
    results, kept = read(tmp_path)
    assert results["loss"]["points"] == [[step, step] for step in (*range(0, 7000, 64), 6999)]
    assert len(json.dumps(kept)) < 4000
    (tmp_path / f"{FILE}0").write_bytes(curve(range(6000, 6200), plus=1))
    points = read(tmp_path, kept)[0]["loss"]["points"]
    assert 90 < len(points) <= 201
    assert (points[0], points[-1]) == ([0, 0], [6199, 6200])


@settings(deadline=None, max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from("ab"), st.integers(0, 300)), max_size=25), st.data()
)
def test_reading_as_writers_go_equals_the_rule_for_repeated_steps(tmp_path_factory, writes, data):
    folder, kept = tmp_path_factory.mktemp("logs"), None
    for value, (writer, tag, step) in enumerate(writes):
        event = scalar(tag, step, value)
        cut = data.draw(st.integers(0, len(event)))
        for part in (event[:cut], event[cut:]):
            with open(folder / f"{FILE}{writer}", "ab") as file:
                file.write(part)
            kept = read(folder, kept)[1]
    expected = {}
    for value, (_, tag, step) in sorted(enumerate(writes), key=lambda write: write[1][0]):
        expected[tag] = [*(point for point in expected.get(tag, []) if point[0] < step), [step, value]]
    assert read(folder, kept) == read(folder)
    assert {tag: series["points"] for tag, series in read(folder)[0].items()} == expected


def test_reading_ends_at_any_corrupt_byte_and_goes_on_once_it_is_right(tmp_path):
    good, bad, after = curve([1, 2]), curve([3]), curve([4])
    for at in range(len(bad)):
        (tmp_path / FILE).write_bytes(good + bad[:at] + bytes([bad[at] ^ 4]) + bad[at + 1 :] + after)
        assert lasts(tmp_path) == {"loss": 2}
        (tmp_path / FILE).write_bytes(good + bad[:at].ljust(len(bad + after), b"\0"))
        results, kept = read(tmp_path)
        assert results["loss"]["last"] == 2
    (tmp_path / FILE).write_bytes(good + bad + after)
    assert lasts(tmp_path, kept) == {"loss": 4}


@settings(deadline=None)
@given(st.integers(0, 60), st.binary(min_size=1, max_size=4))
def test_a_record_that_is_no_event_spoils_no_other(tmp_path_factory, at, junk):
    folder, buffer = tmp_path_factory.mktemp("logs"), io.BytesIO()
    value = {"tag": "x", "tensor": make_tensor_proto(1.0), "metadata": SCALARS}
    event = Event(wall_time=1, step=1, summary={"value": [value]}).SerializeToString()
    RecordWriter(buffer).write(event[:at] + junk + event[at + len(junk) :])
    (folder / FILE).write_bytes(buffer.getvalue() * 2 + curve([5]))
    assert lasts(folder)["loss"] == 5


def test_only_new_bytes_are_read(tmp_path, monkeypatch):
    (tmp_path / FILE).write_bytes(curve(range(1000)))
    kept, taken, pread = read(tmp_path)[1], [], os.pread
    before = json.dumps(kept)
    with open(tmp_path / FILE, "ab") as file:
        file.write(curve(range(1000, 1020)))
    monkeypatch.setattr(os, "pread", lambda *args: taken.append(pread(*args)) or taken[-1])
    later = read(tmp_path, kept)
    assert sum(map(len, taken)) < 2000
    assert later == read(tmp_path)
    assert json.dumps(kept) == before


@pytest.mark.parametrize("content", [curve([1]), curve([1, 2], plus=5), curve([1, 2, 3], "acc"), b"", None])
def test_a_file_that_was_replaced_is_read_anew(tmp_path, content):
    (tmp_path / FILE).write_bytes(curve([1, 2]))
    first, kept = read(tmp_path)
    (tmp_path / FILE).unlink()
    if content is not None:
        (tmp_path / FILE).write_bytes(content)
    assert read(tmp_path, kept)[0] == read(tmp_path)[0] != first


def test_state_that_cannot_be_trusted_is_dropped(tmp_path):
    (tmp_path / FILE).write_bytes(curve([1, 2]))
    kept = read(tmp_path)[1]
    edited = json.loads(json.dumps(kept).replace("2.0", "7.0"))
    for bad in ([], "text", {}, {**kept, "version": 0}, {**kept, "files": 3}, edited):
        assert read(tmp_path, bad) == read(tmp_path)


def test_names_links_and_fifos(tmp_path):
    logs = tmp_path / "logs"
    (logs / "a/b").mkdir(parents=True)
    (tmp_path / FILE).write_bytes(curve([1]))
    (logs / FILE).write_bytes(curve([2]))
    (logs / "notes").write_bytes(curve([3], "no"))
    (logs / "a/b" / FILE).symlink_to(tmp_path / FILE)
    (logs / "a" / FILE).symlink_to("nowhere")
    (logs / "up").symlink_to(tmp_path)
    os.mkfifo(logs / f"{FILE}0")
    os.mkfifo(logs / "metrics.json")
    assert lasts(logs) == {"loss": 2, "a/b/loss": 1}
    assert read(logs)[1]["problems"] == ["metrics.json cannot be read: it is not a plain file."]
    assert read(tmp_path / "missing")[0] == {}


def test_a_huge_record_is_not_read_but_its_scalars_are(tmp_path):
    huge_image(tmp_path / FILE, 1 << 30)
    tracemalloc.start()
    found, peak = lasts(tmp_path), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == {"beside": 2, "after": 3}
    assert peak < 2_000_000


def test_a_tag_for_each_step_is_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr("trainstack.runtime.results.MOST_NAMES", 2)
    (tmp_path / FILE).write_bytes(b"".join(curve([step], tag) for step, tag in enumerate("abca")))
    assert lasts(tmp_path) == {"a": 3, "b": 1}
    assert read(tmp_path)[1]["problems"] == [f"Only the first 2 tags of {FILE} are read."]


@pytest.mark.parametrize(
    ("text", "expected", "problem"),
    [
        (b'{"a": 1, "b": {"c": 0.5, "d": "2"}, "e": true, "f": [1], "g": null}', {"a": 1, "b/c": 0.5}, ""),
        (b'{"loss": 9}', {}, ""),
        ('{"a": 1}'.encode("utf-8-sig"), {"a": 1}, ""),
        ('{"a": 1}'.encode("utf-16"), {"a": 1}, ""),
        (b'{"a": -Infinity, "b": ' + b"9" * 5000 + b"}", {"a": -math.inf, "b": math.inf}, ""),
        (b'[{"a": 1}]', {}, "one object"),
        (b'{"a": 1, "b', {}, "half written"),
        (b"", {}, "half written"),
        (b'{"\xff": 1}', {}, "utf-8"),
        (b'{"a":' * 200_000, {}, "nested too deeply"),
        (b" " * 3_000_000, {}, "larger than 2 MB"),
    ],
    ids=range(11),
)
def test_metrics_json(tmp_path, text, expected, problem):
    (tmp_path / FILE).write_bytes(curve([1]))
    (tmp_path / "metrics.json").write_bytes(text)
    results, kept = read(tmp_path)
    assert results.pop("loss")["last"] == 1
    assert results == {name: {"last": last, "step": None, "points": []} for name, last in expected.items()}
    assert [problem in each for each in kept["problems"]] == [True] * bool(problem)
