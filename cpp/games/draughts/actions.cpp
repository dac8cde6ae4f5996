#include "games/draughts/actions.hpp"

#include <algorithm>

#include "games/draughts/routes.hpp"
#include "support/made_once.hpp"

namespace gamechest {

Actions::Actions(JumpRule rule) {
  std::vector<BoardMove> captures;
  for (int start = 1; start <= 32; ++start) {
    const Bitboard from = square(start);
    Bitboard ends = neighbours(from);
    const std::size_t earlier = captures.size();
    for (const auto& [route, jump] : jumps_over(from, rule == JumpRule::kNoJumps ? 0 : ~0u)) {
      if (rule == JumpRule::kHopsOverAny) {
        ends |= jump.to & ~from;
      } else if (std::find(captures.begin() + earlier, captures.end(), jump) == captures.end()) {
        captures.push_back(jump);
      }
    }
    for (int end = 1; end <= 32; ++end) {
      if (!(ends & square(end))) continue;
      plain_[lowest_bit(from)][bit_of_number(end)] = size();
      moves_.push_back({from, square(end), 0});
    }
    for (const Direction direction : kDirections) {
      const int bit = lowest_bit(from), next = kNextBit[bit][direction];
      if (next != kOffBoard) steps_[32 * direction + bit] = plain_[bit][next];
    }
  }
  for (const BoardMove& jump : captures) {
    jumps_[lowest_bit(jump.from)].push_back({jump.captured, size()});
    moves_.push_back(jump);
  }
  for (auto& jumps : jumps_) {
    std::ranges::sort(jumps, {}, [](const Jump& jump) { return count(jump.captured); });
  }
  GAMECHEST_CHECK(size() <= kMost);
}

const Actions& Actions::of(const DraughtsRules& rules) {
  const auto of_game = []<class G>(const G&) -> const Actions& {
    return made_once([] { return Actions(G::kJumpRule); });
  };
  return std::visit(of_game, rules);
}

void legal_actions(const DraughtsRules& rules, const Board& board, ActionList& actions) {
  actions.clear();
  const auto list = [&](const auto& game) {
    Actions::of(rules).for_each_legal(game, board, [&](int action) { actions.push(action); });
  };
  std::visit(list, rules);
}

}  // namespace gamechest
