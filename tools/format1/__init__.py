"""Reads the laps that release 0.1 wrote to the journal, for `hearth why` and `hearth programs`.

Those laps hold that release's programs, so this is a frozen copy of what explained them. It plans
nothing, and nothing else should use it.
"""
