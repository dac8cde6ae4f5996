// The positions whose value doesn't depend on steps: those with a capture due, or no move at all.
//
// One mover is tried against 64 opponents at once, each in its own column. A mask for each square
// tells which opponents stand there, so a jump is possible against `standing[over] &
// ~standing[to]`.
#pragma once

#include <span>
#include <vector>

#include "tablebase/build/dtw/pinned_subslices.hpp"
#include "tablebase/build/dtw/placement_moves.hpp"
#include "tablebase/index/table_rules.hpp"

namespace gamechest {

// For one thread.
template <class T>
class ForcedMoves {
 public:
  ForcedMoves(const TableRules& rules, SubsliceId id, const PlacementMoves& moves,
              SubsliceSource source)
      : rules_(rules),
        moves_(moves),
        opponent_pieces_(pieces_in(id.opponents)),
        stuck_(rules.scoring(pieces_in(id.movers), opponent_pieces_).template no_successor<T>()),
        wiped_out_(score_of<T>(rules.scoring(0, pieces_in(id.movers)).stuck, 0)),
        smaller_(rules.index, std::move(source)) {}

  // Chooses the opponents, up to 64, that `settle` tries each mover against.
  void set_opponents(std::span<const Placement> opponents) {
    GAMECHEST_CHECK(!opponents.empty() && opponents.size() <= kStripWidth);
    opponents_ = opponents;
    present_ = ~StripMask{0} >> (kStripWidth - opponents.size());
    std::ranges::fill(standing_, 0);
    for (ScoreRow<T>& row : occupied_) std::ranges::fill(row.columns, -kNoValue<T>);
    std::fill(occupied_[kOffBoard].columns + opponents.size(),
              occupied_[kOffBoard].columns + kStripWidth, kNoValue<T>);
    for (std::size_t column = 0; column < opponents.size(); ++column) {
      for (Bitboard rest = opponents[column].pieces; rest; rest &= rest - 1) {
        const int bit = 31 - lowest_bit(rest);  // As the mover sees it.
        standing_[bit] |= StripMask{1} << column;
        occupied_[bit].columns[column] = kNoValue<T>;
        if (opponent_pieces_ == 1) continue;
        survivors_[bit][column] = rules_.index.locate(opponents[column].without(lowest(rest)));
      }
    }
  }

  // See RangeTask::occupied.
  const ScoreRow<T>* occupied() const { return occupied_; }

  // For each opponent, writes the lowest score among the successors if a capture is due or there is
  // no move, and kNoValue otherwise.
  void settle(std::uint32_t mover, ScoreRow<T>& row) {
    std::ranges::fill(row.columns, kNoValue<T>);
    const Placement placement = moves_.placements[mover];
    StripMask possible = present_;
    for (Bitboard rest = placement.pieces; rest; rest &= rest - 1)
      possible &= ~standing_[lowest_bit(rest)];
    if (!possible) return;

    // Most jumps capture nothing, so a pass without branches first lists the ones that do.
    struct Found {
      const Jump* jump;
      StripMask columns;
    } singles[4 * kMostPlacementPieces + 1], longer[4 * kMostPlacementPieces + 1];
    int single_count = 0, longer_count = 0;
    StripMask capturing = 0, continuing = 0;
    const Jump* const end = moves_.jumps.items.data() + moves_.jumps.first[mover + 1];
    for (const Jump* jump = moves_.jumps.items.data() + moves_.jumps.first[mover]; jump != end;
         ++jump) {
      const StripMask columns = possible & open(jump->hop);
      const StripMask more =
          columns & (open(jump->further[0]) | open(jump->further[1]) | open(jump->further[2]));
      singles[single_count] = {jump, columns ^ more};
      single_count += columns != more;
      longer[longer_count] = {jump, more};
      longer_count += more != 0;
      capturing |= columns;
      continuing |= more;
    }

    const StripMask may_take_one = rules_.must_capture_most ? ~continuing : ~StripMask{0};
    for (const auto& [jump, columns] : std::span(singles, single_count)) {
      const Location* const survivors = survivors_[jump->hop.over];
      lower(row, columns & may_take_one, 1, jump->after,
            [&](int column) { return survivors[column]; });
    }
    if (continuing) {
      multi_jumps_.clear();
      for (const auto& [jump, columns] : std::span(longer, longer_count)) {
        follow(placement, jump->from, jump->hop.to, Bitboard{1} << jump->hop.over, columns);
      }
      settle_multi_jumps(row);
    }

    StripMask blocked = possible & ~capturing;
    for (Bitboard rest = moves_.step_targets[mover]; rest && blocked; rest &= rest - 1) {
      blocked &= standing_[lowest_bit(rest)];
    }
    for (; blocked; blocked &= blocked - 1) row.columns[std::countr_zero(blocked)] = stuck_;
  }

 private:
  // A whole move of two or more jumps, and the opponents that it is legal against.
  struct MultiJump {
    Placement after;
    Bitboard captured;
    StripMask columns;
  };

  // The opponents against which a jump captures.
  StripMask open(Hop hop) const { return standing_[hop.over] & ~standing_[hop.to]; }

  // Takes a capture into the minimum in `columns`. `after` is where the mover's placement goes, and
  // `survivors_of(column)` is where that opponent's does.
  void lower(ScoreRow<T>& row, StripMask columns, int captured, Location after,
             auto&& survivors_of) {
    const bool wipes_out = captured == opponent_pieces_;
    for (; columns; columns &= columns - 1) {
      const int column = std::countr_zero(columns);
      const T score = wipes_out ? wiped_out_ : smaller_.score(survivors_of(column), after);
      row.columns[column] = std::min(row.columns[column], score);
    }
  }

  // Lists every way to finish a jump that began on `from` and has reached `at`.
  void follow(Placement placement, int from, int at, Bitboard captured, StripMask columns) {
    const Movement& movement = rules_.index.movement();
    const Bitboard own_pieces = placement.pieces ^ Bitboard{1} << from;
    StripMask ending = columns;
    for (const Direction direction : kDirections) {
      if (count(captured) == opponent_pieces_) break;
      const Hop hop = movement.hop(placement.kings >> from & 1, at, direction);
      const StripMask going_on = columns & open(hop);
      if (!going_on || captured >> hop.over & 1 || own_pieces >> hop.to & 1) continue;
      ending &= ~going_on;
      follow(placement, from, hop.to, captured | Bitboard{1} << hop.over, going_on);
    }
    if (ending) multi_jumps_.push_back({moved(movement, placement, from, at), captured, ending});
  }

  void settle_multi_jumps(ScoreRow<T>& row) {
    for (const MultiJump& move : multi_jumps_) {
      StripMask columns = move.columns;
      if (rules_.must_capture_most) {
        for (const MultiJump& rival : multi_jumps_) {
          if (count(rival.captured) > count(move.captured)) columns &= ~rival.columns;
        }
      }
      const Bitboard lost = turned(move.captured);
      lower(row, columns, count(lost), rules_.index.locate(move.after),
            [&](int column) { return rules_.index.locate(opponents_[column].without(lost)); });
    }
  }

  const TableRules& rules_;
  const PlacementMoves& moves_;
  const int opponent_pieces_;
  const T stuck_;
  const T wiped_out_;  // The score of a side with no piece left.
  PinnedSubslices<T> smaller_;

  std::span<const Placement> opponents_;
  StripMask present_ = 0;
  StripMask standing_[kOffBoard + 1];
  ScoreRow<T> occupied_[kOffBoard + 1];
  Location survivors_[32][kStripWidth];  // Each opponent without the piece on each bit.
  std::vector<MultiJump> multi_jumps_;
};

}  // namespace gamechest
