"""The pycon blocks of the README and the docs run as doctests, each page in its own folder."""

import doctest
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from registry_fixture import own_registry  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```pycon\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
MISSING_EXTRA = re.compile(r"ImportError: (\S+) is needed for this")


def blocks_in(text):
    """The examples of each block of a page, with their line numbers in it."""
    for block in BLOCK.finditer(text):
        examples = doctest.DocTestParser().get_examples(block[1])
        for example in examples:
            example.lineno += text.count("\n", 0, block.start(1))
        yield examples


def failures_in(page, monkeypatch):
    """The report of the blocks that fail, and the extras for want of which others did not run."""
    # In a module of its own, the classes that a page defines can be pickled.
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    failures, missing = [], []
    for examples in blocks_in(page.read_text("utf-8")):
        test = doctest.DocTest(examples, {}, page.name, str(page), 0, None)
        test.globs = vars(module)
        report = []
        runner.run(test, out=report.append, clear_globs=False)
        if report and (extra := MISSING_EXTRA.search(report[0])):
            missing.append(extra[1])
        else:
            failures += report
    return "".join(failures), missing


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failures, missing = failures_in(page, monkeypatch)
    assert not failures, failures
    if missing:
        pytest.skip(f"the other blocks pass, but some need {', '.join(missing)}")


def test_a_wrong_example_is_reported_with_its_line(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("# Sums\n```pycon\n>>> a = 1\n```\nThen:\n```pycon\n>>> a + 1\n3\n```\n")
    failures, _ = failures_in(page, monkeypatch)
    assert re.search(r"line 7.*Expected:\s+3\s+Got:\s+2", failures, re.DOTALL)


def test_a_missing_extra_excuses_its_own_block_alone(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    needy = ">>> import gamechest as gc\n>>> game = gc.adapters.open_spiel('goban')\n>>> game\n"
    page = tmp_path / "page.md"
    page.write_text(f"```pycon\n{needy}```\n```pycon\n>>> 1 + 1\n3\n```\n")
    failures, missing = failures_in(page, monkeypatch)
    assert missing == ["pyspiel"]
    assert "1 + 1" in failures
    assert "NameError" not in failures


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_hides_outside_a_pycon_block(page):
    assert not re.search(r"^ *>>> ", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
