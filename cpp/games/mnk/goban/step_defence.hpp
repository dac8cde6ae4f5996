// Holding Goban where markers step. docs/rows.md has the argument.
//
// Four of the defender's markers are guards, which keep to a list of formations around the
// attacker. The table has a row for each set of attackers, with a bit for each formation: whether
// it holds with the attacker to move. Every bit is trusted until some move has no reply.
#pragma once

#include <memory>
#include <mutex>

#include "games/mnk/goban/defence.hpp"
#include "games/mnk/goban/step_plan.hpp"
#include "support/buffer.hpp"
#include "support/memory_budget.hpp"

namespace gamechest {

class StepDefence final : public GobanDefence {
 public:
  // The blocks in a row of each tier. Those of the moving tiers never rise.
  using Widths = std::array<std::uint32_t, AttackerSets::kTiers>;
  static constexpr Widths kWidths = {32, 16, 8, 4, 8};

  StepDefence(const Mnk& rules, MemoryShare memory, const Widths& widths = kWidths);
  ~StepDefence() override;

  std::optional<std::int64_t> take_a_step(int threads) override;
  bool is_finished() const override { return stage_ == kFinished; }
  Placings placings(Cells attacker, Cells defender) const override;

 private:
  // The last placing is worked out from the finished rows of the moving tiers, in one sweep.
  enum Stage { kListing, kChoosing, kFilling, kStepping, kReplanning, kPlacing, kFinished };

  struct Rows {
    Buffer blocks;
    std::vector<std::uint8_t> has_changed;  // Since it last bore on the others.
  };

  // Rows of one district and tier.
  struct Batch {
    int district, tier;
    MoveList<std::uint32_t, BatchSlice::kBits> rows;
  };

  struct Workspace;

  std::optional<int> first_guarded(Cells attacker, Cells defender,
                                   std::span<const Cells> changes) const override;

  bool has_room(std::size_t bytes);
  bool make_room_for_rows();
  std::int64_t do_jobs(std::size_t jobs, int threads, auto&& job);
  void fill(int district, int tier);
  void plan(int district, int tier);
  std::int64_t sweep(int threads);
  std::optional<Batch> next_batch();
  void pass_back(const Batch&, Workspace&);
  void list_earlier_sets(Workspace&, int count) const;
  void next_stage();

  RowBlock* row(int tier, std::size_t index) const {
    return static_cast<RowBlock*>(rows_[tier].blocks.data()) + index * widths_[tier];
  }
  const std::vector<Formations>& formations_of(int tier) const {
    return tier == AttackerSets::kPlacingTier ? placing_formations_ : formations_;
  }
  std::size_t bits(int tier) const { return widths_[tier] * RowBlock::kBits; }

  const Widths widths_;
  const std::size_t most_bytes_;
  Allowance allowance_;
  Stage stage_ = kListing;
  std::size_t done_ = 0;      // Of this stage's jobs, or of this sweep's rows.
  std::uint32_t sweeps_ = 0;  // In this stage.
  std::optional<AttackerSets> attackers_;
  std::vector<Formations> formations_, placing_formations_;  // By district.
  std::array<Rows, AttackerSets::kTiers> rows_;
  std::vector<std::array<StepPlan, AttackerSets::kMovingTiers>> plans_;  // By district.
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<std::mutex> locks_;  // Of the rows, by their moment.
};

}  // namespace gamechest
