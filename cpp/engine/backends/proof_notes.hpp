// What the searches for one demanded proof pass on to the building between them, and get back.
#pragma once

#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "games/draughts/geometry/board.hpp"
#include "search/traits.hpp"

namespace gamechest {

class ProofNotes {
 public:
  static constexpr unsigned kMissesToASample = 61;

  // A position that a search looked for in tables that are not built. Any thread may add one.
  void add_miss(const Board& board) {
    const std::lock_guard lock(mutex_);
    if (misses_.size() < kMostMisses) return misses_.push_back(board);
    misses_[overwritten_++ % kMostMisses] = board;
  }

  std::vector<Board> take_misses() { return std::exchange(misses_, {}); }

  // A position that the holder is proven not to lose. Only between searches.
  void add_held(const Board& board, Colour holder) {
    search::Bounds& bounds = held_[board];
    (board.turn == holder ? bounds.least : bounds.most) = Outcome::kDraw;
  }

  search::Bounds bounds(const Board& board) const {
    const auto found = held_.find(board);
    return found == held_.end() ? search::Bounds{} : found->second;
  }

  void clear() {
    misses_ = {};
    held_ = {};
  }

 private:
  static constexpr std::size_t kMostMisses = 1 << 16;

  std::mutex mutex_;
  std::vector<Board> misses_;
  std::size_t overwritten_ = 0;
  std::unordered_map<Board, search::Bounds, BoardHash> held_;
};

}  // namespace gamechest
