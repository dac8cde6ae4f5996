#include "games/draughts/notation/notation.hpp"

#include <algorithm>

#include "games/draughts/messages.hpp"
#include "games/draughts/notation/illegal_move.hpp"
#include "games/draughts/notation/scanner.hpp"
#include "support/errors.hpp"

namespace gamechest {
namespace {

constexpr int kMostSquaresWritten = 16;

Route written_squares(std::string_view text) {
  if (text.size() > kLongestMoveText) {
    throw InvalidMoveError("a move has at most " + std::to_string(kLongestMoveText) +
                           " characters");
  }
  const std::string plain = plain_upper(text);
  Scanner scanner(plain);
  Route written;
  while (scanner.at_digit() && written.size() < kMostSquaresWritten) {
    written.push(scanner.take_square<InvalidMoveError>());
    if (scanner.at_end() && written.size() >= 2) return written;
    if (!scanner.take("-") && !scanner.take("X") && !scanner.take(":")) break;
  }
  throw InvalidMoveError(in_quotes(text) + " is not a move, such as 11-15, 15x24 or 15x24x31");
}

// What the squares capture if they are a whole route, each a single jump from the last. Else none.
Bitboard captures_in_full(const Route& written) {
  Bitboard captured = 0;
  for (int index = 1; index < written.size(); ++index) {
    const Bitboard victim = jumped_square(written[index - 1], written[index]);
    if (!victim || victim & captured) return 0;
    captured |= victim;
  }
  return captured;
}

// Whether a route lands on the squares written between the start and the end, in their order.
bool passes_through(const Route& route, const Route& written) {
  int next = 1;
  for (int index = 1; index < route.size() - 1 && next < written.size() - 1; ++index) {
    next += route[index] == written[next];
  }
  return next == written.size() - 1;
}

bool hops_pass_through(const Board& board, const Route& written) {
  const Bitboard occupied = board.occupied() ^ square(written[0]);
  for (int index = 1; index < written.size(); ++index) {
    if (!(hop_landings(square(written[index - 1]), occupied) & square(written[index])))
      return false;
  }
  return true;
}

bool fits(const DraughtsRules& rules, const Board& board, const BoardMove& move,
          const Route& written) {
  if (written.size() == 2) return true;
  if (std::visit([]<class G>(const G&) { return kIsHopping<G>; }, rules)) {
    return hops_pass_through(board, written);
  }
  return std::ranges::any_of(routes_of(move),
                             [&](const Route& route) { return passes_through(route, written); });
}

[[noreturn]] void refuse(const DraughtsRules& rules, const Board& board, std::string_view text,
                         const Route& written) {
  throw IllegalMoveError(in_quotes(text) +
                         " can't be played: " + why_illegal(rules, board, written));
}

}  // namespace

BoardMove read_move(const DraughtsRules& rules, const Board& board, std::string_view text) {
  const Route written = written_squares(text);
  const BoardMove in_full{square(written[0]), square(written[written.size() - 1]),
                          captures_in_full(written)};
  BoardMoves legal, fitting;
  generate(rules, board, legal);
  for (const BoardMove& move : legal) {
    if (move.from != in_full.from || move.to != in_full.to) continue;
    if (move.captured && move == in_full) return move;
    if (fits(rules, board, move, written)) fitting.push(move);
  }
  if (fitting.empty()) refuse(rules, board, text, written);
  if (fitting.size() == 1) return fitting[0];
  throw AmbiguousMoveError(in_quotes(text) + " could mean " + move_names(rules, fitting));
}

void refuse_move(const DraughtsRules& rules, const Board& board, const BoardMove& move) {
  refuse(rules, board, write_move(move), routes_of(move).at(0));
}

}  // namespace gamechest
