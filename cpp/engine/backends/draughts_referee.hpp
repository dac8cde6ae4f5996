// The moves of every game on the dark squares, by their action numbers.
#pragma once

#include "engine/backends/backend.hpp"
#include "games/draughts/actions.hpp"

namespace gamechest {

// See `Searches`.
struct BoardCoding {
  const Actions* actions;

  static Board state_of(const Position& position) { return std::get<Board>(position); }
  BoardMove move_of(Action action) const { return actions->move(action); }
  Action action_of(const BoardMove& move) const { return actions->number(move); }
};

class DraughtsReferee : public Referee {
 public:
  explicit DraughtsReferee(const DraughtsRules& rules)
      : rules_(rules), actions_(Actions::of(rules)) {}

  std::vector<Action> moves(const Position& position) const final {
    ActionList actions;
    legal_actions(rules_, std::get<Board>(position), actions);
    return {actions.begin(), actions.end()};
  }

  Position after(const Position& position, Action action) const final {
    return gamechest::after(rules_, std::get<Board>(position), actions_.move(action));
  }

 protected:
  const DraughtsRules rules_;
  const Actions& actions_;
};

}  // namespace gamechest
