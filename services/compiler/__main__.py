from hearth.services.compiler.stage import handle, warm_up
from hearth.shared.runtime.process.runtime import serve

warm_up()
serve("compiler", handle)
