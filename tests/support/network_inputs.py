"""The bit for each square in a network's inputs: see cpp/games/draughts/geometry/geometry.hpp."""

_BITS = "9 3 29 23 16 10 4 30 17 11 5 31 24 18 12 6 25 19 13 7 0 26 20 14 1 27 21 15 8 2 28 22"
BIT_OF_SQUARE = {square: int(bit) for square, bit in enumerate(_BITS.split(), 1)}
SQUARE_OF_BIT = {bit: square for square, bit in BIT_OF_SQUARE.items()}
