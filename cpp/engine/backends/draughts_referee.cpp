#include "engine/backends/draughts_referee.hpp"

namespace gamechest {

std::vector<Action> DraughtsReferee::moves(const Position& position) const {
  NumberedMoves legal;
  number_moves(rules_, any_board(position), legal);
  std::vector<Action> actions(legal.size());
  std::ranges::transform(legal, actions.begin(), &NumberedMove::action);
  return actions;
}

Position DraughtsReferee::after(const Position& position, Action action) const {
  const AnyBoard board = any_board(position);
  return position_in(rules_,
                     gamechest::after(rules_, board, move_of(rules_, board, action).value()));
}

std::optional<Outcome> DraughtsReferee::stall_outcome(const Situation& situation,
                                                      Action action) const {
  const AnyBoard board = any_board(situation.position);
  const AnyMove move = move_of(rules_, board, action).value();
  const AnyBoard next = gamechest::after(rules_, board, move);
  const auto occurrences = std::ranges::count(situation.past, position_in(rules_, next)) + 1;
  const auto stall_in = [&]<class G>(const G&) {
    return is_stall(occurrences, std::ssize(situation.past) + 1, G::kQuietPlyLimit,
                    G::kRepetitionLimit);
  };
  if (!std::visit(stall_in, rules_) || makes_progress(rules_, board, move) ||
      !has_moves(rules_, next))
    return std::nullopt;
  return -endless_outcome(rules_, next);
}

}  // namespace gamechest
