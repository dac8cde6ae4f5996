// A page's WDL values, small enough that a search can keep every six-piece page in memory.
//
//   | a 2-byte number for each row | 16-byte patterns: columns that win, columns that lose |
//
// The first three patterns are all losses, all draws and all wins, and most rows are one of those.
// What a column that isn't stored holds has no meaning.
#pragma once

#include <cstring>
#include <vector>

#include "tablebase/index/slice.hpp"

namespace gamechest {

class PackedWdl {
 public:
  struct Pattern {
    StripMask wins = 0;
    StripMask losses = 0;
  };

  // `rows` is a multiple of 64, which keeps the patterns aligned.
  explicit PackedWdl(std::size_t rows) : numbers_(rows) {}

  void set(std::size_t row, Outcome of_all) { numbers_[row] = std::uint16_t(int(of_all) + 1); }

  void set(std::size_t row, Pattern pattern) {
    GAMECHEST_CHECK(patterns_.size() <= 0xFFFF);
    numbers_[row] = std::uint16_t(patterns_.size());
    patterns_.push_back(pattern);
  }

  // As one block of bytes, which the cache can hold among the scores.
  SharedScores block() const {
    const std::size_t head = numbers_.size() * 2, tail = patterns_.size() * sizeof(Pattern);
    const auto block = std::make_shared<Scores>(head + tail, false);
    std::memcpy(block->data<char>(), numbers_.data(), head);
    std::memcpy(block->data<char>() + head, patterns_.data(), tail);
    return block;
  }

  static Pattern pattern(const Scores& block, std::size_t rows, std::size_t row) {
    GAMECHEST_CHECK(row < rows);
    const auto* numbers = block.data<std::uint16_t>();
    return reinterpret_cast<const Pattern*>(numbers + rows)[numbers[row]];
  }

  static Outcome read(const Scores& block, std::size_t rows, std::size_t entry) {
    const auto [wins, losses] = pattern(block, rows, entry / kStripWidth);
    return Outcome(int(wins >> entry % kStripWidth & 1) - int(losses >> entry % kStripWidth & 1));
  }

 private:
  std::vector<std::uint16_t> numbers_;
  std::vector<Pattern> patterns_{{0, ~StripMask{0}}, {0, 0}, {~StripMask{0}, 0}};
};

}  // namespace gamechest
