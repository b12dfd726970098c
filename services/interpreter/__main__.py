from hearth.services.interpreter import grammar, stage
from hearth.shared.process.runtime import serve

grammar.prepare()
serve("interpreter", stage.handle)
