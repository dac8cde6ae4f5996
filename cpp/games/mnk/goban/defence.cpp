#include "games/mnk/goban/defence.hpp"

namespace gamechest {

bool GobanDefence::holds(Cells attacker, Cells defender, Reach reach, const Visit& visit) {
  const int unplaced = rules_.markers() - std::popcount(attacker);
  if (unplaced <= 1) {
    constexpr Cells kNoChange[] = {0};
    if (first_guarded(attacker, defender, kNoChange)) return true;
    if (unplaced)
      return reach >= kLastPlacing && meets_each_placing(attacker, defender, reach, visit);
    return reach == kFirstMove && meets_each_move(attacker, defender);
  }
  const auto least = mirrors_.least(attacker, defender);
  const Opening key(least.first, least.second);
  if (const auto known = openings_.find(key); known != openings_.end()) {
    if (known->second.is_held || known->second.reach >= reach) return known->second.is_held;
  }
  visit();
  const bool is_held = meets_each_placing(attacker, defender, reach, visit);
  openings_[key] = {is_held, reach};
  return is_held;
}

// As if the attacker were not there, since it is yet to move.
GobanDefence::Replies GobanDefence::moves_of(Cells defender) const {
  Replies replies;
  rules_.for_each_move(defender, rules_.cells() & ~defender,
                       [&](MnkMove move) { replies.push(move.touched()); });
  return replies;
}

// The one that serves goes to the front, to be tried first against the attacker's next move.
bool GobanDefence::has_guarded(Cells attacker, Cells defender, Replies& replies) const {
  const std::optional<int> found = first_guarded(attacker, defender, replies);
  if (found) std::rotate(replies.begin(), replies.begin() + *found, replies.begin() + *found + 1);
  return found.has_value();
}

bool GobanDefence::meets_each_move(Cells attacker, Cells defender) const {
  Replies replies = moves_of(defender);
  bool is_met = !rules_.has_row(attacker);
  rules_.for_each_move(attacker, rules_.cells() & ~attacker & ~defender, [&](MnkMove move) {
    is_met = is_met && has_guarded(attacker ^ move.touched(), defender, replies);
  });
  return is_met;
}

bool GobanDefence::meets_each_placing(Cells attacker, Cells defender, Reach reach,
                                      const Visit& visit) {
  const int placed = std::popcount(attacker), unplaced = rules_.markers() - placed;
  const bool reaches_table = unplaced <= 2;
  const auto replies_to = [&](Cells markers) {
    if (std::popcount(defender) == kDefenders) return moves_of(defender);
    Replies replies;
    for (const int at : placings(markers, defender)) replies.push(cell(at));
    return replies;
  };
  Replies usual = reaches_table ? replies_to(attacker) : Replies();
  const auto is_met = [&](Cells next) {
    if (reaches_table && has_guarded(next, defender, usual)) return true;
    if (reaches_table && reach < (unplaced == 2 ? kLastPlacing : kFirstMove)) return false;
    const Replies replies = replies_to(next);
    const auto any_holds = [&](Reach within, int tried) {
      return std::any_of(replies.begin(), replies.begin() + tried, [&](Cells reply) {
        return !(reply & next) && holds(next, defender ^ reply, within, visit);
      });
    };
    // The full search would save a poor reply, slowly, where a good one needs less.
    constexpr int kLikelyReplies = 6;
    if (unplaced > 2 && reach == kFirstMove &&
        any_holds(kLastPlacing, std::min(replies.size(), kLikelyReplies)))
      return true;
    return any_holds(reach, replies.size());
  };

  // A failure is soonest found where the last was, or in the lines that the attacker has most of.
  std::array<Cells, 6> urgent{};
  for (const Cells line : lines_.all()) {
    if (!(line & defender)) urgent[std::popcount(line & attacker)] |= line;
  }
  urgent[0] = rules_.cells();
  urgent[placed + 1] = refutations_[placed];
  Cells untried = ~attacker & ~defender;
  for (int urgency = placed + 1; urgency >= 0; untried &= ~urgent[urgency--]) {
    for (Cells moves = urgent[urgency] & untried; moves; moves &= moves - 1) {
      if (is_met(attacker | lowest_cell(moves))) continue;
      refutations_[placed] = lowest_cell(moves);
      return false;
    }
  }
  return true;
}

}  // namespace gamechest
