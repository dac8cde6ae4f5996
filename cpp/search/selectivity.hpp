// How hard the search prunes and reduces. Scores are hundredths of a piece.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace gamechest::search {

struct Selectivity {
  static constexpr int kAspirationMargin = 8;
  static constexpr int kAspirationDepth = 4;

  static constexpr int kFutilityDepth = 6;
  static constexpr int kFutilityBase = 6;
  static constexpr int kFutilityPerPly = 14;

  static constexpr int kProbCutDepth = 5;
  static constexpr int kProbCutBase = 15;
  static constexpr int kProbCutPerPly = 2;
  static constexpr int kProbCutPercent = 45;

  static constexpr int kUnhintedDepth = 5;
  static constexpr int kRootFullMoves = 2;

  // Late-move reductions are counted in 256ths of a ply.
  static constexpr int kReductionDepth = 2;
  static constexpr int kReductionBase = 110;
  static constexpr int kReductionSlope = 70;
  static constexpr int kReductionInPv = 200;
  static constexpr int kReductionPerHistory = 200;
  static constexpr int kReductionBelowAlpha = 4;

  static constexpr int kThreatMargin = 40;
  static constexpr int kShotMargin = 60;

  static constexpr int kKillerBonus = 600;
  static constexpr int kCounterBonus = 400;
  static constexpr int kCaptureExtension = 0;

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
