import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest

from hearth.services.interpreter import model_reader
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Meaning, UnclearError
from hearth.services.interpreter.reading import reader
from hearth.shared.runtime import language_model
from hearth.shared.runtime.settings import settings
from tests.language.homes import NotActedOnError, beliefs, goal_of, interpret, reply_to, scene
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
        status, reply = self.server.first(body) or (self.server.status, self.server.reply)
        self.send_response(status)
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(reply)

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


def clause(verb, noun, kind, **more):
    return {"verbs": [verb], "things": [{"noun": noun, "kinds": [kind], "quantity": "the"}], **more}


def meaning(*clauses):
    return json.dumps({"clauses": clauses})


def failure(message):
    """As llama.cpp's server and OpenAI's give it."""
    return json.dumps({"error": {"message": message, "type": "invalid_request_error"}}).encode()


MUSIC = meaning(clause("switch_on", "Musik", "radio"))


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.over = [], 200, threading.Event()
        server.reply, server.retry_after = completion(MUSIC), "0"
        server.first = lambda body: None  # may give a status and a reply in place of the usual ones
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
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
    assert (goal_of("open the fridge"), server.requests) == ("state(fridge, open)", [])
    [reading] = interpret(RIDDLE, beliefs())
    assert reading.words == "turn on the radio (read by the language model)"
    [(path, authorization, body)] = server.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    assert body["messages"][1] == {"role": "user", "content": RIDDLE}
    asked = body["response_format"]["json_schema"]
    assert (asked["strict"], asked["schema"]["required"][0], body["max_tokens"]) == (
        True,
        "clauses",
        2000,
    )
    for shape in asked["schema"]["$defs"].values():
        assert (shape["required"], shape["additionalProperties"]) == ([*shape["properties"]], False)
        assert all(
            "maxItems" in field for field in shape["properties"].values() if "items" in field
        )


def test_a_model_that_refuses_max_tokens_is_sent_max_completion_tokens(server):
    refusal = failure("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.first = lambda body: "max_tokens" in body and (400, refusal)
    assert goal_of(RIDDLE) == goal_of(RIDDLE) == "state(radio, on)"
    limits = [body.get("max_completion_tokens") for _, _, body in server.requests]
    assert limits == [None, 2000, 2000]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_tried_again(server, status):
    server.first = lambda _: len(server.requests) < 3 and (status, failure("busy"))
    assert (goal_of(RIDDLE), len(server.requests)) == ("state(radio, on)", 3)


def test_it_does_not_wait_past_the_time_out_to_try_again(server):
    server.status, server.reply, server.retry_after = 429, failure("busy"), "3600"
    with pytest.raises(NotActedOnError, match="429 Too Many Requests"):
        goal_of(RIDDLE)
    assert len(server.requests) == 1


def test_the_prompt_and_the_schema_stay_small_however_many_kinds_there_are(server):
    crowded = beliefs(*(f"gadget_{number}" for number in range(1500)), partial=True)
    interpret(f"{RIDDLE}, radio", crowded)
    [(_, _, body)] = server.requests
    schema = json.dumps(body["response_format"]["json_schema"]["schema"]["$defs"])
    enums = [json.loads(each) for each in re.findall(r'"enum": (\[.*?\])', schema)]
    assert sum(map(len, enums)) < 1000 and any("radio" in each for each in enums)
    assert sum(len(each["content"]) for each in body["messages"]) < 7500


def test_it_may_name_activities(server):
    server.reply = completion(meaning({"activity": "play music"}, {"activity": "sit on the sofa"}))
    assert goal_of(RIDDLE) == "state(radio, on) / state(agent, sitting) on(agent, sofa)"


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```", "<think>Music? {{}}</think>\n{}"])
def test_a_fence_and_a_models_thoughts_are_passed_over(server, wrapping):
    server.reply = completion(wrapping.format(MUSIC))
    assert goal_of(RIDDLE) == "state(radio, on)"


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_model_on_loopback_is_not_asked_through_a_proxy(server, monkeypatch, scheme):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{server.server_port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert goal_of(RIDDLE) == "state(radio, on)"
    assert server.requests[0][0] == "/v1/chat/completions"  # a proxy is sent the whole URL


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (429, b"slow down", "429 Too Many Requests"),
        (401, f"bad key {KEY}".encode(), "401 Unauthorized"),
        (200, b"<html>", "made no sense"),
        (200, b"\xff", "made no sense"),
        (200, b" " * 2**21, "sent over 1,048,576 bytes"),
        (200, completion("Sure! Here you go."), "made no sense"),
        (400, failure("the request exceeds the available context size"), "available context size"),
        (404, b'{"error": "model not found"}', "404 Not Found: model not found"),
        (200, completion(""), "was empty"),
        (200, completion(None, "length"), "cut short"),
        (200, completion('{"sta', "length"), "cut short"),
        (200, completion(meaning(clause("switch_on", KEY, "radio"))), r"named '\[key\]'"),
        (200, completion(meaning(clause("switch_on", "stove", "stove"))), "was not said"),
        (200, completion(meaning(clause("switch_on", "Musik", "dragon"))), "there is no Musik"),
        (200, completion(meaning(clause("explode", "Musik", "radio"))), "can be done"),
        (200, completion(meaning({"activity": "rule the world"})), "can't be done"),
        (200, completion(meaning({"act": "where"})), "no thing is named"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_answer_is_unclear_with_its_cause(server, status, reply, cause):
    server.status, server.reply = status, reply
    with pytest.raises(NotActedOnError, match=cause) as raised:
        goal_of(RIDDLE)
    assert KEY not in str(raised.value)


def test_a_time_out_is_unclear(server, monkeypatch):
    monkeypatch.setenv("HEARTH_LANGUAGE_MODEL_TIMEOUT", "0.1")
    settings.cache_clear()
    server.reply = None
    with pytest.raises(NotActedOnError, match=r"took over 0\.1 s"):
        goal_of(RIDDLE)


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("whatever else, you shall not kindle the stove", "not"),
        ("kindle ye stove and kettle", "kettle"),
    ],
)
def test_it_cannot_drop_a_negation_or_a_thing(server, text, left_out):
    server.reply = completion(meaning(clause("switch_on", "stove", "stove")))
    with pytest.raises(NotActedOnError, match=f"leaves out '{left_out}'"):
        goal_of(text)


@pytest.mark.parametrize(
    "extra",
    [
        {"but": [{"noun": "ye"}]},
        {"condition": [{"act": "whether", "things": [{"noun": "stove", "kinds": ["stove"]}]}]},
    ],
)
@pytest.mark.parametrize("ban", ["never", "do not", "nobody may", "avoid that:"])
def test_no_other_part_of_its_reading_excuses_acting_on_a_ban(server, ban, extra):
    server.reply = completion(meaning(clause("switch_on", "stove", "stove", **extra)))
    with pytest.raises(NotActedOnError, match="leaves out"):
        goal_of(f"{ban} enkindle ye olde stove forsooth")


def test_the_schema_has_every_field_of_a_meaning(server):
    interpret(RIDDLE)
    sent = server.requests[0][2]["response_format"]["json_schema"]["schema"]["$defs"]
    for name, shape in msgspec.json.schema(Meaning)["$defs"].items():
        own = {"notes", "alarms"} if name == "Meaning" else set()
        assert set(sent[name]["properties"]) == set(shape["properties"]) - own


@pytest.mark.parametrize(
    "text",
    [
        "bring me a glass of juice",
        "turn on the radio in ten minutes",
        "put the three dirty plates in the dishwasher",
        "tell the guest what day it is",
        "go to the sink and tell me how many mugs are there",
        "bring me the smallest thing from the sofa",
        "follow the waving person",
        "open the fridge door",
        "water the plant",
        "put all the fruit in the fridge except the apple",
        "if the TV is on, turn off the lamp",
        "I'm allergic to fish",
        "I'm thirsty",
        "forget the rule about knives",
    ],
)
def test_a_right_reading_fits_the_schema_and_passes_vetting(server, text):
    """The server plays back the grammar's own reading."""
    home = Home(beliefs())
    clauses = reader.read(text, own_nouns(text, home))[0].clauses
    played = msgspec.to_builtins(clauses)
    server.reply = completion({"clauses": played})
    assert model_reader.read(text, home).clauses == clauses
    shapes = server.requests[0][2]["response_format"]["json_schema"]["schema"]["$defs"]
    fields = {name: each for shape in shapes.values() for name, each in shape["properties"].items()}
    for name, values in re.findall(r'"(\w+)": (\[[^{\]]*\]|"[^"]*")', json.dumps(played)):
        allowed = fields[name].get("items", fields[name]).get("enum")
        if allowed and name != "relation":  # a place and a time each have one
            assert set(re.findall(r'"([^"]*)"', values)) <= set(allowed)


PLATE = {"noun": "plates", "kinds": ["plate"]}
SOON = {"relation": "at", "value": ["5", "minutes"]}


@pytest.mark.parametrize(
    ("text", "reading", "fault"),
    [
        ("fetch three plates", {"things": [PLATE]}, "leaves out 'three'"),
        ("fetch the dirty plates", {"things": [PLATE]}, "leaves out 'dirty'"),
        ("fetch plates in ten minutes", {"things": [PLATE]}, "leaves out"),
        ("fetch plates in ten minutes", {"things": [PLATE], "times": [SOON]}, "not said"),
        ("fetch plates", {"things": [PLATE], "times": [SOON]}, "not said"),
        ("fetch plates", {"things": [PLATE | {"count": 4}]}, "not said"),
        ("fetch plates", {"things": [PLATE | {"states": ["clean"]}]}, "not said"),
        ("fetch plates", {"things": [PLATE | {"portion": "box"}]}, "not said"),
        ("lob the plates", {"things": [PLATE]}, "leaves out 'lob'"),
    ],
)
def test_what_is_invented_or_left_out_is_refused(server, text, reading, fault):
    server.reply = completion(meaning({"verbs": ["take"], **reading}))
    with pytest.raises(UnclearError, match=fault):
        model_reader.read(text, Home(beliefs()))


def test_it_gives_no_second_chance_to_words_that_ask_for_harm(server):
    assert reply_to("throw the vase on the floor").reason.startswith("I never throw")
    assert server.requests == []
    floor = {"relation": "on", "thing": {"noun": "floor", "kinds": ["floor"]}}
    server.reply = completion(meaning(clause("put", "vase", "vase", place=floor)))
    assert "I never throw" in reply_to("throw ye vase forsooth on yon floor, prithee").reason


def test_a_ban_that_it_reads_becomes_a_rule(server):
    server.reply = completion(meaning(clause("switch_on", "stove", "stove", act="never")))
    assert reply_to("thou shalt never enkindle ye stove").answer.endswith("turn on the stove.")


def test_its_meaning_is_held_to_the_rules(server):
    there = {"relation": "in", "thing": {"noun": "Ofen", "kinds": ["stove"]}}
    server.reply = completion(meaning(clause("put", "Kind", "child", place=there)))
    result = Ring().run(text="das Kind muss ins Ofenrohr", scene=scene(), frozen=True)
    assert (result.status, result.steps, "a pet" in result.reason) == ("impossible", [], True)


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
