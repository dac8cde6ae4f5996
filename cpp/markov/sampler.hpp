// Random walks along Markov chains, one walker for each player of a race.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/control.hpp"

namespace gamechest {

// A step is one word: the node that it leads to, shifted left by kStepKindBits, and its kind.
enum StepKind : std::uint32_t { kNext, kAgain, kRest, kFinish, kOut };
constexpr int kStepKindBits = 3;

class MarkovSampler {
 public:
  // Node n takes steps[i] with chances[i], for i from starts[n] to starts[n + 1]. A node with no
  // steps is an end, and only a step of kind kFinish or kOut may lead there.
  MarkovSampler(std::span<const std::int64_t> starts, std::span<const std::uint32_t> steps,
                std::span<const double> chances);

  struct Race {
    std::span<const std::uint32_t> from;  // A node for each walker, in the order of play.
    bool last_loses;                      // Otherwise the first to finish ends the game.
    std::int32_t most_plies;
  };

  // Plays plies.size() games. `ends` gets the last node of each walker, game by game.
  void play(const Race& race, std::uint64_t seed, std::span<std::uint32_t> ends,
            std::span<std::int32_t> plies, const Control& control) const;

 private:
  // Walker's alias method: an even choice of slot, and then a weighted one between two steps.
  struct Slot {
    std::uint32_t cut;
    std::uint32_t step[2];
  };

  void fill_slots(std::size_t node, std::span<const std::uint32_t> steps,
                  std::span<const double> chances);

  std::size_t width_ = 1;
  std::vector<Slot> slots_;
  std::vector<bool> is_end_;
};

}  // namespace gamechest
