// What the cache of tables can hold.
#pragma once

#include <cstddef>

namespace gamechest {

class Cached {
 public:
  virtual ~Cached() = default;
  virtual std::size_t bytes() const = 0;
};

template <class... Vectors>
std::size_t bytes_in(const Vectors&... vectors) {
  return ((vectors.capacity() * sizeof vectors[0]) + ...);
}

}  // namespace gamechest
