"""Shared by the benchmarks: a cache of their own, and a table of figures beside their targets."""

import os

import pytest

_figures = []


@pytest.fixture(scope="session", autouse=True)
def benchmark_cache(tmp_path_factory):
    """Keep the benchmarks out of the user's cache. GAMECHEST_TEST_CACHE reuses tables."""
    cache = os.environ.get("GAMECHEST_TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAMECHEST_CACHE", cache)
        yield cache


@pytest.fixture
def figure(benchmark):
    """Record `figure(name, value, unit, at_least=, at_most=)` for the closing table."""

    def record(name, value, unit, *, at_least=None, at_most=None):
        verdict = ""
        if at_least is not None:
            verdict = f"target >= {at_least:,g}: {'met' if value >= at_least else 'MISSED'}"
        if at_most is not None:
            verdict = f"target <= {at_most:,g}: {'met' if value <= at_most else 'MISSED'}"
        benchmark.extra_info[name] = {"value": value, "unit": unit}
        shown = f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
        _figures.append(f"{name:<62} {shown:>12} {unit:<16} {verdict}".rstrip())

    return record


def pytest_terminal_summary(terminalreporter):
    if _figures:
        terminalreporter.section("figures")
        for line in _figures:
            terminalreporter.write_line(line)
