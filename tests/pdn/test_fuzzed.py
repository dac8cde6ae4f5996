import ast
import random
from pathlib import Path

import pytest

import gamechest as gc
from pdn_invariants import check_pdn, read_text

FUZZ = Path(__file__).parents[1] / "fuzz"

SPACES = list(filter(str.isspace, map(chr, range(0x10000))))

FOUND_BY_FUZZING = [
    b"[FEN ,\n2x",
    b'[F"\n?3-1',
    b'[F"\n/FENW:/',
    b'[e""]./FENB:/',
    b'[N""]0-\n1',
    b'[FEN"B:W7,15:B2"]2x\n\n18',
    b"1-7}2-0/ 3-2",
    b"3-1\nx",
    b"11-15\nx1-",
    b"7-2/W:W:B5/2-0",
    b'/FEN "B:W6,7,14,15:B2\x1c/\x02\n',
    b'[N""]FE9x *4x7',
    b'[N""]__9x{[t""]\ng',
    b'[G""]1.B:W:B3',
    b'[E""]1.[10-14 4-2m',
    b'[E""]$7 10-14 24-20n',
    b"3-8\n110 414 24-20",
    b"* 10-14 24-20",
    b"1 11-15 23-19 2}8-11",
    b"1 11-15 2\n22-17",
    b"1.1-B:W\n5:B",
    b'[N""]2x8 1-1e',
    b'[N""]5 0:1:',
    b"1. 11-15 2" + b"x" * 70 + b'"',
]


@pytest.mark.parametrize("data", FOUND_BY_FUZZING)
def test_what_fuzzing_found(data):
    check_pdn(data)


@pytest.mark.parametrize("space", SPACES, ids=ascii)
def test_every_space_reads_as_a_plain_one(space):
    position = gc.load("checkers").position("B:W6,7:B2")
    assert position.game.position(f"B:W6,{space}7:B2{space}") == position
    assert position.parse_move(f"2{space}x{space}9") == position.parse_move("2x9")
    (record,) = read_text(f'/{space}FEN{space}"?:W6,7:B2"/ 2x9 *')
    assert (record.start, record.errors) == (position, [])


def test_seeded_damage():
    rng = random.Random(1)
    samples = [path.read_bytes() for path in sorted((FUZZ / "corpus" / "pdn").iterdir())]
    words = [ast.literal_eval(f"b{word}") for word in (FUZZ / "pdn.dict").read_text().splitlines()]
    words += [bytes([byte]) for byte in b'(){}[]%*!?$/.-x \n\\"a1\xff']
    for _ in range(1000):
        data = rng.choice(samples)
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(data) + 1)
            data = data[:at] + rng.choice(words) + data[at + rng.choice([0, 1, 3, 20]) :]
        check_pdn(data)
