// Opinions of quiet positions in the three kinds of checkers, for the side to move. A man is 100.
#pragma once

#include "draughts/checkers.hpp"
#include "draughts/square_sets.hpp"

namespace gamechest::search {

template <class V>
class CheckersEvaluation {
 public:
  static int of(const Board& board) {
    const Bitboard black = board.black(), white = board.white();
    int score = side<kBlack>(black, white, board.kings) - side<kWhite>(white, black, board.kings);
    if constexpr (!V::kStuckSideWins) score += lead(black, white, board.kings);
    return board.turn == kBlack ? score : -score;
  }

 private:
  using Rules = Checkers<V>;

  static constexpr Bitboard kCentre = squares({10, 11, 14, 15, 18, 19, 22, 23});
  static constexpr Bitboard kEdge = squares_where(
      [](int row, int column) { return row == 0 || row == 7 || column == 0 || column == 7; });
  static constexpr SquareWeights kAdvance{
      [](int row, int column) { return Rules::kMenCanReturn ? (row + 7 - column) / 2 : row; }};

  template <Colour C>
  static constexpr Bitboard seen_by(Bitboard set) {
    return C == kBlack ? set : turned(set);
  }

  // The steps that don't walk into a capture by a piece that already stands ready.
  template <Colour C>
  [[gnu::always_inline]] static int safe_steps(Bitboard own, Bitboard other, Bitboard kings) {
    const Bitboard empty = ~(own | other);
    const auto going = [&]<Colour Side, Direction D>(Bitboard pieces) {
      return step<D>(Rules::template kManMayGo<Side, D> ? pieces : pieces & kings);
    };
    Bitboard attacked[4], exposed = 0;
    for_each_direction([&]<Direction D> {
      attacked[D] = going.template operator()<!C, D>(other);
      exposed |= attacked[D] & step_origins<D>(empty);
    });
    int steps = 0;
    for_each_direction([&]<Direction D> {
      steps +=
          count(going.template operator()<C, D>(own) & empty & ~exposed & ~attacked[opposite(D)]);
    });
    return steps;
  }

  template <Colour C>
  [[gnu::always_inline]] static int side(Bitboard own, Bitboard other, Bitboard kings) {
    const Bitboard men = own & ~kings, own_kings = own & kings;
    const int advance = kAdvance.template sum<C>(men);
    const int steps = safe_steps<C>(own, other, kings);
    if constexpr (V::kStuckSideWins) {
      // Spare moves win this game: the side that runs out of them is made to capture.
      return 20 * count(men) + 45 * count(own_kings) - 2 * advance + 6 * steps;
    }
    int score = 100 * count(men) + 135 * count(own_kings) + 3 * steps - (steps == 0 ? 25 : 0);
    score += 4 * count(own & kCentre) - 5 * count(own_kings & kEdge);
    if (count(own | other) <= 12 || Rules::kMenCanReturn) score += 2 * advance;
    if (other & ~kings) {
      constexpr Bitboard kBackRow = Rules::template kCrowning<!C>;
      constexpr Bitboard kBridge = seen_by<C>(squares({1, 3})) & kBackRow;
      score += 7 * count(men & kBackRow) + 5 * count(men & kBridge);
    }
    return score;
  }

  // The side with more pieces gains by exchanges, and by closing in with its kings to force them.
  static int lead(Bitboard black, Bitboard white, Bitboard kings) {
    const int surplus = count(black) - count(white);
    if (surplus == 0) return 0;
    int bonus = 2 * (24 - count(black | white)) * std::abs(surplus);
    if (const Bitboard hunters = (surplus > 0 ? black : white) & kings) {
      Bitboard near = surplus > 0 ? white : black;
      near |= neighbours(near);
      for (int ring = 0; ring < 3; ++ring) {
        near |= neighbours(near);
        bonus += 3 * count(hunters & near);
      }
    }
    return surplus > 0 ? bonus : -bonus;
  }
};

}  // namespace gamechest::search
