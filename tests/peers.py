"""A peer on the bus as docs/protocol.md describes it. It imports nothing of Hearth."""

import msgpack
import zmq


class Peer:
    def __init__(self, address, stage=None):
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.linger = 0
        self.early = []  # read while waiting for something else
        self.socket.rcvtimeo = 60_000
        self.socket.connect(address)
        if stage:
            self.send("hello", body={"name": stage})
            self.sync()

    def close(self):
        self.socket.close()

    def send(self, topic, task="", body=None, **header):
        self.socket.send_multipart(frames(topic, task, body, **header))

    def finish(self, *replies):
        """Say `done`, together with replies made by `frames`."""
        self.socket.send_multipart(frames("done") + [each for reply in replies for each in reply])

    def receive(self):
        """The next topic, header and body, pings aside."""
        while True:
            topic, header, body = self.early.pop(0) if self.early else self.socket.recv_multipart()
            if topic != b"ping":
                unpacked = msgpack.unpackb(body, strict_map_key=False)
                return topic.decode(), msgpack.unpackb(header), unpacked

    def expect(self, wanted):
        """The body of the next message with this topic."""
        while (message := self.receive())[0] != wanted:
            pass
        return message[2]

    def sync(self):
        """Wait until the bus has dealt with all that was sent, and give its health."""
        self.send("status")
        while (message := self.socket.recv_multipart())[0] != b"health":
            self.early.append(message)
        return msgpack.unpackb(message[2])

    def pending(self):
        """The topics of what the bus has sent so far, and was not yet read."""
        self.sync()
        return [message[0].decode() for message in self.early if message[0] != b"ping"]


def frames(topic, task="", body=None, **header):
    packed = body if isinstance(body, bytes) else msgpack.packb(body or {})
    return [topic.encode(), msgpack.packb({"v": 1, "task": task} | header), packed]
