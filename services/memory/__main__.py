from hearth.services.memory.stage import Memory
from hearth.shared.runtime import serve

serve("memory", Memory().handle)
