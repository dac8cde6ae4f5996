#include "games/draughts/validity.hpp"

#include "games/draughts/messages.hpp"
#include "support/errors.hpp"

namespace gamechest {
namespace {

Bitboard side(const Board& board, Colour colour) {
  return colour == kBlack ? board.black() : board.white();
}

// Such as "2 (on 18 and 29)".
std::string tally(Bitboard set) {
  return set ? std::to_string(count(set)) + " (on " + square_names(set) + ")" : "none";
}

std::string no_kings(const Board& board) {
  return "this game has no kings, but K marks " + square_names(board.kings);
}

template <class V>
std::string why_impossible(const Checkers<V>&, const Board& board) {
  for (const Colour colour : {kBlack, kWhite}) {
    if (count(side(board, colour)) > count(V::kStart)) {
      return "a side has at most " + std::to_string(count(V::kStart)) + " pieces, but " +
             colour_name(colour) + " has " + tally(side(board, colour));
    }
    const Bitboard crowning = Checkers<V>::movement(colour).crowning;
    if (const Bitboard men = side(board, colour) & crowning & ~board.kings) {
      const std::string name = std::to_string(lowest_bit(to_numbered(men)) + 1);
      return colour_name(colour) + "'s man on " + name +
             " is uncrowned on a square where it crowns: a king there is K" + name;
    }
  }
  return "the board has no pieces";
}

std::string why_impossible(const FoxAndGeese&, const Board& board) {
  if (board.kings) return no_kings(board);
  if (count(board.white()) != 1) return "White is one fox, but here has " + tally(board.white());
  return "Black is four geese, but here has " + tally(board.black());
}

template <class V>
std::string why_impossible(const Hopping<V>&, const Board& board) {
  if (board.kings) return no_kings(board);
  for (const Colour colour : {kBlack, kWhite}) {
    if (count(side(board, colour)) == count(V::kStart)) continue;
    return "each side always has " + std::to_string(count(V::kStart)) + " men, but " +
           colour_name(colour) + " has " + tally(side(board, colour));
  }
  return "both sides have filled their goals, but the game ends when the first does";
}

std::string why_no_position(const DraughtsRules& rules, const std::uint32_t* row) {
  const Bitboard black = from_numbered(row[0]), white = from_numbered(row[1]);
  const Bitboard kings = from_numbered(row[2]), bare_crowns = kings & ~(black | white);
  if (black & white) return "both sides are on " + square_names(black & white);
  if (bare_crowns)
    return "kings are marked where there is no piece, on " + square_names(bare_crowns);
  if (row[3] > 1) return "the seat to move is 0 or 1, not " + std::to_string(row[3]);
  const Board board = Board::from_colours(black, white, kings, Colour(row[3]));
  return std::visit([&](const auto& game) { return why_impossible(game, board); }, rules);
}

}  // namespace

void check_board(const DraughtsRules& rules, const Board& board) {
  std::visit(
      [&](const auto& game) {
        if (!can_occur(game, board)) throw InvalidPositionError(why_impossible(game, board));
      },
      rules);
}

void refuse_packed_row(const DraughtsRules& rules, const std::uint32_t* row, std::size_t index) {
  throw InvalidPositionError("row " + std::to_string(index) + ": " + why_no_position(rules, row));
}

}  // namespace gamechest
