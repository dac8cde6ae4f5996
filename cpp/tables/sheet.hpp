// A sheet holds the score of every pairing of two halves: one army to move, and one waiting.
//
// It is cut into strips of 64 movers, and a strip has a row for each waiter, so one row is a
// vector. Both ways it is padded to a multiple of 64.
//
//                strip 0          strip 1
//              movers 0..63    movers 64..127
//   waiter 0   [    row 0   ]  [  row n     ]
//   waiter 1   [    row 1   ]  [  row n + 1 ]
//      ...
//
// A step turns the mover into a waiter of the other parity, so the steps that stay within two bands
// lead round a ring of four sheets. A ring is solved as a whole, and is one file.
//
//     (X0, Y0) -> (Y0, X1) -> (X1, Y1) -> (Y1, X0) -> (X0, Y0)
//      stored      derived     stored      derived
//
// Steps always lead from a derived sheet to stored ones, so a look one ply ahead recovers it.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <memory>

#include "support/buffer.hpp"
#include "tables/army_index.hpp"
#include "tables/score.hpp"

namespace gamechest {

inline constexpr std::uint32_t kLanes = 64;

// A bit for each army of a strip.
using Lanes = std::uint64_t;

constexpr std::size_t strips_for(std::size_t armies) { return (armies + kLanes - 1) / kLanes; }

struct SheetId {
  HalfId movers;
  HalfId waiters;

  int pieces() const { return pieces_in(movers) + pieces_in(waiters); }
  bool is_stored() const { return ((movers ^ waiters) & 1) == 0; }
  SheetId next_in_ring() const { return {waiters, movers ^ 1}; }
  std::uint64_t key() const { return std::uint64_t{movers} << 32 | waiters; }

  auto operator<=>(const SheetId&) const = default;
};

struct RingId {
  SheetId first;  // The one whose halves are both even.

  static RingId of(SheetId sheet) {
    while ((sheet.movers | sheet.waiters) & 1) sheet = sheet.next_in_ring();
    return {sheet};
  }

  // Sheets 0 and 2 are the stored ones.
  std::array<SheetId, 4> sheets() const {
    const SheetId second = first.next_in_ring(), third = second.next_in_ring();
    return {first, second, third, third.next_in_ring()};
  }

  auto operator<=>(const RingId&) const = default;
};

struct SheetShape {
  std::size_t strips;
  std::size_t rows_in_strip;

  SheetShape(const ArmyIndex& index, SheetId id)
      : strips(strips_for(index.size(id.movers))),
        rows_in_strip(strips_for(index.size(id.waiters)) * kLanes) {}

  std::size_t rows() const { return strips * rows_in_strip; }
  std::size_t entries() const { return rows() * kLanes; }
  std::size_t entry(std::uint32_t mover, std::uint32_t waiter) const {
    return (mover / kLanes * rows_in_strip + waiter) * kLanes + mover % kLanes;
  }
};

// The scores of a sheet or of a page of one, in one or two bytes each.
class Scores {
 public:
  Scores(std::size_t size, bool wide) : buffer_(size << wide), size_(size), wide_(wide) {}

  bool wide() const { return wide_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ << wide_; }

  template <class T>
  T* data() const {
    return static_cast<T*>(buffer_.data());
  }

  // Calls `use` with a pointer of the right type.
  decltype(auto) visit(auto&& use) const {
    return wide_ ? use(data<Score>()) : use(data<NarrowScore>());
  }

  Score operator[](std::size_t entry) const {
    return wide_ ? data<Score>()[entry] : converted<Score>(data<NarrowScore>()[entry]);
  }

 private:
  Buffer buffer_;
  std::size_t size_;
  bool wide_;
};

using SharedScores = std::shared_ptr<const Scores>;

template <class T>
inline constexpr bool kIsWide = sizeof(T) > 1;

// The same scores, or a copy if they have the other width.
template <class T>
SharedScores with_width(SharedScores scores) {
  if (scores->wide() == kIsWide<T>) return scores;
  auto copy = std::make_shared<Scores>(scores->size(), kIsWide<T>);
  scores->visit([&](const auto* from) {
    std::transform(from, from + scores->size(), copy->template data<T>(),
                   [](auto score) { return converted<T>(score); });
  });
  return copy;
}

}  // namespace gamechest
