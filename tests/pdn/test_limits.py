import io
import itertools
import tracemalloc

import pytest

import gamechest as gc
from gamechest.pdn.limits import DEEPEST_NESTING, LONGEST_TOKEN
from pdn_invariants import check_pdn, read_text, written

GOOD = '[Event "Good"]\n1. 11-15 22-18 {A comment.}\n2. 15x22 25x18 1-0\n\n'
HUGE = 3_000_000


class Endless(io.RawIOBase):
    def __init__(self):
        self.given = 0

    def read(self, size):
        self.given += size
        return GOOD.encode() * (size // len(GOOD))


def nested(depth):
    return "1. 11-15 " + "(9-13 " * depth + ")" * depth


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: nested(DEEPEST_NESTING + 1), "nested deeper than the limit of 64"),
        (lambda: "(" * HUGE, "nested deeper"),
        (lambda: "{" + "x" * (LONGEST_TOKEN + 1) + "} 11-15", "comment is longer than the limit"),
        (lambda: "{" * HUGE, "comment is longer"),
        (lambda: '[Site "' + "x" * 200_000 + '"]', "tag Site is longer"),
        (lambda: "11-15 " + "9" * HUGE, "word is longer"),
        (lambda: "11-15 " + ("{" + "x" * 999 + "}") * 3000, "record is longer"),
    ],
)
def test_past_a_limit(make, cause):
    text = f'[Event "Bad"]\n{make()} *\n{GOOD}'
    bad, good = read_text(text)
    assert (bad.errors[0].line, good.line) == (2, 3)
    assert cause in bad.errors[0].cause
    assert [good] == read_text(GOOD)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nested(DEEPEST_NESTING),
        lambda: "1. 11-15 {" + "x" * LONGEST_TOKEN + "}",
        lambda: "1. 11-15 " + "some words " * 20_000,
        lambda: "1. 11-15" + " " * 500_000 + "22-18",
    ],
)
def test_up_to_a_limit(make):
    (record,) = read_text(make())
    assert record.moves
    assert not record.errors
    check_pdn(make().encode())


@pytest.mark.parametrize(
    "text", ["A line of a preface.\n" * 9000, "A long line. " * 15_000], ids=len
)
def test_long_text_between_records_is_kept(text):
    records = read_text(f"{GOOD}{text}\n{GOOD}{text}")
    for each in (records, read_text(written(records))):
        assert [record.errors for record in each] == [[], []]
        assert each[1].text_before == each[1].text_after == text.strip()


@pytest.mark.parametrize("text", ["Words. " * 100_000, "{" + "x" * 70_000 + "}"], ids=len)
def test_too_much_text_between_records_is_an_error(text):
    first, second = read_text(f"{GOOD}{text}\n{GOOD}")
    assert (first.errors, len(second.moves)) == ([], 4)
    assert "longer than the limit" in second.errors[0].cause


def test_the_writer_keeps_to_the_limits():
    (record,) = read_text("1. 11-15 (9-13) *")
    record.notes[0] = ["x" * (LONGEST_TOKEN + 1)]
    with pytest.raises(ValueError, match="record 1: a comment is longer"):
        written(record)
    (variation,) = record.notes[1]
    record.notes[0], variation.notes[1] = [], [variation]
    with pytest.raises(ValueError, match="nested deeper"):
        written(record)


def test_records_are_the_same_wherever_the_window_ends():
    (expected,) = read_text(GOOD)
    records = read_text(GOOD * 9000)
    assert records == [expected] * 9000
    assert [record.line for record in records] == list(range(1, 36_000, 4))


def test_a_stream_is_read_as_it_is_needed_in_flat_memory():
    stream = Endless()
    records = gc.pdn.read(stream)
    next(records)
    assert stream.given < 1_000_000
    tracemalloc.start()
    try:
        assert sum(len(record.moves) for record in itertools.islice(records, 5000)) == 20_000
        assert tracemalloc.get_traced_memory()[0] < 1_500_000
    finally:
        tracemalloc.stop()
