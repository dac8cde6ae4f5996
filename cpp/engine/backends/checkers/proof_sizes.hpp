// A learned correction to the guess at how large a proof is, in sixteenths of a doubling.
//
// A network gives most of it. A weight for each pair of pieces gives the rest, and each search
// learns those from its own proofs. It is all in integers, so that every platform searches alike.
#pragma once

#include <algorithm>
#include <filesystem>

#include "nnue/evaluator.hpp"
#include "search/traits.hpp"
#include "support/paths.hpp"
#include "support/random.hpp"
#include "training/samples.hpp"

namespace gamechest {

// For one thread.
class ProofSizes {
 public:
  // The network's phases go by the goal, by whether the holder moves, and by whether tables could
  // hold the position. It scores 100 for a doubling.
  static constexpr int kPhases = 8;

  struct Trained {
    std::shared_ptr<const Network> network;
    std::vector<std::int16_t>
        pairs;  // Where the pairs start, for holding, in 2048ths of a doubling.
  };

  // A game may have the pairs' starting weights, or else a network, or neither.
  static std::shared_ptr<const Trained> read(const std::string& folder, std::string_view game) {
    const auto exists = [](const std::string& path) {
      std::error_code ignored;
      return std::filesystem::exists(path_named(path), ignored);
    };
    const auto trained = std::make_shared<Trained>();
    const std::string id(game), path = folder + "/" + id;
    if (exists(path + ".sizes")) {
      trained->pairs.resize(2 * kPairs);
      read_weights(path + ".sizes", id, {kPieces, 2},
                   {reinterpret_cast<std::uint8_t*>(trained->pairs.data()), 4 * kPairs});
    } else if (exists(path + "-proofs.nnue")) {
      trained->network = read_network(folder, id + "-proofs", kPhases);
    }
    return trained;
  }

  ProofSizes() = default;

  // What it learns is also added to `lessons`, as samples for the network.
  explicit ProofSizes(std::shared_ptr<const Trained> trained,
                      std::vector<Sample>* lessons = nullptr)
      : trained_(std::move(trained)), lessons_(lessons) {
    if (trained_->network) network_.emplace(trained_->network);
  }

  int correction(const Board& board, bool holder_moves, search::Goal goal) {
    std::int64_t sum = 0;
    for_each_pair(board, holder_moves, goal, [&](std::int32_t weight) { sum += weight; });
    const int score = network_ ? network_->evaluate(board, phase(board, holder_moves, goal)) : 0;
    return int(sum / (kFiner * 128)) + score * 16 / 100;
  }

  // One step of gradient descent toward the `wanted` correction, which rests on `done` positions.
  void learn(const Board& board, bool holder_moves, search::Goal goal, int wanted, float done) {
    const int error =
        std::clamp(wanted - correction(board, holder_moves, goal), -kMostError, kMostError) * kStep;
    for_each_pair(board, holder_moves, goal, [&](std::int32_t& weight) {
      weight = std::clamp(weight + error, -INT16_MAX * kFiner, INT16_MAX * kFiner);
    });
    if (!lessons_ || random_.below(kDoneForALesson) > done) return;
    const auto [men, kings] = Features::of(board.turn == kBlack ? board : mirrored(board));
    lessons_->push_back({men, kings, float(wanted) / 16, phase(board, holder_moves, goal)});
  }

 private:
  // A piece is its square, king or not, and whose.
  static constexpr std::uint32_t kPieces = 128;
  static constexpr std::size_t kPairs = kPieces * (kPieces + 1) / 2;

  // These make the learning rate 0.0005.
  static constexpr int kFiner = 32, kStep = 2, kMostError = 5 * 16;

  // A figure that rests on fewer positions mostly repeats the guess, so it is kept less often.
  static constexpr int kDoneForALesson = 8;

  static int kind(bool holder_moves, search::Goal goal) {
    return 2 * (goal == search::Goal::kForcedWin) + holder_moves;
  }

  static int phase(const Board& board, bool holder_moves, search::Goal goal) {
    return 2 * kind(holder_moves, goal) + (count(board.occupied()) > 8);
  }

  void for_each_pair(const Board& given, bool holder_moves, search::Goal goal, auto&& visit) {
    if (fine_.empty()) {
      fine_.resize(4 * kPairs);
      if (trained_)
        std::ranges::transform(trained_->pairs, fine_.begin(),
                               [](int weight) { return weight * kFiner; });
    }
    const Board board = (given.turn == kBlack) == holder_moves ? given : mirrored(given);
    std::int32_t* const weights = &fine_[kind(holder_moves, goal) * kPairs];
    const Bitboard white = board.white();
    int pieces[32], size = 0;
    for (Bitboard rest = board.occupied(); rest; rest &= rest - 1) {
      const int bit = lowest_bit(rest),
                piece = 4 * bit + int(board.kings >> bit & 1) + 2 * int(white >> bit & 1);
      pieces[size++] = piece;
      for (int other = 0; other < size; ++other)
        visit(weights[piece * (piece + 1) / 2 + pieces[other]]);
    }
  }

  std::shared_ptr<const Trained> trained_;
  std::optional<Evaluator> network_;
  std::vector<std::int32_t> fine_;
  std::vector<Sample>* lessons_ = nullptr;
  SplitMix64 random_{0};
};

}  // namespace gamechest
