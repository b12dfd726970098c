"""Whatever arrives, a parser gives a value or a clear refusal."""

import contextlib
import json
from pathlib import Path

import msgpack
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.services.bus.broker import Broker
from hearth.shared.errors import BadInputError, SetupError
from hearth.shared.home.goals import parse_literal
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import messages, wire
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.settings import settings
from hearth.tasks import TaskLine, result_line
from hearth.tools import recorded_messages
from hearth.tools.task_files import parse_lines, read_lines
from tests.agents import ROOT
from tests.peers import frames

scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text()
values = st.recursive(
    scalars | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text() | st.booleans(), inner),
    max_leaves=5,
)


@st.composite
def wire_messages(draw):
    topic = draw(st.sampled_from([*TOPICS, "hello", "done", "status"]))
    fields = (TOPICS[topic].type if topic in TOPICS else wire.Hello).__struct_fields__
    body = draw(st.dictionaries(st.sampled_from(fields), values, max_size=4) | st.binary())
    message = frames(topic, draw(st.sampled_from("ab")), body)
    if draw(st.integers(0, 4)) == 0:
        message[draw(st.integers(0, 2))] = draw(st.binary() | values.map(msgpack.packb))
    return message


@given(st.lists(wire_messages() | st.lists(st.binary(), max_size=4), max_size=5))
def test_any_frames_are_routed_or_refused(sent):
    seen, answers = [], []
    broker = Broker(lambda _, envelope: not answers.append(envelope), lambda e, _: seen.append(e))
    for message in [*sent, frames("status")]:
        broker.receive(b"peer", message)
    assert answers[-1].topic == "health"
    for envelope in seen:
        record = Record(0.0, "client", *envelope)
        assert json.loads(recorded_messages.as_json(record))["topic"] == envelope.topic
        assert "\n" not in recorded_messages.as_text(record)
        with contextlib.suppress(BadInputError):
            assert envelope.open().task == envelope.header.task


PIECES = ["on", "state", "did", "not ", "(", ")", ",", "|", " ", "agent", "7", "9" * 30, "²", "٣"]


@given(
    st.text()
    | st.lists(st.sampled_from(PIECES)).map("".join)
    | st.from_regex(r"(not )?(on|state|did|holds)\(\w+(\|\w+)?(, ?\w+){0,2}\)", fullmatch=True)
)
def test_a_literal_is_refused_or_reads_back_the_same(text):
    with contextlib.suppress(BadInputError):
        literal = parse_literal(text)
        assert parse_literal(str(literal)) == literal


@given(
    st.binary()
    | st.dictionaries(st.sampled_from(TaskLine.__struct_fields__), scalars | st.lists(scalars))
    .map(json.dumps)
    .map(str.encode)
)
def test_any_task_line_is_a_task_or_a_rejection(tmp_path_factory, line):
    # A drawn path must stay in a folder of ours.
    folder = tmp_path_factory.getbasetemp() / "empty"
    [parsed] = parse_lines([(3, line.replace(b"/", b"_"))], folder)
    if isinstance(parsed, messages.Task):
        assert wire.seal(parsed).open() == parsed
    else:
        result = json.loads(result_line(parsed))
        assert result["status"] == "rejected" and result["reason"].startswith("line 3: ")


def test_a_task_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "tasks.jsonl"
    path.write_bytes('\ufeff{"id": "é", "expect": 1}\r\n\r\n {"id": 2, "text": null} '.encode())
    assert [task.id for task in parse_lines(read_lines(path), Path())] == ["é", 2]


def test_every_message_has_a_topic_and_a_place_in_the_protocol():
    types = {x for x in vars(messages).values() if isinstance(x, msgspec.StructMeta)}
    types = {x for x in types if issubclass(x, messages.Message)} - {messages.Message}
    assert types == {topic.type for topic in TOPICS.values()}
    page = (ROOT / "docs" / "protocol.md").read_text()
    assert [topic for topic in TOPICS if f"`{topic}`" not in page] == []


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    return tmp_path


def test_the_environment_overrides_the_file_which_overrides_the_defaults(home, monkeypatch):
    (home / "settings.toml").write_bytes(b"\xef\xbb\xbf[bus]\r\nsilence = 5\r\npatience = 6\r\n")
    monkeypatch.setenv("HEARTH_BUS_PATIENCE", "7")
    monkeypatch.setenv("HEARTH_LEARNING_MEMORY", "false")
    assert (settings().bus.silence, settings().bus.patience, settings().bus.listen) == (5, 7, "")
    assert settings().learning.memory is False


@pytest.mark.parametrize(
    ("text", "named"),
    [("[bus]\nsilense = 1", "silense"), ("[bus]\nsilence = 'x'", "bus.silence"), ("[bus", "toml")],
)
def test_a_wrong_setting_is_named(home, text, named):
    (home / "settings.toml").write_text(text)
    with pytest.raises(SetupError, match=named):
        settings()


def test_a_store_from_a_newer_hearth_is_refused(home):
    store.connect("notes", 2, "CREATE TABLE notes (text)").close()
    with pytest.raises(SetupError, match=r"format 2.*upgrade"):
        store.connect("notes", 1, "CREATE TABLE notes (text)")


@pytest.mark.parametrize(
    "content",
    [
        '[{"id": 1, "text": "a"}]',
        '[\n {"ID": 1,\n  "Text": "a"}\n]\n',
        '{\n "id": 1,\n "text": "a"\n}',
    ],
)
def test_tasks_are_read_from_an_array_and_in_any_case(tmp_path, content):
    (path := tmp_path / "tasks.json").write_text(content, "utf-8-sig")
    assert [(task.id, task.text) for task in parse_lines(read_lines(path), tmp_path)] == [(1, "a")]
    path.write_text(content, "utf-16")
    results = list(parse_lines(read_lines(path), tmp_path))
    assert {result.status for result in results} == {"rejected"}
    assert results[0].reason == "line 1: a task must be UTF-8"


def test_no_task_acts_in_the_home_by_a_slip(tmp_path):
    (tmp_path / "flat").write_text("graph")
    lines = [(1, b'{"%s": "flat", "text": "a"}' % name) for name in (b"Scene", b"scenes", b"name")]
    meant, slip, other = parse_lines(lines, tmp_path)
    assert meant.scene == b"graph" and other.scene is None
    assert slip.status == "rejected" and "is `scene` meant" in slip.reason
