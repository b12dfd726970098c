"""What passes between the executor and a world."""

from msgspec import Raw, Struct

from hearth.shared.home.beliefs import Fact, Links, Passage, Thing, Uncertainty
from hearth.shared.home.news import Change
from hearth.shared.home.scene_effects import Effects
from hearth.shared.planning.model.plans import (
    Action,
)
from hearth.shared.runtime.bus.messages.base import NOTHING, PDDL_FILES, Message, Observe


class Open(Message, kw_only=True):
    """Start a task's world, and observe all that is in sight."""

    scene: bytes | None = None
    game: bytes | None = None
    domain: bytes | None = None
    problem: bytes | None = None
    file_names: tuple[str, str] = PDDL_FILES
    observe: Observe = "full"
    hide_goal: bool = False  # cut a game's own goal sentence from its text
    named: list[int] = []  # ids in the goal, whose classes the agent is told
    after: str = ""  # in place of a scene: the key of the task whose world this one takes up
    id: str = ""  # the user's name for the task, which a disturbance may have used
    agents: int = 1  # how many of the scene's characters are commanded, the lowest ids first
    world: str = ""  # that runs the scene, if the task names one
    speaker: str = ""
    news: list[Change] = []  # changes for a simulator to apply once, before it observes
    case: Raw = NOTHING  # echoed unread in the observation

    @property
    def in_home(self) -> bool:
        return self.scene is None and self.game is None and self.problem is None


class MemberAction(Struct, omit_defaults=True):
    """One character's action, among those of a moment."""

    actor: int  # its position in the team
    action: Action
    effects: Effects | None = None


class Act(Message, kw_only=True):
    """Do one action, or with none just look. A turn that comes again gets the same answer."""

    action: Action | None = None
    line: str = ""  # the action in the world's own script
    to_say: str = ""  # the words of a message that the action passes on
    effects: Effects | None = None  # of an action that a user has added, for a simulator to show
    seconds: float = 0.0  # that it takes on the simulator's clock
    parts: list[MemberAction] = []  # of a team, all at once; `action` is then the first one's
    interrupt: bool = False  # the task is stopping: skip the action, or cut it short
    waited: bool = False  # this look ends a wait, so a simulator must finish the appliance's run
    case: Raw = NOTHING


class Close(Message, kw_only=True):
    """The task is over. Nothing answers this."""


class Observation(Message, kw_only=True):
    """A graph world gives things and links, in its own spelling; a text world gives text.

    The first observation is whole, as is every partial one. Other ones have only the things that
    changed, and the new targets of each source whose links changed.
    """

    world: str  # `virtualhome`, `unity`, `alfworld` or `pddl`
    at: float  # seconds since the epoch
    agent: int = 0
    team: list[int] = []  # the characters that are commanded, if several; the agent first
    things: dict[int, Thing] = {}
    links: Links = {}
    whole: bool = False  # what is in sight and not listed is not there
    partial: bool = False
    simulated: bool = False  # if not, the world runs on real time
    numbering: str = ""  # of a home's ids; it changes whenever an id may mean another thing
    classes: dict[int, str] = {}  # of the ids that `Open` named
    recalled: dict[int, float] = {}  # listed things that are out of sight, and when each was seen
    passages: list[Passage] = []  # the floor plan
    lacks: list[str] = []  # the actions that its robot doesn't have
    evidence: Uncertainty | None = None  # if its senses may be wrong
    pddl: tuple[tuple[str, str], ...] = ()  # the name and text of its domain and its problem
    gains: list[Fact] = []  # of a PDDL world; at first, all that is true
    losses: list[Fact] = []
    text: str = ""
    won: bool | None = None  # a game's own verdict
    refusal: str = ""  # why the action was not done
    refusals: list[str] = []  # for a team, in place of `refusal`: one for each part
    tries: int = 0  # how often a refused action is worth trying, if the world knows
    skipped: bool = False  # not tried, because the world had changed since the agent looked
    case: Raw = NOTHING


class Changed(Message, kw_only=True):
    """Something in the agent's sight has changed since its last observation."""


class Tick(Message, kw_only=True):
    """The simulator's clock, for whoever taps the bus. Its `task` is empty."""

    number: int
    at: float
