#include "games/draughts/notation/illegal_move.hpp"

#include <algorithm>

#include "games/draughts/actions.hpp"
#include "games/draughts/messages.hpp"

namespace gamechest {
namespace {

using std::to_string;

bool begins_with(const Route& route, const Route& written) {
  return route.size() > written.size() && std::equal(written.begin(), written.end(), route.begin());
}

// What is wrong with going straight from one written square to the next, if it is plain to see.
template <class G>
std::string fault_in_leg(const G& game, const Board& board, Bitboard piece, int from, int to) {
  const Movement movement = game.movement(board.turn);
  if (square(to) & board.occupied() & ~piece) return "square " + to_string(to) + " is occupied";
  for (const Direction direction : kAscendingDirections) {
    const bool is_jump = along(from, direction, 2) == to;
    if (!is_jump && along(from, direction, 1) != to) continue;
    if (!movement.allows(piece & board.kings, direction)) {
      const bool just_crowned = square(from) & movement.crowning & ~piece;
      return just_crowned ? "crowning on " + to_string(from) + " ends the move"
                          : "a " + std::string(G::kManName) + " can't go backward";
    }
    if (!is_jump) break;
    if (G::kJumpRule == JumpRule::kNoJumps) return "there are no jumps in this game";
    const Bitboard over = jumped_square(from, to);
    if (!(over & board.occupied())) return "there is no piece to jump on " + square_names(over);
    if (G::kJumpRule == JumpRule::kCapturesEnemy && over & board.own) {
      return colour_name(board.turn) + " can't jump its own piece on " + square_names(over);
    }
  }
  return "";
}

BoardMoves moves_where(const BoardMoves& moves, auto keep) {
  BoardMoves kept;
  for (const BoardMove& move : moves) {
    if (keep(move)) kept.push(move);
  }
  return kept;
}

std::string why_not_that_jump(const DraughtsRules& rules, const BoardMoves& legal,
                              const Route& written) {
  const BoardMoves longer = moves_where(legal, [&](const BoardMove& jump) {
    return std::ranges::any_of(routes_of(jump),
                               [&](const Route& route) { return begins_with(route, written); });
  });
  if (!longer.empty()) {
    return "the jump must go on" + (longer.size() == 1 ? " to " + square_names(longer[0].to) : "") +
           ", as " + move_names(rules, longer);
  }
  const auto takes_the_most = []<class G>(const G&) {
    return requires { requires G::Variant::kMustCaptureMost; };
  };
  const bool is_step = neighbours(square(written[0])) & square(written[1]);
  const std::string which =
      !is_step && std::visit(takes_the_most, rules) ? "the jump that takes the most" : "a jump";
  return which + " is compulsory: " + move_names(rules, legal);
}

}  // namespace

std::string move_names(const DraughtsRules& rules, BoardMoves moves) {
  std::ranges::sort(moves, {},
                    [&](const BoardMove& move) { return Actions::of(rules).number(move); });
  std::string names;
  for (int index = 0; index < moves.size(); ++index) {
    if (index) names += index == moves.size() - 1 ? " or " : ", ";
    names += write_move(moves[index]);
  }
  return names;
}

std::string why_illegal(const DraughtsRules& rules, const Board& board, const Route& written) {
  BoardMoves legal;
  generate(rules, board, legal);
  if (legal.empty()) return "the game is over";
  const Bitboard piece = square(written[0]);
  const std::string start = to_string(written[0]);
  if (piece & board.empty()) return "there is no piece on " + start;
  if (piece & board.other) {
    return "the piece on " + start + " is " + colour_name(!board.turn) + "'s, and " +
           colour_name(board.turn) + " is to move";
  }
  for (int leg = 1; leg < written.size(); ++leg) {
    const auto fault_in = [&](const auto& game) {
      return fault_in_leg(game, board, piece, written[leg - 1], written[leg]);
    };
    if (const std::string fault = std::visit(fault_in, rules); !fault.empty()) return fault;
  }
  if (legal[0].captured) return why_not_that_jump(rules, legal, written);
  const BoardMoves own =
      moves_where(legal, [&](const BoardMove& move) { return move.from == piece; });
  return "the piece on " + start +
         (own.empty() ? " has no move" : " can only play " + move_names(rules, own));
}

}  // namespace gamechest
