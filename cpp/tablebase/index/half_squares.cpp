#include "tablebase/index/half_squares.hpp"

namespace gamechest {

HalfSquares::HalfSquares(const Movement& movement, const std::vector<Placement>& listed) {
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
  if (!listed.empty()) rooms.resize(listed.size() * count(listed[0].pieces));
  Room* room = rooms.data();
  for (const auto [own, kings] : listed) {
    Bitboard jumping[4], exposed[4];
    for_each_direction([&]<Direction D> {
      jumping[D] = movement.facing(D, own, kings) & jump_origins<D>(~own, ~own);
      exposed[D] = step_origins<D>(~own);
    });
    for (Bitboard rest = own; rest; rest &= rest - 1) {
      const auto byte = [bit = lowest_bit(rest)](const Bitboard* pair) {
        return std::uint8_t(4 * bit + (pair[0] >> bit & 1) + 2 * (pair[1] >> bit & 1));
      };
      *room++ = {{byte(jumping), byte(jumping + 2)}, {byte(exposed), byte(exposed + 2)}};
    }
  }
}

}  // namespace gamechest
