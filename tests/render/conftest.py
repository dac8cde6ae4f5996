from browser_fixture import browser, visit  # noqa: F401
