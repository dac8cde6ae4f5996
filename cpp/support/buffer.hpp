// Uninitialised memory that goes back to the system as soon as it is dropped.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <utility>

namespace gamechest {

class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes) : bytes_(bytes) {
    if (bytes < kLeastMapped) {
      data_ = ::operator new(bytes, kAlignment);
      return;
    }
    data_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data_ == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(data_, bytes, MADV_HUGEPAGE);
#endif
  }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Buffer() {
    if (bytes_ >= kLeastMapped) {
      munmap(data_, bytes_);
    } else {
      ::operator delete(data_, kAlignment);
    }
  }

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::align_val_t kAlignment{64};
#ifdef __SANITIZE_ADDRESS__
  static constexpr std::size_t kLeastMapped = ~std::size_t{0};  // Only the heap is checked.
#else
  static constexpr std::size_t kLeastMapped = 1 << 16;
#endif

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace gamechest
