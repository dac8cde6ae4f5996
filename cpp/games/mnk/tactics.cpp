#include "games/mnk/tactics.hpp"

#include <tuple>

#include "games/mnk/survey.hpp"

namespace gamechest {
namespace {

RatedMove rated(const Mnk& rules, const MnkLines& lines, const MnkBoard& board, MnkMove move) {
  const MnkBoard next = rules.after(board, move);
  const auto prospects = [&](int seat) {
    const Cells own = next.marks[seat];
    const bool ends = rules.after_placing() == AfterPlacing::kDraw;
    const int moves_left = ends ? rules.markers() - std::popcount(own) : Prospects::kEndless;
    return prospects_of(lines, own, next.occupied() ^ own, moves_left);
  };
  RatedMove rating{move, rules.winner(next) >= 0, {}, 0};
  int against = 0;
  for (int at = 0, seat = next.turn; seat != board.turn; ++at, seat = rules.next_seat(seat)) {
    const Prospects theirs = prospects(seat);
    rating.threats_left[at] = std::popcount(theirs.winning);
    against += theirs.worth;
  }
  rating.evaluation = (prospects(board.turn).worth - against / (rules.players() - 1)) / 2;
  return rating;
}

}  // namespace

std::vector<RatedMove> rated_moves(const Mnk& rules, const MnkBoard& board) {
  const MnkLines lines(rules);
  Mnk::Moves moves;
  rules.generate(board, moves);
  std::vector<RatedMove> ratings;
  for (const MnkMove move : moves) ratings.push_back(rated(rules, lines, board, move));
  std::ranges::stable_sort(ratings, std::less(), [](const RatedMove& rating) {
    return std::tuple(!rating.wins, rating.threats_left, -rating.evaluation);
  });
  return ratings;
}

}  // namespace gamechest
