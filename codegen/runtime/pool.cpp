#include "pool.h"

#include "sync.h"

namespace sylvite::runtime {
namespace {

constexpr size_t mebibyte = size_t{1} << 20;
/// The C library gives blocks of this size back to the system when they are freed.
constexpr size_t least_bytes = mebibyte / 8;
constexpr size_t capacity = 1024 * mebibyte;
/// While nothing is allocated, the system may take back any pages but the first so many.
constexpr size_t kept_bytes = 32 * mebibyte;
constexpr size_t huge_page = 2 * mebibyte;
constexpr int most_blocks = 256;

constexpr size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// A process whose address space is limited needs it for other things.
bool may_reserve_addresses() {
  const auto is_unlimited = [](int resource) {
    libc::Limit limit;
    return libc::getrlimit(resource, &limit) == 0 && limit.current == libc::no_limit;
  };
  return is_unlimited(libc::limit_of_addresses) && is_unlimited(libc::limit_of_data);
}

/// One range of addresses, in which each block takes the lowest place that has room.
class Pool {
public:
  void* take(size_t bytes) {
    const Lock lock = lock_against_forks<mutex>();
    if (count_ == most_blocks || !reserve()) return nullptr;
    int at = 0;
    size_t start = 0;
    for (; at < count_ && blocks_[at].start - start < bytes; ++at) start = blocks_[at].end;
    if (capacity - start < bytes) return nullptr;
    libc::memmove(blocks_ + at + 1, blocks_ + at, (count_++ - at) * sizeof(Block));
    blocks_[at] = {start, start + bytes};
    reach(start + bytes);
    return base_ + start;
  }

  bool give_back(void* memory) {
    const char* const base = load(base_);
    const size_t start = reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(base);
    if (base == nullptr || start >= capacity) return false;
    const Lock lock = lock_against_forks<mutex>();
    int at = 0;
    while (at < count_ - 1 && blocks_[at].start != start) ++at;
    libc::memmove(blocks_ + at, blocks_ + at + 1, (--count_ - at) * sizeof(Block));
    if (count_ == 0 && used_ > kept_bytes) {
      libc::madvise(base_ + kept_bytes, used_ - kept_bytes, libc::advise_free);
      used_ = 0;
    }
    return true;
  }

private:
  struct Block {
    size_t start;
    size_t end;
  };

  bool reserve() {
    if (!exchange(has_tried_, true) && may_reserve_addresses()) {
      void* const range = libc::mmap(nullptr, capacity + huge_page, libc::read_and_write,
                                     libc::private_anonymous_unreserved, -1, 0);
      const auto address = reinterpret_cast<uintptr_t>(range);
      if (address == UINTPTR_MAX) return false;
      exchange(base_, static_cast<char*>(range) + (round_up(address, huge_page) - address));
    }
    return base_ != nullptr;
  }

  /// Asks for huge pages only where the blocks fill them, so that they cost no memory.
  void reach(size_t end) {
    if (end > used_) used_ = end;
    const size_t filled = end / huge_page * huge_page;
    if (filled <= advised_) return;
    libc::madvise(base_, filled, libc::advise_huge_pages);
    advised_ = filled;
  }

  static inline constinit Mutex mutex;
  bool has_tried_ = false;
  char* base_ = nullptr;
  size_t used_ = 0; ///< Since pages were last offered back.
  size_t advised_ = 0;
  int count_ = 0;
  Block blocks_[most_blocks] = {}; ///< In the order of their addresses.
};

constinit Pool pool;

} // namespace

void* take_from_pool(size_t bytes) {
  return bytes < least_bytes || bytes > capacity ? nullptr : pool.take(round_up(bytes, alignment));
}

bool return_to_pool(void* memory) {
  return pool.give_back(memory);
}

} // namespace sylvite::runtime
