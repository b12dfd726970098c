// Usage: node client.mjs ADDRESS "feed me"     (`hearth status --json` gives the address)
import { randomUUID } from "node:crypto";
import { decode, encode } from "@msgpack/msgpack";
import { Dealer } from "zeromq";

const [address, text] = process.argv.slice(2);
const task = randomUUID();
const bus = new Dealer({ receiveTimeout: 5000, linger: 0 });
bus.connect(address);

// The same key never starts a second task, so sending it again is always safe.
const submit = () => bus.send(["task", encode({ v: 1, task }), encode({ text })]);
await submit();

for (;;) {
  const frames = await bus.receive().catch(() => null);
  if (!frames) {
    await submit(); // silence: the bus may have restarted
    continue;
  }
  const [topic, body] = [String(frames[0]), decode(frames[2])];
  if (topic === "stepped" && !body.refusal) console.log(`${body.number}. ${body.words}`);
  if (topic === "trouble" || topic === "refused") console.error(body.reason);
  if (topic === "result") {
    console.log(body.status, body.reason);
    process.exitCode = body.status === "done" ? 0 : 1;
    break;
  }
}
bus.close();
