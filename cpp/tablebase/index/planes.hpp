// The outcomes of a subslice as two bit planes: the side to move loses, and it doesn't win.
//
// Both are 0 where the placements overlap, so an OR over the successors of a position ignores steps
// onto an occupied square. A position is in one plane if no successor is in the other.
//
// A plane is cut into strips of 512 movers, or of 64 if there are no more than that. A strip has a
// bit for each mover and a row for each opponent, so that a row is one cache line.
#pragma once

#include "support/buffer_pool.hpp"
#include "tablebase/index/slice.hpp"

namespace gamechest {

using Word = std::uint64_t;

inline constexpr std::size_t kWordBits = 64;
inline constexpr std::size_t kWordsInBroadRow = 8;

enum Plane : int { kLoses, kNotWins };

inline constexpr Plane kPlanes[] = {kLoses, kNotWins};

constexpr Plane other(Plane plane) { return Plane(plane ^ 1); }
constexpr bool is_in(Plane plane, Outcome outcome) { return int(outcome) < int(plane); }

// A word of each plane.
using RowBits = std::array<Word, std::size(kPlanes)>;

constexpr Outcome outcome_in(const RowBits& row, std::size_t column) {
  return Outcome(1 - int(row[kLoses] >> column % kWordBits & 1) -
                 int(row[kNotWins] >> column % kWordBits & 1));
}

constexpr std::size_t words_for(std::size_t bits) { return (bits + kWordBits - 1) / kWordBits; }

// How the placements of one half are cut into strips, where they are the columns of a plane.
struct Strips {
  std::size_t words;  // In a row.
  std::size_t count;

  explicit Strips(std::size_t columns)
      : words(columns > kWordBits ? kWordsInBroadRow : 1),
        count((words_for(columns) + words - 1) / words) {}

  std::size_t width() const { return words * kWordBits; }
};

struct PlaneShape {
  Strips strips;
  std::size_t rows;  // In a strip, padded to a multiple of 64.

  PlaneShape(std::size_t columns, std::size_t unpadded_rows)
      : strips(columns), rows(words_for(unpadded_rows) * kWordBits) {}
  PlaneShape(const PlacementIndex& index, SubsliceId id)
      : PlaneShape(index.size(id.movers), index.size(id.opponents)) {}

  std::size_t words_in_strip() const { return rows * strips.words; }
  std::size_t words() const { return strips.count * words_in_strip(); }
  std::size_t bytes() const { return std::size(kPlanes) * words() * sizeof(Word); }

  // The place of the word that holds the 64 columns from `64 * word` on.
  std::size_t place(std::size_t word, std::size_t row) const {
    GAMECHEST_CHECK(word < strips.count * strips.words && row < rows);
    return word / kWordsInBroadRow * words_in_strip() + row * strips.words +
           word % kWordsInBroadRow;
  }
};

class Planes final : public Cached {
 public:
  // Uninitialised. The memory comes from the pool and goes back to it, for as long as that lives.
  explicit Planes(PlaneShape shape, std::weak_ptr<BufferPool> pool = {})
      : shape_(shape), pool_(std::move(pool)) {
    const auto alive = pool_.lock();
    buffer_ = alive ? alive->take(shape.bytes()) : Buffer(shape.bytes());
  }
  ~Planes() override {
    if (const auto alive = pool_.lock()) alive->give(std::move(buffer_));
  }

  const PlaneShape& shape() const { return shape_; }
  std::size_t bytes() const override { return buffer_.bytes(); }

  Word* strip(Plane plane, std::size_t number = 0) const {
    return static_cast<Word*>(buffer_.data()) + plane * shape_.words() +
           number * shape_.words_in_strip();
  }

  Outcome outcome(std::uint32_t mover, std::uint32_t opponent) const {
    const std::size_t place = shape_.place(mover / kWordBits, opponent);
    return outcome_in({strip(kLoses)[place], strip(kNotWins)[place]}, mover);
  }

 private:
  PlaneShape shape_;
  std::weak_ptr<BufferPool> pool_;
  Buffer buffer_;
};

using SharedPlanes = std::shared_ptr<const Planes>;

}  // namespace gamechest
