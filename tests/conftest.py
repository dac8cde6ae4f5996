import os
import signal

import pytest

from gamechest import _core

# A shell starts background jobs with Ctrl-C ignored, and the tests of Ctrl-C would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """Keep the tests out of the user's cache. GAMECHEST_TEST_CACHE reuses tables between runs."""
    base = tmp_path_factory.getbasetemp()
    run_folder = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    cache = os.environ.get("GAMECHEST_TEST_CACHE") or str(run_folder / "cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAMECHEST_CACHE", cache)
        yield cache


@pytest.fixture(params=_core.supported_instruction_sets())
def instruction_set(request):
    """Run a test once on each code path that this processor has."""
    before = _core.instruction_set()
    _core.use_instruction_set(request.param)
    yield request.param
    _core.use_instruction_set(before)
