// Completing the answer to a drawn game of rows, whose proof needs only one drawing move.
#pragma once

#include <vector>

#include "solve/proof_search.hpp"
#include "solve/rows_traits.hpp"

namespace gamechest::search {

// The moves of a drawn position that are shown to keep the draw before the nodes run out.
inline std::vector<RowsMove> drawing_moves(ProofSearch<RowsTraits>& searcher,
                                           const RowsTraits& traits, const RowsDuel::State& state,
                                           std::int64_t& nodes_left) {
  RowsDuel::Moves moves;
  traits.game.generate(state, moves);
  std::vector<RowsMove> drawing;
  std::vector<std::pair<RowsTraits::Key, bool>> settled;
  Control control;
  for (const RowsMove move : moves) {
    const RowsDuel::State next = traits.game.after(state, move);
    const RowsTraits::Key key = traits.key(next);
    auto known = std::ranges::find(settled, key, [](const auto& pair) { return pair.first; });
    if (known == settled.end()) {
      bool draws = traits.bounds(next).most == Outcome::kDraw;
      if (!draws && nodes_left > 0) {
        const auto report = searcher.solve(traits, next, {.nodes = nodes_left}, control);
        nodes_left -= report.nodes;
        draws = report.outcome == Outcome::kDraw;
      }
      known = settled.emplace(known, key, draws);
    }
    if (known->second) drawing.push_back(move);
  }
  return drawing;
}

}  // namespace gamechest::search
