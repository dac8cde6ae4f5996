// An array of zeros that takes memory only as it is touched, and gives it all back.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <new>

namespace gamechest {

template <class T>
class ZeroedArray {
 public:
  // If the system refuses that much address space, the size is halved until it agrees.
  explicit ZeroedArray(std::size_t size) : size_(std::max<std::size_t>(size, 1)) {
    constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* start;
    while ((start = mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, kFlags, -1, 0)) == MAP_FAILED) {
      if ((size_ /= 2) == 0) throw std::bad_alloc();
    }
    items_ = static_cast<T*>(start);
#ifdef MADV_HUGEPAGE
    // The start keeps small pages, so that a small search stays small.
    constexpr std::size_t kSmall = 2 << 20;
    if (bytes() > 8 * kSmall) {
      madvise(static_cast<char*>(start) + kSmall, bytes() - kSmall, MADV_HUGEPAGE);
    }
#endif
  }
  ZeroedArray(const ZeroedArray&) = delete;
  ZeroedArray& operator=(const ZeroedArray&) = delete;
  ~ZeroedArray() { munmap(items_, bytes()); }

  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return items_[index]; }

 private:
  std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t size_;
  T* items_;
};

}  // namespace gamechest
