#include <cstring>
#include <type_traits>

#include "tablebase/index/half_squares.hpp"

// clang-format off
#include "support/isa_begin.hpp"
#include "support/bit_row.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

// The board is seen from the rows' side.
template <int Words>
class ContactFinder {
 public:
  explicit ContactFinder(const Contacts& task) : task_(task) {
    Row kings[kOffBoard + 1];
    Word words[Words];
    for (int word = 0; word < Words; ++word) words[word] = task.columns[word].present;
    present_ = Row::load(words);
    for (int bit = 0; bit <= kOffBoard; ++bit) {
      for (int word = 0; word < Words; ++word) words[word] = task.columns[word].pieces[bit];
      pieces_[bit] = Row::load(words);
      for (int word = 0; word < Words; ++word) words[word] = task.columns[word].kings[bit];
      kings[bit] = Row::load(words);
    }
    for (const Direction direction : kDirections) {
      const Row* const able = task.movement.allows(false, opposite(direction)) ? pieces_ : kings;
      prey_[direction][0] = hunters_[direction][0] = Row{};
      for (int bit = 0; bit < kOffBoard; ++bit) {
        const Hop hop = kHops[bit][direction];
        prey_[direction][bit + 1] = pieces_[hop.over] & ~pieces_[hop.to];
        hunters_[direction][bit + 1] =
            able[kNextBit[bit][opposite(direction)]] & ~pieces_[kNextBit[bit][direction]];
      }
    }
  }

  void run() const {
    const Contacts task = task_;
    for (std::size_t row = 0, at = 0; row < task.rows.size(); ++row, at += Words) {
      const auto [own, kings] = task.rows[row];
      Bitboard jumping[4], exposed[4];
      find_room<kDownLeft>(own, kings, jumping, exposed);
      find_room<kDownRight>(own, kings, jumping, exposed);
      find_room<kUpLeft>(own, kings, jumping, exposed);
      find_room<kUpRight>(own, kings, jumping, exposed);
      Row overlap{};
      for (Bitboard rest = own; rest; rest &= rest - 1) {
        overlap = overlap | pieces_[lowest_bit(rest)];
      }
      (present_ & ~overlap).store(task.apart + at);
      if (task.row_captures) any_of(prey_, own, jumping).store(task.row_captures + at);
      if (task.column_captures) any_of(hunters_, own, exposed).store(task.column_captures + at);
      if (task.row_steps) steps(own, kings).store(task.row_steps + at);
    }
  }

 private:
  using Row = BitRow<Words>;
  using ByDirectionAndBit = Row[4][kOffBoard + 1];  // By bit + 1. Place 0 is empty.

  // The pieces that their own side leaves room to jump, and to be jumped, in a direction.
  template <Direction D>
  [[gnu::always_inline]] void find_room(Bitboard own, Bitboard kings, Bitboard* jumping,
                                        Bitboard* exposed) const {
    jumping[D] = task_.movement.facing(D, own, kings) & jump_origins<D>(~own, ~own);
    exposed[D] = step_origins<D>(~own);
  }

  // Every row has as many pieces, so a loop over all of them has no branch to mispredict.
  [[gnu::always_inline]] static Row any_of(const ByDirectionAndBit& table, Bitboard own,
                                           const Bitboard* chosen) {
    Row found{};
    for (; own; own &= own - 1) {
      const int bit = lowest_bit(own);
#pragma GCC unroll 4
      for (int direction = 0; direction < 4; ++direction) {
        found = found | table[direction][(bit + 1) & -(chosen[direction] >> bit & 1)];
      }
    }
    return found;
  }

  Row steps(Bitboard own, Bitboard kings) const {
    Row found{};
    for (Bitboard rest = own; rest; rest &= rest - 1) {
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
  ByDirectionAndBit prey_;     // The columns in which a jump from the bit captures.
  ByDirectionAndBit hunters_;  // The columns that can jump over the bit.
};

}  // namespace

void find_contacts(const Contacts& task) {
  task.words == 1 ? ContactFinder<1>(task).run() : ContactFinder<kWordsInBroadRow>(task).run();
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
