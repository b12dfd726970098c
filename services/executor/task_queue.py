"""Decides which task starts next. Clients take turns, and each one's tasks start in order."""

from collections import Counter, OrderedDict
from dataclasses import dataclass

from hearth.shared import limits
from hearth.shared.errors import BadInputError

AT_ONCE = 256  # tasks under way
AT_ONCE_EACH = 64  # of one client

Lane = tuple[str, bool]  # a client, and whether these are its tasks in the home


@dataclass(slots=True)
class Ticket:
    """What the queue needs to know of a task, so that it need not read the journal."""

    key: str
    client: str
    in_home: bool
    after: str  # the key of a task that must end first
    deadline: float
    sent_at: float = 0.0  # when its outstanding message was last sent

    @property
    def lane(self) -> Lane:
        return self.client, self.in_home


class TaskQueue:
    def __init__(self) -> None:
        self.running: dict[str, Ticket] = {}
        self.waiting: dict[str, Ticket] = {}
        self._lanes: dict[Lane, OrderedDict[str, Ticket]] = {}  # the next to be served first
        self._sequels: dict[str, list[Ticket]] = {}  # by the task that they wait for
        self._waiting_of: Counter[str] = Counter()

    def check_room(self, client: str) -> None:
        if self._waiting_of[client] >= limits.WAITING_TASKS:
            raise BadInputError(f"at most {limits.WAITING_TASKS:,} tasks of one client may wait")
        if len(self.waiting) >= limits.WAITING_IN_ALL:
            raise BadInputError(f"at most {limits.WAITING_IN_ALL:,} tasks may wait")

    def add(self, ticket: Ticket) -> None:
        self.waiting[ticket.key] = ticket
        self._waiting_of[ticket.client] += 1
        if self._too_soon(ticket) and not ticket.in_home:
            self._sequels.setdefault(ticket.after, []).append(ticket)
        else:
            self._lanes.setdefault(ticket.lane, OrderedDict())[ticket.key] = ticket

    def next(self) -> Ticket | None:
        """The next task that may start. The home takes one task at a time."""
        if not self._lanes or len(self.running) >= AT_ONCE:
            return None
        home_busy = self.in_home() is not None
        under_way = Counter(ticket.client for ticket in self.running.values())
        for (client, in_home), lane in self._lanes.items():
            ticket = next(iter(lane.values()))
            crowded = home_busy if in_home else under_way[client] >= AT_ONCE_EACH
            if not crowded and not self._too_soon(ticket):
                return ticket
        return None

    def in_home(self) -> Ticket | None:
        """The task that is acting in the home."""
        return next((ticket for ticket in self.running.values() if ticket.in_home), None)

    def ticket(self, key: str) -> Ticket | None:
        return self.running.get(key) or self.waiting.get(key)

    def start(self, ticket: Ticket) -> None:
        self._stop_waiting(ticket)
        self.running[ticket.key] = ticket
        if ticket.lane in self._lanes:
            self._lanes[ticket.lane] = self._lanes.pop(ticket.lane)

    def end(self, key: str) -> Ticket | None:
        """Removes a task, and releases those that waited for it. Returns its ticket if it ran."""
        if key in self.waiting:
            self._stop_waiting(self.waiting[key])
        for sequel in reversed(self._sequels.pop(key, [])):
            if sequel.key in self.waiting:
                lane = self._lanes.setdefault(sequel.lane, OrderedDict())
                lane[sequel.key] = sequel
                lane.move_to_end(sequel.key, last=False)
        return self.running.pop(key, None)

    def _too_soon(self, ticket: Ticket) -> bool:
        return ticket.after in self.running or ticket.after in self.waiting

    def _stop_waiting(self, ticket: Ticket) -> None:
        del self.waiting[ticket.key]
        self._waiting_of[ticket.client] -= 1
        if not self._waiting_of[ticket.client]:
            del self._waiting_of[ticket.client]
        if lane := self._lanes.get(ticket.lane):
            lane.pop(ticket.key, None)
            if not lane:
                del self._lanes[ticket.lane]
