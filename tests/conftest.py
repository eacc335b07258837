import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.databases"]

# A shell starts background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).parents[2] / "shared"


def shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs ../shared/{name}")
    return SHARED / name


@pytest.fixture(scope="session")
def corpora():
    """Real signatures, split by writer into train/ and test/."""
    return shared("corpora")


@pytest.fixture(scope="session")
def inputs():
    """Real files in the forms that users bring."""
    return shared("inputs")
