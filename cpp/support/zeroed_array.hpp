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
  // If the system refuses that much address space, the size is halved until it agrees.
  explicit ZeroedArray(std::size_t size) : size_(std::max<std::size_t>(size, 1)) {
    while (!buffer_.data()) {
      try {
        buffer_ = Buffer::zeroed(size_ * sizeof(T));
      } catch (const std::bad_alloc&) {
        if ((size_ /= 2) == 0) throw;
      }
    }
  }

  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const {
    GAMECHEST_CHECK(index < size_);
    return static_cast<T*>(buffer_.data())[index];
  }

 private:
  std::size_t size_;
  Buffer buffer_;
};

}  // namespace gamechest
