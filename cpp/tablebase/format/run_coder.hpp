// The stream of a tile in version 3. The work is by the row and by the run, never by the position.
//
// Bits fill each byte from its low end. The quiet positions come first, and then the threatened:
//
//   | usual symbol: 2 bits | any exception: 1 bit | if so, the rarest is the lower: 1 bit | 3 lists
//   |
//
// An exception is a position without the usual symbol. Each list has a bit for some positions, in
// reading order. The first two mark the exceptions: among positions that have none in the last
// three of their kind above them, and among the rest. The third marks the exceptions that have the
// rarest symbol. A list is coded as its runs of ones:
//
//   | the number of runs | if any, an order: 2 bits | for each, the zeros before it and its length
//   |
//
// These are exponential Golomb numbers: of order 3 for the number of runs (0 in the third list), of
// the list's order for zeros, and of order 0 for lengths. Only the first run can follow no zero, so
// 1 is taken from the other counts of zeros, and from every length. The two numbers of a run have
// both unary parts first.
#pragma once

#include "support/isa.hpp"
#include "tablebase/format/bit_coders.hpp"
#include "tablebase/format/tile.hpp"

namespace gamechest {

// The coder moves whole words, so it may touch this many bytes after a stream.
inline constexpr std::size_t kStreamPadding = 8;

// A position is in two lists at most, and a list takes less than three bits for each of its own.
inline constexpr std::size_t kMostStreamBytes = 4096;

// `write_runs` codes the tiles that lie side by side in a strip, as many as the view's stride,
// given their first word in each plane. For each, it gives the symbol of all the stored positions,
// or else kMixed plus the length of its stream. It writes the streams in turn, and returns their
// end. `read_runs` makes some tile of any bytes.
GAMECHEST_DECLARE_PER_ISA(std::uint8_t* write_runs(TileView view, const Word* loses,
                                                   const Word* not_wins, std::size_t* numbers,
                                                   std::uint8_t* streams);
                          Tile read_runs(TileView view, ByteView stream);)

}  // namespace gamechest
