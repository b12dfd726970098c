// A world at one moment: what holds what, and where the agent stands.

export const NOWHERE = "nowhere"; // stands for the room of what is in none

export class Picture {
  /** `layers` map ids to things, each over the one before; a null takes a thing away. */
  constructor(agent, layers, { matters = [], spot, guess } = {}) {
    Object.assign(this, { agent, guess, matters: new Set(matters), things: new Map() });
    for (const [id, thing] of layers.flatMap(Object.entries)) {
      if (thing) this.things.set(+id, { id: +id, ...thing });
      else this.things.delete(+id);
    }
    const all = [...this.things.values()];
    const placed = all.filter((thing) => !thing.is_room && thing.id !== agent);
    this.loads = Map.groupBy(placed, (thing) => this.chain(thing)[1]?.id ?? this.roomOf(thing));
    this.rooms = all.filter((thing) => thing.is_room);
    if (!this.rooms.length) this.rooms.push({ id: NOWHERE, name: "room" });
    else if (this.loads.has(NOWHERE)) this.rooms.push({ id: NOWHERE, name: "in no room" });

    const me = this.things.get(agent);
    const near = this.things.get(me?.holder ?? spot);
    const piece = near && this.chain(near).at(-1);
    const beside = piece && !piece.is_room && piece !== me && this.roomOf(piece) === this.roomOf(me);
    this.standsAt = beside ? piece.id : this.roomOf(me);
  }

  static ofStory({ agent, moments, matters }, cursor) {
    const past = moments.slice(0, cursor + 1);
    const guess = past.findLast((moment) => moment.plan)?.guess;
    return new Picture(agent, past.map((moment) => moment.things), { matters, guess, spot: past.at(-1)?.spot });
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
    return (thing && this.chain(thing).findLast((each) => each.room !== undefined)?.room) ?? NOWHERE;
  }

  /** "on the desk, in the bedroom" */
  whereabouts(thing) {
    const [holder, room] = [thing.holder, this.roomOf(thing)].map((id) => this.things.get(id));
    const held = holder?.id === this.agent ? "held by Hearth" : holder && `${thing.inside ? "in" : "on"} the ${holder.name}`;
    return [held, room && room !== thing && `in the ${room.name}`].filter(Boolean).join(", ");
  }
}

export const stateInWords = (state) => state.replace("plugged_out", "unplugged").replaceAll("_", " ");
