#include "games/draughts/actions.hpp"

#include <algorithm>

#include "games/draughts/routes.hpp"
#include "support/made_once.hpp"

namespace gamechest {
namespace {

bool are_neighbours(int from, int to) {
  return std::ranges::any_of(kAscendingDirections,
                             [&](Direction direction) { return along(from, direction, 1) == to; });
}

// Hops change the row and the column by two each, which splits the board into four sets of eight.
bool hops_can_join(int from, int to) {
  const int rows = row_of_number(to) - row_of_number(from);
  const int columns = column_of_number(to) - column_of_number(from);
  return from != to && rows % 2 == 0 && (rows + columns) % 4 == 0;
}

std::vector<BoardMove> plain_moves(bool with_hops) {
  std::vector<BoardMove> moves;
  for (int from = 1; from <= 32; ++from) {
    for (int to = 1; to <= 32; ++to) {
      if (are_neighbours(from, to) || (with_hops && hops_can_join(from, to))) {
        moves.push_back({square(from), square(to), 0});
      }
    }
  }
  return moves;
}

void add_jumps(const BoardMove& so_far, std::vector<BoardMove>& jumps) {
  const int here = number_of(so_far.to);
  for (const Direction direction : kAscendingDirections) {
    const int landing = along(here, direction, 2);
    if (!landing || so_far.captured & jumped_square(here, landing)) continue;
    const BoardMove longer{so_far.from, square(landing),
                           so_far.captured | jumped_square(here, landing)};
    if (std::ranges::find(jumps, longer) != jumps.end()) continue;
    jumps.push_back(longer);
    add_jumps(longer, jumps);
  }
}

std::vector<BoardMove> checkers_moves() {
  std::vector<BoardMove> moves = plain_moves(false);
  for (int from = 1; from <= 32; ++from) {
    std::vector<BoardMove> jumps;
    add_jumps({square(from), square(from), 0}, jumps);
    moves.insert(moves.end(), jumps.begin(), jumps.end());
  }
  return moves;
}

}  // namespace

Actions::Actions(std::vector<BoardMove> moves) : moves_(std::move(moves)) {
  for (int action = 0; action < size(); ++action) {
    const auto [from, to, captured] = moves_[action];
    if (captured) {
      jumps_[lowest_bit(from)].push_back({captured, action});
    } else {
      plain_[lowest_bit(from)][lowest_bit(to)] = action;
    }
  }
  for_each_direction([&]<Direction D> {
    for (int bit = 0; bit < 32; ++bit) {
      const Bitboard from = Bitboard{1} << bit, to = step<D>(from);
      if (to) steps_[32 * D + bit] = number({from, to, 0});
    }
  });
  for (auto& jumps : jumps_) {
    std::ranges::sort(jumps, {}, [](const Jump& jump) { return count(jump.captured); });
  }
}

const Actions& Actions::of(const DraughtsRules& rules) {
  return std::visit(
      []<class G>(const G&) -> const Actions& {
        return made_once(
            [] { return Actions(kIsCheckers<G> ? checkers_moves() : plain_moves(kIsHopping<G>)); });
      },
      rules);
}

void legal_actions(const DraughtsRules& rules, const Board& board, ActionList& actions) {
  const Actions& numbering = Actions::of(rules);
  BoardMoves moves;
  generate(rules, board, moves);
  actions.clear();
  for (const BoardMove& move : moves) actions.push(numbering.number(move));
  std::sort(actions.begin(), actions.end());
}

}  // namespace gamechest
