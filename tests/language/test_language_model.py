import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hearth.services.interpreter.stage import interpret
from hearth.services.interpreter.syntax import UnclearError
from hearth.shared.config.settings import settings
from hearth.shared.knowledge import language_model
from tests.language.homes import beliefs, goal_of, scene
from tests.ring import Ring

KEY = "a-made-up-key-for-tests"
RIDDLE = "ich hätte gern Musik"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if self.server.reply is None:
            self.server.over.wait()
            return
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.reply)

    def log_message(self, *_):
        pass


def completion(content, finish="stop"):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": finish,
    }
    return json.dumps({"object": "chat.completion", "choices": [choice]}).encode()


def goal(*stages):
    return completion({"stages": stages})


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.over = [], 200, threading.Event()
        server.reply = goal(["state(radio, on)"])
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HEARTH_LANGUAGE_MODEL_URL", server.url)
        monkeypatch.setenv("HEARTH_LANGUAGE_MODEL_NAME", "tiny")
        monkeypatch.setenv("HEARTH_LANGUAGE_MODEL_KEY", KEY)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


def test_it_is_off_by_default():
    assert not language_model.enabled()


def test_it_is_asked_only_when_the_offline_reading_fails(server):
    assert (goal_of("open the window"), server.requests) == ("state(window, open)", [])
    [reading] = interpret(RIDDLE, beliefs())
    assert reading.words == "turn on the radio (read by the language model)"
    [(path, authorization, body)] = server.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    assert body["messages"][1] == {"role": "user", "content": RIDDLE}
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["stages"]


def test_it_may_name_activities(server):
    server.reply = goal(["play music"], ["sit on the sofa"])
    assert goal_of(RIDDLE) == "state(radio, on) / state(agent, sitting) on(agent, sofa)"


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (429, b"slow down", "429 Too Many Requests"),
        (401, f"bad key {KEY}".encode(), "401 Unauthorized"),
        (200, b"<html>", "made no sense"),
        (200, b"\xff", "made no sense"),
        (200, b" " * 2**21, "sent over 1,048,576 bytes"),
        (200, completion("Sure! Here you go."), "made no sense"),
        (200, completion(None), "declined"),
        (200, completion('{"sta', "length"), "cut short"),
        (200, completion({"stages": [], "doubt": f"what is {KEY}?"}), r"what is \[key\]"),
        (200, goal(["on(dragon, sofa)"]), "dragon is no known kind"),
        (200, goal(["did(explode, stove)"]), "explode is no known action"),
        (200, goal(['on(a, b). #include "x"']), "can't read the literal"),
        (200, goal(["rule the world"]), "neither a literal nor an activity"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_answer_is_unclear_with_its_cause(server, status, reply, cause):
    server.status, server.reply = status, reply
    with pytest.raises(UnclearError, match=cause) as raised:
        goal_of(RIDDLE)
    assert KEY not in str(raised.value)


def test_a_time_out_is_unclear(server, monkeypatch):
    monkeypatch.setenv("HEARTH_LANGUAGE_MODEL_TIMEOUT", "0.1")
    settings.cache_clear()
    server.reply = None
    with pytest.raises(UnclearError, match=r"took over 0\.1 s"):
        goal_of(RIDDLE)


@pytest.mark.parametrize("answer", [["state(stove, on)"], ["state(stove, on)", "not did(sit)"]])
def test_it_cannot_turn_a_prohibition_into_a_task(server, answer):
    server.reply = goal(answer)
    with pytest.raises(UnclearError, match="may only forbid"):
        goal_of("don't you dare ignite the stove")


def test_its_goal_is_held_to_the_rules(server):
    server.reply = goal(["holds(agent, fridge)"])
    result = Ring().run(text=RIDDLE, scene=scene(), frozen=True)
    assert (result.status, result.steps) == ("impossible", [])


def test_a_real_agent_uses_it_and_stores_its_key_nowhere(server, new_agent):
    agent = new_agent(
        language_model_url=server.url, language_model_key=KEY, log_level="debug"
    ).start()
    result = json.loads(agent.run("do", RIDDLE, "--json").stdout)
    recorded = agent.run("replay", "--json").stdout
    agent.stop()
    assert (result["status"], server.requests[0][1]) == ("done", f"Bearer {KEY}")
    assert "read by the language model" in recorded
    assert KEY not in recorded
    stored = [path.read_bytes() for path in agent.home.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in stored)
