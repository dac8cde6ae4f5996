// Positions, moves and answers, in the one form that serves every native game.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "draughts/board.hpp"
#include "mnk/rules.hpp"

namespace gamechest {

using Position = std::variant<Board, MnkBoard>;

// A move, by its action number.
using Action = int;

// What is known of a position or a move, for the side to move.
struct Answer {
  enum class Status { kUnknown, kEstimated, kProven };

  Status status = Status::kUnknown;
  std::string method = {};
  std::optional<Outcome> outcome = {};  // Only if proven, and only for two players.
  std::optional<int> distance = {};     // Only if exact.
  std::optional<int> score = {};        // A search's, as in search/value.hpp.
  std::optional<int> depth = {};        // Of a search that proved nothing.
  std::optional<std::int64_t> nodes = {};
  std::vector<Action> best_moves = {};
  std::vector<Action> line = {};  // The start of best play: `Engine::whole_line` has the rest.
  bool from_tables = false;

  static Answer of_table(const char* method, TableValue value, std::vector<Action> best_moves) {
    Answer answer{Status::kProven, method, value.outcome};
    if (value.plies >= 0) answer.distance = value.plies;
    if (!best_moves.empty()) answer.line = {best_moves[0]};
    answer.best_moves = std::move(best_moves);
    answer.from_tables = true;
    return answer;
  }
};

inline constexpr const char* kGameIsOver = "the game is over";

}  // namespace gamechest
