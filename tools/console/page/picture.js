// A world at one moment: what holds what, and where the robot stands. Its things are picture.py's.

const NOWHERE = "nowhere"; // stands for the room of what is in none

export class Picture {
  /**
   * `world` names the set of ids in use. Each of `layers` maps ids to things, over the layer before
   * it, and a null takes a thing away. `matters` are the things of a task, `spot` is what the robot
   * last went to, `guess` is where it assumes that something is, and `running` are appliances' end times.
   */
  constructor({ world, agent, running = {} }, layers, { matters = [], spot, guess } = {}) {
    Object.assign(this, { world, agent, running, guess, matters: new Set(matters), things: new Map() });
    for (const [id, thing] of layers.flatMap(Object.entries)) {
      if (thing) this.things.set(+id, { id: +id, ...thing });
      else this.things.delete(+id);
    }
    const all = [...this.things.values()];
    const places = new Map(all.map((thing, index) => [thing.id, index]));
    const order = (thing) => (places.has(thing.beside) ? places.get(thing.beside) + 0.5 : places.get(thing.id));
    const placed = all.filter((thing) => !thing.is_room && thing.id !== agent).sort((a, b) => order(a) - order(b));
    this.loads = Map.groupBy(placed, (thing) => this.chain(thing)[1]?.id ?? this.roomOf(thing));
    this.rooms = all.filter((thing) => thing.is_room);
    if (!this.rooms.length) this.rooms.push({ id: NOWHERE, name: "room" });
    else if (this.loads.has(NOWHERE)) this.rooms.push({ id: NOWHERE, name: "in no room" });
    this.standsAt = this.#standingPlace(spot);
  }

  /** The home as it is, with the things of the chosen task marked if that was done here. */
  static ofHome(home, story) {
    const task = story?.world === home.world ? { matters: story.matters, spot: story.moments.at(-1)?.spot } : {};
    return new Picture(home, [home.things], task);
  }

  static ofStory(story, cursor) {
    const past = story.moments.slice(0, cursor + 1);
    const guess = past.findLast((moment) => moment.plan)?.guess;
    return new Picture(story, past.map((moment) => moment.things), { matters: story.matters, guess, spot: past.at(-1)?.spot });
  }

  /** The id of the piece of furniture that the robot is drawn beside, or else of its room. */
  #standingPlace(spot) {
    const robot = this.things.get(this.agent);
    const piece = this.chain(this.things.get(robot?.holder ?? spot)).at(-1);
    const isBeside = piece && !piece.is_room && piece !== robot && this.roomOf(piece) === this.roomOf(robot);
    return isBeside ? piece.id : this.roomOf(robot);
  }

  /** A thing, its holder and so on outwards. Things that hold each other are drawn side by side. */
  chain(thing) {
    const chain = [];
    for (let next = thing; next; next = this.things.get(next.holder)) {
      if (next.id === this.agent) return [...chain, next];
      if (chain.includes(next)) return chain.slice(0, chain.indexOf(next) + 1);
      chain.push(next);
    }
    return chain;
  }

  roomOf(thing) {
    return this.chain(thing).findLast((each) => each.room !== undefined)?.room ?? NOWHERE;
  }

  loadOf(id) {
    return this.loads.get(id) ?? [];
  }

  /** As "on the desk, in the bedroom". */
  whereabouts(thing) {
    const [holder, room] = [thing.holder, this.roomOf(thing)].map((id) => this.things.get(id));
    const isHeld = holder && (holder.id === this.agent || holder.is_person);
    const support = isHeld ? `held by ${holder.name}` : holder && `${thing.inside ? "in" : "on"} the ${holder.name}`;
    const neighbour = this.things.get(thing.beside);
    return [support ?? (neighbour && neighbour.id !== this.agent && `at the ${neighbour.name}`), room && room !== thing && `in the ${room.name}`].filter(Boolean).join(", ");
  }
}
