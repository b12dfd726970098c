from hearth.services.bus.server import Server

Server().run()
