// Range coding of three symbols with fixed odds. The reader takes zeros once its bytes run out, so
// damage can't make it overrun.
#pragma once

#include "tablebase/format/bit_coders.hpp"

namespace gamechest {

// Where symbols 1 and 2 begin, out of 2^kOddsBits. Each of the three has some room.
struct SymbolOdds {
  std::uint16_t second, third;
};

inline constexpr int kOddsBits = 15;
inline constexpr std::uint64_t kWholeRange = std::uint64_t{1} << 56, kLeastRange = 1 << 24;

class RangeWriter {
 public:
  explicit RangeWriter(Bytes& bytes) : bytes_(&bytes), first_(bytes.size()) {}

  void write(SymbolOdds odds, unsigned symbol) {
    const std::uint64_t unit = range_ >> kOddsBits, second = unit * odds.second;
    const std::uint64_t third = unit * odds.third;
    const std::uint64_t past_first = -std::uint64_t{symbol > 0},
                        is_third = -std::uint64_t{symbol > 1};
    const std::uint64_t start = (second & past_first) + ((third - second) & is_third);
    range_ = second + ((third - second) & past_first) + ((range_ - third) & is_third) - start;
    low_ += start;
    if (range_ < kLeastRange) [[unlikely]] {
      emit(*bytes_, low_, 4);
      low_ = (low_ % kLeastRange) << 32;
      range_ <<= 32;
    }
  }

  // Ends on the number in the range that has the most zeros, which need not be written.
  void finish() {
    int zeros = 56;
    const auto rounded = [&] { return (low_ + (std::uint64_t{1} << zeros) - 1) >> zeros << zeros; };
    while (rounded() - low_ >= range_) zeros -= 8;
    emit(*bytes_, rounded(), 7);
    while (bytes_->size() > first_ && bytes_->back() == 0) bytes_->pop_back();
  }

 private:
  [[gnu::noinline]] static void emit(Bytes& bytes, std::uint64_t low, int count) {
    for (std::size_t at = bytes.size(); low >= kWholeRange && ++bytes[--at] == 0;) continue;
    for (int byte = 0; byte < count; ++byte) bytes.push_back(std::uint8_t(low >> (48 - 8 * byte)));
  }

  Bytes* bytes_;
  std::size_t first_;
  std::uint64_t low_ = 0, range_ = kWholeRange;
};

class RangeReader {
 public:
  explicit RangeReader(ByteView bytes) : bytes_(bytes) { take(7); }

  unsigned read(SymbolOdds odds) {
    const std::uint64_t unit = range_ >> kOddsBits, second = unit * odds.second;
    const std::uint64_t third = unit * odds.third;
    const std::uint64_t past_first = -std::uint64_t{point_ >= second};
    const std::uint64_t is_third = -std::uint64_t{point_ >= third};
    const std::uint64_t start = (second & past_first) + ((third - second) & is_third);
    range_ = second + ((third - second) & past_first) + ((range_ - third) & is_third) - start;
    point_ -= start;
    if (range_ < kLeastRange) [[unlikely]] {
      take(4);
      range_ <<= 32;
    }
    return unsigned(-(past_first + is_third));
  }

 private:
  void take(int count) {
    for (int byte = 0; byte < count; ++byte) point_ = point_ << 8 | bytes_.take();
  }

  ByteReader bytes_;
  std::uint64_t point_ = 0, range_ = kWholeRange;
};

}  // namespace gamechest
