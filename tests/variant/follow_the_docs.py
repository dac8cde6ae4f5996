"""Makes the edits that docs/adding-a-game.md gives for a checkers variant, on copies.

    python tests/variant/follow_the_docs.py header FOLDER    then compile with -iquote FOLDER
    python tests/variant/follow_the_docs.py module PACKAGE   a copy of python/gamechest

.ci/sanitize does both, so the variant costs no build of its own, and no wheel holds it.
"""

import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
HEADER = "games/draughts/variants.hpp"
LIST_START = "using DraughtsRules = std::variant<\n"


def documented_edits():
    """The struct, the line of the list, and the module."""
    page = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
    section = page.split("## A checkers variant in the core\n")[1].split("\n## ")[0]
    blocks = re.findall(r"^ *```\w+\n(.*?)^ *```", section, re.MULTILINE | re.DOTALL)
    struct, line, module = map(textwrap.dedent, blocks)
    return struct, line, module


def write_header(folder):
    struct, line, _ = documented_edits()
    before, after = (ROOT / "cpp" / HEADER).read_text().split(LIST_START)
    header, text = (
        folder / HEADER,
        before + struct + LIST_START + line + after,
    )
    header.parent.mkdir(parents=True, exist_ok=True)
    # Writing the same text again would have everything compiled again.
    if not header.exists() or header.read_text() != text:
        header.write_text(text)


def write_module(package):
    (package / "builtin" / "board" / "giveaway_checkers.py").write_text(documented_edits()[2])


if __name__ == "__main__":
    {"header": write_header, "module": write_module}[sys.argv[1]](Path(sys.argv[2]))
