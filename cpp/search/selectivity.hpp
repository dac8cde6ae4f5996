// How hard the search prunes and reduces. Scores are hundredths of a piece.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace gamechest::search {

struct Selectivity {
  // The first window round the last score, from this depth on.
  static constexpr int kAspirationMargin = 8;
  static constexpr int kAspirationDepth = 4;

  // Reverse futility pruning: up to this depth, with a margin that grows with it.
  static constexpr int kFutilityDepth = 6;
  static constexpr int kFutilityBase = 6;
  static constexpr int kFutilityPerPly = 14;

  // ProbCut: from this depth on, by a search of this percentage of it.
  static constexpr int kProbCutDepth = 5;
  static constexpr int kProbCutBase = 15;
  static constexpr int kProbCutPerPly = 2;
  static constexpr int kProbCutPercent = 45;

  // From this depth on, a position with no move in the transposition table is reduced.
  static constexpr int kUnhintedDepth = 5;
  // The root's moves after this many are reduced.
  static constexpr int kRootFullMoves = 2;

  // Late-move reductions are counted in 256ths of a ply.
  static constexpr int kReductionDepth = 2;
  static constexpr int kReductionBase = 240;
  static constexpr int kReductionSlope = 90;
  static constexpr int kReductionInPv = 200;
  static constexpr int kReductionPerHistory = 200;
  static constexpr int kReductionBelowAlpha = 4;

  // Quiescence looks at threats and shots only this near the window.
  static constexpr int kThreatMargin = 40;
  static constexpr int kShotMargin = 60;

  // In the order of moves, where history counts for up to 1024 either way.
  static constexpr int kKillerBonus = 600;
  static constexpr int kCounterBonus = 400;

  // `turn` counts from 0.
  static int late_move_reduction(int depth, int turn) {
    return kReductionBase + kReductionSlope * log_of(depth) * log_of(turn + 1) / 256;
  }

 private:
  // 16 times the logarithm to base 2, in integers so that every platform searches alike.
  static int log_of(int number) {
    const int whole = std::bit_width(unsigned(number)) - 1;
    return 16 * whole + (16 * number >> whole) - 16;
  }
};

}  // namespace gamechest::search
