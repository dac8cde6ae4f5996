#include "proof/certificate/outline.hpp"

namespace gamechest::certificate {

Outline::Outline(const Claim& claim, const Strategy& strategy, const Control& control)
    : claim_(claim), strategy_(strategy), leads_to_(strategy.size(), Strategy::kAbsent) {
  if (claim.is_turn(claim.root)) {
    reach(claim.first_step(), 0);
  } else {
    tests_.insert(claim.root, {0, kUnmeasured, claim.is_in_tables(claim.first_step())});
  }
  Steps replies;
  for (int index = 0; index < tests_.size(); ++index) {
    if (index % 256 == 0) control.throw_if_stopped();
    const auto [code, test] = tests_[index];
    replies.clear();
    if (!test.is_in_tables) claim.rules.add_steps(code, replies);
    for (const Step& reply : replies) strategy.prefetch(reply.next);
    for (const Step& reply : replies) reach(reply, test.depth + 1);
  }
}

void Outline::reach(const Step& turn, int depth) {
  const int entry = claim_.is_in_tables(turn) ? Strategy::kAbsent : strategy_.index_of(turn.next);
  if (entry == Strategy::kAbsent || leads_to_[entry] != Strategy::kAbsent) return;
  const Step step = claim_.rules.step(turn.next, strategy_[entry].value);
  leads_to_[entry] =
      tests_.insert(step.next, {depth, kUnmeasured, claim_.is_in_tables(step)}).first;
  reached_.push_back(entry);
}

Strategy Outline::reached() const {
  Strategy part;
  for (const int entry : reached_) part.insert(strategy_[entry].code, strategy_[entry].value);
  return part;
}

int Outline::test_after(const Step& reply) const {
  const int entry = strategy_.index_of(reply.next);
  return entry == Strategy::kAbsent ? entry : leads_to_[entry];
}

bool Outline::goes_on(const Test& test, int next) const {
  return tests_[next].value.depth > test.depth || !claim_.may_repeat(tests_[next].code);
}

int Outline::plies_through(const Test& test, const Step& reply) const {
  const int next = test_after(reply);
  if (next == Strategy::kAbsent) return 1;
  return 2 + (goes_on(test, next) ? std::max(tests_[next].value.plies, 0) : 0);
}

// A test is met twice: to put those below it on the stack, and when they have been measured.
void Outline::measure(const Control& control) {
  Steps replies;
  std::vector<int> to_do;
  for (int first = tests_.size(), steps = 0; first-- > 0;) {
    for (to_do.push_back(first); !to_do.empty(); ++steps) {
      if (steps % 256 == 0) control.throw_if_stopped();
      const int task = to_do.back();
      to_do.pop_back();
      auto& [code, test] = tests_[task < 0 ? ~task : task];
      if (task >= 0 && test.plies != kUnmeasured) continue;
      test.plies = 0;
      replies.clear();
      if (!test.is_in_tables) claim_.rules.add_steps(code, replies);
      to_do.push_back(task < 0 ? task : ~task);
      const std::size_t waiting = to_do.size();
      for (const Step& reply : replies) {
        const int next = test_after(reply);
        if (next != Strategy::kAbsent && tests_[next].value.plies == kUnmeasured &&
            goes_on(test, next)) {
          to_do.push_back(next);
        }
      }
      if (to_do.size() > waiting) continue;
      to_do.pop_back();
      int plies = 0;
      for (const Step& reply : replies) plies = std::max(plies, plies_through(test, reply));
      test.plies = plies;
    }
  }
}

}  // namespace gamechest::certificate
