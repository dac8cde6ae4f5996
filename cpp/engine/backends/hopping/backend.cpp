// The hopping games, which have no tables since nothing is ever captured.
#include "engine/backends/backends.hpp"
#include "engine/backends/hopping/traits.hpp"
#include "engine/backends/network_backend.hpp"

namespace gamechest {
namespace {

template <class V>
class HoppingBackend final : public NetworkBackend<search::HoppingTraits<V>, DraughtsBackend> {
 public:
  HoppingBackend(const Hopping<V>& game, const Settings& settings)
      : HoppingBackend::NetworkBackend(game, settings, settings.memory) {}

  Answer prove(const Position& position, const Limits& limits, Control& control) override {
    return this->searches_.prove(traits(), position, limits, control);
  }

  // Only a proof search looks for blockades, so this one races even where a draw could be proven.
  Answer think(const Question& question, const Limits& limits, Control& control) override {
    return this->searches_.think(traits(), question, limits, control);
  }

 private:
  search::HoppingTraits<V> traits() override { return {this->game_, this->weights()}; }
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
