// Numbers, times and states as the page writes them.

export const sentence = (text = "") => text.charAt(0).toUpperCase() + text.slice(1);

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const joined = (parts, separator = " · ") => parts.filter(Boolean).join(separator);

export const stateInWords = (state) => state.replace("plugged_out", "unplugged").replaceAll("_", " ");

// Hearth's replies go by the 24-hour clock, so the page does too.
const CLOCK = { timeStyle: "short", hourCycle: "h23" };

export const timeOfDay = (seconds) => new Date(1000 * seconds).toLocaleTimeString([], CLOCK);

export const dateAndTime = (seconds) =>
  new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", ...CLOCK });

export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10000 ? 2 : 0)} s`;
  return `${ms.toFixed(ms > 0 && ms < 10 ? 1 : 0)} ms`;
}

/** As "2:05". */
export function minutes(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** What a turn of the conversation is called. */
export function title({ text, understood, goal, elsewhere }) {
  const wordless = elsewhere ? `The ${elsewhere}'s own task` : "A request with no words";
  return text || sentence(understood) || goal?.join(", ") || wordless;
}
