#include <mutex>

#include "engine/backends/mnk/draw_prover.hpp"
#include "games/mnk/goban/lift_defence.hpp"
#include "games/mnk/goban/step_defence.hpp"

namespace gamechest {
namespace {

template <class Defence>
class GobanDraws final : public DrawProver {
 public:
  GobanDraws(const Mnk& rules, MemoryShare memory) : rules_(rules), defence_(rules, memory) {}

  std::int64_t advance(const MnkDuel::State& state, Stops& stops, const Round& round) override {
    std::int64_t spent = 0;
    // The lock is taken for one step or one question, so that each caller can keep to its limits.
    for (std::unique_lock lock(mutex_); !defence_.is_finished(); lock.unlock(), lock.lock()) {
      const std::int64_t steps = (round.nodes - spent) / GobanDefence::kMostNodesOfAStep;
      if (steps <= 0 || round.control.should_stop()) return spent;
      if (const auto nodes =
              defence_.take_a_step(int(std::min<std::int64_t>(steps, round.threads)))) {
        spent += *nodes;
        continue;
      }
      stops.mover = stops.mover.value_or(false);
      stops.opponent = stops.opponent.value_or(false);
      return spent;
    }
    std::int64_t most = round.nodes;
    const auto visit = [&] {
      if (spent + kNodesOfAnOpening > most || round.control.should_stop()) throw OutOfNodes();
      spent += kNodesOfAnOpening;
    };
    const auto holds = [&](Cells attacker, Cells defender) -> std::optional<bool> {
      try {
        const std::lock_guard lock(mutex_);
        return defence_.holds(attacker, defender, visit);
      } catch (const OutOfNodes&) {
        return std::nullopt;
      }
    };

    if (!stops.mover) stops.mover = holds(state.own, state.other);
    if (stops.opponent) return spent;
    bool is_complete = true;
    stops.safe_moves.clear();
    const auto try_move = [&](MnkMove move) {
      const auto is_safe = holds(state.other, state.own ^ move.touched());
      is_complete &= is_safe.has_value();
      if (is_safe != true) return;
      if (stops.safe_moves.empty()) most = std::min(most, spent + kNodesForOtherMoves);
      stops.safe_moves.push_back(move);
    };
    if (rules_.is_placing(state.own)) {
      for (const std::uint8_t at : defence_.placings(state.other, state.own))
        try_move({MnkMove::kNowhere, at});
    } else {
      rules_.for_each_move(state.own, MnkDuel{rules_}.empty(state), try_move);
    }
    if (is_complete || !stops.safe_moves.empty()) stops.opponent = !stops.safe_moves.empty();
    return spent;
  }

 private:
  struct OutOfNodes {};

  static constexpr std::int64_t kNodesOfAnOpening = 8;
  // Once one move is safe. A poor first placing can take seconds to refute.
  static constexpr std::int64_t kNodesForOtherMoves = 1 << 14;

  const Mnk rules_;
  std::mutex mutex_;
  Defence defence_;
};

}  // namespace

std::shared_ptr<DrawProver> goban_draws(const Mnk& rules, MemoryShare memory) {
  if (rules.rows() != 8 || rules.columns() != 8 || rules.in_a_row() != 5 || rules.markers() != 5)
    return nullptr;
  if (rules.after_placing() == AfterPlacing::kLift)
    return std::make_shared<GobanDraws<LiftDefence>>(rules, memory);
  return std::make_shared<GobanDraws<StepDefence>>(rules, memory);
}

}  // namespace gamechest
