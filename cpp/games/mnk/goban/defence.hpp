// Holding Goban for ever with five markers. docs/rows.md has the arguments.
//
// Each way of moving has its own table of what holds once the attacker has one marker to place, or
// none. Placings that the table does not settle are searched.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "games/mnk/lines.hpp"
#include "games/mnk/symmetry.hpp"

namespace gamechest {

// The board is a square, and a row takes all of the attacker's markers, five at most. For one
// caller at a time.
class GobanDefence {
 public:
  using Visit = std::function<void()>;
  using Placings = MoveList<std::uint8_t, 64>;

  static constexpr int kDefenders = 5;
  static constexpr std::int64_t kMostNodesOfAStep = 4096;  // For each thread.

  virtual ~GobanDefence() = default;

  // Works on the table for a moment. Gives the nodes, or nothing if there is no memory to go on.
  virtual std::optional<std::int64_t> take_a_step(int threads) = 0;
  virtual bool is_finished() const = 0;

  // Once it is finished: whether, with the attacker to move, the defender can stop every row for
  // ever. If so, each move of the attacker has a reply after which this is true again. False proves
  // nothing. In the first moves it may have to search, and then calls `visit`, which may throw.
  bool holds(Cells attacker, Cells defender, const Visit& visit) {
    return holds(attacker, defender, reach_, visit);
  }

  // The cells on which it is worth placing the defender's next marker, the likeliest first. Once
  // the table applies, they include all that hold. Any thread may ask.
  virtual Placings placings(Cells attacker, Cells defender) const = 0;

 protected:
  // The attacker's last move that is searched, in a position that the table does not hold. A table
  // that leaves out many safe positions needs more.
  enum Reach { kLastPlacingButOne, kLastPlacing, kFirstMove };

  GobanDefence(const Mnk& rules, Reach reach)
      : rules_(rules), mirrors_(rules), lines_(rules), reach_(reach) {}

  // One of these changes to the defender's cells that the table says will hold, tried in order. Any
  // that lands on an attacker is passed over.
  virtual std::optional<int> first_guarded(Cells attacker, Cells defender,
                                           std::span<const Cells> changes) const = 0;

  const Mnk rules_;
  const Mirrors mirrors_;
  const MnkLines lines_;

 private:
  using Opening = std::pair<Cells, Cells>;
  using Replies = MoveList<Cells, kDefenders * 64>;  // The cells that each changes.

  struct Verdict {
    bool is_held;
    Reach reach;
  };

  struct Hash {
    std::size_t operator()(const Opening& key) const {
      return key.first * 0x9E3779B97F4A7C15 + key.second;
    }
  };

  bool holds(Cells attacker, Cells defender, Reach, const Visit&);
  Replies moves_of(Cells defender) const;
  bool has_guarded(Cells attacker, Cells defender, Replies&) const;
  bool meets_each_move(Cells attacker, Cells defender) const;
  bool meets_each_placing(Cells attacker, Cells defender, Reach, const Visit&);

  const Reach reach_;
  std::unordered_map<Opening, Verdict, Hash> openings_;
  std::array<Cells, 5> refutations_{};  // The last, by the attacker's markers on the board.
};

}  // namespace gamechest
