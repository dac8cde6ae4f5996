// Where an earlier search of the same position and moves left off.
#pragma once

#include <cstdint>

namespace gamechest::search {

struct Resumption {
  int depth = 0;  // 0 to start afresh.
  int score = 0;  // Of the first move.
  std::int64_t nodes = 0;
};

}  // namespace gamechest::search
