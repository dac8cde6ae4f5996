#include "tablebase/generate/retrograde.hpp"

#include <optional>

#include "support/parallel.hpp"
#include "tablebase/generate/forced_moves.hpp"

namespace gamechest {
namespace {

// How many squares of 64 by 64 a thread takes at a time.
constexpr std::size_t kGroupsInTask = 256;

template <class T>
class SubsliceSolver {
 public:
  SubsliceSolver(const TableRules& rules, SubsliceId id, bool in_slice, Workers workers)
      : rules_(rules),
        id_(id),
        shape_(rules.index, id),
        scoring_(rules.scoring(pieces_in(id.movers), pieces_in(id.opponents))),
        moves_(rules.index, id.movers, in_slice),
        workers_(workers),
        scores_(std::make_shared<Scores>(shape_.entries(), kIsWide<T>)),
        changed_(shape_.rows() / kStripWidth) {
    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int) {
      for (std::size_t group = first; group < last; ++group) {
        std::fill_n(square(strip, group)->lanes, kStripWidth * kStripWidth,
                    score_of<T>(scoring_.endless, 0));
      }
    });
  }

  const std::shared_ptr<Scores>& scores() const { return scores_; }

  // Finds every position's bounds and first score. In a slice, the bounds go to `kept`.
  void begin(const SubsliceSource& source, const SubsliceSolver* next, Bounds<T>* kept) {
    next_ = next;
    bounds_ = kept;
    const bool with_steps = next || !id_.is_stored();
    std::vector<SharedScores> exit_subslices;
    for (const HalfId half : moves_.exit_halves) {
      if (with_steps) exit_subslices.push_back(with_width<T>(source({id_.opponents, half})));
    }
    const std::vector<std::uint32_t> no_exits(kStripWidth + 1);
    const std::vector<Placement> opponents = rules_.index.placements(id_.opponents);
    std::vector<std::unique_ptr<ForcedMoves<T>>> forced_by_worker(workers_.threads);

    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int worker) {
      auto& forced = forced_by_worker[worker];
      if (!forced) forced = std::make_unique<ForcedMoves<T>>(rules_, id_, moves_, source);
      forced->face(std::span(opponents).subspan(strip * kStripWidth, in_group(opponents, strip)));
      std::vector<const Row<T>*> exit_strips;
      for (const SharedScores& subslice : exit_subslices)
        exit_strips.push_back(strip_of(*subslice, strip));

      for (std::size_t group = first; group < last; ++group) {
        Row<T> settled[kStripWidth];
        Bounds<T> passing[kStripWidth];
        Bounds<T>* const bounds = kept ? kept_bounds(strip, group) : passing;
        const std::uint32_t top = std::uint32_t(group * kStripWidth);
        const int movers = in_group(moves_.placements, group);
        for (int mover = 0; mover < movers; ++mover) forced->settle(top + mover, settled[mover]);
        const BoundsTask<T> task{movers,
                                 &moves_.placements[top],
                                 with_steps ? &moves_.exits.first[top] : no_exits.data(),
                                 moves_.exits.items.data(),
                                 exit_strips.data(),
                                 forced->occupied(),
                                 settled,
                                 bounds};
        GAMECHEST_DISPATCH(find_bounds(task));
        changed(strip, group) = sweep_square(strip, group, bounds);
      }
    });
  }

  // Takes in what changed in the next subslice, and tells whether anything changed here.
  bool update() {
    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int) {
      const StripMask* const changed_rows = &next_->changed_[strip * next_->opponent_strips()];
      const Lists<RowsRead>& reads = moves_.rows_read;
      for (std::size_t group = first; group < last; ++group) {
        StripMask stale = 0;
        for (auto read = reads.first[group]; read < reads.first[group + 1]; ++read) {
          stale |= changed_rows[reads.items[read].group] & reads.items[read].rows;
        }
        changed(strip, group) = stale ? sweep_square(strip, group, kept_bounds(strip, group)) : 0;
      }
    });
    return std::ranges::any_of(changed_, [](StripMask rows) { return rows != 0; });
  }

 private:
  // Here a "strip" is 64 opponents, as in the subslices that moves lead to, and a "group" is 64
  // movers.
  std::size_t opponent_strips() const { return shape_.rows_in_strip / kStripWidth; }
  std::size_t mover_groups() const { return shape_.strips; }

  static int in_group(const std::vector<Placement>& placements, std::size_t group) {
    return int(std::min<std::size_t>(kStripWidth, placements.size() - group * kStripWidth));
  }

  const Row<T>* strip_of(const Scores& later, std::size_t strip) const {
    return later.data<Row<T>>() + later.size() / kStripWidth / opponent_strips() * strip;
  }
  Row<T>* square(std::size_t strip, std::size_t group) const {
    return scores_->data<Row<T>>() + group * shape_.rows_in_strip + strip * kStripWidth;
  }
  Bounds<T>* kept_bounds(std::size_t strip, std::size_t group) const {
    return bounds_ + (strip * mover_groups() + group) * kStripWidth;
  }
  StripMask& changed(std::size_t strip, std::size_t group) {
    return changed_[group * opponent_strips() + strip];
  }

  StripMask sweep_square(std::size_t strip, std::size_t group, const Bounds<T>* bounds) const {
    const SweepTask<T> task{in_group(moves_.placements, group),
                            bounds,
                            &moves_.steps.first[group * kStripWidth],
                            moves_.steps.items.data(),
                            next_ ? strip_of(*next_->scores_, strip) : nullptr,
                            scoring_,
                            square(strip, group)};
    return GAMECHEST_DISPATCH(sweep(task));
  }

  void for_each_task(auto&& run) const {
    const std::size_t parts = (mover_groups() + kGroupsInTask - 1) / kGroupsInTask;
    parallel_for(opponent_strips() * parts, workers_.threads, [&](std::size_t task, int worker) {
      workers_.control.throw_if_stopped();
      const std::size_t first = task % parts * kGroupsInTask;
      run(task / parts, first, std::min(first + kGroupsInTask, mover_groups()), worker);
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
  Bounds<T>* bounds_ = nullptr;
};

template <class T>
int longest_in(const Scores& scores) {
  // Less one and unsigned, a draw is the largest size and so never the least.
  using Size = std::make_unsigned_t<T>;
  Size least = kTop<T> - 1;
  for (const T score : std::span(scores.data<T>(), scores.size())) {
    least = std::min(least, Size((score < 0 ? -score : score) - 1));
  }
  return kTop<T> - 1 - least;
}

template <class T>
SolvedSlice solve_with(const TableRules& rules, SliceId slice, const SubsliceSource& source,
                       Workers workers, Buffer& scratch) {
  std::optional<SubsliceSolver<T>> solvers[4];
  std::size_t first_bound[5] = {};
  for (int at = 0; at < 4; ++at) {
    solvers[at].emplace(rules, slice.subslices()[at], true, workers);
    first_bound[at + 1] = first_bound[at] + solvers[at]->scores()->size() / kStripWidth;
  }
  if (const std::size_t bytes = first_bound[4] * sizeof(Bounds<T>); scratch.bytes() < bytes) {
    scratch = Buffer();
    scratch = Buffer(bytes);
  }

  // Against the direction of play, so that each pass builds on the one before.
  for (int at = 3; at >= 0; --at) {
    solvers[at]->begin(source, &*solvers[(at + 1) % 4],
                       static_cast<Bounds<T>*>(scratch.data()) + first_bound[at]);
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
