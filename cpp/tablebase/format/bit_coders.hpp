// Two entropy coders, each a writer and a reader with the same `code` call, so that one model
// serves both. A reader takes zeros once its bytes run out, so damage can't make it overrun.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace gamechest {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

// The chance of a 1, in 65536ths. It learns fast at first, and then ever more slowly.
class BitModel {
 public:
  std::uint32_t chance() const { return chance_; }

  void learn(bool bit) {
    const int rate = std::bit_width(seen_ + 1u);
    seen_ += seen_ < kMostSeen;
    chance_ = std::uint16_t(chance_ + (((bit ? 65535 : 64) - int(chance_)) >> rate));
  }

 private:
  static constexpr int kMostSeen = 40;

  std::uint16_t chance_ = 16384;
  std::uint16_t seen_ = 0;
};

// Binary arithmetic coding. Bytes leave as soon as both ends of the interval agree on them.
class Interval {
 protected:
  std::uint32_t split(const BitModel& model) const {
    return low_ + std::uint32_t(std::uint64_t{high_ - low_} * model.chance() >> 16);
  }

  void narrow(bool bit, std::uint32_t middle, auto&& on_byte) {
    high_ = bit ? middle : high_;
    low_ = bit ? low_ : middle + 1;
    for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 255) on_byte(low_ >> 24);
  }

  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~0u;
};

class ArithmeticWriter : Interval {
 public:
  bool code(BitModel& model, bool bit) {
    narrow(bit, split(model), [&](std::uint8_t byte) { bytes_.push_back(byte); });
    model.learn(bit);
    return bit;
  }

  Bytes finish() {
    bytes_.push_back(std::uint8_t(high_ >> 24));
    return std::move(bytes_);
  }

 private:
  Bytes bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}
  std::uint8_t take() { return next_ == end_ ? 0 : *next_++; }

 private:
  const std::uint8_t* next_;
  const std::uint8_t* end_;
};

class ArithmeticReader : Interval {
 public:
  explicit ArithmeticReader(ByteView bytes) : bytes_(bytes) {
    for (int byte = 0; byte < 4; ++byte) point_ = point_ << 8 | bytes_.take();
  }

  bool code(BitModel& model, bool) {
    const std::uint32_t middle = split(model);
    const bool bit = point_ <= middle;
    narrow(bit, middle, [&](std::uint8_t) { point_ = point_ << 8 | bytes_.take(); });
    model.learn(bit);
    return bit;
  }

 private:
  ByteReader bytes_;
  std::uint32_t point_ = 0;
};

// Rice coding, lowest bit first: `number >> shift` zeros, a one, and the low `shift` bits. Where
// that would be long, kRiceEscape zeros and a one come before the whole number in 15 bits.
inline constexpr unsigned kRiceEscape = 16;
inline constexpr int kRiceWholeBits = 15;

class RiceWriter {
 public:
  unsigned code(int shift, unsigned number) {
    unsigned zeros = number >> shift;
    if (zeros >= kRiceEscape) zeros = kRiceEscape, shift = kRiceWholeBits;
    waiting_ |= std::uint64_t{(number & ((1u << shift) - 1)) << 1 | 1} << (count_ + zeros);
    count_ += zeros + 1 + shift;
    if (count_ >= 32) flush(4);
    return number;
  }

  Bytes finish() {
    flush((count_ + 7) / 8);
    return std::move(bytes_);
  }

 private:
  void flush(unsigned bytes) {
    for (; bytes; --bytes, waiting_ >>= 8, count_ -= 8) bytes_.push_back(std::uint8_t(waiting_));
  }

  Bytes bytes_;
  std::uint64_t waiting_ = 0;
  unsigned count_ = 0;
};

class RiceReader {
 public:
  explicit RiceReader(ByteView bytes) : bytes_(bytes) {}

  unsigned code(int shift, unsigned) {
    if (count_ < 32) {
      for (int byte = 0; byte < 4; ++byte, count_ += 8)
        waiting_ |= std::uint64_t{bytes_.take()} << count_;
    }
    unsigned zeros = std::countr_zero(waiting_ | 1u << kRiceEscape);
    const unsigned used = zeros + 1;
    if (zeros == kRiceEscape) zeros = 0, shift = kRiceWholeBits;
    const unsigned number = zeros << shift | (unsigned(waiting_ >> used) & ((1u << shift) - 1));
    waiting_ >>= used + shift;
    count_ -= used + shift;
    return number;
  }

 private:
  ByteReader bytes_;
  std::uint64_t waiting_ = 0;
  unsigned count_ = 0;
};

}  // namespace gamechest
