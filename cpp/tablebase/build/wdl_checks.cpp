#include "tablebase/build/wdl_checks.hpp"

#include "support/parallel.hpp"
#include "tablebase/build/plan.hpp"
#include "tablebase/build/verify.hpp"

namespace gamechest {
namespace {

void for_each_planes(WdlTablebase& tablebase, const std::vector<SliceId>& slices, Workers workers,
                     auto&& visit) {
  const PlacementIndex& index = tablebase.rules().index;
  std::size_t largest = 1;
  for (const SliceId slice : slices) {
    workers.control.total += entries_in(index, slice);
    largest = std::max(largest, memory_to_solve(tablebase.rules(), slice, false));
  }
  const auto threads =
      std::clamp<std::size_t>(tablebase.cache().memory() / largest, 1, workers.threads);
  const auto recycling = tablebase.recycling();
  parallel_for(slices.size(), int(threads), [&](std::size_t at, int) {
    for (const SubsliceId id : slices[at].subslices()) {
      visit(id, *tablebase.planes(id, workers.control),
            *tablebase.squares(id.movers, workers.control),
            *tablebase.squares(id.opponents, workers.control));
      workers.control.advance(SubsliceShape(index, id).entries());
    }
  });
}

// The columns of a word that leave room for a placement of the other side.
Word apart_from(const WordSquares& columns, Bitboard pieces) {
  Word apart = columns.present;
  for (; pieces; pieces &= pieces - 1) apart &= ~columns.pieces[lowest_bit(pieces)];
  return apart;
}

// Works outcomes out from their successors, by the game's own moves. For one thread.
class WdlVerifier {
 public:
  WdlVerifier(WdlTablebase& tablebase, SubsliceId id, const Control& control)
      : tablebase_(tablebase),
        rules_(tablebase.rules()),
        id_(id),
        stuck_(rules_.scoring(pieces_in(id.movers), pieces_in(id.opponents)).stuck),
        control_(control) {}

  void check(const Planes& planes, const HalfSquares& movers, const HalfSquares& opponents) {
    std::vector<Placement> seen_by_mover;
    for (const auto [pieces, kings] : opponents.placements) {
      seen_by_mover.push_back({turned(pieces), turned(kings)});
    }
    for (std::uint32_t mover = 0; mover < movers.placements.size(); ++mover) {
      control_.throw_if_stopped();
      const auto [own, kings] = movers.placements[mover];
      list_steps({own, 0, kings, kBlack});
      for (std::size_t word = 0; word < words_for(seen_by_mover.size()); ++word) {
        const WordSquares& squares = opponents.words[word];
        Word can_step = 0, wins = 0, holds = 0;
        for (const auto& [to, later, row] : steps_) {
          const Word legal = ~squares.pieces[to];
          can_step |= legal;
          wins |= legal & later->strip(kLoses)[later->shape().place(word, row)];
          holds |= legal & later->strip(kNotWins)[later->shape().place(word, row)];
        }
        for (Word rest = apart_from(squares, own); rest; rest &= rest - 1) {
          const int bit = std::countr_zero(rest);
          const auto opponent = std::uint32_t(word * kWordBits + bit);
          const Placement other = seen_by_mover[opponent];
          const Board board{own, other.pieces, kings | other.kings, kBlack};
          const Outcome by_steps =
              can_step >> bit & 1 ? outcome_of_bits(~holds >> bit, ~wins >> bit) : stuck_;
          if (planes.outcome(mover, opponent) !=
              (rules_.jumpers(board) ? by_captures(board) : by_steps)) {
            throw wrong_value(tablebase_.folder(), SliceId::of(id_), board);
          }
        }
      }
    }
  }

 private:
  struct Step {
    int to;
    const Planes* later;
    std::uint32_t row;
  };

  void list_steps(const Board& alone) {
    steps_.clear();
    const std::array<Bitboard, 4> steppers = rules_.steppers(alone);
    for_each_direction([&]<Direction D> {
      for (Bitboard rest = steppers[D]; rest; rest &= rest - 1) {
        const BoardMove move{lowest(rest), shifted<D>(lowest(rest)), 0};
        const Location after = rules_.index.locate(opponents_of(rules_.after(alone, move)));
        steps_.push_back({lowest_bit(move.to), &pinned({id_.opponents, after.half}), after.index});
      }
    });
  }

  Outcome by_captures(const Board& board) {
    rules_.generate(board, moves_);
    Outcome best = Outcome::kLoss;
    for (const BoardMove& move : moves_) {
      const Board next = rules_.after(board, move);
      if (!next.own) {
        best = std::max(best, -rules_.final_outcome(next));
        continue;
      }
      const Location mover = rules_.index.locate(movers_of(next));
      const Location opponent = rules_.index.locate(opponents_of(next));
      best =
          std::max(best, -pinned({mover.half, opponent.half}).outcome(mover.index, opponent.index));
    }
    return best;
  }

  const Planes& pinned(SubsliceId id) {
    auto& [key, planes] = slots_[id.key() * 0x9E3779B97F4A7C15 >> 54];
    if (key != id.key()) [[unlikely]] {
      SharedPlanes& held = pinned_[id];
      if (!held) held = tablebase_.planes(id, control_);
      key = id.key();
      planes = held.get();
    }
    return *planes;
  }

  WdlTablebase& tablebase_;
  const TableRules& rules_;
  const SubsliceId id_;
  const Outcome stuck_;
  const Control& control_;
  std::vector<Step> steps_;
  BoardMoves moves_;
  std::map<SubsliceId, SharedPlanes> pinned_;
  std::pair<std::uint64_t, const Planes*> slots_[1024] = {};  // A direct-mapped cache of `pinned_`.
};

}  // namespace

std::vector<MaterialSummary> summarise_wdl_tables(WdlTablebase& tablebase,
                                                  const std::vector<SliceId>& slices,
                                                  Workers workers) {
  std::map<std::array<int, 5>, MaterialSummary> summaries;
  std::mutex mutex;
  for_each_planes(
      tablebase, slices, workers,
      [&](SubsliceId id, const Planes& planes, const HalfSquares& movers,
          const HalfSquares& opponents) {
        // By each side's kings: the positions, and those in each plane.
        std::map<std::pair<int, int>, std::array<std::uint64_t, 3>> counts;
        for (std::size_t word = 0; word < words_for(movers.placements.size()); ++word) {
          workers.control.throw_if_stopped();
          std::map<int, Word> with_kings;
          for (Word rest = movers.words[word].present; rest; rest &= rest - 1) {
            const Placement mover = movers.placements[word * kWordBits + std::countr_zero(rest)];
            with_kings[count(mover.kings)] |= rest & -rest;
          }
          for (const auto& [kings, columns] : with_kings) {
            std::array<std::uint64_t, 3> sums[kMostPlacementPieces + 1] = {};
            for (std::size_t row = 0; row < opponents.placements.size(); ++row) {
              const Placement opponent = opponents.placements[row];
              auto& [all, loses, not_wins] = sums[count(opponent.kings)];
              all += std::popcount(columns & apart_from(movers.words[word], opponent.pieces));
              loses +=
                  std::popcount(columns & planes.strip(kLoses)[planes.shape().place(word, row)]);
              not_wins +=
                  std::popcount(columns & planes.strip(kNotWins)[planes.shape().place(word, row)]);
            }
            for (int other = 0; other <= kMostPlacementPieces; ++other) {
              for (int at = 0; at < 3 && sums[other][0]; ++at)
                counts[{kings, other}][at] += sums[other][at];
            }
          }
        }
        const std::lock_guard lock(mutex);
        for (const auto& [kings, sums] : counts) {
          const MaterialSummary none{pieces_in(id.movers) - kings.first, kings.first,
                                     pieces_in(id.opponents) - kings.second, kings.second};
          MaterialSummary& summary = summaries.try_emplace(none.order(), none).first->second;
          summary.wins += sums[0] - sums[2];
          summary.draws += sums[2] - sums[1];
          summary.losses += sums[1];
        }
      });
  std::vector<MaterialSummary> rows;
  for (const auto& [order, summary] : summaries) rows.push_back(summary);
  return rows;
}

void verify_wdl_tables(WdlTablebase& tablebase, const std::vector<SliceId>& slices,
                       Workers workers) {
  tablebase.release_memory();
  check_files(tablebase.folder(), slices, workers.control);
  for_each_planes(tablebase, slices, workers, [&](SubsliceId id, const auto&... subslice) {
    std::make_unique<WdlVerifier>(tablebase, id, workers.control)->check(subslice...);
  });
}

}  // namespace gamechest
