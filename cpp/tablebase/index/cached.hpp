// What the cache of tables can hold.
#pragma once

#include <cstddef>
#include <vector>

#include "support/buffer_allocator.hpp"

namespace gamechest {

class Cached {
 public:
  virtual ~Cached() = default;
  virtual std::size_t bytes() const = 0;
};

// A list whose memory goes back to the system when the cache drops it. malloc would keep it.
template <class T>
using CachedList = std::vector<T, BufferAllocator<T>>;

template <class... Lists>
std::size_t bytes_in(const Lists&... lists) {
  return ((lists.capacity() * sizeof lists[0]) + ...);
}

}  // namespace gamechest
