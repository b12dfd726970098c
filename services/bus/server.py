"""The broker's sockets."""

import signal
import time

import zmq

from hearth.services.bus.broker import Broker
from hearth.services.bus.queues import Peer
from hearth.services.bus.recorder import Recorder
from hearth.shared import limits
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import NOBODY, TOPICS
from hearth.shared.runtime.bus.wire import Envelope
from hearth.shared.runtime.process.heartbeat import Heartbeat
from hearth.shared.runtime.process.log import log
from hearth.shared.runtime.settings import settings

ROLL_CALL_SECONDS = 0.1
LULL_SECONDS = 0.003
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
        self.router.maxmsgsize = 4 * limits.MESSAGE_BYTES  # below this, a refusal can be sent
        self.router.bind(folders.address())
        if listen := settings().bus.listen:
            from hearth.shared.runtime.bus import curve

            curve.listen(self.router, listen)
        self.seen: list[Record] = []
        self.broker = Broker(self._send, self._witness, folders.address())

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
        roll_call, timeout = 0.0, 0.0
        while True:
            if (now := time.monotonic()) >= roll_call:
                roll_call = now + ROLL_CALL_SECONDS
                heartbeat.beat()
                self.broker.call_roll(self.broker.busy())
                self.broker.make_way()
                self._publish()
            if self.seen:
                wanted = LULL_SECONDS
            else:
                wanted = ROLL_CALL_SECONDS if self.broker.busy() else heartbeat.period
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

    def _witness(self, envelope: Envelope, sender: str) -> None:
        self.seen.append(Record(time.time(), sender, *envelope))

    def _publish(self) -> None:
        """Taps and the recorder wait for a lull, so that they cost a task nothing."""
        seen, self.seen = self.seen, []
        for record in seen:
            wire.send_frames(self.tap, record.frames())
            if TOPICS[record.topic].consumer != NOBODY:
                self.recorder.add(record)
