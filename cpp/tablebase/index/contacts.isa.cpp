#include <cstring>
#include <type_traits>

#include "tablebase/index/half_squares.hpp"

// clang-format off
#include "support/isa_begin.hpp"
#include "support/bit_row.hpp"
#include "tablebase/index/contact_rows.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

// The board is seen from the rows' side.
template <int Words>
class ContactFinder {
 public:
  explicit ContactFinder(const Contacts& task) : task_(task) {
    const WordSquares* const columns = &task.columns.words[task.first_word];
    Row kings[kOffBoard + 1];
    Word words[Words];
    for (int word = 0; word < Words; ++word) words[word] = columns[word].present;
    present_ = Row::load(words);
    for (int bit = 0; bit <= kOffBoard; ++bit) {
      for (int word = 0; word < Words; ++word) words[word] = columns[word].pieces[bit];
      pieces_[bit] = Row::load(words);
      for (int word = 0; word < Words; ++word) words[word] = columns[word].kings[bit];
      kings[bit] = Row::load(words);
    }
    const auto able = [&](Direction direction) {
      return task.movement.allows(false, opposite(direction)) ? pieces_ : kings;
    };
    const Row* const attackers[] = {able(Direction(0)), able(Direction(1)), able(Direction(2)),
                                    able(Direction(3))};
    // Unrolled, so that each square's neighbours are constants.
#pragma GCC unroll 32
    for (int bit = 0; bit < kOffBoard; ++bit) {
      Row prey[4], hunters[4];
#pragma GCC unroll 4
      for (int way = 0; way < 4; ++way) {
        const Hop hop = kHops[bit][way];
        const int from = kNextBit[bit][opposite(Direction(way))], to = kNextBit[bit][way];
        prey[way] = hop.exists() ? pieces_[hop.over] & ~pieces_[hop.to] : Row{};
        hunters[way] =
            from != kOffBoard && to != kOffBoard ? attackers[way][from] & ~pieces_[to] : Row{};
      }
      fill(prey_, bit, prey);
      fill(hunters_, bit, hunters);
    }
  }

  void run() const {
    const bool for_rows = task_.row_free || task_.row_captures;
    const bool for_columns = task_.column_free || task_.column_captures;
    !for_rows ? run<false, true>() : !for_columns ? run<true, false>() : run<true, true>();
  }

 private:
  using Row = BitRow<Words>;
  using ByRoom = Row[2][4 * kOffBoard];  // By each of the two bytes of a HalfSquares::Room.

  [[gnu::always_inline]] static void fill(ByRoom& table, int bit, const Row* by_direction) {
#pragma GCC unroll 2
    for (int pair = 0; pair < 2; ++pair) {
      Row* const entries = &table[pair][4 * bit];
      entries[0] = Row{};
      entries[1] = by_direction[2 * pair];
      entries[2] = by_direction[2 * pair + 1];
      entries[3] = entries[1] | entries[2];
    }
  }

  template <bool ForRows, bool ForColumns>
  void run() const {
    const Contacts task = task_;
    const std::size_t pieces = task.rows.rooms.size() / task.rows.placements.size();
    const HalfSquares::Room* room = task.rows.rooms.data() + task.top * pieces;
    for (std::size_t row = 0, at = 0; row < task.count; ++row, at += Words) {
      Row apart = present_, prey{}, hunters{};
      for (const auto* const end = room + pieces; room != end; ++room) {
        apart = apart & ~pieces_[(ForRows ? room->jumping[0] : room->exposed[0]) / 4];
        if (ForRows) prey = prey | prey_[0][room->jumping[0]] | prey_[1][room->jumping[1]];
        if (ForColumns)
          hunters = hunters | hunters_[0][room->exposed[0]] | hunters_[1][room->exposed[1]];
      }
      store_contacts<ForRows, ForColumns>(task, at, apart, prey, hunters, [&] {
        return steps(task.rows.placements[task.top + row]);
      });
    }
  }

  Row steps(Placement placement) const {
    const auto [own, kings] = placement;
    Row found{};
    for (AnySet rest = own; rest; rest &= rest - 1) {
      for (const Direction direction : kDirections) {
        const int to = kNextBit[lowest_bit(rest)][direction];
        if (to == kOffBoard || own >> to & 1) continue;
        if (task_.movement.allows(kings & lowest(rest), direction)) found = found | ~pieces_[to];
      }
    }
    return found;
  }

  const Contacts& task_;
  Row present_;
  Row pieces_[kOffBoard + 1];
  ByRoom prey_;     // The columns in which a jump from the bit captures.
  ByRoom hunters_;  // The columns that can jump over the bit.
};

}  // namespace

void find_plain_contacts(const Contacts& task) {
  task.words == 1 ? ContactFinder<1>(task).run() : ContactFinder<kWordsInBroadRow>(task).run();
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
