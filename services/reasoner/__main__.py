from hearth.services.reasoner.stage import handle
from hearth.shared.home.warm_up import index_rules, read_knowledge
from hearth.shared.runtime.process.runtime import serve

read_knowledge()
index_rules()
serve("reasoner", handle)
