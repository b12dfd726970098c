from tests.planner.conftest import flat, ring

__all__ = ["flat", "ring"]
