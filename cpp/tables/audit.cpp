#include "tables/audit.hpp"

#include <string>

#include "support/parallel.hpp"
#include "tables/plan.hpp"

namespace gamechest {
namespace {

// Calls `visit(id, scores, movers, waiters)` for every sheet, several at a time.
void for_each_sheet(Tablebase& tablebase, int pieces, Workers workers, auto&& visit) {
  const ArmyIndex& index = tablebase.rules().index;
  const std::vector<RingId> rings = rings_up_to(index, pieces);
  std::size_t largest = 0;
  for (const RingId ring : rings) {
    workers.control.total += entries_in(index, ring);
    largest = std::max(largest, entries_in(index, ring));
  }
  const int threads =
      int(std::clamp<std::size_t>(tablebase.memory() / (4 * largest + 1), 1, workers.threads));
  const auto reservation = tablebase.cache().reserved(largest * threads);
  parallel_for(rings.size(), threads, [&](std::size_t at, int) {
    for (const SheetId id : rings[at].sheets()) {
      const SharedScores scores = tablebase.sheet(id, {1, workers.control});
      visit(id, *scores, index.armies(id.movers), index.armies(id.waiters));
      workers.control.advance(scores->size());
    }
  });
}

std::string side_text(Squares pieces, Squares kings) {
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
  Checker(Tablebase& tablebase, SheetId id, Control& control)
      : rules_(tablebase.rules()),
        scoring_(tablebase.scoring(id)),
        sheets_(rules_.index, [&](SheetId later) { return tablebase.sheet(later, {1, control}); }) {
  }

  void turn_to(Army movers) {
    movers_ = movers;
    rules_.index.movement().template for_each_move<1>(
        movers, [&](int from, int, int to) { known_[from][to].reset(); });
  }

  T expected(Army waiters, Location waiters_at) {
    const Board board = board_of_armies(movers_, waiters);
    rules_.generate(board, moves_);
    T lowest = moves_.empty() ? scoring_.no_successor<T>() : kNoValue<T>;
    for (const BoardMove& move : moves_) {
      lowest = std::min(
          lowest, move.captured ? after_capture(board, move) : after_step(board, move, waiters_at));
    }
    return scoring_.backed_up(lowest);
  }

 private:
  T after_step(const Board& board, const BoardMove& move, Location waiters_at) {
    std::optional<Location>& moved = known_[lowest_bit(move.from)][lowest_bit(move.to)];
    if (!moved) moved = rules_.index.locate(waiters_of(rules_.after(board, move)));
    return sheets_.score(waiters_at, *moved);
  }

  T after_capture(const Board& board, const BoardMove& move) {
    const Board next = rules_.after(board, move);
    if (!next.own) return score_of<T>(rules_.final_outcome(next), 0);
    return sheets_.score(rules_.index.locate(movers_of(next)),
                         rules_.index.locate(waiters_of(next)));
  }

  const TableRules& rules_;
  const Scoring scoring_;
  PinnedSheets<T> sheets_;
  Army movers_{};
  std::optional<Location> known_[32][32];  // Where each step of `movers_` leads.
  BoardMoves moves_;
};

template <class T>
void verify_sheet(Tablebase& tablebase, SheetId id, const T* scores,
                  const std::vector<Army>& movers, const std::vector<Army>& waiters,
                  Control& control) {
  const SheetShape shape(tablebase.rules().index, id);
  const auto checker = std::make_unique<Checker<T>>(tablebase, id, control);
  for (std::uint32_t mover = 0; mover < movers.size(); ++mover) {
    control.throw_if_stopped();
    checker->turn_to(movers[mover]);
    const Squares taken = turned(movers[mover].pieces);
    for (std::uint32_t waiter = 0; waiter < waiters.size(); ++waiter) {
      if (waiters[waiter].pieces & taken) continue;
      if (scores[shape.entry(mover, waiter)] ==
          checker->expected(waiters[waiter], {id.waiters, waiter}))
        continue;
      const Board board = board_of_armies(movers[mover], waiters[waiter]);
      throw TableError("in " + tablebase.folder().path_of(RingId::of(id)).string() +
                       ", the value of B:W" + side_text(board.other, board.kings) + ":B" +
                       side_text(board.own, board.kings) + " doesn't follow from its successors");
    }
  }
}

// The results of one strip's movers against waiters that all have the same number of kings.
template <class T>
struct LaneTally {
  std::uint32_t wins[kLanes] = {}, draws[kLanes] = {}, losses[kLanes] = {};
  T slowest_win[kLanes];

  LaneTally() { std::ranges::fill(slowest_win, kNoValue<T>); }

  void add(const T* __restrict row) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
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
void add_strip(const TableRules& rules, const T* rows, std::span<const Army> movers,
               const std::vector<Army>& waiters, Summaries& summaries, std::mutex& mutex) {
  for (std::size_t row = 0; row < waiters.size();) {
    const int kings = count(waiters[row].kings), men = count(waiters[row].men());
    LaneTally<T> tally;
    for (; row < waiters.size() && count(waiters[row].kings) == kings; ++row)
      tally.add(rows + row * kLanes);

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
  for_each_sheet(tablebase, pieces, workers,
                 [&](SheetId id, const Scores& scores, const auto& movers, const auto& waiters) {
                   const SheetShape shape(tablebase.rules().index, id);
                   for (std::uint32_t first = 0; first < movers.size(); first += kLanes) {
                     workers.control.throw_if_stopped();
                     const std::span strip(&movers[first],
                                           std::min<std::size_t>(kLanes, movers.size() - first));
                     scores.visit([&](const auto* all) {
                       add_strip(tablebase.rules(), all + shape.entry(first, 0), strip, waiters,
                                 summaries, mutex);
                     });
                   }
                 });
  std::vector<MaterialSummary> rows;
  for (const auto& [key, summary] : summaries) rows.push_back(summary);
  return rows;
}

void verify_tables(Tablebase& tablebase, int pieces, Workers workers) {
  tablebase.cache().clear();
  for (const RingId ring : rings_up_to(tablebase.rules().index, pieces)) {
    tablebase.folder().read(ring,
                            [&](const RingFile& file) { file.check_every_page(workers.control); });
  }
  for_each_sheet(tablebase, pieces, workers,
                 [&](SheetId id, const Scores& scores, const auto& movers, const auto& waiters) {
                   scores.visit([&](const auto* all) {
                     verify_sheet(tablebase, id, all, movers, waiters, workers.control);
                   });
                 });
}

}  // namespace gamechest
