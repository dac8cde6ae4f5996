#include "solve/retrograde.hpp"

#include <optional>

#include "solve/forced_moves.hpp"
#include "support/parallel.hpp"

namespace gamechest {
namespace {

// How many squares of 64 by 64 a thread takes at a time.
constexpr std::size_t kGroupsInTask = 256;

template <class T>
class SheetSolver {
 public:
  SheetSolver(const TableRules& rules, SheetId id, bool in_ring, Workers workers)
      : rules_(rules),
        id_(id),
        shape_(rules.index, id),
        scoring_(rules.scoring(pieces_in(id.movers), pieces_in(id.waiters))),
        moves_(rules.index, id.movers, in_ring),
        workers_(workers),
        scores_(std::make_shared<Scores>(shape_.entries(), kIsWide<T>)),
        changed_(shape_.rows() / kLanes) {
    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int) {
      for (std::size_t group = first; group < last; ++group) {
        std::fill_n(square(strip, group)->lanes, kLanes * kLanes, score_of<T>(scoring_.endless, 0));
      }
    });
  }

  const std::shared_ptr<Scores>& scores() const { return scores_; }

  // Finds every position's bounds and first score. In a ring, the bounds go to `kept`.
  void begin(const SheetSource& source, const SheetSolver* next, Bounds<T>* kept) {
    next_ = next;
    bounds_ = kept;
    const bool with_steps = next || !id_.is_stored();
    std::vector<SharedScores> exit_sheets;
    for (const HalfId half : moves_.exit_halves) {
      if (with_steps) exit_sheets.push_back(with_width<T>(source({id_.waiters, half})));
    }
    const std::vector<std::uint32_t> no_exits(kLanes + 1);
    const std::vector<Army> waiters = rules_.index.armies(id_.waiters);
    std::vector<std::unique_ptr<ForcedMoves<T>>> forced_by_worker(workers_.threads);

    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int worker) {
      auto& forced = forced_by_worker[worker];
      if (!forced) forced = std::make_unique<ForcedMoves<T>>(rules_, id_, moves_, source);
      forced->face(std::span(waiters).subspan(strip * kLanes, in_group(waiters, strip)));
      std::vector<const Row<T>*> exit_strips;
      for (const SharedScores& sheet : exit_sheets) exit_strips.push_back(strip_of(*sheet, strip));

      for (std::size_t group = first; group < last; ++group) {
        Row<T> settled[kLanes];
        Bounds<T> passing[kLanes];
        Bounds<T>* const bounds = kept ? kept_bounds(strip, group) : passing;
        const std::uint32_t top = std::uint32_t(group * kLanes);
        const int movers = in_group(moves_.armies, group);
        for (int mover = 0; mover < movers; ++mover) forced->settle(top + mover, settled[mover]);
        const BoundsTask<T> task{movers,
                                 &moves_.armies[top],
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

  // Takes in what changed in the next sheet, and tells whether anything changed here.
  bool update() {
    for_each_task([&](std::size_t strip, std::size_t first, std::size_t last, int) {
      const Lanes* const changed_rows = &next_->changed_[strip * next_->waiter_strips()];
      const Lists<RowsRead>& reads = moves_.rows_read;
      for (std::size_t group = first; group < last; ++group) {
        Lanes stale = 0;
        for (auto read = reads.first[group]; read < reads.first[group + 1]; ++read) {
          stale |= changed_rows[reads.items[read].group] & reads.items[read].rows;
        }
        changed(strip, group) = stale ? sweep_square(strip, group, kept_bounds(strip, group)) : 0;
      }
    });
    return std::ranges::any_of(changed_, [](Lanes rows) { return rows != 0; });
  }

 private:
  // Here a "strip" is 64 waiters, as in the sheets that moves lead to, and a "group" is 64 movers.
  std::size_t waiter_strips() const { return shape_.rows_in_strip / kLanes; }
  std::size_t mover_groups() const { return shape_.strips; }

  static int in_group(const std::vector<Army>& armies, std::size_t group) {
    return int(std::min<std::size_t>(kLanes, armies.size() - group * kLanes));
  }

  const Row<T>* strip_of(const Scores& later, std::size_t strip) const {
    return later.data<Row<T>>() + later.size() / kLanes / waiter_strips() * strip;
  }
  Row<T>* square(std::size_t strip, std::size_t group) const {
    return scores_->data<Row<T>>() + group * shape_.rows_in_strip + strip * kLanes;
  }
  Bounds<T>* kept_bounds(std::size_t strip, std::size_t group) const {
    return bounds_ + (strip * mover_groups() + group) * kLanes;
  }
  Lanes& changed(std::size_t strip, std::size_t group) {
    return changed_[group * waiter_strips() + strip];
  }

  Lanes sweep_square(std::size_t strip, std::size_t group, const Bounds<T>* bounds) const {
    const SweepTask<T> task{in_group(moves_.armies, group),
                            bounds,
                            &moves_.steps.first[group * kLanes],
                            moves_.steps.items.data(),
                            next_ ? strip_of(*next_->scores_, strip) : nullptr,
                            scoring_,
                            square(strip, group)};
    return GAMECHEST_DISPATCH(sweep(task));
  }

  void for_each_task(auto&& run) const {
    const std::size_t parts = (mover_groups() + kGroupsInTask - 1) / kGroupsInTask;
    parallel_for(waiter_strips() * parts, workers_.threads, [&](std::size_t task, int worker) {
      workers_.control.throw_if_stopped();
      const std::size_t first = task % parts * kGroupsInTask;
      run(task / parts, first, std::min(first + kGroupsInTask, mover_groups()), worker);
    });
  }

  const TableRules& rules_;
  const SheetId id_;
  const SheetShape shape_;
  const Scoring scoring_;
  const ArmyMoves moves_;
  const Workers workers_;
  std::shared_ptr<Scores> scores_;
  std::vector<Lanes> changed_;  // For each 64 rows, those that the last pass changed.
  const SheetSolver* next_ = nullptr;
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
SolvedRing solve_with(const TableRules& rules, RingId ring, const SheetSource& source,
                      Workers workers, Buffer& scratch) {
  std::optional<SheetSolver<T>> solvers[4];
  std::size_t first_bound[5] = {};
  for (int at = 0; at < 4; ++at) {
    solvers[at].emplace(rules, ring.sheets()[at], true, workers);
    first_bound[at + 1] = first_bound[at] + solvers[at]->scores()->size() / kLanes;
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

  SolvedRing solved{{}, 0};
  for (int at = 0; at < 4; ++at) {
    workers.control.throw_if_stopped();
    solved.sheets[at] = solvers[at]->scores();
    solved.longest = std::max(solved.longest, longest_in<T>(*solved.sheets[at]));
  }
  return solved;
}

template <class T>
std::shared_ptr<Scores> derive_with(const TableRules& rules, SheetId id, const SheetSource& source,
                                    Workers workers) {
  SheetSolver<T> solver(rules, id, false, workers);
  solver.begin(source, nullptr, nullptr);
  return solver.scores();
}

}  // namespace

SolvedRing solve_ring(const TableRules& rules, RingId ring, const SheetSource& source,
                      Workers workers, Buffer& scratch, int most_narrow_moves,
                      const std::function<void()>& before_widening) {
  if (SolvedRing narrow = solve_with<NarrowScore>(rules, ring, source, workers, scratch);
      narrow.longest <= most_narrow_moves) {
    return narrow;
  }
  before_widening();
  return solve_with<Score>(rules, ring, source, workers, scratch);
}

std::shared_ptr<Scores> derive_sheet(const TableRules& rules, SheetId id, bool wide,
                                     const SheetSource& source, Workers workers) {
  return wide ? derive_with<Score>(rules, id, source, workers)
              : derive_with<NarrowScore>(rules, id, source, workers);
}

}  // namespace gamechest
