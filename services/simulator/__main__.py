from contextlib import suppress

from hearth.services.simulator.evolving_graph import engine
from hearth.services.simulator.stage import Simulator
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.process.runtime import serve
from hearth.shared.runtime.settings import settings

with suppress(BadInputError):  # if it can't be installed, each task that needs it says so
    engine()
simulator = Simulator()
simulator.warm_up()
serve("simulator", simulator.handle, tick=simulator.tick, period=settings().simulator.tick)
