// Binomial coefficients, by which sets of squares are numbered.
#pragma once

#include <array>
#include <cstdint>

namespace gamechest {

// Indexed by [n][k]: the ways to choose k of n things.
inline constexpr auto kChoose = [] {
  std::array<std::array<std::uint32_t, 8>, 65> choose{};
  for (int n = 0; n <= 64; ++n) {
    choose[n][0] = 1;
    for (int k = 1; k < 8 && n > 0; ++k) choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
  }
  return choose;
}();

}  // namespace gamechest
