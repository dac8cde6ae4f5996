#include "tables/stored_lanes.hpp"

namespace gamechest {
namespace {

// For each bit, the movers of a strip that have a piece there.
struct Strip {
  Lanes present = 0;
  Lanes pieces[kOffBoard + 1] = {};
  Lanes kings[kOffBoard + 1] = {};

  Strip(const std::vector<Army>& movers, std::size_t strip) {
    for (std::size_t at = strip * kLanes; at < std::min((strip + 1) * kLanes, movers.size());
         ++at) {
      const Lanes lane = Lanes{1} << at % kLanes;
      present |= lane;
      for (Squares rest = movers[at].pieces; rest; rest &= rest - 1) {
        pieces[lowest_bit(rest)] |= lane;
        if (movers[at].kings & lowest(rest)) kings[lowest_bit(rest)] |= lane;
      }
    }
  }

  StoredRow against(Army waiter, const Movement& movement) const {
    const Squares enemies = turned(waiter.pieces), enemy_kings = turned(waiter.kings);
    const std::uint64_t closed = enemies | std::uint64_t{1} << kOffBoard;
    const auto free_at = [&](int bit) { return ~pieces[bit] & ((closed >> bit & 1) - 1); };
    StoredRow row{present, 0};
    for (Squares rest = enemies; rest; rest &= rest - 1) {
      const int bit = lowest_bit(rest);
      row.stored &= ~pieces[bit];
      for (int direction = 0; direction < 4; ++direction) {
        const int behind = kNextBit[bit][3 - direction], ahead = kNextBit[bit][direction];
        const Lanes attackers = movement.allows(false, direction) ? pieces[behind] : kings[behind];
        row.stored &= ~(attackers & free_at(ahead));
        const Lanes may_go = -Lanes{movement.allows(enemy_kings >> bit & 1, 3 - direction)};
        row.threatened |= may_go & pieces[ahead] & free_at(kNextBit[ahead][direction]);
      }
    }
    return row;
  }
};

}  // namespace

StoredLanes::StoredLanes(const ArmyIndex& index, SheetId id)
    : movement_(index.movement()),
      shape_(index, id),
      movers_(index.armies(id.movers)),
      waiters_(index.armies(id.waiters)) {}

std::vector<StoredRow> StoredLanes::rows(std::size_t first, std::size_t last) const {
  std::vector<StoredRow> rows(last - first);
  const std::size_t height = shape_.rows_in_strip;
  for (std::size_t number = first / height; number * height < last; ++number) {
    const Strip strip(movers_, number);
    const std::size_t top = number * height;
    for (std::size_t row = std::max(first, top); row < std::min(last, top + waiters_.size());
         ++row) {
      rows[row - first] = strip.against(waiters_[row - top], movement_);
    }
  }
  return rows;
}

}  // namespace gamechest
