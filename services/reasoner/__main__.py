from hearth.services.reasoner.solvers import keep_a_spare
from hearth.services.reasoner.stage import handle
from hearth.shared.process.runtime import serve

keep_a_spare()
serve("reasoner", handle)
