from hearth.services.interpreter import grammar, stage
from hearth.shared.runtime import serve

grammar.prepare()
serve("interpreter", stage.handle)
