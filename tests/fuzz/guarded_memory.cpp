#include "fuzz/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <span>

namespace sylvite::fuzz {
namespace {

constexpr int filler = 0xA5;

/// Pipelines allocate in inner loops, and mapping pages is slow, so freed ones are used again.
struct Pool {
  std::mutex mutex;
  std::multimap<size_t, char*> free;
  std::map<void*, std::span<char>> used;
};

Pool& pool() {
  static Pool pool;
  return pool;
}

size_t round_up(size_t count, size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

char* take_pages(size_t bytes, size_t page) {
  if (const auto spare = pool().free.extract(bytes)) return spare.mapped();
  void* const whole =
      mmap(nullptr, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED) return nullptr;
  char* const pages = static_cast<char*>(whole) + page;
  return mprotect(pages, bytes, PROT_READ | PROT_WRITE) == 0 ? pages : nullptr;
}

} // namespace

void* allocate_guarded(size_t bytes, size_t alignment, WatchedEnd end) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t padded = round_up(std::max<size_t>(bytes, 1), alignment);
  const size_t mapped = round_up(padded, page);
  const std::scoped_lock lock(pool().mutex);
  char* const pages = take_pages(mapped, page);
  if (!pages) return nullptr;
  char* const block = end == WatchedEnd::Start ? pages : pages + mapped - padded;
  pool().used[block] = {pages, mapped};
  return std::memset(block, filler, padded);
}

void free_guarded(void* block) {
  const std::scoped_lock lock(pool().mutex);
  const std::span<char> pages = pool().used.at(block);
  pool().used.erase(block);
  pool().free.emplace(pages.size(), pages.data());
}

} // namespace sylvite::fuzz
