"""The console's server, without a browser."""

import json
import urllib.error
import urllib.request
from urllib.parse import urlsplit

from hearth.shared.runtime.process import stages
from tests.console.user import address_of, run

NO_PROXY = urllib.request.ProxyHandler({})


def post(address, call, body, token):
    url = urlsplit(address)._replace(path=f"/api/{call}", query="").geturl()
    request = urllib.request.Request(
        url, body, {"Authorization": f"Bearer {token}"} if token else {}
    )
    try:
        return 200, json.load(urllib.request.build_opener(NO_PROXY).open(request))
    except urllib.error.HTTPError as error:
        return error.code, json.load(error)["error"]


def test_a_request_without_the_token_or_past_a_limit_is_refused(agent):
    address = address_of(agent)
    token, task = address.rpartition("=")[2], b'{"text": "uninvited"}'
    for wrong in None, "guess":
        assert post(address, "submit", task, wrong)[0] == 403
        assert post(address, "overview", b"{}", wrong)[0] == 403
        assert post(address, "forget", b'{"name": "home:apple"}', wrong)[0] == 403
    assert post(address, "submit", b"{", token)[0] == 400
    assert post(address, "cancel", b'{"key": "none"}', token)[0] == 400
    assert "4,000" in post(address, "submit", json.dumps({"text": "a" * 4001}).encode(), token)[1]
    outside = {"source": "kb/../__init__.py:1", "key": run(agent, text="go to the sofa").task}
    assert post(address, "rule", json.dumps(outside).encode(), token)[1]["lines"] == []
    turns = post(address, "overview", b"{}", token)[1]["turns"]
    assert not [turn for turn in turns if turn["key"] == "none" or turn.get("text") == "uninvited"]


def test_a_second_agent_takes_another_port_and_keeps_it(agent, new_agent):
    port = urlsplit(address_of(agent)).port
    other, addresses = new_agent(console_port=port), []
    for _ in range(2):
        addresses.append(address_of(other.start(**dict.fromkeys(stages.RING, 0), console=1)))
        other.stop()
    assert addresses[0] == addresses[1] and addresses[0] in other.log()
    assert urlsplit(addresses[0]).port != port
