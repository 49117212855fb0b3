// The results of memoized Funcs. When the cache is full, the least recently used ones go.
#include "hooks.h"
#include "sync.h"

namespace sylvite::runtime {
namespace {

constexpr int64_t default_capacity = int64_t{1} << 20;

struct Key {
  const char* site;
  const void* bytes;
  int64_t size;
  int64_t result_size;

  bool operator==(const Key& other) const {
    return site == other.site && size == other.size && result_size == other.result_size &&
           libc::memcmp(bytes, other.bytes, size) == 0;
  }

  /// FNV-1a.
  uint32_t hash() const {
    auto sum = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(site));
    for (int64_t i = 0; i < size; ++i)
      sum = (sum ^ static_cast<const uint8_t*>(bytes)[i]) * 16777619;
    return sum ^ (sum >> 16);
  }
};

/// The bytes of its key and then of its result follow it in memory.
struct Entry {
  Key key;
  bool has_eviction_key;
  uint64_t eviction_key;
  Entry* next_in_bucket = nullptr;
  Entry* newer = nullptr;
  Entry* older = nullptr;

  char* key_bytes() { return reinterpret_cast<char*>(this + 1); }
  char* result() { return key_bytes() + key.size; }
  int64_t footprint() const {
    return static_cast<int64_t>(sizeof(Entry)) + key.size + key.result_size;
  }
};

class Cache {
public:
  bool lookup(const Key& key, void* result) {
    const Lock lock = lock_against_forks<mutex>();
    Entry* entry = link_to(key);
    if (entry == nullptr) return false;
    libc::memcpy(result, entry->result(), key.result_size);
    unlink(*entry);
    make_newest(*entry);
    return true;
  }

  /// Without memory for a copy, the result is just not kept.
  void store(const Entry& header, const void* result) {
    const Lock lock = lock_against_forks<mutex>();
    Entry*& link = link_to(header.key);
    if (link != nullptr || header.footprint() > capacity()) return;
    link = static_cast<Entry*>(libc::malloc(header.footprint()));
    if (link == nullptr) return;
    Entry& entry = *link = header;
    entry.key.bytes = libc::memcpy(entry.key_bytes(), header.key.bytes, header.key.size);
    libc::memcpy(entry.result(), result, header.key.result_size);
    used_ += entry.footprint();
    make_newest(entry);
    trim();
  }

  void resize(int64_t bytes) {
    const Lock lock = lock_against_forks<mutex>();
    capacity_ = bytes;
    trim();
  }

  template <typename Predicate>
  void remove_if(const Predicate& goes) {
    const Lock lock = lock_against_forks<mutex>();
    for (Entry* entry = oldest_; entry != nullptr;) {
      Entry* newer = entry->newer;
      if (goes(*entry)) remove(*entry);
      entry = newer;
    }
  }

private:
  static constexpr uint32_t bucket_count = 1024;

  int64_t capacity() const { return capacity_ > 0 ? capacity_ : default_capacity; }

  /// The pointer to the key's entry, or the null one at the end of its bucket.
  Entry*& link_to(const Key& key) {
    Entry** link = &buckets_[key.hash() % bucket_count];
    while (*link != nullptr && (*link)->key != key) link = &(*link)->next_in_bucket;
    return *link;
  }

  void make_newest(Entry& entry) {
    entry.newer = nullptr;
    entry.older = newest_;
    (newest_ != nullptr ? newest_->newer : oldest_) = &entry;
    newest_ = &entry;
  }

  void unlink(const Entry& entry) {
    (entry.newer != nullptr ? entry.newer->older : newest_) = entry.older;
    (entry.older != nullptr ? entry.older->newer : oldest_) = entry.newer;
  }

  void remove(Entry& entry) {
    link_to(entry.key) = entry.next_in_bucket;
    unlink(entry);
    used_ -= entry.footprint();
    libc::free(&entry);
  }

  void trim() {
    while (used_ > capacity()) remove(*oldest_);
  }

  static inline constinit Mutex mutex;
  Entry* buckets_[bucket_count] = {};
  Entry* newest_ = nullptr;
  Entry* oldest_ = nullptr;
  int64_t used_ = 0;
  int64_t capacity_ = 0;
};

constinit Cache cache;

} // namespace

int cache_lookup(void* /*context*/, const char* site, const void* key, int64_t key_bytes,
                 void* result, int64_t result_bytes) {
  return cache.lookup({site, key, key_bytes, result_bytes}, result) ? 1 : 0;
}

int cache_store(void* /*context*/, const char* site, const void* key, int64_t key_bytes,
                const void* result, int64_t result_bytes, int has_eviction_key,
                uint64_t eviction_key) {
  cache.store({{site, key, key_bytes, result_bytes}, has_eviction_key != 0, eviction_key}, result);
  return 0;
}

void set_cache_size(int64_t bytes) {
  cache.resize(bytes);
}

void cache_evict(uint64_t eviction_key) {
  cache.remove_if([&](const Entry& entry) {
    return entry.has_eviction_key && entry.eviction_key == eviction_key;
  });
}

void cache_clear() {
  cache.remove_if([](const Entry& /*entry*/) { return true; });
}

} // namespace sylvite::runtime
