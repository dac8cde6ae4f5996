// Runs a network on boards, updating its first layer rather than working it out anew.
#pragma once

#include <algorithm>

#include "games/draughts/geometry/board.hpp"
#include "nnue/network.hpp"
#include "support/check.hpp"
#include "support/isa.hpp"

namespace gamechest {

// A bit for each input: the mover's pieces in the low half of a word, and the opponent's above.
struct Features {
  std::uint64_t men, kings;

  static constexpr Features of(const Board& board) {
    const std::uint64_t pieces = std::uint64_t{board.other} << 32 | board.own;
    const std::uint64_t kings = std::uint64_t{board.kings} << 32 | board.kings;
    return {pieces & ~kings, pieces & kings};
  }
};

// The first layer's sums for some board.
struct alignas(64) Accumulator {
  std::uint16_t sums[kWidth];  // They wrap round, so the order of updates makes no difference.
  std::uint32_t linear;
  Features features;
};

// Brings the accumulator to these features and gives the score. Input `bit ^ flip` stands for each
// bit, so a flip of 31 turns the board round.
GAMECHEST_DECLARE_PER_ISA(int run_network(const PhaseWeights& weights, Accumulator& accumulator,
                                          Features features, int flip);)

// For one thread. A search evaluates boards that differ by a few pieces, so each is reached from
// the last one of the same phase and turn, and moves need not be tracked.
class Evaluator {
 public:
  explicit Evaluator(std::shared_ptr<const Network> network)
      : network_(std::move(network)),
        weights_(network_->data()),
        run_(GAMECHEST_DISPATCH(run_network)),
        accumulators_(2 * network_->size()) {
    for (std::size_t at = 0; at < accumulators_.size(); ++at) {
      std::ranges::copy(weights_[at / 2].input_bias, accumulators_[at].sums);
    }
  }

  // In hundredths of a piece, for the side to move.
  int evaluate(const Board& board, int phase) {
    GAMECHEST_CHECK(phase < std::ssize(*network_));
    return run_(weights_[phase], accumulators_[2 * phase + board.turn], Features::of(board),
                31 * int(board.turn));
  }

 private:
  std::shared_ptr<const Network> network_;
  const PhaseWeights* weights_;
  int (*run_)(const PhaseWeights&, Accumulator&, Features, int);
  std::vector<Accumulator> accumulators_;
};

}  // namespace gamechest
