// The part of a backend that is the same for every game on the dark squares.
#pragma once

#include "draughts/actions.hpp"
#include "engines/backend.hpp"

namespace gamechest {

class DraughtsBackend : public Backend {
 public:
  explicit DraughtsBackend(const DraughtsRules& rules)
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
  auto numbering() const {
    return [this](const BoardMove& move) { return actions_.number(move); };
  }

  const DraughtsRules rules_;
  const Actions& actions_;
};

}  // namespace gamechest
