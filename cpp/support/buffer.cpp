#include "support/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace gamechest {
namespace {

constexpr std::align_val_t kAlignment{64};
constexpr std::size_t kHugePage = 2 << 20;
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kLeastMapped = ~std::size_t{0};  // AddressSanitizer checks only the heap.
#else
constexpr std::size_t kLeastMapped = 1 << 16;
#endif

}  // namespace

Buffer::Buffer(std::size_t bytes) : bytes_(bytes) {
  if (bytes < kLeastMapped) {
    data_ = ::operator new(bytes, kAlignment);
    return;
  }
  map(bytes, 0);
  ask_for_huge_pages(0);
}

Buffer Buffer::zeroed(std::size_t bytes) {
  Buffer buffer;
  buffer.map(bytes, MAP_NORESERVE);
  // The start keeps small pages, so that a caller who touches little pays for little.
  if (bytes > 8 * kHugePage) buffer.ask_for_huge_pages(kHugePage);
  return buffer;
}

Buffer::~Buffer() {
  if (is_mapped_) {
    munmap(data_, bytes_);
  } else {
    ::operator delete(data_, kAlignment);
  }
}

void Buffer::map(std::size_t bytes, int extra_flags) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | extra_flags, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  data_ = start;
  bytes_ = bytes;
  is_mapped_ = true;
}

void Buffer::ask_for_huge_pages([[maybe_unused]] std::size_t from_byte) const {
#ifdef MADV_HUGEPAGE
  madvise(static_cast<char*>(data_) + from_byte, bytes_ - from_byte, MADV_HUGEPAGE);
#endif
}

}  // namespace gamechest
