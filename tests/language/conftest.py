import pytest

from hearth.shared.home.beliefs import unpack
from hearth.shared.runtime.bus.messages import Perceived
from hearth.tools.commands.home import load
from tests.ring import Ring


@pytest.fixture(scope="module")
def seen(request, tmp_path_factory):
    """The beliefs of a task in the home that the test's module describes as `HOUSE`."""
    folder = tmp_path_factory.mktemp("house")
    (folder / "house.toml").write_text(request.module.HOUSE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HEARTH_HOME", str(folder))
        load(folder / "house.toml")
        ring = Ring()
        ring.run(text="where am I?")
        yield unpack(next(x for x in ring.messages if isinstance(x, Perceived)).case.beliefs)
