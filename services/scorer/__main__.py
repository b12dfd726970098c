from hearth.services.scorer.stage import Scorer
from hearth.shared.runtime import serve

serve("scorer", Scorer().handle)
