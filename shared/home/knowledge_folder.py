"""Where the user's knowledge files are.

That is a setting, and this layer can't read settings. So the `hearth` package supplies `find`.
"""

from collections.abc import Callable

find: Callable[[], str]
