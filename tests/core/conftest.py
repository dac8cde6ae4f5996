from registry_fixture import own_registry  # noqa: F401
