from hearth.services.reasoner.stage import handle, warm_up
from hearth.shared.runtime.process.runtime import serve

warm_up()
serve("reasoner", handle)
