import io

import pytest

import gamechest as gc
from cli_runner import output
from gamechest.decoding import whole_text

GAME = '[Event "Club"]\n1. 11-15 22-18 2. 15x22 25x18 1-0\n'
WORDS = ["Zoë", "½-½", "ÉÈ§§¶¶", "Иван Петров", "李小龙 😀", "┌───┐\n│ ⛀ │"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("words", WORDS)
def test_unicode_is_whole_wherever_a_piece_ends(words, encoding):
    text = f"{GAME}{{{words}}}\n" * 700
    assert whole_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [*WORDS, "李" * 60_000], ids=lambda text: ascii(text[:4]))
def test_valid_utf_8_is_never_read_as_something_else(text):
    assert whole_text(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    text = f'{GAME * 9000}[Black "Zoë O\u2019Neil"]'
    assert whole_text(text.encode(encoding)) == text


def test_a_named_encoding(tmp_path):
    (path := tmp_path / "games.pdn").write_bytes(f'[Black "Иван"]\n{GAME}'.encode("cp1251"))
    assert [each.tags["Black"] for each in gc.pdn.read(path, encoding="cp1251")] == ["Иван"]
    assert [len(each.moves) for each in gc.pdn.read(path)] == [4]
    output("annotate", path, "--encoding", "cp1251", "--node-limit", "10")
    assert "Иван" in (tmp_path / "games.annotated.pdn").read_text("utf-8")
    with pytest.raises(ValueError, match=r"games\.pdn is not in the encoding utf-8"):
        list(gc.pdn.read(path, encoding="utf-8"))


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", 8])
def test_what_is_no_encoding(encoding):
    with pytest.raises(ValueError, match="encoding must name one"):
        gc.pdn.read(io.BytesIO(), encoding=encoding)


def test_a_board_in_a_named_encoding(tmp_path):
    (path := tmp_path / "board.toml").write_bytes("height = 7".encode("cp037"))
    game = gc.load("climb-the-mountain", board=path, encoding="cp037")
    assert game is gc.load("climb-the-mountain", board={"height": 7})
    shown = output("show", "climb-the-mountain", "-o", f"board={path}", "--encoding", "cp037")
    assert shown == output("show", "climb-the-mountain", "-o", 'board={"height": 7}')
