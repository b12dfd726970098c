from hearth.services.perception.stage import handle
from hearth.shared.process.runtime import serve

serve("perception", handle)
