from contextlib import suppress

from hearth.services.simulator.evolving import engine
from hearth.services.simulator.stage import Simulator
from hearth.shared.config.settings import settings
from hearth.shared.errors import BadInputError
from hearth.shared.process.runtime import serve

with suppress(BadInputError):  # with no network, each task that needs it is told what to run
    engine()
simulator = Simulator()
serve("simulator", simulator.handle, tick=simulator.tick, period=settings().simulator.tick)
