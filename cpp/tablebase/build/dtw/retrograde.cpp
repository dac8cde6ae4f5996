#include "tablebase/build/dtw/retrograde.hpp"

#include <optional>

#include "support/parallel.hpp"
#include "tablebase/build/dtw/forced_moves.hpp"

namespace gamechest {
namespace {

// How many tiles a thread takes at a time.
constexpr std::size_t kTilesInTask = 256;

template <class T>
class SubsliceSolver {
 public:
  SubsliceSolver(const TableRules& rules, SubsliceId id, bool in_slice, Workers workers)
      : rules_(rules),
        id_(id),
        shape_(rules.index, id),
        scoring_(rules.scoring(pieces_in(id.movers), pieces_in(id.opponents))),
        moves_(rules.index, id.movers, in_slice, workers.is_thrifty),
        workers_(workers),
        scores_(std::make_shared<Scores>(shape_.entries(), kIsWide<T>)),
        changed_(shape_.rows() / kStripWidth) {
    for_each_task([&](std::size_t opponent_strip, std::size_t first, std::size_t last, int) {
      for (std::size_t mover_strip = first; mover_strip < last; ++mover_strip) {
        std::fill_n(tile(opponent_strip, mover_strip)->columns, kStripWidth * kStripWidth,
                    score_of<T>(scoring_.endless, 0));
      }
    });
  }

  const std::shared_ptr<Scores>& scores() const { return scores_; }

  // Finds every position's successor range and first score. If `update` is to follow, `next` solves
  // the next subslice of the slice, and `kept` is room for the ranges.
  void begin(const SubsliceSource& source, const SubsliceSolver* next, SuccessorRange<T>* kept) {
    GAMECHEST_CHECK(!next == !kept && (!next || next->id_ == id_.next_in_slice()));
    next_ = next;
    ranges_ = kept;
    const bool with_steps = next || !id_.is_stored();
    std::vector<SharedScores> exit_subslices;
    for (const HalfId half : moves_.exit_halves) {
      if (with_steps) exit_subslices.push_back(with_width<T>(source({id_.opponents, half})));
    }
    const std::vector<std::uint32_t> no_exits(kStripWidth + 1);
    const std::vector<Placement> opponents = rules_.index.placements(id_.opponents);
    std::vector<std::unique_ptr<ForcedMoves<T>>> forced_by_worker(workers_.threads);

    for_each_task([&](std::size_t opponent_strip, std::size_t first, std::size_t last, int worker) {
      auto& forced = forced_by_worker[worker];
      if (!forced) forced = std::make_unique<ForcedMoves<T>>(rules_, id_, moves_, source);
      forced->set_opponents(std::span(opponents).subspan(opponent_strip * kStripWidth,
                                                         in_strip(opponents, opponent_strip)));
      std::vector<const ScoreRow<T>*> exit_strips;
      for (const SharedScores& subslice : exit_subslices)
        exit_strips.push_back(strip_of(*subslice, opponent_strip));

      for (std::size_t mover_strip = first; mover_strip < last; ++mover_strip) {
        ScoreRow<T> settled[kStripWidth];
        SuccessorRange<T> discarded[kStripWidth];
        SuccessorRange<T>* const ranges =
            kept ? kept_ranges(opponent_strip, mover_strip) : discarded;
        const std::uint32_t top = std::uint32_t(mover_strip * kStripWidth);
        const int movers = in_strip(moves_.placements, mover_strip);
        for (int mover = 0; mover < movers; ++mover) forced->settle(top + mover, settled[mover]);
        const RangeTask<T> task{movers,
                                &moves_.placements[top],
                                with_steps ? &moves_.exits.first[top] : no_exits.data(),
                                moves_.exits.items.data(),
                                exit_strips.data(),
                                forced->occupied(),
                                settled,
                                ranges};
        GAMECHEST_DISPATCH(find_ranges(task));
        changed(opponent_strip, mover_strip) = sweep_tile(opponent_strip, mover_strip, ranges);
      }
    });
  }

  // Takes in what changed in the next subslice, and tells whether anything changed here.
  bool update() {
    for_each_task([&](std::size_t opponent_strip, std::size_t first, std::size_t last, int) {
      const StripMask* const changed_rows =
          &next_->changed_[opponent_strip * next_->opponent_strips()];
      const Lists<RowsRead>& reads = moves_.rows_read;
      for (std::size_t mover_strip = first; mover_strip < last; ++mover_strip) {
        StripMask stale = 0;
        for (auto read = reads.first[mover_strip]; read < reads.first[mover_strip + 1]; ++read) {
          stale |= changed_rows[reads.items[read].strip] & reads.items[read].rows;
        }
        changed(opponent_strip, mover_strip) =
            stale
                ? sweep_tile(opponent_strip, mover_strip, kept_ranges(opponent_strip, mover_strip))
                : 0;
      }
    });
    return std::ranges::any_of(changed_, [](StripMask rows) { return rows != 0; });
  }

 private:
  std::size_t opponent_strips() const { return shape_.rows_in_strip / kStripWidth; }
  std::size_t mover_strips() const { return shape_.strips; }

  static int in_strip(const std::vector<Placement>& placements, std::size_t mover_strip) {
    return int(std::min<std::size_t>(kStripWidth, placements.size() - mover_strip * kStripWidth));
  }

  // In a subslice that a move leads to, these opponents are the movers, and so one of its strips.
  const ScoreRow<T>* strip_of(const Scores& later, std::size_t opponent_strip) const {
    GAMECHEST_CHECK(later.wide() == kIsWide<T> && opponent_strip < opponent_strips());
    return later.data<ScoreRow<T>>() +
           later.size() / kStripWidth / opponent_strips() * opponent_strip;
  }
  ScoreRow<T>* tile(std::size_t opponent_strip, std::size_t mover_strip) const {
    return scores_->data<ScoreRow<T>>() + mover_strip * shape_.rows_in_strip +
           opponent_strip * kStripWidth;
  }
  SuccessorRange<T>* kept_ranges(std::size_t opponent_strip, std::size_t mover_strip) const {
    return ranges_ + (opponent_strip * mover_strips() + mover_strip) * kStripWidth;
  }
  StripMask& changed(std::size_t opponent_strip, std::size_t mover_strip) {
    return changed_[mover_strip * opponent_strips() + opponent_strip];
  }

  StripMask sweep_tile(std::size_t opponent_strip, std::size_t mover_strip,
                       const SuccessorRange<T>* ranges) const {
    const SweepTask<T> task{in_strip(moves_.placements, mover_strip),
                            ranges,
                            &moves_.steps.first[mover_strip * kStripWidth],
                            moves_.steps.items.data(),
                            next_ ? strip_of(*next_->scores_, opponent_strip) : nullptr,
                            scoring_,
                            tile(opponent_strip, mover_strip)};
    return GAMECHEST_DISPATCH(sweep(task));
  }

  void for_each_task(auto&& run) const {
    const std::size_t parts = (mover_strips() + kTilesInTask - 1) / kTilesInTask;
    parallel_for(opponent_strips() * parts, workers_.threads, [&](std::size_t task, int worker) {
      workers_.control.throw_if_stopped();
      const std::size_t first = task % parts * kTilesInTask;
      run(task / parts, first, std::min(first + kTilesInTask, mover_strips()), worker);
    });
  }

  const TableRules& rules_;
  const SubsliceId id_;
  const SubsliceShape shape_;
  const Scoring scoring_;
  const PlacementMoves moves_;
  const Workers workers_;
  std::shared_ptr<Scores> scores_;
  std::vector<StripMask> changed_;  // For each 64 rows, those that the last pass changed.
  const SubsliceSolver* next_ = nullptr;
  SuccessorRange<T>* ranges_ = nullptr;
};

template <class T>
int longest_in(const Scores& scores) {
  // The longest ending has the score of least magnitude. A draw is 0: subtracting 1 wraps it to the
  // maximum, so the minimum ignores draws.
  using Magnitude = std::make_unsigned_t<T>;
  Magnitude least = kTop<T> - 1;
  for (const T score : std::span(scores.data<T>(), scores.size())) {
    least = std::min(least, Magnitude((score < 0 ? -score : score) - 1));
  }
  return kTop<T> - 1 - least;
}

template <class T>
SolvedSlice solve_with(const TableRules& rules, SliceId slice, const SubsliceSource& source,
                       Workers workers, Buffer& scratch) {
  std::optional<SubsliceSolver<T>> solvers[4];
  std::size_t first_range[5] = {};
  for (int at = 0; at < 4; ++at) {
    solvers[at].emplace(rules, slice.subslices()[at], true, workers);
    first_range[at + 1] = first_range[at] + solvers[at]->scores()->size() / kStripWidth;
  }
  if (const std::size_t bytes = first_range[4] * sizeof(SuccessorRange<T>);
      scratch.bytes() < bytes) {
    scratch = Buffer();
    scratch = Buffer(bytes);
  }

  // The subslices are taken against the direction of play, so that each reads the latest scores.
  for (int at = 3; at >= 0; --at) {
    solvers[at]->begin(source, &*solvers[(at + 1) % 4],
                       static_cast<SuccessorRange<T>*>(scratch.data()) + first_range[at]);
  }
  for (int at = 3; solvers[at]->update(); at = (at + 3) % 4) continue;

  SolvedSlice solved{{}, 0};
  for (int at = 0; at < 4; ++at) {
    workers.control.throw_if_stopped();
    solved.subslices[at] = solvers[at]->scores();
    solved.longest = std::max(solved.longest, longest_in<T>(*solved.subslices[at]));
  }
  return solved;
}

template <class T>
std::shared_ptr<Scores> derive_with(const TableRules& rules, SubsliceId id,
                                    const SubsliceSource& source, Workers workers) {
  SubsliceSolver<T> solver(rules, id, false, workers);
  solver.begin(source, nullptr, nullptr);
  return solver.scores();
}

}  // namespace

SolvedSlice solve_slice(const TableRules& rules, SliceId slice, const SubsliceSource& source,
                        Workers workers, Buffer& scratch, int most_narrow_moves,
                        const std::function<void()>& before_widening) {
  if (SolvedSlice narrow = solve_with<NarrowScore>(rules, slice, source, workers, scratch);
      narrow.longest <= most_narrow_moves) {
    return narrow;
  }
  before_widening();
  return solve_with<Score>(rules, slice, source, workers, scratch);
}

std::shared_ptr<Scores> derive_subslice(const TableRules& rules, SubsliceId id, bool wide,
                                        const SubsliceSource& source, Workers workers) {
  return wide ? derive_with<Score>(rules, id, source, workers)
              : derive_with<NarrowScore>(rules, id, source, workers);
}

}  // namespace gamechest
