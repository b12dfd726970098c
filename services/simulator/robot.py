"""A user's `hearth.world.World` as the home: actions go in, and what is believed comes out."""

import inspect
import time
import tomllib
from functools import cache

from msgspec.structs import replace

from hearth.services.simulator import news, visibility
from hearth.services.simulator import robot_interface as api
from hearth.services.simulator.detections import HELD, IN_THE_GRIPPER, INSIDE, ON, Place
from hearth.services.simulator.home_engine import HomeEngine
from hearth.services.simulator.robot_senses import AGENT, Senses
from hearth.services.simulator.scene_world import SceneWorld
from hearth.services.simulator.world import LiveHome, Refusal, WorldError
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import SURE, Links, Thing, Uncertainty
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.news import Change
from hearth.shared.home.robot import Robot
from hearth.shared.home.scene import HANDS, SPEAKER, Scene
from hearth.shared.home.scene_effects import Effects, with_effects
from hearth.shared.home.worlds import HOME, robot, world
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Observation, Open

FRESH = 1.0  # seconds for which the world is not observed again, unless the agent acts
NUMBERING = "robot"
RECKONED = "CLOSE", "FACING"  # the links that Hearth works out from its own steps


def robot_home(own: api.RobotWorld) -> LiveHome:
    return RobotEngine(own).as_home()


class RobotEngine:
    name = HOME
    live = True

    def __init__(self, own: api.RobotWorld) -> None:
        self.own, self.senses = own, Senses(own)
        own.believed = self.senses.belief
        self._declined: set[str] = set()  # the skills that `act` has turned out to lack
        self._reported: set[str] = set()  # every state that the senses have ever given
        self._expected: dict[int, Thing] = {}  # what the task's steps should have made of things
        self._links: Links = {}
        self._looked_at = 0.0

    def as_home(self) -> LiveHome:
        return LiveHome(self.begin, NUMBERING, "its own world", self.world_for)

    def begin(self) -> "RobotEngine":
        """Start a task. What was only inferred in the last one may no longer be true."""
        self._expected, self._links, self.senses.at = {}, {}, ()
        self.senses.read_map()
        self._scene = self._look()
        return self

    def world_for(self, opening: Open) -> SceneWorld:
        return _SensedWorld(self.begin(), opening)

    def scene(self) -> Scene:
        if time.monotonic() - self._looked_at > FRESH and (now := self._look()) != self._scene:
            self._scene = now
        return self._scene

    def final_scene(self) -> Scene:
        return self.scene()

    def load(self, scene: Scene) -> None:
        raise BadInputError("this home is a world of its own, and can be changed only there")

    def lacking(self) -> list[str]:
        """The world's skills that the robot doesn't have. Any robot can wait."""
        rules, skills = world(HOME), self.own.skills
        unlisted = () if skills is None else rules.verbs.keys() - {*skills}
        return sorted(self._declined.union(unlisted) - {rules.waits})

    def step(self, action: Action, character: int | None = None) -> str:
        return self.perform(action, None)

    def perform(self, action: Action, effects: Effects | None) -> str:
        """Do an action, or say why not. `effects` are those of a skill that a user has added."""
        names = [self.senses.name_of(x) or "" for x in action.things]
        if not all(names):
            return Refusal(f"the world has no thing {action.things[names.index('')]}", 1)
        refusal = self._act(action.verb, names)
        is_done = not refusal and not self.own.cancelled.is_set()
        if action.verb in world(HOME).approaches:  # one that failed may have ended anywhere
            self._stand_at(action.things if is_done else ())
        if is_done:
            self._expect(action, effects)
        close = self._links.get("CLOSE", {}).get(AGENT, ())
        self.senses.at = [self.senses.name_of(x) or "" for x in close]
        self._scene = self._look()
        return refusal

    def hear(self, changes: list[Change]) -> None:
        """Believe that people and things are where they are said to be, until seen otherwise."""
        tracker = self.senses.tracker
        for change in (each for each in changes if each.verb == "move"):
            scene, name = news.changed(self._scene, change), self.senses.name_of(change.thing) or ""
            if (track := tracker.believed.get(name)) and (
                place := self._place(change.thing, scene)
            ):
                tracker.expect(name, track.thing, place)
        self._scene = self._look()

    def _act(self, skill: str, names: list[str]) -> str:
        own = self.own
        if skill == world(HOME).waits and skill not in (own.skills or ()):
            return ""  # the executor has let the time pass
        try:
            if skill in self.lacking() or not _takes(own, skill, *names):
                raise NotImplementedError
            own.act(skill, *names)
        except api.TryAgain as failure:
            return Refusal(str(failure) or "it failed this time", own.tries)
        except api.Never as failure:
            return Refusal(str(failure) or "it can't be done", 1)
        except NotImplementedError:
            self._declined.add(skill)
            return Refusal(f"the robot has no skill {skill}", 1)
        except Exception as error:
            call = ", ".join(map(repr, [skill, *names]))
            raise WorldError(f"act({call}) raised {type(error).__name__}: {error}") from error
        return ""

    # --- Dead reckoning

    def _stand_at(self, things: tuple[int, ...]) -> None:
        for relation, near in zip(RECKONED, ([*things], []), strict=True):
            self._links[relation] = self._links.get(relation, {}) | {AGENT: near}

    def _expect(self, action: Action, effects: Effects | None) -> None:
        """Play a step by the world's own rules, and believe its effects until they can be seen."""
        model = HomeEngine(self._scene)
        before = model.scene()
        if effects:
            model.load(with_effects(before, effects.gains, effects.losses))
        elif model.step(action):
            return
        after, tracker = model.scene(), self.senses.tracker
        self._links = {relation: after.links.get(relation, {}) for relation in RECKONED}
        # An `act` that silently ignores an unknown skill must not be taken to have done it.
        has_skill = effects or action.verb in (world(HOME).waits, *self._stated_skills())
        for x, thing in after.things.items():
            name, place = self.senses.name_of(x) or "", self._place(x, after)
            if thing == before.things[x] and place == self._place(x, before):
                continue
            if (track := tracker.believed.get(name)) and place:
                was = before.things[x]
                kept = {} if has_skill else {"contains": was.contains, "covered": was.covered}
                self._expected[x] = thing = replace(thing, **kept)
                states = tuple(sorted({*thing.states} - self._unsensed_states()))
                if action.verb != world(HOME).waits:
                    tracker.expect(name, replace(track.thing, states=states), place)

    def _stated_skills(self) -> set[str]:
        body = robot()
        return {*(self.own.skills or ()), *(body.skills if isinstance(body, Robot) else ())}

    def _place(self, x: int, scene: Scene) -> Place | None:
        holders = (y for hand in HANDS for y, xs in scene.links.get(hand, {}).items() if x in xs)
        outer = sorted(scene.targets(x, INSIDE), key=lambda y: -len(scene.targets(y, INSIDE)))
        ties = [*((HELD, y) for y in holders), *((ON, y) for y in scene.targets(x, ON))]
        for relation, y in [*ties, *((INSIDE, y) for y in outer)]:
            return IN_THE_GRIPPER if y == AGENT else Place(relation, self.senses.name_of(y) or "")
        return None

    def _unsensed_states(self) -> set[str]:
        return _opposites().keys() - self._reported

    def _look(self) -> Scene:
        """The scene that the senses report, with what they can't report inferred from the steps."""
        self.senses.look()
        self._looked_at, scene = time.monotonic(), self.senses.scene()
        tracker = self.senses.tracker
        self._reported.update(*(each.thing.states for each in tracker.detected))
        things = dict(scene.things)
        for x in self._expected.keys() & things.keys():
            seen, expected = things[x], self._expected[x]
            reckoned = self._unsensed_states().intersection(expected.states)
            states = {
                *seen.states,
                *(s for s in reckoned if _opposites()[s].isdisjoint(seen.states)),
            }
            unsensed = {*tracker.believed[self.senses.name_of(x) or ""].latest.unsensed} - {"holds"}
            substances = {key: getattr(expected, key) for key in unsensed}
            things[x] = replace(seen, states=tuple(sorted(states)), **substances)
        links, rooms = dict(scene.links), scene.rooms()

        def rooms_of(x: int) -> set[int]:
            return rooms.intersection(scene.targets(x, INSIDE, "BETWEEN"))

        for relation, sources in self._links.items():
            links[relation] = links.get(relation, {}) | {
                x: sorted({*scene.targets(x, relation), *near})
                for x, ys in sources.items()
                if (near := [y for y in ys if rooms_of(x) & rooms_of(y)])
            }
        return replace(scene, things=things, links=links)


class _SensedWorld(SceneWorld):
    """One task's view of the robot's beliefs, with how sure they are."""

    def __init__(self, engine: RobotEngine, opening: Open) -> None:
        self._robot, self._senses = engine, engine.senses
        self._speaker = opening.speaker.lower()
        self._unconfirmed: set[int] = set()
        super().__init__(engine, opening, NUMBERING)
        self._partial = engine.own.partial

    def act(self, act: Act) -> str:
        if act.action is None:
            return "a robot takes an action, not a line alone"
        self._robot.own.to_say = act.to_say
        return self._robot.perform(act.action, act.effects)

    def hear(self, changes: list[Change]) -> None:
        self._robot.hear(changes)

    def observe(self, whole: bool) -> Observation:
        scene = self._observed = self._robot.scene()
        tracker, shown = self._senses.tracker, self._view(scene)
        tracks = {self._senses.id_of(name): each for name, each in tracker.believed.items()}
        self._shown, recalled = shown, {}
        # A task begins with what doesn't move, and with the people whom it may name.
        if whole and self._partial:
            recalled = {
                x: each.seen_at or 0.0
                for x, each in tracks.items()
                if x not in shown.things and "GRABBABLE" not in each.thing.attributes
            }
            scene, lost = self._with_lost_people(scene)
            recalled |= dict.fromkeys(lost, 0.0)
            shown = self._marked(visibility.narrowed(scene, {*shown.things, *recalled}))
        sure = {x: tracks[x].chance for x in shown.things if x in tracks}
        evidence = Uncertainty(
            miss=self._senses.miss,
            near_sighted=self._partial and self._robot.own.sight != "room",
            chances={x: round(chance, 3) for x, chance in sure.items() if chance < SURE},
            imagined=sorted(self._unconfirmed - tracks.keys()),
        )
        self._unconfirmed = {x for x, each in tracks.items() if not each.is_confirmed}
        return Observation(
            task="",
            at=0.0,
            world=HOME,
            agent=AGENT,
            things=shown.things,
            links=shown.links,
            whole=True,
            partial=self._partial,
            numbering=NUMBERING,
            classes={x: scene.things[x].type for x in self._named if x in scene.things},
            recalled=recalled,
            passages=self._senses.passages(),
            lacks=self._robot.lacking(),
            evidence=evidence,
        )

    def _view(self, scene: Scene) -> Scene:
        senses, tracker = self._senses, self._senses.tracker
        names = {*tracker.rooms, ""}
        for name, track in tracker.believed.items():
            if track in tracker.detected or senses.in_view(track) or track.place == IN_THE_GRIPPER:
                names.update([name], (place.support for place in tracker.supports(track)))
        return self._marked(visibility.narrowed(scene, set(map(senses.id_of, names))))

    def _with_lost_people(self, scene: Scene) -> tuple[Scene, list[int]]:
        """Put each person whose place is unknown in this room, so perception notes them as lost."""
        ids, tracker = self._senses.id_of, self._senses.tracker
        lost = [x for name, x in tracker.people.items() if name not in tracker.believed]
        things = scene.things | {ids(x.name): x.thing for x in lost}
        inside = scene.links[INSIDE] | {ids(x.name): [ids(tracker.room)] for x in lost}
        scene = replace(scene, things=things, links=scene.links | {INSIDE: inside})
        return scene, [ids(x.name) for x in lost]

    def _marked(self, scene: Scene) -> Scene:
        """Marks the task's speaker as such, whenever they come into sight."""
        people = {}
        for x, each in scene.things.items() if self._speaker else ():
            if "PERSON" in each.attributes:
                speaks = self._speaker in (each.name.lower(), str(x))
                attributes = {*each.attributes} - {SPEAKER} | ({SPEAKER} if speaks else set())
                people[x] = replace(each, attributes=tuple(sorted(attributes)))
        return replace(scene, things=scene.things | people)


def _takes(own: api.RobotWorld, *arguments: str) -> bool:
    """Whether the robot's `act` method accepts these arguments."""
    try:
        inspect.signature(own.act).bind(*arguments)
    except TypeError:
        return False
    return True


@cache
def _opposites() -> dict[str, set[str]]:
    table = tomllib.loads((BUILT_IN / "robots.toml").read_text("utf-8"))["unsensed"]
    return {state.upper(): {x.upper() for x in others} for state, others in table.items()}
