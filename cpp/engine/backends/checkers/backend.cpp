// The kinds of checkers: endgame tables where they reach, and search beyond.
#include "engine/backends/backends.hpp"
#include "engine/backends/checkers/conversion.hpp"
#include "engine/backends/network_backend.hpp"
#include "tablebase/table_store.hpp"

namespace gamechest {
namespace {

class TablesBackend : public DraughtsBackend {
 public:
  template <class V>
  TablesBackend(const Checkers<V>& game, const Settings& settings)
      : DraughtsBackend(game, settings), store_(game, V::kId, settings) {}

  std::optional<TableValue> probe(const Position& position) final {
    return store_.tables().probe(std::get<Board>(position));
  }

  std::optional<Answer> recall(const Position& position) final {
    const auto ranked = store_.tables().rank_moves(std::get<Board>(position));
    if (!ranked) return std::nullopt;
    std::vector<Action> best;
    best.reserve(ranked->second.size());
    const TableValue value = ranked->first;
    bool is_complete = true;
    for (const RankedMove& each : ranked->second) {
      if (each.rank == 0) {
        best.push_back(actions_.number(each.move));
      } else if (each.value.outcome == value.outcome && each.value.plies == value.plies) {
        is_complete = false;  // It has the same value, and only makes less progress.
      }
    }
    const char* const method = best.empty() ? kGameIsOver : kMethod;
    Answer answer = Answer::of_table(method, value, std::move(best));
    answer.best_moves_complete = is_complete;
    return answer;
  }

  std::optional<std::vector<Answer>> recall_moves(const Position& position) final {
    const auto ranked = store_.tables().rank_moves(std::get<Board>(position));
    if (!ranked) return std::nullopt;
    std::vector<Answer> answers;
    for (const RankedMove& each : ranked->second) {
      answers.push_back(Answer::of_table(kMethod, each.value, {actions_.number(each.move)}));
    }
    return answers;
  }

  bool has_tables() const final { return true; }
  bool look_up(const PackedQueries& queries, bool may_build, Control& control) final {
    return store_.look_up(queries, may_build, control);
  }
  TableStore* table_store() final { return &store_; }

 protected:
  static constexpr const char* kMethod = "endgame tables";

  TableStore store_;
};

// The search and the tables have half of the memory each, while both are at work.
template <class V>
class CheckersBackend final : public NetworkBackend<search::CheckersTraits<V>, TablesBackend> {
 public:
  explicit CheckersBackend(const Settings& settings) : Base({}, settings, settings.memory / 2) {}

  Answer prove(const Position& position, const Limits& limits, Control& control) override {
    const Board& board = std::get<Board>(position);
    if (const auto known = this->probe(position); known && known->plies < 0) {
      if (auto answer = prove_by_outcomes(board, limits, control)) return *answer;
    }
    const auto searching = set_memory_aside();
    // With a node limit, the answer must not depend on how far the clock let another call get.
    const bool takes_notes = limits.prove && !limits.nodes;
    const search::TableReader tables(&store_.tables(), store_.max_pieces(),
                                     takes_notes ? &notes_ : nullptr);
    Traits traits(tables, this->weights());
    if (!proof_sizes_) proof_sizes_ = ProofSizes::read(this->settings_.networks, V::kNetwork);
    traits.sizes = ProofSizes(proof_sizes_);
    const Answer answer = searches_.prove(traits, board, limits, control);
    if (takes_notes) note_bounds(board, answer);
    return answer;
  }

  std::vector<std::int16_t> learn_proof_sizes(const std::vector<Position>& positions,
                                              std::int64_t nodes, Control& control) override {
    // A side this far behind is lost, and would teach nothing about proofs.
    constexpr int kHopeless = -45;
    const auto searching = set_memory_aside();
    search::NodePool pool(control);
    search::TranspositionTable<typename Traits::Key> table(1 << 12);
    search::Worker<Traits> worker(traits(), table, pool);
    control.total = positions.size();
    for (const Position& position : positions) {
      const Board& board = std::get<Board>(position);
      for (const bool holder_moves : {true, false}) {
        if (worker.traits.evaluate(board) * (holder_moves ? 1 : -1) < kHopeless) continue;
        search::Closure<Traits> closure({board, holder_moves, Outcome::kDraw},
                                        this->settings_.memory / 2);
        pool.set(nodes);
        worker.run(nodes, [&] { closure.advance(worker); });
      }
      control.throw_if_stopped();
      control.advance(1);
    }
    return worker.traits.sizes.weights();
  }

  ProofNotes* proof_notes() override { return &notes_; }

  std::optional<Action> move_by_outcomes(const Position& position,
                                         const Control& control) override {
    if (!this->probe(position)) return std::nullopt;
    try {
      const auto move =
          Conversion<V>(traits(), store_.tables(), control).best_move(std::get<Board>(position));
      if (move) return this->actions_.number(*move);
    } catch (const TableError&) {
      // The caller can do without.
    } catch (const Stopped&) {
      if (control.stop) throw;
    }
    return std::nullopt;
  }

  Answer think(const Question& question, const Limits& limits, Control& control) override {
    const int pieces = count(std::get<Board>(question.position).occupied());
    const int most_pieces = question.ignores_proofs      ? 0
                            : question.leaves_own_tables ? pieces - 1
                                                         : store_.max_pieces();
    const auto searching = set_memory_aside();
    return searches_.think(traits_with_tables(most_pieces), question, limits, control);
  }

  void forget_searches() override {
    Base::forget_searches();
    store_.set_aside(0);
  }

 private:
  using Traits = search::CheckersTraits<V>;
  using Base = NetworkBackend<Traits, TablesBackend>;
  using Base::searches_;
  using Base::store_;

  static constexpr std::int64_t kBriefNodes = 10'000;

  Traits traits() override { return traits_with_tables(store_.max_pieces()); }

  Traits traits_with_tables(int pieces) {
    return {{pieces ? &store_.tables() : nullptr, pieces}, this->weights()};
  }

  // All that the search may take while this lives, and afterwards what it did take.
  std::shared_ptr<void> set_memory_aside() {
    store_.set_aside(this->settings_.memory / 2);
    return {nullptr, [this](void*) { store_.set_aside(searches_.memory_used()); }};
  }

  // So that half a proof outlasts the search's own table, which building takes the memory of.
  void note_bounds(const Board& board, const Answer& answer) {
    const auto after = [&](Action move) { return std::get<Board>(this->after(board, move)); };
    if (answer.cannot_lose) notes_.add_held(after(answer.best_moves[0]), board.turn);
    if (!answer.cannot_win) return;
    for (const Action move : this->moves(board)) notes_.add_held(after(move), !board.turn);
  }

  // WDL tables tell at once which moves keep the outcome. A short search then looks for a quick end
  // or a way to smaller tables, which makes a better line than they do.
  std::optional<Answer> prove_by_outcomes(const Board& board, const Limits& limits,
                                          Control& control) {
    Answer answer = searches_.prove(traits(), board, {.nodes = 0}, control);
    if (!answer.outcome || answer.distance) return std::nullopt;
    answer.method = "outcome tables";
    if (answer.outcome != Outcome::kDraw) {
      const Limits brief{.nodes = std::min(limits.nodes.value_or(kBriefNodes), kBriefNodes)};
      const Answer found =
          searches_.prove(traits_with_tables(count(board.occupied()) - 1), board, brief, control);
      if (found.distance) return found;
      answer.nodes = found.nodes;
      // Any other move of its choosing might undo the progress of an earlier call.
      if (found.outcome && (answer.outcome == Outcome::kLoss || answer.best_moves.size() == 1 ||
                            !Traits::is_reversible(board, this->actions_.move(found.line[0])))) {
        return starting_with(found.line, answer);
      }
    }
    if (const auto move = move_by_outcomes(board, control)) return starting_with({*move}, answer);
    if (answer.outcome == Outcome::kWin)
      answer.method += ", with no time or memory to find the move that makes progress";
    return answer;
  }

  static Answer starting_with(std::vector<Action> line, Answer answer) {
    std::stable_partition(answer.best_moves.begin(), answer.best_moves.end(),
                          [&](Action move) { return move == line[0]; });
    answer.line = std::move(line);
    return answer;
  }

  ProofNotes notes_;
  std::shared_ptr<const ProofSizes::Weights> proof_sizes_;
};

}  // namespace

std::unique_ptr<Backend> checkers_backend(const DraughtsRules& rules, const Settings& settings) {
  return std::visit(
      [&]<class G>(const G&) -> std::unique_ptr<Backend> {
        if constexpr (kIsCheckers<G>) {
          return std::make_unique<CheckersBackend<typename G::Variant>>(settings);
        }
        return nullptr;
      },
      rules);
}

}  // namespace gamechest
