#include "tablebase/index/half_squares.hpp"

namespace gamechest {

HalfSquares::HalfSquares(const std::vector<Placement>& listed) {
  placements.assign(listed.begin(), listed.end());
  const Strips strips(placements.size());
  words.resize(strips.count * strips.words);
  for (std::size_t at = 0; at < placements.size(); ++at) {
    WordSquares& squares = words[at / kWordBits];
    const Word column = Word{1} << at % kWordBits;
    squares.present |= column;
    for (Bitboard rest = turned(placements[at].pieces); rest; rest &= rest - 1) {
      squares.pieces[lowest_bit(rest)] |= column;
    }
    for (Bitboard rest = turned(placements[at].kings); rest; rest &= rest - 1) {
      squares.kings[lowest_bit(rest)] |= column;
    }
  }
}

}  // namespace gamechest
