// Every move can be taken back, and the goal is the start turned round. So a breadth-first search
// from the start is also one from the goal, and need only go half way: to a placing that is found
// both as it is and turned round.
#include "engine/backends/hopping/crossing.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "games/hopping/rules.hpp"

namespace gamechest {
namespace {

// A bit for each placing of a fixed number of men.
class PlacingSet {
 public:
  explicit PlacingSet(int men) {
    std::array<std::uint32_t, 17> halves_with{};
    for (Bitboard half = 0; half < kHalves; ++half) low_rank_[half] = halves_with[count(half)]++;
    std::uint32_t size = 0;
    for (Bitboard half = 0; half < kHalves; ++half) {
      high_offset_[half] = size;
      if (const int rest = men - count(half); rest >= 0 && rest <= 16) size += halves_with[rest];
    }
    bits_.resize(size);
  }

  bool contains(Bitboard men) const { return bits_[rank_of(men)]; }

  // Returns whether the placing is new.
  bool insert(Bitboard men) {
    auto bit = bits_[rank_of(men)];
    if (bit) return false;
    bit = true;
    return true;
  }

 private:
  static constexpr Bitboard kHalves = 1 << 16;

  std::uint32_t rank_of(Bitboard men) const {
    return high_offset_[men / kHalves] + low_rank_[men % kHalves];
  }

  std::vector<std::uint16_t> low_rank_ = std::vector<std::uint16_t>(kHalves);
  std::vector<std::uint32_t> high_offset_ = std::vector<std::uint32_t>(kHalves);
  std::vector<bool> bits_;
};

// The placings that are first reached after each number of moves.
using Layers = std::vector<std::vector<Bitboard>>;

template <class Visit>
void for_each_successor(Bitboard men, Visit&& visit) {
  for (Bitboard rest = men; rest; rest &= rest - 1) {
    for (Bitboard targets = hopping_targets(lowest(rest), men); targets; targets &= targets - 1) {
      visit(men ^ lowest(rest) ^ lowest(targets));
    }
  }
}

bool one_move_apart(Bitboard first, Bitboard second) {
  return count(first ^ second) == 2 && (hopping_targets(first & ~second, first) & second);
}

// The placings from the start to `men`, which is one move beyond the first `depth` layers.
std::vector<Bitboard> route_to(Bitboard men, const Layers& layers, std::size_t depth) {
  std::vector<Bitboard> route = {men};
  while (depth--) {
    route.push_back(*std::ranges::find_if(
        layers[depth], [&](Bitboard earlier) { return one_move_apart(earlier, route.back()); }));
  }
  std::ranges::reverse(route);
  return route;
}

// `middle` is `depth` moves from the start, and turned round it is in the last layer.
std::vector<BoardMove> moves_through(Bitboard middle, std::size_t depth, const Layers& layers) {
  std::vector<Bitboard> route = route_to(middle, layers, depth);
  const std::vector<Bitboard> back = route_to(turned(middle), layers, layers.size() - 1);
  std::transform(back.rbegin() + 1, back.rend(), std::back_inserter(route), turned<>);
  std::vector<BoardMove> moves;
  for (std::size_t at = 1; at < route.size(); ++at) {
    moves.push_back({route[at - 1] & ~route[at], route[at] & ~route[at - 1], 0});
  }
  return moves;
}

}  // namespace

std::vector<BoardMove> shortest_crossing(Bitboard start, const Control& control) {
  PlacingSet seen(count(start));
  seen.insert(start);
  Layers layers = {{start}};
  while (!layers.back().empty()) {
    // The last layer's placings as the search from the goal meets them.
    PlacingSet from_goal(count(start));
    for (const Bitboard men : layers.back()) from_goal.insert(turned(men));
    for (const Bitboard men : layers.back()) {
      if (from_goal.contains(men)) return moves_through(men, layers.size() - 1, layers);
    }
    std::vector<Bitboard> next;
    std::optional<Bitboard> middle;
    for (const Bitboard men : layers.back()) {
      control.throw_if_stopped();
      for_each_successor(men, [&](Bitboard following) {
        if (!seen.insert(following)) return;
        next.push_back(following);
        if (from_goal.contains(following)) middle = following;
      });
      if (middle) return moves_through(*middle, layers.size(), layers);
    }
    layers.push_back(std::move(next));
  }
  throw std::invalid_argument("these men can't cross the board");
}

}  // namespace gamechest
