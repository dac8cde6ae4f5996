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


def examples_in(text):
    """The examples of a page, with their line numbers in it."""
    examples = []
    for block in BLOCK.finditer(text):
        for example in doctest.DocTestParser().get_examples(block[1]):
            example.lineno += text.count("\n", 0, block.start(1))
            examples.append(example)
    return examples


def failures_in(page, monkeypatch):
    # In a module of its own, the classes that a page defines can be pickled.
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    test = doctest.DocTest(examples_in(page.read_text("utf-8")), {}, page.name, str(page), 0, None)
    test.globs = vars(module)
    report = []
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    runner.run(test, out=report.append, clear_globs=False)
    return "".join(report)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failures = failures_in(page, monkeypatch)
    if missing := MISSING_EXTRA.search(failures):
        pytest.skip(f"{missing[1]} is not installed")
    assert not failures, failures


def test_a_wrong_example_is_reported_with_its_line(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("# Sums\n```pycon\n>>> a = 1\n```\nThen:\n```pycon\n>>> a + 1\n3\n```\n")
    assert re.search(r"line 7.*Expected:\s+3\s+Got:\s+2", failures_in(page, monkeypatch), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_hides_outside_a_pycon_block(page):
    assert not re.search(r"^ *>>> ", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
