"""The most that Hearth takes. Past a limit, the refusal names it."""

MESSAGE_BYTES = 32 * 2**20
SCENE_NODES = 50_000
UNZIPPED_BYTES = 128 * 2**20  # of a scene, a game or a file of tasks
FILE_BYTES = 2**20  # of settings, a knowledge file or a home's description
TEXT_CHARACTERS = 4_000
GOAL_LITERALS = 200
WAITING_TASKS = 10_000  # of one client
WAITING_IN_ALL = 50_000
TIMERS = 100  # with routines, and rules that lapse
STRIKES = 3  # refusals of one action before it is left out of plans
LARGEST_ID = 2**31 - 1  # clingo's numbers have 32 bits


def too_big(size: int) -> str:
    return f"a message may be at most {MESSAGE_BYTES >> 20} MiB, and this has {size:,} bytes"
