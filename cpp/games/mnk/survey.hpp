// An m,n,k game for two, and what the lines show about one of its positions.
#pragma once

#include "games/mnk/lines.hpp"

namespace gamechest {

// Whose turn it is makes no difference to the value, so only the sides are told apart.
struct MnkDuel {
  struct State {
    Cells own;
    Cells other;

    friend constexpr bool operator==(const State&, const State&) = default;
  };
  using Move = MnkMove;
  using Moves = Mnk::Moves;

  Mnk rules;

  static constexpr State state_of(const MnkBoard& board) {
    return {board.marks[board.turn], board.marks[1 - board.turn]};
  }
  static constexpr MnkBoard board_of(const State& state) { return {{state.own, state.other}, 0}; }

  constexpr Cells empty(const State& state) const {
    return rules.cells() & ~(state.own | state.other);
  }

  // Whether markers are only ever placed, so that the game must end.
  constexpr bool is_finite() const {
    return rules.after_placing() == AfterPlacing::kDraw ||
           2 * rules.markers() >= std::popcount(rules.cells());
  }

  void generate(const State& state, Moves& moves) const { rules.generate(board_of(state), moves); }
  static constexpr State after(const State& state, Move move) {
    return {state.other, state.own ^ move.touched()};
  }
  constexpr Outcome final_outcome(const State& state) const {
    return rules.final_outcome(board_of(state));
  }
  static constexpr Outcome endless_outcome(const State&) { return Outcome::kDraw; }
};

static_assert(Game<MnkDuel>);

// One side's open lines: those that hold no opposing mark, and that it has the moves left to fill.
struct Prospects {
  static constexpr int kWhole = 256;
  static constexpr int kEndless = 100;  // As `moves_left`, where markers move once they are down.

  int moves_left = 0;
  int fewest_gaps = 0;  // In any line that the side may yet fill, even one that is blocked now.
  int potential = 0;    // The sum of kWhole / 2^gaps.
  int worth = 0;
  Cells useful = 0;   // The empty cells of the lines.
  Cells winning = 0;  // Where the side's next move completes one.
  Cells forcing = 0;  // The gaps of lines that have two.
};

Prospects prospects_of(const MnkLines& lines, Cells own, Cells others, int moves_left);

struct MnkSurvey {
  MnkDuel::State state{~Cells{0}, ~Cells{0}};
  bool is_over = false;
  Prospects own;
  Prospects other;
};

MnkSurvey survey_of(const MnkDuel& game, const MnkLines& lines, const MnkDuel::State& state);

// Where the mover must land if the opponent is not to make two threats at once and win: on a cell
// that spoils every such fork, or on one that may make a threat first. Neither side has one now.
Cells answers_to_forks(const MnkDuel& game, const MnkLines& lines, const MnkSurvey& survey);

}  // namespace gamechest
