"""Encrypts and authenticates the bus's TCP sockets with the CURVE keys in the agent's home."""

from pathlib import Path
from typing import Any

import zmq
import zmq.auth
from zmq.auth.thread import ThreadAuthenticator

from hearth.shared.errors import SetupError
from hearth.shared.log import log
from hearth.shared.runtime.folders import home
from hearth.shared.runtime.settings import settings


def folder() -> Path:
    return home() / "keys"


def listen(socket: zmq.Socket[Any], address: str) -> None:
    """Bind for holders of the keys in keys/allowed. Earlier binds keep their own settings."""
    socket.curve_publickey, socket.curve_secretkey = _load("bus.key_secret")
    socket.curve_server = True
    authenticator = ThreadAuthenticator(socket.context)
    authenticator.start()
    authenticator.configure_curve_callback(credentials_provider=_Allowed())
    _notice_lost_hosts(socket)
    try:
        socket.bind(address)
    except zmq.ZMQError as error:
        raise SetupError(f"the bus can't listen on {address}: {error}") from error


def connect(socket: zmq.Socket[Any], address: str) -> None:
    socket.curve_publickey, socket.curve_secretkey = _load("client.key_secret")
    socket.curve_serverkey = _load("bus.key")[0]
    _notice_lost_hosts(socket)
    try:
        socket.connect(address)
    except zmq.ZMQError as error:
        raise SetupError(f"{address} is not an address to connect to: {error}") from error


class _Allowed:
    """Reads the folder for each connection, so a new or deleted key needs no restart."""

    def callback(self, domain: str, key: bytes) -> bool:
        allowed = folder() / "allowed"
        known = allowed.is_dir() and key in zmq.auth.load_certificates(allowed)
        if not known:
            log.warning("unknown key", key=key.decode())
        return known


def _load(name: str) -> tuple[bytes, bytes | None]:
    try:
        return zmq.auth.load_certificate(folder() / name)
    except (OSError, ValueError) as error:
        raise SetupError(f"the network needs keys, which `hearth keys` makes: {error}") from error


def _notice_lost_hosts(socket: zmq.Socket[Any]) -> None:
    socket.heartbeat_ivl = 2_000
    socket.heartbeat_timeout = int(settings().bus.silence * 1000)
