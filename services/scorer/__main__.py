from hearth.services.scorer.stage import Scorer
from hearth.shared.runtime.process.runtime import serve

serve("scorer", Scorer().handle)
