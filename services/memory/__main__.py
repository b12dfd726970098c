from hearth.services.memory.stage import Memory
from hearth.shared.runtime.process.runtime import serve

serve("memory", Memory().handle)
