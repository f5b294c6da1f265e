import os
import shutil

import pytest


def require_program(*names):
    """Without any of them the test is skipped, or fails in CI."""
    for path in filter(None, map(shutil.which, names)):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed.")
    return None
