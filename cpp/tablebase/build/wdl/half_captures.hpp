// Captures, seen from each side on its own.
//
// A capture changes both placements, but independently: the mover's by its route, and the
// opponent's by the set of squares that the route passes. So the movers' routes and the opponents'
// losses are listed apart, each under that set, and are matched when a subslice is solved.
#pragma once

#include "support/control.hpp"
#include "tablebase/index/half_squares.hpp"

namespace gamechest {

// A route passes only squares of one parity, and only the nine of those that are not on the edge.
// Its set of victims is numbered by the parity and a bit for each of the nine.
inline constexpr int kVictimSets = 2 << 9;

constexpr int victims_in(int set) { return std::popcount(unsigned(set) >> 1); }

// The routes of up to `most_victims` jumps that each placement's own pieces leave open.
struct HalfJumps final : Cached {
  struct Jumper {
    std::uint32_t column;  // In its strip.
    std::uint32_t after;   // Its number once it has jumped.
  };

  // Placements of one strip that have the same route, and that it takes to the same half.
  struct Route {
    std::uint16_t victims;
    std::uint16_t after;  // A place in `after_halves`, unless no opponent is left.
    Bitboard landings;
    Hop further[3];             // If one of these captures too, the move can't end here.
    std::uint32_t first, last;  // Its `jumpers`.
  };

  HalfJumps(const PlacementIndex& index, const HalfSquares& squares, const Control& control,
            int most_victims);

  std::size_t bytes() const override { return bytes_in(jumpers, routes, first_route); }

  CachedList<Jumper> jumpers;
  CachedList<Route> routes;  // Within a strip, by the number of victims and then by their set.
  std::vector<std::uint32_t> first_route{0};  // Of each strip.
  std::vector<HalfId> after_halves;
};

// For each set of victims that has a route, the placements with a piece on all of its squares.
struct HalfLosses final : Cached {
  static constexpr std::uint32_t kNoSurvivor = ~0u;

  // Placements whose survivors share one word of a smaller half.
  struct Block {
    std::uint32_t half;  // A place in `survivor_halves`, or kNoSurvivor.
    std::uint32_t word;
    Word survivors;
    std::uint32_t first;  // In `losers`, which has one for each bit of `survivors`.
  };

  HalfLosses(const PlacementIndex& index, const HalfSquares& squares, const Control& control);

  std::size_t bytes() const override { return bytes_in(blocks, first_block, losers); }

  CachedList<Block> blocks;
  std::vector<std::uint32_t> first_block{0};  // Of each set.
  CachedList<std::uint32_t> losers;
  std::vector<HalfId> survivor_halves;
};

}  // namespace gamechest
