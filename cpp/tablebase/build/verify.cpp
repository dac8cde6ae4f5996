#include "tablebase/build/verify.hpp"

#include <optional>
#include <string>

#include "games/draughts/notation/fen.hpp"
#include "tablebase/build/every_subslice.hpp"

namespace gamechest {
namespace {

// Works a score out from the position's successors. For one thread.
template <class T>
class Verifier {
 public:
  Verifier(Tablebase& tablebase, SubsliceId id, Control& control)
      : rules_(tablebase.rules()),
        scoring_(tablebase.scoring(id)),
        subslices_(rules_.index,
                   [&](SubsliceId later) { return tablebase.subslice(later, {1, control}); }) {}

  void set_movers(Placement movers) {
    movers_ = movers;
    for_each_step(rules_.index.movement(), movers,
                  [&](int from, int to) { known_[from][to].reset(); });
  }

  T expected(Placement opponents, Location opponents_at) {
    const Board board = board_of_placements(movers_, opponents);
    rules_.generate(board, moves_);
    T lowest = moves_.empty() ? scoring_.no_successor<T>() : kNoValue<T>;
    for (const BoardMove& move : moves_) {
      lowest = std::min(lowest, move.captured ? after_capture(board, move)
                                              : after_step(board, move, opponents_at));
    }
    return scoring_.backed_up(lowest);
  }

 private:
  T after_step(const Board& board, const BoardMove& move, Location opponents_at) {
    std::optional<Location>& moved = known_[lowest_bit(move.from)][lowest_bit(move.to)];
    if (!moved) moved = rules_.index.locate(opponents_of(rules_.after(board, move)));
    return subslices_.score(opponents_at, *moved);
  }

  T after_capture(const Board& board, const BoardMove& move) {
    const Board next = rules_.after(board, move);
    if (!next.own) return score_of<T>(rules_.final_outcome(next), 0);
    return subslices_.score(rules_.index.locate(movers_of(next)),
                            rules_.index.locate(opponents_of(next)));
  }

  const TableRules& rules_;
  const Scoring scoring_;
  PinnedSubslices<T> subslices_;
  Placement movers_{};
  std::optional<Location> known_[32][32];  // Where each step of `movers_` leads.
  BoardMoves moves_;
};

template <class T>
void verify_subslice(Tablebase& tablebase, SubsliceId id, const T* scores,
                     const std::vector<Placement>& movers, const std::vector<Placement>& opponents,
                     Control& control) {
  const SubsliceShape shape(tablebase.rules().index, id);
  const auto verifier = std::make_unique<Verifier<T>>(tablebase, id, control);
  for (std::uint32_t mover = 0; mover < movers.size(); ++mover) {
    control.throw_if_stopped();
    verifier->set_movers(movers[mover]);
    const Bitboard taken = turned(movers[mover].pieces);
    for (std::uint32_t opponent = 0; opponent < opponents.size(); ++opponent) {
      if (opponents[opponent].pieces & taken) continue;
      if (scores[shape.entry(mover, opponent)] ==
          verifier->expected(opponents[opponent], {id.opponents, opponent}))
        continue;
      throw wrong_value(tablebase.folder(), SliceId::of(id),
                        board_of_placements(movers[mover], opponents[opponent]));
    }
  }
}

}  // namespace

TableError wrong_value(const TableFolder& folder, SliceId slice, const Board& board) {
  return TableError("in " + folder.path_of(slice).string() + ", the value of " + write_fen(board) +
                    " doesn't follow from its successors");
}

void check_files(TableFolder& folder, const std::vector<SliceId>& slices, const Control& control) {
  for (const SliceId slice : slices) {
    folder.read(slice, [&](const SliceFile& file) { file.check_every_page(control); });
  }
}

void verify_tables(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers) {
  tablebase.release_memory();
  check_files(tablebase.folder(), slices, workers.control);
  for_each_subslice(
      tablebase, slices, workers,
      [&](SubsliceId id, const Scores& scores, const auto& movers, const auto& opponents) {
        scores.visit([&](const auto* all) {
          verify_subslice(tablebase, id, all, movers, opponents, workers.control);
        });
      });
}

}  // namespace gamechest
