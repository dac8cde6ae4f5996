// Room to work on one strip.
#pragma once

#include <vector>

#include "tablebase/index/planes.hpp"

namespace gamechest {

// Zeros, with each broad row in one cache line. It comes from malloc, which reuses its pages.
class AlignedWords {
 public:
  explicit AlignedWords(std::size_t size) : lines_(size / kWordsInBroadRow + 1), size_(size) {}

  Word* data() { return reinterpret_cast<Word*>(lines_.data()); }
  std::size_t size() const { return size_; }

 private:
  struct alignas(64) Line {
    Word words[kWordsInBroadRow];
  };

  std::vector<Line> lines_;
  std::size_t size_;
};

}  // namespace gamechest
