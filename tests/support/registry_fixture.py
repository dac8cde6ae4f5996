import pytest

from gamechest.core import registry


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    """What a test registers is forgotten when it ends."""
    for name in ("_registered", "_loaded", "_loaded_plain"):
        monkeypatch.setattr(registry, name, dict(getattr(registry, name)))
