// The one assertion of the native tests.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

inline void expect(bool holds, std::string_view what) {
  std::cout << (holds ? "ok: " : "FAILED: ") << what << std::endl;
  if (!holds) std::exit(1);
}
