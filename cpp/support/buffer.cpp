#include "support/buffer.hpp"

#include <algorithm>
#include <new>

#include "support/platform.hpp"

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
  map(bytes, false);
  ask_for_huge_pages(0);
}

Buffer Buffer::zeroed(std::size_t bytes, std::size_t committed) {
  Buffer buffer;
  buffer.map(bytes, true);
  if (!buffer.commit(committed)) throw std::bad_alloc();
  // The start keeps small pages, so that a caller who touches little pays for little.
  if (bytes > 8 * kHugePage) buffer.ask_for_huge_pages(kHugePage);
  return buffer;
}

Buffer::~Buffer() {
  if (is_mapped_) {
    platform::unmap_pages(data_, bytes_);
  } else {
    ::operator delete(data_, kAlignment);
  }
}

bool Buffer::commit(std::size_t bytes) {
  bytes = std::min(bytes, bytes_);
  if (bytes <= committed_) return true;
  const bool done =
      platform::commit_pages(static_cast<char*>(data_) + committed_, bytes - committed_);
  if (done) committed_ = bytes;
  return done;
}

void Buffer::map(std::size_t bytes, bool sparse) {
  void* const start = platform::map_pages(bytes, sparse);
  if (!start) throw std::bad_alloc();
  data_ = start;
  bytes_ = bytes;
  is_mapped_ = true;
}

void Buffer::ask_for_huge_pages(std::size_t from_byte) const {
  platform::ask_for_huge_pages(static_cast<char*>(data_) + from_byte, bytes_ - from_byte);
}

}  // namespace gamechest
