#include "tablebase/probe/sampled_check.hpp"

#include "support/parallel.hpp"
#include "support/random.hpp"
#include "tablebase/build/plan.hpp"
#include "tablebase/build/verify.hpp"

namespace gamechest {
namespace {

// For one thread.
class SampleChecker {
 public:
  SampleChecker(GameTables& tables, Metric metric)
      : folder_(tables.folder(metric)),
        rules_(folder_.rules()),
        dtw_(tables.dtw()),
        wdl_(tables.wdl(), nullptr) {}

  void check(SliceId slice, std::size_t size, SplitMix64 random, Control& control) {
    for (const int at : {0, 2}) {
      const SubsliceId id = slice.subslices()[at];
      const std::size_t share = (size + at / 2) / 2;
      if (share == 0) continue;
      const auto movers = rules_.index.placements(id.movers);
      const auto opponents = rules_.index.placements(id.opponents);
      // A subslice may have no stored position at all.
      for (std::size_t done = 0, tries = 0; done < share && tries < 1000 * share; ++tries) {
        control.throw_if_stopped();
        const Board board = board_of_placements(movers[random.next() % movers.size()],
                                                opponents[random.next() % opponents.size()]);
        if (board.own & board.other || rules_.jumpers(board)) continue;
        if (score(board) != expected(board)) throw wrong_value(folder_, slice, board);
        ++done;
      }
      control.advance(share);
    }
  }

 private:
  Score score(const Board& board) {
    if (rules_.metric == Metric::kDtw) {
      if (const auto score = dtw_.score(board)) return *score;
    } else if (const auto outcome = wdl_.outcome(board)) {
      return score_of<Score>(*outcome, 0);
    }
    throw MissingTable("a table in " + folder_.root().string() + " has changed while it was read");
  }

  Score expected(const Board& board) {
    const Scoring scoring = rules_.scoring(count(board.own), count(board.other));
    BoardMoves moves;
    rules_.generate(board, moves);
    Score lowest = moves.empty() ? scoring.no_successor<Score>() : kNoValue<Score>;
    for (const BoardMove& move : moves) lowest = std::min(lowest, score(rules_.after(board, move)));
    return scoring.backed_up(lowest);
  }

  TableFolder& folder_;
  const TableRules& rules_;
  Reader dtw_;
  WdlReader wdl_;
};

}  // namespace

void check_sample(GameTables& tables, Metric metric, const std::vector<SliceId>& slices,
                  std::size_t size, std::uint64_t seed, Workers workers) {
  tables.release_memory();
  check_files(tables.folder(metric), slices, workers.control);
  std::vector<double> entries_before{0};
  for (const SliceId slice : slices) {
    entries_before.push_back(entries_before.back() + double(entries_in(tables.index(), slice)));
  }
  const double offset = double(SplitMix64(seed).next() >> 11) * 0x1p-53;
  const auto drawn_before = [&](std::size_t at) {
    return std::size_t(entries_before[at] / entries_before.back() * double(size) + offset);
  };
  workers.control.total = size;
  std::vector<std::optional<SampleChecker>> checkers(workers.threads);
  parallel_for(slices.size(), workers.threads, [&](std::size_t at, int worker) {
    if (!checkers[worker]) checkers[worker].emplace(tables, metric);
    const SplitMix64 random(SplitMix64(seed ^ slices[at].first.key()).next());
    checkers[worker]->check(slices[at], drawn_before(at + 1) - drawn_before(at), random,
                            workers.control);
  });
}

}  // namespace gamechest
