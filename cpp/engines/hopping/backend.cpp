// The hopping games, which have no tables since nothing is ever captured.
#include "engines/backends.hpp"
#include "engines/draughts_backend.hpp"
#include "engines/hopping/traits.hpp"
#include "engines/searching.hpp"
#include "search/proof_search.hpp"

namespace gamechest {
namespace {

template <class V>
class HoppingBackend final : public DraughtsBackend {
 public:
  HoppingBackend(const Hopping<V>& game, const Settings& settings)
      : DraughtsBackend(game), game_(game), threads_(settings.threads), search_(settings.memory) {}

  Answer prove(const Position& position, const Limits& limits, Control& control) override {
    return answer_of(search_.solve(Traits(game_), std::get<Board>(position), limits,
                                   threads_for(limits, threads_), control),
                     numbering());
  }

  std::size_t search_memory() const override { return search_.memory_used(); }
  void forget_searches() override { search_.forget(); }

 private:
  using Traits = search::HoppingTraits<V>;

  const Hopping<V> game_;
  const int threads_;
  search::ProofSearch<Traits> search_;
};

}  // namespace

std::unique_ptr<Backend> hopping_backend(const DraughtsRules& rules, const Settings& settings) {
  return std::visit(
      [&]<class G>(const G& game) -> std::unique_ptr<Backend> {
        if constexpr (kIsHopping<G>) {
          return std::make_unique<HoppingBackend<typename G::Variant>>(game, settings);
        }
        return nullptr;
      },
      rules);
}

}  // namespace gamechest
