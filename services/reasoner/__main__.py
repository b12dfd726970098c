from hearth.services.reasoner.stage import handle
from hearth.shared.runtime import serve

serve("reasoner", handle)
