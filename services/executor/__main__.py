from hearth.services.executor.stage import Executor
from hearth.shared.runtime.process.runtime import serve

executor = Executor()
serve("executor", executor.handle, executor.tick, period=0.25, reconnected=executor.resend)
