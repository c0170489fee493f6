"""The generated types and errors, as values."""

import copy
import json
import pickle

import pytest

import snaffle
from snaffle import Allow, Deny, McpServer, Message, Text, TextDelta, ToolResult, UnknownBlock, UnknownEvent
from snaffle._model import decode
from snaffle.errors import from_info


def test_fields_and_kinds_from_a_newer_runtime_survive():
    wire = {"type": "message", "session_id": "s", "mood": "calm"}
    wire["message"] = {"id": "m", "role": "user", "content": [{"type": "video", "url": "u"}]}
    event = decode("Event", copy.deepcopy(wire))
    assert isinstance(event.message.content[0], UnknownBlock)
    assert event.to_dict() == json.loads(event.to_json()) == wire

    unknown = decode("Event", {"type": "dreamt", "session_id": "s", "of": "sheep"})
    assert isinstance(unknown, UnknownEvent)
    assert (unknown.type, unknown.of, unknown.seq, unknown.ancestry) == ("dreamt", "sheep", None, [])


def test_reading_an_absent_list_changes_nothing():
    event, twin = (TextDelta(session_id="s", block=0, text="a") for _ in range(2))
    assert event.ancestry == []
    assert event == twin
    assert "ancestry" not in event.to_dict()
    event.ancestry.append(snaffle.Ancestor(session_id="p", call_id="c", agent="a"))
    assert twin.ancestry == []
    assert event.to_dict()["ancestry"][0]["agent"] == "a"


def test_the_first_field_may_be_positional_and_none_is_absent():
    assert Deny("no").to_dict() == {"type": "deny", "reason": "no"}
    assert Allow(input=None).to_dict() == {"type": "allow"}


@pytest.mark.parametrize(
    ("make", "complaint"),
    [(lambda: Deny(resaon="x"), "no field 'resaon'"), (Text, "needs text"), (lambda: Deny("x", True), "first field")],
)
def test_a_wrong_field_is_refused(make, complaint):
    with pytest.raises(TypeError, match=complaint):
        make()


def test_a_repr_hides_secrets():
    shown = repr(McpServer(url="http://localhost", headers={"authorization": "hunter2"}))
    assert "localhost" in shown
    assert "hunter2" not in shown


def test_a_tool_message_has_the_text_of_its_result():
    result = ToolResult(call_id="c", name="t", content=[Text("a"), Text("b")], is_error=False)
    assert Message(id="m", role="tool", content=[result]).text == "ab"


def test_values_and_errors_cross_process_pools():
    event = TextDelta(session_id="s", block=0, text="a")
    assert pickle.loads(pickle.dumps(event)) == event
    error = pickle.loads(pickle.dumps(from_info({"code": "ProviderError", "message": "slow", "retry_after": 2})))
    assert (type(error), str(error), error.retry_after) == (snaffle.ProviderError, "slow", 2)


def test_an_error_class_from_a_newer_runtime_is_the_base_class():
    error = from_info({"code": "Eclipse", "message": "dark"})
    assert (type(error), error.code) == (snaffle.SnaffleError, "Eclipse")


def test_the_lazy_names_all_exist():
    for name in "AsyncAgent AsyncSession AsyncStream AsyncSubscription AgentOptions CallOptions Prompt Store".split():
        assert getattr(snaffle, name)
