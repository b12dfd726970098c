from hearth.services.interpreter.stage import handle
from hearth.shared.runtime import serve

serve("interpreter", handle)
