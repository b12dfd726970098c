import contextlib
import os
from importlib.util import find_spec

import pytest
from hypothesis import settings as hypothesis_settings

from hearth.shared.runtime.settings import settings
from tests.agents import Agent
from tests.peers import Peer

hypothesis_settings.register_profile("hearth", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("hearth")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("extra"):
        if not find_spec(*marker.args):
            pytest.skip(f"needs the extra {marker.args[0]}: run `make test-extras`")


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("HEARTH_")]:
            patch.delenv(name)
        patch.setenv("HEARTH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def fresh_settings():
    settings.cache_clear()
    yield
    settings.cache_clear()


@pytest.fixture(scope="session")
def agent(tmp_path_factory):
    """One running agent for all tests. Don't kill its stages or count on its home's state."""
    with Agent(tmp_path_factory.mktemp("agent")) as shared:
        yield shared.start()


@pytest.fixture
def new_agent(tmp_path_factory):
    """Makes private agents, as `new_agent(simulator_pace=0.1).start(reasoner=2, console=1)`."""
    with contextlib.ExitStack() as stack:
        yield lambda **values: stack.enter_context(Agent(tmp_path_factory.mktemp("own"), **values))


@pytest.fixture
def peer():
    """Makes bare peers of an agent's bus, as `peer(agent)` or `peer(agent, "reasoner")`."""
    with contextlib.ExitStack() as stack:
        yield lambda agent, stage=None: stack.enter_context(
            contextlib.closing(Peer(agent.address, stage))
        )
