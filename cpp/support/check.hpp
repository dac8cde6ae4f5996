// Checks of invariants. They are compiled in where GAMECHEST_CHECKS is defined, as it is in the
// sanitizer builds, so they must have no side effects. Bad input gets an exception, never a check.
#pragma once

#ifdef GAMECHEST_CHECKS

#include <cstdio>
#include <cstdlib>

namespace gamechest {

[[noreturn]] inline void check_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace gamechest

#define GAMECHEST_CHECK(...) \
  ((__VA_ARGS__) ? void() : ::gamechest::check_failed(#__VA_ARGS__, __FILE__, __LINE__))

#else

// Never evaluated, but still compiled, so that a check can't go stale.
#define GAMECHEST_CHECK(...) void(false && (__VA_ARGS__))

#endif
