// Looks up arrays of packed positions.
#pragma once

#include <span>

#include "games/draughts/variants.hpp"
#include "tablebase/probe/reader.hpp"

namespace gamechest {

inline constexpr std::int8_t kNotProven = -128;

struct PackedQueries {
  const std::uint32_t* rows;  // Four words for each position.
  std::span<std::int8_t> outcomes;
  std::span<std::int16_t> plies;
};

// Answers those whose outcome is kNotProven, and returns the slices of the ones that it couldn't.
// Throws InvalidPositionError for a row that is no position of the game.
std::vector<SliceId> look_up_packed(Tablebase& tablebase, const DraughtsRules& game, int max_pieces,
                                    PackedQueries queries, Workers workers);

// Gives outcomes to the rows that `look_up_packed` has left.
void look_up_outcomes(Tablebase& tablebase, const DraughtsRules& game, int max_pieces,
                      PackedQueries queries, Workers workers);

}  // namespace gamechest
