#include "tablebase/format/stored_positions.hpp"

namespace gamechest {
namespace {

// For each bit, the movers of a strip that have a piece there.
struct Strip {
  StripMask present = 0;
  StripMask pieces[kOffBoard + 1] = {};
  StripMask kings[kOffBoard + 1] = {};

  Strip(const std::vector<Placement>& movers, std::size_t strip) {
    for (std::size_t at = strip * kStripWidth;
         at < std::min((strip + 1) * kStripWidth, movers.size()); ++at) {
      const StripMask column = StripMask{1} << at % kStripWidth;
      present |= column;
      for (Bitboard rest = movers[at].pieces; rest; rest &= rest - 1) {
        pieces[lowest_bit(rest)] |= column;
        if (movers[at].kings & lowest(rest)) kings[lowest_bit(rest)] |= column;
      }
    }
  }

  StoredRow against(Placement opponent, const Movement& movement) const {
    const Bitboard enemies = turned(opponent.pieces), enemy_kings = turned(opponent.kings);
    // `free_at` gives the columns in which a bit is on the board and empty.
    const std::uint64_t closed = enemies | std::uint64_t{1} << kOffBoard;
    const auto free_at = [&](int bit) { return ~pieces[bit] & ((closed >> bit & 1) - 1); };
    StoredRow row{present, 0};
    for (Bitboard rest = enemies; rest; rest &= rest - 1) {
      const int bit = lowest_bit(rest);
      row.stored &= ~pieces[bit];
      for (const Direction direction : kDirections) {
        // The movers that jump this enemy, going in `direction`.
        const int behind = kNextBit[bit][opposite(direction)], ahead = kNextBit[bit][direction];
        const StripMask attackers =
            movement.allows(false, direction) ? pieces[behind] : kings[behind];
        row.stored &= ~(attackers & free_at(ahead));
        // The movers that this enemy jumps. It faces the other way, so its directions are reversed.
        const StripMask may_go =
            -StripMask{movement.allows(enemy_kings >> bit & 1, opposite(direction))};
        const Hop hop = kHops[bit][direction];
        row.threatened |= may_go & pieces[hop.over] & free_at(hop.to);
      }
    }
    return row;
  }
};

}  // namespace

StoredPositions::StoredPositions(const PlacementIndex& index, SubsliceId id)
    : movement_(index.movement()),
      shape_(index, id),
      movers_(index.placements(id.movers)),
      opponents_(index.placements(id.opponents)) {}

std::vector<StoredRow> StoredPositions::rows(std::size_t first, std::size_t last) const {
  std::vector<StoredRow> rows(last - first);
  const std::size_t height = shape_.rows_in_strip;
  for (std::size_t number = first / height; number * height < last; ++number) {
    const Strip strip(movers_, number);
    const std::size_t top = number * height;
    for (std::size_t row = std::max(first, top); row < std::min(last, top + opponents_.size());
         ++row) {
      rows[row - first] = strip.against(opponents_[row - top], movement_);
    }
  }
  return rows;
}

}  // namespace gamechest
