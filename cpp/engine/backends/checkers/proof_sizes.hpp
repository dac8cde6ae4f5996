// A learned correction to the guess at how large a proof is: a weight for each pair of pieces.
//
// A search starts from the trained weights, and goes on learning from its own proofs. It is all in
// integers, so that every platform searches alike.
#pragma once

#include <algorithm>
#include <filesystem>

#include "games/draughts/geometry/board.hpp"
#include "nnue/network.hpp"

namespace gamechest {

// For one thread.
class ProofSizes {
 public:
  // By whether the holder moves, and then by two pieces: its square, king or not, and whose.
  static constexpr std::uint32_t kPieces = 128, kTurns = 2;
  static constexpr std::size_t kPairs = kPieces * (kPieces + 1) / 2;
  using Weights = std::vector<std::int16_t>;  // In 2048ths of a doubling.

  // A game with no file starts from zeros.
  static std::shared_ptr<const Weights> read(const std::string& folder, std::string_view id) {
    const auto weights = std::make_shared<Weights>(kTurns * kPairs);
    const std::string path = folder + "/" + std::string(id) + ".sizes";
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
      read_weights(path, id, {kPieces, kTurns},
                   {reinterpret_cast<std::uint8_t*>(weights->data()), 2 * weights->size()});
    }
    return weights;
  }

  explicit ProofSizes(std::shared_ptr<const Weights> trained = nullptr)
      : trained_(std::move(trained)) {}

  // In sixteenths of a doubling.
  int correction(const Board& board, bool holder_moves) {
    std::int64_t sum = 0;
    for_each_pair(board, holder_moves, [&](std::int32_t weight) { sum += weight; });
    return int(sum / (kFiner * 128));
  }

  // One step of gradient descent, for a guess that was too small by so many sixteenths.
  void learn(const Board& board, bool holder_moves, int error) {
    const int step = std::clamp(error, -kMostError, kMostError) * kStep;
    for_each_pair(board, holder_moves, [&](std::int32_t& weight) {
      weight = std::clamp(weight + step, -INT16_MAX * kFiner, INT16_MAX * kFiner);
    });
  }

  Weights weights() const {
    Weights rounded(kTurns * kPairs);
    std::ranges::transform(fine_, rounded.begin(),
                           [](int weight) { return std::int16_t(weight / kFiner); });
    return rounded;
  }

 private:
  // These make the learning rate 0.00025.
  static constexpr int kFiner = 32, kStep = 1, kMostError = 5 * 16;

  void for_each_pair(const Board& given, bool holder_moves, auto&& visit) {
    if (fine_.empty()) {
      fine_.resize(kTurns * kPairs);
      if (trained_)
        std::ranges::transform(*trained_, fine_.begin(),
                               [](int weight) { return weight * kFiner; });
    }
    const Board board = (given.turn == kBlack) == holder_moves ? given : mirrored(given);
    std::int32_t* const weights = &fine_[holder_moves * kPairs];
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

  std::shared_ptr<const Weights> trained_;
  std::vector<std::int32_t> fine_;
};

}  // namespace gamechest
