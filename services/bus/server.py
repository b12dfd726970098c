"""The bus's sockets and main loop: frames go to the broker, and copies to the tap and recorder."""

import signal
import time

import zmq

from hearth.services.bus.broker import Broker
from hearth.services.bus.queues import Peer
from hearth.services.bus.recorder import Recorder
from hearth.shared import limits
from hearth.shared.log import log
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import NOBODY, TOPICS
from hearth.shared.runtime.bus.wire import Envelope
from hearth.shared.runtime.process.heartbeat import Heartbeat
from hearth.shared.runtime.settings import settings

PING_SECONDS = 0.1
IDLE_SECONDS = 0.02  # of silence, after which the tap and the recorder are served
TAP_BACKLOG = 2_000  # messages that a slow tap may fall behind, before it misses some


class Server:
    def __init__(self) -> None:
        context: zmq.Context[wire.Socket] = zmq.Context.instance()
        self.recorder = Recorder()
        self.tap: wire.Socket = context.socket(zmq.PUB)
        self.tap.sndhwm = TAP_BACKLOG
        self.tap.linger = 0
        self.tap.bind(folders.address("tap"))
        self.router: wire.Socket = context.socket(zmq.ROUTER)
        self.router.router_mandatory = 1
        self.router.sndhwm = self.router.linger = 0
        self.router.maxmsgsize = 4 * limits.MESSAGE_BYTES  # a larger one just drops the peer
        self.router.bind(folders.address())
        if listen := settings().bus.listen:
            from hearth.shared.runtime.bus import curve

            curve.listen(self.router, listen)
        self.seen: list[Record] = []
        self.broker = Broker(self._send, self._record, folders.address())

    def run(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        log.info("listening", address=self.broker.address)
        try:
            self._loop()
        except KeyboardInterrupt:
            self._publish()
            self.recorder.close()

    def _loop(self) -> None:
        heartbeat = Heartbeat()
        next_ping, timeout = 0.0, 0.0
        while True:
            if (now := time.monotonic()) >= next_ping:
                next_ping = now + PING_SECONDS
                heartbeat.beat()
                self.broker.ping(self.broker.busy())
                self.broker.replace_slow_workers()
                self._publish()
            if self.seen:
                wanted = IDLE_SECONDS
            else:
                wanted = PING_SECONDS if self.broker.busy() else heartbeat.period
            if wanted != timeout:
                self.router.rcvtimeo, timeout = int(1000 * wanted), wanted
            try:
                peer, *frames = self.router.recv_multipart()
            except zmq.Again:
                self._publish()
            else:
                self.broker.receive(peer, frames)

    def _send(self, peer: Peer, envelope: Envelope) -> bool:
        try:
            wire.send_frames(self.router, [peer, *envelope.frames()])
        except zmq.ZMQError:
            return False
        return True

    def _record(self, envelope: Envelope, sender: str) -> None:
        self.seen.append(Record(time.time(), sender, *envelope))

    def _publish(self) -> None:
        """Send what has passed to the tap and the recorder. This waits until the bus is idle."""
        seen, self.seen = self.seen, []
        for record in seen:
            wire.send_frames(self.tap, record.frames())
            if TOPICS[record.topic].consumer != NOBODY:
                self.recorder.add(record)
