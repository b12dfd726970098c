from hearth.services.scorer.stage import Scorer
from hearth.shared.process.runtime import serve

serve("scorer", Scorer().handle)
