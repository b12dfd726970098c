"""The lifted model: formulas, action schemas, goals and plans."""
