from hearth.services.simulator.stage import Simulator
from hearth.shared.runtime import serve
from hearth.shared.settings import settings

simulator = Simulator()
serve("simulator", simulator.handle, tick=simulator.tick, period=settings().simulator.tick)
