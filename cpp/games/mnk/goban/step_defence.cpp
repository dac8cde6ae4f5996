#include "games/mnk/goban/step_defence.hpp"

#include <utility>

#include "support/parallel.hpp"

namespace gamechest {
namespace {

constexpr int kMoments = Moment::kSpan * Moment::kSpan;
constexpr int kTiers = AttackerSets::kTiers, kMovingTiers = AttackerSets::kMovingTiers;
constexpr int kPlacingTier = AttackerSets::kPlacingTier;

}  // namespace

// What one thread needs for a batch.
struct StepDefence::Workspace {
  struct Earlier {
    Cells set;
    std::uint32_t source;
  };

  std::array<Cells, BatchSlice::kBits> sets{};
  std::vector<RowBlock> rows;
  std::vector<BatchSlice> safe, answered;
  std::array<std::vector<Earlier>, kMoments> earlier;  // By moment.
  std::vector<const AttackerSets::Place*> places;
  std::vector<Narrowing> narrowings;
};

StepDefence::StepDefence(const Mnk& rules, MemoryShare memory, const Widths& widths)
    : GobanDefence(rules, kFirstMove),
      widths_(widths),
      most_bytes_(memory.bytes),
      allowance_(memory.budget),
      locks_(kMoments) {}

StepDefence::~StepDefence() = default;

std::optional<std::int64_t> StepDefence::take_a_step(int threads) {
  if (!attackers_) {
    if (!has_room(AttackerSets::bytes_for(rules_))) return std::nullopt;
    attackers_.emplace(rules_);
    formations_.resize(attackers_->districts());
    placing_formations_.resize(attackers_->districts());
    plans_.resize(attackers_->districts());
  }
  const std::size_t districts = formations_.size();
  switch (stage_) {
    case kListing:
      try {
        if (attackers_->list_more()) next_stage();
      } catch (...) {
        attackers_.reset();  // It may have skipped some sets.
        throw;
      }
      return kMostNodesOfAStep;
    case kChoosing:
      if (!make_room_for_rows()) return std::nullopt;
      return do_jobs(districts, threads, [&](int district) {
        const Moment middle = attackers_->middle(district);
        formations_[district] = {rules_, middle, bits(0)};
        placing_formations_[district] = {rules_, middle, bits(kPlacingTier) * 5 / 8,
                                         bits(kPlacingTier) * 3 / 8};
      });
    case kFilling:
      return do_jobs(districts * kTiers, threads, [&](int job) {
        fill(job / kTiers, job % kTiers);
        if (job % kTiers != kPlacingTier) plan(job / kTiers, job % kTiers);
      });
    case kReplanning:
      return do_jobs(districts * kMovingTiers, threads,
                     [&](int job) { plan(job / kMovingTiers, job % kMovingTiers); });
    default:
      return sweep(threads);
  }
}

bool StepDefence::has_room(std::size_t bytes) {
  return bytes <= most_bytes_ && allowance_.grow_to(bytes);
}

bool StepDefence::make_room_for_rows() {
  if (!rows_.back().has_changed.empty()) return true;
  // A formation has up to 32 steps, and is seen through about ten outlets.
  constexpr std::size_t kPlanBytes = 32 * sizeof(GuardSteps::Step) + 10 * sizeof(std::uint32_t);
  const std::size_t keys = Formations::count_keys(rules_.cells());
  const auto bytes_of = [&](int tier) {
    return attackers_->tier(tier).sets.size() * widths_[tier] * sizeof(RowBlock);
  };
  std::size_t bytes =
      AttackerSets::bytes_for(rules_) + formations_.size() * 2 * keys * sizeof(std::uint16_t);
  for (int tier = 0; tier < kTiers; ++tier)
    bytes += bytes_of(tier) + formations_.size() * bits(tier) * kPlanBytes;
  if (!has_room(bytes)) return false;
  for (int tier = 0; tier < kTiers; ++tier) {
    rows_[tier].blocks = Buffer(bytes_of(tier));
    rows_[tier].has_changed.assign(attackers_->tier(tier).sets.size(), true);
  }
  return true;
}

// Does one for each thread.
std::int64_t StepDefence::do_jobs(std::size_t jobs, int threads, auto&& job) {
  const std::size_t count = std::min<std::size_t>(threads, jobs - done_);
  parallel_for(count, threads, [&](std::size_t index, int) { job(int(done_ + index)); });
  if ((done_ += count) == jobs) next_stage();
  return kMostNodesOfAStep * count;
}

void StepDefence::next_stage() {
  stage_ = Stage(stage_ + 1);
  done_ = sweeps_ = 0;
  if (stage_ == kPlacing) {
    for (Rows& rows : rows_) std::ranges::fill(rows.has_changed, true);
  } else if (stage_ == kFinished) {
    plans_.clear();
    workspaces_.clear();
  }
}

// Trusts each formation that shares no cell with the attackers, unless they have their row.
void StepDefence::fill(int district, int tier) {
  const std::size_t width = widths_[tier];
  std::vector<RowBlock> clear_of(64 * width);
  std::size_t bit = 0;
  for (const Cells formation : formations_of(tier)[district].first(bits(tier))) {
    for_each_cell(~formation, [&](int at) {
      clear_of[at * width + bit / RowBlock::kBits].set(bit % RowBlock::kBits);
    });
    ++bit;
  }
  const AttackerSets::Tier& attackers = attackers_->tier(tier);
  for (auto index = attackers.starts[district]; index < attackers.starts[district + 1]; ++index) {
    const Cells set = attackers.sets[index];
    const std::uint64_t trusted = tier == 0 && rules_.has_row(set) ? 0 : UINT64_MAX;
    for (std::size_t block = 0; block < width; ++block) {
      RowBlock kept;
      kept.words.fill(trusted);
      for_each_cell(set, [&](int at) {
        for (std::size_t word = 0; word < kept.words.size(); ++word)
          kept.words[word] &= clear_of[at * width + block].words[word];
      });
      row(tier, index)[block] = kept;
    }
  }
}

void StepDefence::plan(int district, int tier) {
  const bool is_after_placing = stage_ == kReplanning;
  const int widest = is_after_placing ? kPlacingTier : std::max(tier - 1, 0);
  plans_[district][tier] = {
      rules_,
      *attackers_,
      {district, tier, is_after_placing, formations_[district].first(bits(tier)),
       formations_of(widest), bits(widest)}};
}

std::int64_t StepDefence::sweep(int threads) {
  std::vector<Batch> batches;
  std::int64_t nodes = 0;
  while (batches.size() < kMostNodesOfAStep / BatchSlice::kBits * threads) {
    const std::optional<Batch> batch = next_batch();
    if (!batch) break;
    nodes += batch->rows.size();
    batches.push_back(*batch);
  }
  if (workspaces_.size() < batches.size()) workspaces_.resize(batches.size());
  try {
    parallel_for(batches.size(), threads, [&](std::size_t index, int worker) {
      if (!workspaces_[worker]) workspaces_[worker] = std::make_unique<Workspace>();
      pass_back(batches[index], *workspaces_[worker]);
    });
  } catch (...) {
    // A change that was never passed back would leave a false proof.
    for (const Batch& batch : batches) {
      for (const std::uint32_t index : batch.rows) rows_[batch.tier].has_changed[index] = true;
    }
    throw;
  }
  if (!batches.empty()) return nodes;

  done_ = 0;
  ++sweeps_;
  const auto is_settled = [](const Rows& rows) {
    return std::ranges::find(rows.has_changed, true) == rows.has_changed.end();
  };
  if (std::all_of(rows_.begin(), rows_.begin() + kMovingTiers, is_settled)) next_stage();
  return 1;
}

// Losses start near the rows, so the nearest tiers are swept most often.
std::optional<StepDefence::Batch> StepDefence::next_batch() {
  constexpr int kTurns[] = {0, 1, 2, 0, 1, 2, 3, 0};
  const int tier = kTurns[sweeps_ % std::size(kTurns)];
  const std::vector<std::uint32_t>& starts = attackers_->tier(tier).starts;
  std::vector<std::uint8_t>& has_changed = rows_[tier].has_changed;
  done_ = std::find(has_changed.begin() + done_, has_changed.end(), true) - has_changed.begin();
  if (done_ == has_changed.size()) return std::nullopt;
  const auto end = std::ranges::upper_bound(starts, done_);
  Batch batch{int(end - starts.begin()) - 1, tier, {}};
  for (; done_ < *end && batch.rows.size() < int(BatchSlice::kBits); ++done_) {
    if (std::exchange(has_changed[done_], false)) batch.rows.push(std::uint32_t(done_));
  }
  return batch;
}

// Wherever the attacker can move to one of these sets, keeps the formations that then have a reply.
void StepDefence::pass_back(const Batch& batch, Workspace& work) {
  const StepPlan& plan = plans_[batch.district][batch.tier];
  const std::size_t width = widths_[batch.tier];
  const std::size_t stride = std::ranges::max(widths_) | 1;  // Odd, to spread over the cache.
  work.rows.resize(BatchSlice::kBits * stride);
  work.safe.resize(bits(0));
  if (work.answered.size() < plan.replies.starts.size())
    work.answered.resize(plan.replies.starts.size());

  for (int source = 0; source < batch.rows.size(); ++source) {
    work.sets[source] = attackers_->tier(batch.tier).sets[batch.rows[source]];
    const std::lock_guard lock(locks_[Moment::of_all(work.sets[source]).number()]);
    std::copy_n(row(batch.tier, batch.rows[source]), width, &work.rows[source * stride]);
  }
  GAMECHEST_DISPATCH(slice_rows(work.rows.data(), stride, width, work.safe.data()));
  GAMECHEST_DISPATCH(find_replies(plan.replies, rules_.cells(), work.sets.data(), work.safe.data(),
                                  work.answered.data()));
  list_earlier_sets(work, batch.rows.size());

  for (const StepPlan::Outlet& outlet : plan.outlets) {
    work.places.clear();
    for (const StepPlan::Outlet::Way& way : outlet.ways) {
      for (const Workspace::Earlier& earlier : work.earlier[way.moment.number()]) {
        const Cells home = mirrors_.image(outlet.mirror, earlier.set);
        work.places.push_back(&attackers_->place(home, stage_ == kPlacing));
        __builtin_prefetch(work.places.back());
      }
    }
    if (work.places.empty()) continue;
    work.narrowings.resize(work.places.size());
    std::size_t at = 0, widest = 0;
    for (const StepPlan::Outlet::Way& way : outlet.ways) {
      for (const Workspace::Earlier& earlier : work.earlier[way.moment.number()]) {
        const auto [tier, index] = *work.places[at];
        work.narrowings[at++] = {row(tier, index), &rows_[tier].has_changed[index], widths_[tier],
                                 earlier.source};
        widest = std::max(widest, bits(tier));
      }
    }
    GAMECHEST_DISPATCH(gather_rows(work.answered.data(), std::span(outlet.order).first(widest),
                                   work.rows.data(), stride));
    std::span<const Narrowing> rest = work.narrowings;
    for (const StepPlan::Outlet::Way& way : outlet.ways) {
      const std::size_t count = work.earlier[way.moment.number()].size();
      if (!count) continue;
      const std::lock_guard lock(locks_[way.home.number()]);
      GAMECHEST_DISPATCH(narrow_rows(rest.first(count), work.rows.data(), stride));
      rest = rest.subspan(count);
    }
  }
}

void StepDefence::list_earlier_sets(Workspace& work, int count) const {
  for (auto& sets : work.earlier) sets.clear();
  for (int source = 0; source < count; ++source) {
    const Cells set = work.sets[source], around = with_neighbours(set) & rules_.cells() & ~set;
    const Moment moment = Moment::of_all(set);
    const auto add = [&](Cells earlier, Moment its) {
      work.earlier[its.number()].push_back({earlier, std::uint32_t(source)});
    };
    for_each_cell(set, [&](int to) {
      const Moment without = moment - Moment::of(to);
      if (stage_ == kPlacing) return add(set ^ cell(to), without);
      for_each_cell(with_neighbours(cell(to)) & around, [&](int from) {
        add(set ^ cell(to) ^ cell(from), without + Moment::of(from));
      });
    });
    // An attacker who is hemmed in passes.
    if (stage_ == kStepping && std::popcount(around) <= kDefenders) add(set, moment);
  }
}

// The markers but one must be a formation that is trusted. If that leaves three, the defender has
// another to place.
std::optional<int> StepDefence::first_guarded(Cells attacker, Cells defender,
                                              std::span<const Cells> changes) const {
  const bool is_placing = rules_.is_placing(attacker);
  // Every home is asked, so that mirror images get the same answer.
  for (const AttackerSets::Home& home : attackers_->homes(Moment::of_all(attacker), is_placing)) {
    const auto place = attackers_->place(mirrors_.image(home.mirror, attacker), is_placing);
    const Formations& formations = formations_of(place.tier)[home.district];
    const RowBlock* const trusted = row(place.tier, place.index);
    for (int index = 0; index < std::ssize(changes); ++index) {
      const Cells markers = mirrors_.image(home.mirror, defender ^ changes[index]);
      if (changes[index] & attacker || std::popcount(markers) < kDefenders - is_placing) continue;
      for (Cells spares = markers; spares; spares &= spares - 1) {
        const std::size_t bit = formations.number(markers ^ lowest_cell(spares));
        if (bit < bits(place.tier) && trusted[bit / RowBlock::kBits].has(bit % RowBlock::kBits))
          return index;
      }
    }
  }
  return std::nullopt;
}

// The attacker's other markers are expected in the centre. But it must not get both of the middle
// cells of an edge, where guards that block its row are too far from everything else.
GobanDefence::Placings StepDefence::placings(Cells attacker, Cells defender) const {
  const int to_come = (rules_.markers() - std::popcount(attacker)) * (rules_.rows() - 1);
  const Moment moment = Moment::of_all(attacker);
  const GuardCosts costs(rules_, moment + moment + Moment{to_come, to_come});
  Cells urgent = 0;
  if (std::popcount(attacker) <= 2) {
    for (const Cells middle : mirrors_.images(Cells{3} << (rules_.rows() / 2 - 1))) {
      if (middle & attacker) urgent |= middle;
    }
  }
  MoveList<int, 64> rated;  // 64 times the cost, and the cell.
  for_each_cell(rules_.cells() & ~attacker & ~defender, [&](int at) {
    rated.push(64 * (urgent & cell(at) ? 0 : costs.adding(at, defender)) + at);
  });
  std::ranges::sort(rated);
  Placings cells;
  for (const int each : rated) {
    if (attacker || defender || each / 64 == rated[0] / 64) cells.push(std::uint8_t(each % 64));
  }
  return cells;
}

}  // namespace gamechest
