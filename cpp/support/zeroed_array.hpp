// An array of zeros that takes memory only as it is touched, and gives it all back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>

#include "support/buffer.hpp"
#include "support/check.hpp"

namespace gamechest {

template <class T>
class ZeroedArray {
 public:
  // Only the first `committed` items may be used, until `commit` allows more. An array that seldom
  // fills should start with few, since Windows sets memory aside for each.
  //
  // If the system refuses that much address space, the size is halved until it agrees.
  explicit ZeroedArray(std::size_t size, std::size_t committed = SIZE_MAX)
      : size_(std::max<std::size_t>(size, 1)) {
    while (!buffer_.data()) {
      try {
        buffer_ = Buffer::zeroed(size_ * sizeof(T), std::min(committed, size_) * sizeof(T));
      } catch (const std::bad_alloc&) {
        if ((size_ /= 2) == 0) throw;
      }
    }
  }

  std::size_t size() const { return size_; }

  // Allows the use of the first `count` items, or of all. False if the system has no room for them.
  bool commit(std::size_t count) { return buffer_.commit(std::min(count, size_) * sizeof(T)); }

  T& operator[](std::size_t index) const {
    GAMECHEST_CHECK(index < size_);
    return static_cast<T*>(buffer_.data())[index];
  }

 private:
  std::size_t size_;
  Buffer buffer_;
};

}  // namespace gamechest
