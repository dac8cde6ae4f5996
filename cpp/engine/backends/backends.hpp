// One backend for each family. Each is compiled on its own, since a search is slow to compile.
#pragma once

#include <memory>

#include "engine/backends/backend.hpp"
#include "games/draughts/variants.hpp"
#include "support/settings.hpp"

namespace gamechest {

// Each gives null for the rules of another family.
std::unique_ptr<Backend> checkers_backend(const DraughtsRules& rules, const Settings& settings);
std::unique_ptr<Backend> hopping_backend(const DraughtsRules& rules, const Settings& settings);
std::unique_ptr<Backend> fox_backend(const DraughtsRules& rules, const Settings& settings);

std::unique_ptr<Backend> mnk_backend(const Mnk& rules, const Settings& settings);

}  // namespace gamechest
