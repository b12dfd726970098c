from hearth.services.compiler.stage import handle
from hearth.shared.runtime import serve

serve("compiler", handle)
