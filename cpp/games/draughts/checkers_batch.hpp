// The common part of a checkers batch's work, with a packed row in each lane of a vector.
//
// Each function takes up to `kRowsInBlock` rows, and returns a bit for each one that it leaves to
// the scalar code: those that are impossible or finished, or that have a multiple jump.
#pragma once

#include "games/draughts/variants.hpp"
#include "support/isa.hpp"
#include "support/random.hpp"

namespace gamechest {

inline constexpr int kRowsInBlock = 64;

using RowSet = std::uint64_t;

struct RowBlock {
  const DraughtsRules& rules;
  const std::uint32_t* rows;
  int size;
};

// `block_masks` clears the masks of the rows that it leaves. `block_steps` also leaves the rows
// whose action is illegal or ends the game.
// clang-format off
GAMECHEST_DECLARE_PER_ISA(
    RowSet block_masks(RowBlock block, bool* masks);
    RowSet block_observations(RowBlock block, float* observations);
    RowSet block_random_actions(RowBlock block, SplitMix64& random, std::int64_t* actions);
    RowSet block_steps(RowBlock block, const std::int64_t* actions, std::uint32_t* next_rows);)
// clang-format on

}  // namespace gamechest
