// The kinds of checkers: endgame tables where they reach, and search beyond.
#include "engines/backends.hpp"
#include "engines/checkers/traits.hpp"
#include "engines/network_backend.hpp"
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
    const auto searching = set_memory_aside();
    const std::optional<TableValue> known = this->probe(position);
    if (known && known->outcome == Outcome::kWin && known->plies < 0) {
      return prove_with_progress(board, limits, control);
    }
    return searches_.prove(traits(), board, limits, control);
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

  Traits traits() override { return traits_with_tables(store_.max_pieces()); }

  Traits traits_with_tables(int pieces) {
    return {{pieces ? &store_.tables() : nullptr, pieces}, this->weights()};
  }

  // All that the search may take while this lives, and afterwards what it did take.
  std::shared_ptr<void> set_memory_aside() {
    store_.set_aside(this->settings_.memory / 2);
    return {nullptr, [this](void*) { store_.set_aside(searches_.memory_used()); }};
  }

  // WDL tables tell which moves keep a win, but not which get on with it. So the search must find
  // its way to smaller tables, and failing that orders the moves that keep the win.
  Answer prove_with_progress(const Board& board, const Limits& limits, Control& control) {
    const int pieces = count(board.occupied());
    const Answer found = searches_.prove(traits_with_tables(pieces - 1), board, limits, control);
    if (found.outcome) return found;
    Answer kept = searches_.prove(traits_with_tables(pieces), board, {.nodes = 0}, control);
    if (!kept.outcome) return found;
    std::ranges::stable_partition(
        kept.best_moves, [&](Action move) { return std::ranges::count(found.best_moves, move); });
    kept.line = {kept.best_moves[0]};
    kept.nodes = found.nodes;
    return kept;
  }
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
