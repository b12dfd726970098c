"""A world of your own, such as a robot's, as a class with an `observe` and an `act`.

    class Hall(World):
        lit = False

        def observe(self):
            yield Room("hall")
            yield Thing("table lamp", inside="hall", states={"on" if self.lit else "off"})
            yield Robot("hall")

        def act(self, skill, *things):
            if skill != "walk":
                self.lit = skill == "switchon"

    Hall().serve()

docs/robots.md tells the rest.
"""

from hearth.services.simulator.robot_interface import Belief, Never, Person, Robot, RobotWorld, Room, Thing, TryAgain

__all__ = ["Belief", "Never", "Person", "Robot", "Room", "Thing", "TryAgain", "World", "home"]


class World(RobotWorld):
    """Define `observe` and `act`, which RobotWorld describes, and call `serve`."""

    def serve(self) -> None:
        """Be the home of the agent in $HEARTH_HOME until interrupted, starting it if need be."""
        from hearth.services.simulator.robot_host import host

        host(self)


def home() -> tuple[list[Room], dict[str, Thing | Person], Robot]:
    """The lasting home as it is now, for a world to begin from. Things are by their names."""
    from hearth.services.simulator.lasting_home import current
    from hearth.services.simulator.detections import described

    return described(current())
