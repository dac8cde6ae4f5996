// Gives an answer, or a search's report, another line of play.
#pragma once

#include <utility>
#include <vector>

namespace gamechest::search {

// Makes the line's first move the first of the best, which it must be as good as.
template <class Result, class Move>
Result& start_with(Result& result, std::vector<Move> line) {
  std::erase(result.best_moves, line[0]);
  result.best_moves.insert(result.best_moves.begin(), line[0]);
  result.line = std::move(line);
  return result;
}

}  // namespace gamechest::search
