"""The console's web server. Only a page that was given its address's token gets any answer."""

import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from hearth.client import NoAgentError
from hearth.shared.errors import BadInputError
from hearth.shared.log import log
from hearth.shared.runtime.settings import settings
from hearth.tools.console.address import address_file

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 64 * 2**10
PAGE_FOLDER = Path(__file__).parent / "page"
PAGE = {f"/{file.relative_to(PAGE_FOLDER)}": file for file in PAGE_FOLDER.rglob("*.*")}
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class ConsoleServer(ThreadingHTTPServer):
    """Listens on the settings' port. If that is taken: on its last one, or else on any free one."""

    def __init__(self) -> None:
        last = urlsplit(address_file().read_text() if address_file().exists() else "")
        for port in filter(None, [settings().console.port, last.port]):
            with suppress(OSError):
                super().__init__((LOOPBACK, port), _Handler)
                break
        else:
            super().__init__((LOOPBACK, 0), _Handler)
        self.token = last.query.removeprefix("token=") or secrets.token_urlsafe(16)
        self.address = f"http://{LOOPBACK}:{self.server_port}/?token={self.token}"
        address_file().write_text(self.address)


class _Handler(BaseHTTPRequestHandler):
    server: ConsoleServer
    timeout = 30

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if file := PAGE.get("/index.html" if path == "/" else path):
            self._send(HTTPStatus.OK, file.read_bytes(), TYPES[file.suffix])
        else:
            self._fail(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        # Another site's page can neither learn the token nor send this header.
        given = self.headers.get("Authorization", "").encode()
        if not secrets.compare_digest(given, f"Bearer {self.server.token}".encode()):
            return self._fail(HTTPStatus.FORBIDDEN, "open the address that `hearth console` prints")
        from hearth.tools.console import api  # only now, as many agents' consoles are never opened

        call = api.CALLS.get(self.path.removeprefix("/api/"))
        if call is None:
            return self._fail(HTTPStatus.NOT_FOUND, "there is no such call")
        size = self.headers.get("Content-Length", "")
        if not size.isdecimal() or int(size) > LARGEST_REQUEST:
            limit = f"a request must state its length, which may be {LARGEST_REQUEST:,} bytes"
            return self._fail(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        try:
            answer = call(self.rfile.read(int(size)))
        except (BadInputError, msgspec.DecodeError, UnicodeError) as error:
            return self._fail(HTTPStatus.BAD_REQUEST, str(error))
        except NoAgentError as error:
            return self._fail(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        except Exception as error:
            log.exception("failed", path=self.path)
            return self._fail(HTTPStatus.INTERNAL_SERVER_ERROR, f"the console failed: {error}")
        return self._send(HTTPStatus.OK, msgspec.json.encode(answer))

    def log_message(self, format: str, *args: object) -> None:
        """The page asks several times a second, which would drown the agent's log."""

    def _fail(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, msgspec.json.encode({"error": reason}))

    def _send(self, status: HTTPStatus, body: bytes, kind: str = "application/json") -> None:
        self.send_response(status)
        framing = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (HEADERS | framing).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # the page has been closed
            self.end_headers()
            self.wfile.write(body)
