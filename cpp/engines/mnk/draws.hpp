// Completing the answer to a drawn m,n,k game, whose proof needs only one drawing move.
#pragma once

#include <vector>

#include "engines/mnk/traits.hpp"
#include "search/proof_search.hpp"

namespace gamechest::search {

// The moves of a drawn position that are shown to keep the draw before the nodes run out.
inline std::vector<MnkMove> drawing_moves(ProofSearch<MnkTraits>& searcher, const MnkTraits& traits,
                                          const MnkDuel::State& state, std::int64_t& nodes_left) {
  MnkDuel::Moves moves;
  traits.game.generate(state, moves);
  std::vector<MnkMove> drawing;
  std::vector<std::pair<MnkTraits::Key, bool>> settled;
  Control control;
  for (const MnkMove move : moves) {
    const MnkDuel::State next = traits.game.after(state, move);
    const MnkTraits::Key key = traits.key(next);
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
