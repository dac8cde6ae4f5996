#include "tablebase/generate/audit.hpp"

#include <optional>
#include <string>

#include "support/parallel.hpp"
#include "tablebase/generate/plan.hpp"

namespace gamechest {
namespace {

// Calls `visit(id, scores, movers, opponents)` for every subslice, several at a time.
void for_each_subslice(Tablebase& tablebase, int pieces, Workers workers, auto&& visit) {
  const PlacementIndex& index = tablebase.rules().index;
  const std::vector<SliceId> slices = slices_up_to(index, pieces);
  std::size_t largest = 0;
  for (const SliceId slice : slices) {
    workers.control.total += entries_in(index, slice);
    largest = std::max(largest, entries_in(index, slice));
  }
  const int threads =
      int(std::clamp<std::size_t>(tablebase.memory() / (4 * largest + 1), 1, workers.threads));
  const auto reservation = tablebase.cache().reserved(largest * threads);
  parallel_for(slices.size(), threads, [&](std::size_t at, int) {
    for (const SubsliceId id : slices[at].subslices()) {
      const SharedScores scores = tablebase.subslice(id, {1, workers.control});
      visit(id, *scores, index.placements(id.movers), index.placements(id.opponents));
      workers.control.advance(scores->size());
    }
  });
}

std::string side_text(Bitboard pieces, Bitboard kings) {
  std::string text;
  for (int number = 1; number <= 32; ++number) {
    if (!(pieces & square(number))) continue;
    text += std::string(text.empty() ? "" : ",") + (kings & square(number) ? "K" : "") +
            std::to_string(number);
  }
  return text;
}

// Works a score out from the position's successors. For one thread.
template <class T>
class Checker {
 public:
  Checker(Tablebase& tablebase, SubsliceId id, Control& control)
      : rules_(tablebase.rules()),
        scoring_(tablebase.scoring(id)),
        subslices_(rules_.index,
                   [&](SubsliceId later) { return tablebase.subslice(later, {1, control}); }) {}

  void turn_to(Placement movers) {
    movers_ = movers;
    for_each_step(rules_.index.movement(), movers,
                  [&](int from, int to) { known_[from][to].reset(); });
  }

  T expected(Placement opponents, Location opponents_at) {
    const Board board = board_of_placements(movers_, opponents);
    rules_.generate(board, moves_);
    T lowest = moves_.empty() ? scoring_.no_successor<T>() : kNoValue<T>;
    for (const BoardMove& move : moves_) {
      lowest = std::min(lowest, move.captured ? after_capture(board, move)
                                              : after_step(board, move, opponents_at));
    }
    return scoring_.backed_up(lowest);
  }

 private:
  T after_step(const Board& board, const BoardMove& move, Location opponents_at) {
    std::optional<Location>& moved = known_[lowest_bit(move.from)][lowest_bit(move.to)];
    if (!moved) moved = rules_.index.locate(opponents_of(rules_.after(board, move)));
    return subslices_.score(opponents_at, *moved);
  }

  T after_capture(const Board& board, const BoardMove& move) {
    const Board next = rules_.after(board, move);
    if (!next.own) return score_of<T>(rules_.final_outcome(next), 0);
    return subslices_.score(rules_.index.locate(movers_of(next)),
                            rules_.index.locate(opponents_of(next)));
  }

  const TableRules& rules_;
  const Scoring scoring_;
  PinnedSubslices<T> subslices_;
  Placement movers_{};
  std::optional<Location> known_[32][32];  // Where each step of `movers_` leads.
  BoardMoves moves_;
};

template <class T>
void verify_subslice(Tablebase& tablebase, SubsliceId id, const T* scores,
                     const std::vector<Placement>& movers, const std::vector<Placement>& opponents,
                     Control& control) {
  const SubsliceShape shape(tablebase.rules().index, id);
  const auto checker = std::make_unique<Checker<T>>(tablebase, id, control);
  for (std::uint32_t mover = 0; mover < movers.size(); ++mover) {
    control.throw_if_stopped();
    checker->turn_to(movers[mover]);
    const Bitboard taken = turned(movers[mover].pieces);
    for (std::uint32_t opponent = 0; opponent < opponents.size(); ++opponent) {
      if (opponents[opponent].pieces & taken) continue;
      if (scores[shape.entry(mover, opponent)] ==
          checker->expected(opponents[opponent], {id.opponents, opponent}))
        continue;
      const Board board = board_of_placements(movers[mover], opponents[opponent]);
      throw TableError("in " + tablebase.folder().path_of(SliceId::of(id)).string() +
                       ", the value of B:W" + side_text(board.other, board.kings) + ":B" +
                       side_text(board.own, board.kings) + " doesn't follow from its successors");
    }
  }
}

// The results of one strip's movers against opponents that all have the same number of kings.
template <class T>
struct LaneTally {
  std::uint32_t wins[kStripWidth] = {}, draws[kStripWidth] = {}, losses[kStripWidth] = {};
  T slowest_win[kStripWidth];

  LaneTally() { std::ranges::fill(slowest_win, kNoValue<T>); }

  void add(const T* __restrict row) {
    for (std::size_t lane = 0; lane < kStripWidth; ++lane) {
      const T score = row[lane];
      wins[lane] += (score > 0) & (score != kNoValue<T>);
      draws[lane] += score == 0;
      losses[lane] += score < 0;
      slowest_win[lane] = std::min(slowest_win[lane], score > 0 ? score : kNoValue<T>);
    }
  }
};

using Summaries = std::map<std::array<int, 5>, MaterialSummary>;

template <class T>
void add_strip(const TableRules& rules, const T* rows, std::span<const Placement> movers,
               const std::vector<Placement>& opponents, Summaries& summaries, std::mutex& mutex) {
  for (std::size_t row = 0; row < opponents.size();) {
    const int kings = count(opponents[row].kings), men = count(opponents[row].men());
    LaneTally<T> tally;
    for (; row < opponents.size() && count(opponents[row].kings) == kings; ++row)
      tally.add(rows + row * kStripWidth);

    const std::lock_guard lock(mutex);
    for (std::size_t lane = 0; lane < movers.size(); ++lane) {
      const MaterialSummary none{count(movers[lane].men()), count(movers[lane].kings), men, kings};
      const std::array key{count(movers[lane].pieces) + men + kings, none.men, none.kings, men,
                           kings};
      MaterialSummary& summary = summaries.try_emplace(key, none).first->second;
      summary.wins += tally.wins[lane];
      summary.draws += tally.draws[lane];
      summary.losses += tally.losses[lane];
      if (tally.wins[lane] == 0) continue;
      summary.longest_win = std::max(summary.longest_win,
                                     rules.value(converted<Score>(tally.slowest_win[lane])).plies);
    }
  }
}

}  // namespace

std::vector<MaterialSummary> summarise_tables(Tablebase& tablebase, int pieces, Workers workers) {
  Summaries summaries;
  std::mutex mutex;
  for_each_subslice(
      tablebase, pieces, workers,
      [&](SubsliceId id, const Scores& scores, const auto& movers, const auto& opponents) {
        const SubsliceShape shape(tablebase.rules().index, id);
        for (std::uint32_t first = 0; first < movers.size(); first += kStripWidth) {
          workers.control.throw_if_stopped();
          const std::span strip(&movers[first],
                                std::min<std::size_t>(kStripWidth, movers.size() - first));
          scores.visit([&](const auto* all) {
            add_strip(tablebase.rules(), all + shape.entry(first, 0), strip, opponents, summaries,
                      mutex);
          });
        }
      });
  std::vector<MaterialSummary> rows;
  for (const auto& [key, summary] : summaries) rows.push_back(summary);
  return rows;
}

void verify_tables(Tablebase& tablebase, int pieces, Workers workers) {
  tablebase.cache().clear();
  for (const SliceId slice : slices_up_to(tablebase.rules().index, pieces)) {
    tablebase.folder().read(slice,
                            [&](const SliceFile& file) { file.check_every_page(workers.control); });
  }
  for_each_subslice(
      tablebase, pieces, workers,
      [&](SubsliceId id, const Scores& scores, const auto& movers, const auto& opponents) {
        scores.visit([&](const auto* all) {
          verify_subslice(tablebase, id, all, movers, opponents, workers.control);
        });
      });
}

}  // namespace gamechest
