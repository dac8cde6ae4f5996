#include "tablebase/build/wdl/wdl_tablebase.hpp"

#include <optional>

#include "tablebase/build/wdl/plane_kernel.hpp"

namespace gamechest {
namespace {

class PlaneSolver {
 public:
  PlaneSolver(const PlaneSource& source, SubsliceId id)
      : source_(source),
        rules_(source.rules),
        id_(id),
        control_(source.control),
        scoring_(rules_.scoring(id)),
        movers_(source.halves.squares(id.movers, control_)),
        opponents_(source.halves.squares(id.opponents, control_)),
        open_shape_(opponents_->placements.size(), movers_->placements.size()),
        planes_(std::make_shared<Planes>(
            PlaneShape(movers_->placements.size(), opponents_->placements.size()), source.pool)) {}

  const std::shared_ptr<Planes>& planes() const { return planes_; }

  // Fills in the positions with a capture due, and clears the others.
  void settle_captures() {
    const SubsliceCaptures captures = source_.halves.captures(id_, control_);
    std::vector<SharedPlanes> fetched(captures.successors());
    const Outcome wiped_out = rules_.scoring(0, pieces_in(id_.movers)).stuck;
    const PlaneShape& shape = planes_->shape();
    const std::size_t size = opponents_->placements.size() * shape.strips.words;
    std::vector<Word> due(size);
    for (std::size_t strip = 0; strip < shape.strips.count; ++strip) {
      control_.throw_if_stopped();
      for (const Plane plane : kPlanes) {
        std::fill_n(planes_->strip(plane, strip), shape.words_in_strip(), 0);
      }
      GAMECHEST_DISPATCH(add_captures({captures, source_.planes, fetched.data(), wiped_out,
                                       rules_.must_capture_most, *planes_, strip}));
      Contacts contacts = contacts_of(*movers_, shape, strip, *opponents_);
      contacts.column_captures = due.data();
      GAMECHEST_DISPATCH(find_contacts(contacts));
      for (const Plane plane : kPlanes) {
        Word* const words = planes_->strip(plane, strip);
        for (std::size_t at = 0; at < size; ++at) words[at] = due[at] & ~words[at];
      }
    }
  }

  // Gives the other positions their first values. With `next`, which every step within the slice
  // leads to, those are final. Otherwise it keeps the open ones, which may yet change.
  void begin_steps(const Planes* next) {
    steps_ = source_.halves.steps(id_.movers, control_);
    if (!next) open_ = std::make_shared<Planes>(open_shape_, source_.pool);
    std::vector<SharedPlanes> exits;
    for (const HalfId half : steps_->exit_halves) {
      exits.push_back(source_.planes({id_.opponents, half}));
    }
    const std::size_t size = movers_->placements.size() * open_shape_.strips.words;
    std::vector<Word> free(size);
    std::vector<const Word*> exit_strips(exits.size());
    for (std::size_t strip = 0; strip < open_shape_.strips.count; ++strip) {
      control_.throw_if_stopped();
      Contacts contacts = contacts_of(*opponents_, open_shape_, strip, *movers_);
      contacts.row_free = free.data();
      // A win is in neither plane. A loss needs no care, since it has no step that could save it.
      contacts.needs_step = scoring_.stuck == Outcome::kWin;
      GAMECHEST_DISPATCH(find_contacts(contacts));

      for (const Plane plane : kPlanes) {
        for (std::size_t at = 0; at < exits.size(); ++at) {
          exit_strips[at] = exits[at]->strip(other(plane), strip);
        }
        const ExitTask task{step_task(plane, strip), free.data(), exit_strips.data(),
                            next ? next->strip(other(plane), strip) : nullptr,
                            next || falls(plane)};
        GAMECHEST_DISPATCH(close_exits(task));
      }
    }
  }

  // Makes every mover stale, for the first sweep of a plane.
  void begin_sweeps() {
    const std::size_t movers = movers_->placements.size(), groups = words_for(movers);
    stale_.resize(groups);
    alive_.assign(open_shape_.strips.count * groups, ~Word{0});
    for (std::size_t end = groups; movers % kWordBits && end <= alive_.size(); end += groups) {
      alive_[end - 1] = (Word{1} << movers % kWordBits) - 1;
    }
    changed_.assign(planes_->shape().strips.count * changed_words(), 0);
    is_first_sweep_ = true;
  }

  // Takes in what changed in the next subslice, and tells whether anything changed here.
  bool sweep(Plane plane, PlaneSolver& next) {
    bool changed = false;
    for (std::size_t strip = 0; strip < open_shape_.strips.count; ++strip) {
      Word* const next_changed = next.changed_.data() + strip * next.changed_words();
      if (is_first_sweep_) std::fill_n(next_changed, next.changed_words(), 0);
      const PlaneSweep task{step_task(plane, strip),
                            next.planes_->strip(other(plane), strip),
                            falls(plane),
                            is_first_sweep_ ? nullptr : next_changed,
                            stale_.data(),
                            alive_.data() + strip * stale_.size(),
                            changed_.data(),
                            changed_words()};
      changed |= GAMECHEST_DISPATCH(sweep(task));
    }
    control_.throw_if_stopped();
    return std::exchange(is_first_sweep_, false) || changed;
  }

 private:
  bool falls(Plane plane) const { return is_in(plane, scoring_.endless); }
  std::size_t changed_words() const { return open_shape_.strips.count * open_shape_.strips.words; }

  Contacts contacts_of(const HalfSquares& columns, const PlaneShape& shape, std::size_t strip,
                       const HalfSquares& rows) const {
    return {rules_.index.movement(),
            &columns.words[strip * shape.strips.words],
            shape.strips.words,
            rows,
            0,
            rows.placements.size()};
  }

  StepTask step_task(Plane plane, std::size_t strip) const {
    return {*steps_,
            *planes_,
            plane,
            strip,
            open_shape_.strips.words,
            open_ ? open_->strip(plane, strip) : nullptr};
  }

  const PlaneSource& source_;
  const TableRules& rules_;
  const SubsliceId id_;
  const Control& control_;
  const Scoring scoring_;
  const std::shared_ptr<const HalfSquares> movers_, opponents_;
  const PlaneShape open_shape_;  // A step is taken against a strip of opponents at a time.
  const std::shared_ptr<Planes> planes_;

  std::shared_ptr<const HalfSteps> steps_;
  std::shared_ptr<Planes> open_;
  std::vector<Word> stale_, alive_, changed_;  // See PlaneSweep.
  bool is_first_sweep_ = false;
};

}  // namespace

SlicePlanes solve_planes(const PlaneSource& source, SliceId slice,
                         const std::function<void(const SlicePlanes&)>& after_sweep) {
  SlicePlanes planes;
  std::optional<PlaneSolver> solvers[4];
  for (int at = 0; at < 4; ++at) {
    solvers[at].emplace(source, slice.subslices()[at]);
    planes[at] = solvers[at]->planes();
    solvers[at]->settle_captures();
  }
  // Only this reads other slices of the same material, which another thread may yet be solving.
  for (auto& solver : solvers) solver->begin_steps(nullptr);
  // One side's wins depend only on the other's losses, so the eight planes make two rings of four.
  // Each is taken against the direction of play, so that every sweep reads the latest bits.
  for (const int ring : {0, 1}) {
    for (auto& solver : solvers) solver->begin_sweeps();
    for (int at = 3; solvers[at]->sweep(Plane((ring + at) % 2), *solvers[(at + 1) % 4]);) {
      if (after_sweep) after_sweep(planes);
      at = (at + 3) % 4;
    }
  }
  return planes;
}

PlaneSource WdlTablebase::source(const Control& control) {
  return {rules(), *this, [this, &control](SubsliceId id) { return planes(id, control); }, pool(),
          control};
}

SharedPlanes WdlTablebase::planes(SubsliceId id, const Control& control) {
  return cache().find_or_make(key(id), control, [&] {
    // A derived subslice is only as good as its slice's file, so both kinds need that.
    folder().read(SliceId::of(id), [](const SliceFile&) {});
    const PlaneSource from = source(control);
    PlaneSolver solver(from, id);
    solver.settle_captures();
    if (id.is_stored()) {
      folder().read(SliceId::of(id), [&](const SliceFile& file) {
        const StoredSides stored = sides(id, control);
        file.version() == 1
            ? decode_outcome_pages(stored, file.wdl_pages(id), *solver.planes(), control)
            : decode_tiles(stored, file.wdl_pages(id), file.version(), *solver.planes(), control);
      });
    } else {
      solver.begin_steps(planes(id.next_in_slice(), control).get());
    }
    return solver.planes();
  });
}

void WdlTablebase::build(SliceId slice, Workers workers, bool must_save) {
  const Control& control = workers.control;
  const SlicePlanes solved = solve_planes(source(control), slice);
  std::vector<PageStreams> pages;
  for (const int at : {0, 2}) {
    for (Bytes& page : encode_tiles(sides(slice.subslices()[at], control), *solved[at], control)) {
      pages.push_back({std::move(page), {}});
    }
  }
  save(slice, 0, pages, {solved[0], solved[1], solved[2], solved[3]}, must_save);
}

}  // namespace gamechest
