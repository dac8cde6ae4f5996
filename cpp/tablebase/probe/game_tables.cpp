#include "tablebase/probe/game_tables.hpp"

namespace gamechest {
namespace {

class TableProber : public Prober {
 public:
  explicit TableProber(GameTables& tables)
      : rules_(tables.tablebase(true).rules()),
        distance_pieces_(
            std::min(tables.max_pieces(), tables.tablebase(true).folder().most_pieces())),
        outcome_pieces_(
            std::min(tables.max_pieces(), tables.tablebase(false).folder().most_pieces())),
        distances_(tables.tablebase(true)),
        outcomes_(tables.tablebase(false), Reader::Need::kOutcome),
        outcomes_of_distances_(tables.tablebase(true), Reader::Need::kOutcome) {}

  int max_pieces() const override { return std::max(distance_pieces_, outcome_pieces_); }

  std::optional<Outcome> outcome(const Board& board) override {
    const int pieces = count(board.occupied());
    std::optional<Score> score;
    if (pieces <= outcome_pieces_) score = outcomes_.score(board);
    if (!score && pieces <= distance_pieces_) score = outcomes_of_distances_.score(board);
    return score ? std::optional(outcome_of(*score)) : std::nullopt;
  }

  std::optional<TableValue> value(const Board& board) override {
    if (count(board.occupied()) > distance_pieces_) return std::nullopt;
    const std::optional<Score> score = distances_.score(board);
    return score ? std::optional(rules_.value(*score)) : std::nullopt;
  }

 private:
  const TableRules& rules_;
  const int distance_pieces_;
  const int outcome_pieces_;
  Reader distances_;
  Reader outcomes_;
  Reader outcomes_of_distances_;
};

// Orders moves that the tables hold equal: those that give nothing away and leave the opponent the
// fewest replies come first. A side ahead in Corner Checkers then closes in instead of wandering.
int freedom_after(const TableRules& rules, const Board& next) {
  BoardMoves replies;
  rules.generate(next, replies);
  return replies.size() + (rules.jumpers(next) ? 100 : 0);
}

}  // namespace

GameTables::GameTables(std::string_view game_id, const std::filesystem::path& folder,
                       std::size_t memory, int max_pieces, int most_narrow_moves)
    : max_pieces_(std::min(max_pieces, kMostTablePieces)),
      cache_(memory),
      distances_(table_rules(game_id, true), folder, cache_, most_narrow_moves),
      outcomes_(table_rules(game_id, false), folder, cache_, most_narrow_moves),
      distance_reader_(distances_),
      outcome_reader_(outcomes_) {
  // For what isn't counted: the placement index, files being written, and the allocator's slack.
  cache_.reserve(std::ptrdiff_t(std::min<std::size_t>(memory / 8, 200'000'000)));
}

std::unique_ptr<Prober> GameTables::prober() { return std::make_unique<TableProber>(*this); }

// A table that was missing a moment ago may since have been built, by this process or another.
std::optional<Score> GameTables::fresh_score(Reader& reader, const Board& board) {
  const std::optional<Score> score = reader.score(board);
  if (!score) reader.forget_missing();
  return score;
}

std::optional<TableValue> GameTables::probe(const Board& board) {
  BoardMoves moves;
  distances_.rules().generate(board, moves);
  if (moves.empty()) return TableValue{distances_.rules().final_outcome(board), 0};
  if (count(board.occupied()) > max_pieces_) return std::nullopt;
  const std::lock_guard lock(readers_mutex_);
  if (const auto score = fresh_score(distance_reader_, board))
    return distances_.rules().value(*score);
  if (const auto score = fresh_score(outcome_reader_, board))
    return outcomes_.rules().value(*score);
  return std::nullopt;
}

std::optional<std::pair<TableValue, std::vector<RankedMove>>> GameTables::rank_moves(
    const Board& board) {
  const TableRules& rules = distances_.rules();
  BoardMoves moves;
  rules.generate(board, moves);
  if (moves.empty()) return {{{rules.final_outcome(board), 0}, {}}};
  const std::lock_guard lock(readers_mutex_);
  if (count(board.occupied()) > max_pieces_ || !fresh_score(distance_reader_, board))
    return std::nullopt;

  const Scoring scoring = rules.scoring(count(board.own), count(board.other));
  MoveList<std::array<int, 3>, 256> order;
  for (int at = 0; at < moves.size(); ++at) {
    const Board next = rules.after(board, moves[at]);
    const std::optional<Score> score = fresh_score(distance_reader_, next);
    if (!score) return std::nullopt;
    order.push({*score, rules.side_ahead_wins ? freedom_after(rules, next) : 0, at});
  }
  std::sort(order.begin(), order.end());
  std::vector<RankedMove> ranked;
  ranked.reserve(moves.size());
  for (const auto& [score, freedom, at] : order) {
    ranked.push_back(
        {moves[at], rules.value(scoring.backed_up(Score(score))), score - order[0][0]});
  }
  return {{ranked[0].value, std::move(ranked)}};
}

void GameTables::reset_readers() {
  const std::lock_guard lock(readers_mutex_);
  distance_reader_.reset();
  outcome_reader_.reset();
}

}  // namespace gamechest
