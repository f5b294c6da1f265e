from tests.integrating.conftest import receiver

__all__ = ["receiver"]
