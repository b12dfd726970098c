"""Runs the interpreter as a process. The vocabulary is loaded before any task comes."""

from hearth.services.interpreter import stage
from hearth.services.interpreter.reading import spelling
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.shared.runtime.process.runtime import serve

lexicon()
spelling.common_words()
serve("interpreter", stage.handle)
