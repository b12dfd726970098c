from hearth.shared.runtime.process.runtime import attend
from hearth.tools.console.server import ConsoleServer
from hearth.tools.terminal import echo

server = ConsoleServer()
echo(f"The console is at {server.address}")
attend("console")
server.serve_forever(poll_interval=60)
