#include "tablebase/index/table_rules.hpp"

#include <stdexcept>
#include <string>

#include "draughts/checkers.hpp"

namespace gamechest {
namespace {

template <class V>
TableRules rules_of(bool distances) {
  using G = Checkers<V>;
  // Never destroyed, since a daemon thread may still read it while the process exits.
  static const PlacementIndex& index = *new PlacementIndex({V::kCrowning, V::kManDirections});
  return {.id = V::kId,
          .version = V::kRulesVersion,
          .must_capture_most = V::kMustCaptureMost,
          .stuck_side_wins = V::kStuckSideWins,
          .side_ahead_wins = V::kSideAheadWins,
          .distances = distances,
          .index = index,
          .generate = [](const Board& board, BoardMoves& moves) { G::generate(board, moves); },
          .after = [](const Board& board, const BoardMove& move) { return G::after(board, move); },
          .jumpers = [](const Board& board) { return G::jumpers(board); },
          .final_outcome = [](const Board& board) { return G::final_outcome(board); }};
}

}  // namespace

TableRules table_rules(std::string_view game_id, bool distances) {
  if (game_id == AmericanVariant::kId) return rules_of<AmericanVariant>(distances);
  if (game_id == HelpYourselfVariant::kId) return rules_of<HelpYourselfVariant>(distances);
  if (game_id == CornerVariant::kId) return rules_of<CornerVariant>(distances);
  throw std::invalid_argument(std::string(game_id) + " has no endgame tables");
}

}  // namespace gamechest
