#include <cstring>
#include <type_traits>

#include "tablebase/build/wdl/plane_kernel.hpp"

// clang-format off
#include "support/isa_begin.hpp"
#include "support/bit_row.hpp"
// clang-format on

namespace gamechest::GAMECHEST_ISA {
namespace {

constexpr int kSide = kWordBits;

// `Words` is the width of a row of the planes that are written.
template <int Words>
class Captures {
 public:
  explicit Captures(const CaptureTask& task)
      : task_(task),
        captures_(task.captures),
        jumpers_(captures_.jumps->jumpers.data()),
        out_{task.planes.strip(kLoses, task.strip), task.planes.strip(kNotWins, task.strip)} {}

  void add() { captures_.for_each_match(task_.strip, task_.must_capture_most, *this); }

  template <bool Erases>
  void operator()(std::bool_constant<Erases>, std::span<const HalfJumps::Route> routes,
                  const HalfLosses::Block& block) {
    const std::size_t jumpers = routes.back().last - routes.front().first;
    jumpers* std::popcount(block.survivors) <= kMostSingleBits ? add_bits<Erases>(routes, block)
                                                               : add_block<Erases>(routes, block);
  }

 private:
  using Row = BitRow<Words>;
  using Route = HalfJumps::Route;
  using Block = HalfLosses::Block;

  // Up to this many pairs of a jumper and a loser, single bits are quicker than a transposition.
  static constexpr std::size_t kMostSingleBits = 320;

  // Where a route's successors are: `planes[plane][after * stride]`.
  struct Successors {
    Word legal;
    const Word* planes[2];
    std::size_t stride;
  };

  template <bool Erases>
  [[gnu::always_inline]] Successors successors(const Route& route, const Block& block) const {
    static constexpr Word kConstant[] = {0, ~Word{0}};
    const Word legal = captures_.legal(route, block);
    if (Erases || !legal) return {legal, {&kConstant[1], &kConstant[1]}, 0};
    if (block.half == HalfLosses::kNoSurvivor) {
      const Outcome outcome = task_.wiped_out;
      return {legal, {&kConstant[is_in(kLoses, outcome)], &kConstant[is_in(kNotWins, outcome)]}, 0};
    }
    SharedPlanes& planes = task_.fetched[captures_.successor_number(route, block)];
    if (!planes) planes = task_.fetch(captures_.successor(route, block));
    const std::size_t place = planes->shape().place(block.word, 0);
    return {legal,
            {planes->strip(kLoses) + place, planes->strip(kNotWins) + place},
            planes->shape().strips.words};
  }

  template <bool Erases>
  void add_bits(std::span<const Route> routes, const Block& block) const {
    for (const Route& route : routes) {
      const auto [legal, planes, stride] = successors<Erases>(route, block);
      for (Word rest = legal; rest; rest &= rest - 1) {
        const int bit = std::countr_zero(rest);
        const std::size_t row = captures_.loser(block, bit);
        for (auto at = route.first, last = route.last; at < last; ++at) {
          const auto [column, after] = jumpers_[at];
#pragma GCC unroll 2
          for (int plane = 0; plane < 2; ++plane) {
            const Word found = (planes[plane ^ 1][after * stride] >> bit & 1) << column % kSide;
            Word& out = out_[plane][row * Words + column / kSide];
            out = Erases ? out & ~found : out | found;
          }
        }
      }
    }
  }

  // Gathers a word of survivors for each mover, and transposes those into a row for each survivor.
  template <bool Erases>
  void add_block(std::span<const Route> routes, const Block& block) {
    Word any[2] = {};
    for (const Route& route : routes) {
      const auto [legal, planes, stride] = successors<Erases>(route, block);
      for (auto at = route.first, last = legal ? route.last : 0; at < last; ++at) {
        const auto [column, after] = jumpers_[at];
        const std::size_t place = column % kSide * Words + column / kSide;
#pragma GCC unroll 2
        for (int plane = 0; plane < 2; ++plane) {
          const Word found = planes[plane ^ 1][after * stride] & legal;
          rows_[plane][place] |= found;
          any[plane] |= found;
        }
      }
    }
    for (int plane = 0; plane < 2; ++plane) {
      // A capture seldom saves a side that is far behind, and then there is nothing to write.
      if (!any[plane]) continue;
      Row::transpose(rows_[plane]);
      const std::uint32_t* loser = &captures_.losses->losers[block.first];
      for (Word rest = block.survivors; rest; rest &= rest - 1) {
        Word* const out = out_[plane] + std::size_t{*loser++} * Words;
        const Row found = Row::load(rows_[plane] + std::countr_zero(rest) * Words);
        (Erases ? Row::load(out) & ~found : Row::load(out) | found).store(out);
      }
      for (int row = 0; row < kSide; ++row) Row{}.store(rows_[plane] + row * Words);
    }
  }

  const CaptureTask task_;
  const SubsliceCaptures& captures_;
  const HalfJumps::Jumper* const jumpers_;
  Word* const out_[2];
  alignas(64) Word rows_[2][kSide * Words] = {};  // All 0 between calls of `add_block`.
};

// `Words` is the width of a row of `open`, and of the planes that are read.
template <int Words>
struct Steps {
  using Row = BitRow<Words>;

  // With fewer changed rows and columns than this, single bits are quicker than a transposition.
  static constexpr int kMostSingleFlips = 10 * Words;

  [[gnu::always_inline]] static Row any_step(const NumberLists& steps, std::size_t mover,
                                             const Word* next) {
    const std::uint32_t* const items = steps.items.data();
    Row found{};
    for (auto at = steps.first[mover], last = steps.first[mover + 1]; at < last; ++at) {
      found = found | Row::load(next + std::size_t{items[at]} * Words);
    }
    return found;
  }

  // Flips the plane's bits by 64 rows, of the movers from `64 * group` on. It spoils them.
  static void flip_all(const StepTask& task, std::size_t group, Word* rows) {
    const PlaneShape& shape = task.planes.shape();
    const std::size_t top = task.strip * Words * kSide, stride = shape.strips.words;
    const std::size_t words = std::min<std::size_t>(Words, (shape.rows - top) / kSide);
    Word* out = task.planes.strip(task.plane) + shape.place(group, top);
    Row::transpose(rows);
    for (std::size_t word = 0; word < words; ++word) {
#pragma GCC unroll 8
      for (int row = 0; row < kSide; ++row, out += stride) *out ^= rows[row * Words + word];
    }
  }

  static void flip_few(const StepTask& task, std::size_t group, const Word* rows, Word movers) {
    const PlaneShape& shape = task.planes.shape();
    const std::size_t stride = shape.strips.words;
    Word* const out =
        task.planes.strip(task.plane) + shape.place(group, task.strip * Words * kSide);
    for (; movers; movers &= movers - 1) {
      const Word* const row = rows + std::countr_zero(movers) * Words;
      unsigned words = 0;
      for (int word = 0; word < Words; ++word) words |= unsigned{row[word] != 0} << word;
      for (; words; words &= words - 1) {
        const int word = std::countr_zero(words);
        for (Word rest = row[word]; rest; rest &= rest - 1) {
          out[(word * kSide + std::countr_zero(rest)) * stride] ^= movers & -movers;
        }
      }
    }
  }

  static void close_exits(const ExitTask& task) {
    const NumberLists& exits = task.steps.exits;
    const std::size_t movers = exits.first.size() - 1;
    for (std::size_t top = 0; top < movers; top += kSide) {
      alignas(64) Word rows[kSide * Words];
      for (std::size_t mover = top; mover < top + kSide; ++mover) {
        Row open{};
        if (mover < movers) {
          Row found = task.next ? any_step(task.steps.steps, mover, task.next) : Row{};
          for (auto at = exits.first[mover], last = exits.first[mover + 1]; at < last; ++at) {
            const std::size_t exit = exits.items[at], row = exit % (1 << HalfSteps::kExitShift);
            found =
                found | Row::load(task.exit_strips[exit >> HalfSteps::kExitShift] + row * Words);
          }
          open = Row::load(task.free + mover * Words) & ~found;
          if (task.open) open.store(task.open + mover * Words);
        }
        open.store(rows + (mover - top) * Words);
      }
      if (task.fills) flip_all(task, top / kSide, rows);
    }
  }

  // Marks the movers that have a step to a changed row. False if there is no such row.
  static bool find_stale(const PlaneSweep& task, std::size_t groups) {
    const NumberLists& origins = task.steps.origins;
    const std::size_t rows = origins.first.size() - 1;
    std::size_t changed = task.next_changed ? 0 : rows + 1;
    for (std::size_t at = 0; task.next_changed && at < words_for(rows); ++at) {
      changed += std::popcount(task.next_changed[at]);
    }
    if (!changed) return false;
    // Each changed row makes several stale, so past this share nearly all are.
    const bool all = changed > rows / 4;
    std::fill_n(task.stale, groups, all ? ~Word{0} : 0);
    for (std::size_t at = 0; task.next_changed && at < words_for(rows); ++at) {
      for (Word rest = all ? 0 : task.next_changed[at]; rest; rest &= rest - 1) {
        const std::size_t row = at * kSide + std::countr_zero(rest);
        for (auto step = origins.first[row], last = origins.first[row + 1]; step < last; ++step) {
          task.stale[origins.items[step] / kSide] |= Word{1} << origins.items[step] % kSide;
        }
      }
      task.next_changed[at] = 0;
    }
    return true;
  }

  static bool sweep(const PlaneSweep& task) {
    const std::size_t groups = words_for(task.steps.steps.first.size() - 1);
    if (!find_stale(task, groups)) return false;
    const Row wanted = task.falls ? Row{} : ~Row{};
    const Word* const next = task.next;
    bool any_changed = false;
    for (std::size_t group = 0; group < groups; ++group) {
      alignas(64) Word rows[kSide * Words];
      Word* const open_rows = task.open + group * kSide * Words;
      Word changed_movers = 0, closed = 0;
      Row changed_opponents{};
      for (Word rest = task.stale[group] & task.alive[group]; rest; rest &= rest - 1) {
        const int at = std::countr_zero(rest);
        const Row open = Row::load(open_rows + at * Words);
        const Row settled = open & (any_step(task.steps.steps, group * kSide + at, next) ^ wanted);
        (open ^ settled).store(open_rows + at * Words);
        settled.store(rows + at * Words);
        changed_opponents = changed_opponents | settled;
        changed_movers |= Word{settled.any()} << at;
        closed |= Word{!(open ^ settled).any()} << at;
      }
      task.alive[group] &= ~closed;
      if (!changed_movers) continue;
      any_changed = true;

      Word* const changed =
          task.changed + group / kWordsInBroadRow * task.changed_words + task.strip * Words;
      (Row::load(changed) | changed_opponents).store(changed);
      Word opponents[Words];
      changed_opponents.store(opponents);
      int flips = std::popcount(changed_movers);
      for (const Word word : opponents) flips += std::popcount(word);
      if (flips <= kMostSingleFlips) {
        flip_few(task, group, rows, changed_movers);
        continue;
      }
      for (Word rest = ~changed_movers; rest; rest &= rest - 1) {
        Row{}.store(rows + std::countr_zero(rest) * Words);
      }
      flip_all(task, group, rows);
    }
    return any_changed;
  }
};

}  // namespace

void add_captures(const CaptureTask& task) {
  task.planes.shape().strips.words == 1 ? Captures<1>(task).add()
                                        : Captures<kWordsInBroadRow>(task).add();
}

void close_exits(const ExitTask& task) {
  task.words == 1 ? Steps<1>::close_exits(task) : Steps<kWordsInBroadRow>::close_exits(task);
}

bool sweep(const PlaneSweep& task) {
  return task.words == 1 ? Steps<1>::sweep(task) : Steps<kWordsInBroadRow>::sweep(task);
}

}  // namespace gamechest::GAMECHEST_ISA

#include "support/isa_end.hpp"
