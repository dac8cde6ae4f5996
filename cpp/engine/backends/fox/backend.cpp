// Fox and Geese, from a table that takes a few milliseconds to build, so no limit cuts it short.
#include <atomic>

#include "engine/backends/backends.hpp"
#include "engine/backends/draughts_backend.hpp"
#include "engine/backends/fox/table.hpp"
#include "games/draughts/validity.hpp"
#include "tablebase/probe/bulk_reader.hpp"

namespace gamechest {
namespace {

class FoxBackend final : public DraughtsBackend {
 public:
  using DraughtsBackend::DraughtsBackend;

  std::optional<TableValue> probe(const Position& position) override {
    return is_built_ ? std::optional(table_->value(std::get<Board>(position))) : std::nullopt;
  }

  std::optional<Answer> recall(const Position& position) override {
    const std::optional<TableValue> value = probe(position);
    if (!value) return std::nullopt;
    std::vector<Action> best = moves(position);
    std::erase_if(best, [&](Action move) {
      const TableValue reply = *probe(after(position, move));
      return reply.outcome != -value->outcome || reply.plies != value->plies - 1;
    });
    Answer answer = Answer::of_table("a table of every position", *value, std::move(best));
    answer.best_moves_complete = true;
    return answer;
  }

  Answer prove(const Position& position, const Limits&, Control&) override {
    build();
    return *recall(position);
  }

  bool has_tables() const override { return true; }

  bool look_up(const PackedQueries& queries, bool may_build, Control& control) override {
    if (may_build) build();
    const bool was_built = is_built_;
    for (std::size_t index = 0; index < queries.outcomes.size(); ++index) {
      control.throw_if_stopped();
      const std::uint32_t* const row = queries.rows + 4 * index;
      if (const auto value = probe(unpacked_or_throw(FoxAndGeese{}, row, index))) {
        queries.outcomes[index] = std::int8_t(value->outcome);
        queries.plies[index] = std::int16_t(value->plies);
      }
    }
    return was_built;
  }

 private:
  void build() {
    if (!table_) table_.emplace();
    is_built_ = true;
  }

  std::optional<FoxTable> table_;
  std::atomic<bool> is_built_ = false;
};

}  // namespace

std::unique_ptr<Backend> fox_backend(const DraughtsRules& rules, const Settings& settings) {
  return std::holds_alternative<FoxAndGeese>(rules) ? std::make_unique<FoxBackend>(rules, settings)
                                                    : nullptr;
}

}  // namespace gamechest
