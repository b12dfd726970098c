from hearth.services.perception.stage import handle
from hearth.shared.runtime.process.runtime import serve

serve("perception", handle)
