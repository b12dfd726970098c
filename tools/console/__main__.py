from hearth.shared.runtime.process.runtime import attend
from hearth.tools.console.server import ConsoleServer

server = ConsoleServer()
print(f"The console is at {server.address}", flush=True)
attend("console")
server.serve_forever(poll_interval=60)
