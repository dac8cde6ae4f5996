// Contacts where jumps are not plain. What can happen along each ray of the board is worked out for
// the columns once, and each piece of a row then looks up its rays.
#include <cstring>
#include <memory>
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
class RayContactFinder {
 public:
  explicit RayContactFinder(const Contacts& task)
      : task_(task), movement_(task.movement), board_(*task.movement.board) {
    for (int word = 0; word < Words; ++word) {
      const std::size_t at = task.first_word + word;
      present_[word] = task.columns.words[at].present;
      for (AnySet rest = board_.all; rest; rest &= rest - 1) {
        pieces_[lowest_bit(rest)][word] = task.columns.pieces_on(at, lowest_bit(rest));
        kings_[lowest_bit(rest)][word] = task.columns.kings_on(at, lowest_bit(rest));
      }
    }
  }

  void run() {
    const bool for_rows = task_.row_free || task_.row_captures;
    const bool for_columns = task_.column_free || task_.column_captures;
    for (const bool spares_kings : {false, true}) {
      if (spares_kings && movement_.men_capture_kings) break;
      for (const Direction way : kDirections) {
        if (for_rows) find_prey(way, spares_kings);
        if (for_columns) find_hunters(way, spares_kings);
      }
    }
    !for_rows ? run<false, true>() : !for_columns ? run<true, false>() : run<true, true>();
  }

 private:
  using Row = BitRow<Words>;

  [[gnu::always_inline]] Row pieces(int bit) const { return Row::load(pieces_[bit]); }
  [[gnu::always_inline]] Row kings(int bit) const { return Row::load(kings_[bit]); }

  void find_prey(Direction way, bool spares_kings) {
    Word(*by_ray)[Words] = prey_[way] + spares_kings * board_.rays;
    Row{}.store(*by_ray);
    // Rays are numbered square by square, and then by their length.
    for (AnySet rest = board_.can_step[way]; rest; rest &= rest - 1) {
      Row found{}, clear = ~Row{};
      for (int over = board_.next[lowest_bit(rest)][way];;) {
        found.store(*++by_ray);
        const int to = board_.next[over][way];
        if (to == kNoSquare) break;
        found = found |
                (clear & (spares_kings ? pieces(over) & ~kings(over) : pieces(over)) & ~pieces(to));
        clear = clear & ~pieces(over);
        over = to;
      }
    }
  }

  // What the rows see as coming from `way` is a jump in that direction to the columns.
  void find_hunters(Direction way, bool spares_kings) {
    const bool men_can = !spares_kings && movement_.man_jump_directions >> way & 1;
    Word(*by_ray)[Words] = hunters_[way] + spares_kings * board_.rays;
    Row{}.store(*by_ray);
    for (AnySet rest = board_.can_step[way]; rest; rest &= rest - 1) {
      const int to = board_.next[lowest_bit(rest)][opposite(way)];
      int from = board_.next[lowest_bit(rest)][way];
      Row clear = to == kNoSquare ? Row{} : ~pieces(to);
      Row found = men_can ? clear & pieces(from) : Row{};
      for (; from != kNoSquare; from = board_.next[from][way]) {
        found = found | (clear & kings(from));
        clear = clear & ~pieces(from);
        found.store(*++by_ray);
      }
    }
  }

  template <bool ForRows, bool ForColumns>
  void run() const {
    const Contacts task = task_;
    const std::size_t size = task.rows.reaches.size() / task.rows.placements.size();
    const HalfSquares::Reach* reach = task.rows.reaches.data() + task.top * size;
    for (std::size_t row = 0, at = 0; row < task.count; ++row, at += Words) {
      Row apart = Row::load(present_), prey{}, hunters{};
      for (const auto* const end = reach + size; reach != end; ++reach) {
        apart = apart & ~pieces(reach->bit);
#pragma GCC unroll 4
        for (int way = 0; way < 4; ++way) {
          if (ForRows) prey = prey | Row::load(prey_[way][reach->jumping[way]]);
          if (ForColumns) hunters = hunters | Row::load(hunters_[way][reach->exposed[way]]);
        }
      }
      store_contacts<ForRows, ForColumns>(task, at, apart, prey, hunters, [&] {
        return steps(task.rows.placements[task.top + row]);
      });
    }
  }

  Row steps(Placement placement) const {
    Row found{};
    for (const Direction way : kDirections) {
      for (AnySet rest = movement_.steppers(way, placement); rest; rest &= rest - 1)
        found = found | ~pieces(board_.next[lowest_bit(rest)][way]);
    }
    return found;
  }

  const Contacts& task_;
  const TableMovement& movement_;
  const Diagonals& board_;
  alignas(64) Word present_[Words];
  alignas(64) Word pieces_[kBitsInSet][Words], kings_[kBitsInSet][Words];
  // By direction and ray, the columns in which a jump along it captures, and those that can come
  // along it to jump the piece at its start. 32 squares leave room to number the rays twice.
  alignas(64) Word prey_[4][Diagonals::kMostRays][Words], hunters_[4][Diagonals::kMostRays][Words];
};

}  // namespace

void find_ray_contacts(const Contacts& task) {
  if (task.words == 1) return RayContactFinder<1>(task).run();
  // It is too large for a small stack.
  std::make_unique<RayContactFinder<kWordsInBroadRow>>(task)->run();
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
