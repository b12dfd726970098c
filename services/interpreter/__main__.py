"""Runs the interpreter as a process. Its lexicon and grammar are loaded before any task comes."""

from hearth.services.interpreter import stage
from hearth.services.interpreter.reading import grammar
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.shared.runtime.process.runtime import serve

lexicon()
grammar.rules()
serve("interpreter", stage.handle)
