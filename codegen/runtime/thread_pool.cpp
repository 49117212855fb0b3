// Runs parallel loops. The thread that starts a loop works on it too, so loops may nest freely.
//
// A loop is announced in one of a fixed set of slots, which idle threads poll. Nothing on that path
// takes a lock or calls the kernel, unless a thread has been idle for so long that it sleeps.
#include "hooks.h"
#include "sync.h"

namespace sylvite::runtime {
namespace {

constexpr int max_threads = 256;

constexpr int64_t clamp(int64_t value, int64_t least, int64_t most) {
  return value < least ? least : value > most ? most : value;
}

/// A parallel loop in progress. It lives on the stack of the thread that started it, its owner.
///
/// Each thread starts on a share of its own. So it gets the same rows as in the loop before, which
/// are still in its cache, and it contends with no other thread until it turns to their shares.
class Loop {
public:
  Loop(void* context, Task task, uint8_t* closure, int min, int extent, int threads)
      : context_(context), task_(task), closure_(closure),
        share_count_(static_cast<int>(clamp(threads, 1, most_shares))) {
    for (int64_t i = 0; i < share_count_; ++i) {
      shares_[i] = {min + extent * i / share_count_, min + extent * (i + 1) / share_count_};
    }
  }

  int status() const { return load(status_); }

  /// Returns when no iteration is left to start.
  void work(int thread) {
    for (int i = 0; i < share_count_; ++i) work(shares_[(thread + i) % share_count_]);
  }

private:
  static constexpr int most_shares = 64;

  struct alignas(cache_line) Share {
    int64_t next;
    int64_t end;
  };

  /// The runs of indices shrink, so that threads finish together.
  void work(Share& share) {
    for (int64_t left; (left = share.end - load(share.next)) > 0;) {
      const int64_t count = clamp(left / 4, 1, left);
      const int64_t first = fetch_add(share.next, count);
      const int64_t end = clamp(share.end, first, first + count);
      for (int64_t index = first; index < end; ++index) {
        if (status() != 0) return;
        const int code = hooks::do_task(context_, task_, static_cast<int>(index), closure_);
        if (code != 0) replace(status_, 0, code);
      }
    }
  }

  void* context_;
  Task task_;
  uint8_t* closure_;
  int share_count_;
  int status_ = 0;
  Share shares_[most_shares];
};

/// A bit for each slot.
using SlotSet = uint64_t;

/// The slots of the loops that enclose what this thread is running.
constinit thread_local SlotSet enclosing = 0;

/// Where an owner offers its loop to helpers. The loop lives for as long as it has any.
class alignas(cache_line) Slot {
public:
  bool is_taken() const { return (load(state_) & taken) != 0; }
  bool has_helpers() const { return (load(state_) & helpers) != 0; }

  bool try_open(Loop& loop, int most_helpers) {
    const uint64_t before = load(state_);
    const uint64_t mine = before + generation + taken;
    if ((before & taken) != 0 || !replace(state_, before, mine)) return false;
    store(loop_, &loop);
    store(most_helpers_, static_cast<uint64_t>(most_helpers));
    store(ancestors_, enclosing);
    exchange(state_, mine | open);
    return true;
  }

  /// Becomes a helper, if the loop needs one and lies within all of those loops.
  bool try_join(SlotSet within) {
    for (;;) {
      const uint64_t state = load(state_);
      if ((state & open) == 0 || (state & helpers) >= load(most_helpers_)) return false;
      if ((load(ancestors_) & within) != within) return false;
      __builtin_prefetch(load(loop_));
      if (take_up(state_, state, state + 1)) return true;
    }
  }

  /// For the owner and the helpers. The first to run out of work closes the slot.
  void work(SlotSet own, int thread) {
    const SlotSet outer = enclosing;
    enclosing = load(ancestors_) | own;
    loop_->work(thread);
    enclosing = outer;
    fetch_and(state_, ~open);
  }

  void leave() { fetch_add(state_, -uint64_t{1}); }
  void release() { store(state_, load(state_) & ~taken); }

private:
  // The fields of `state_`. The generation keeps a late helper from joining the next loop unseen.
  static constexpr uint64_t helpers = 0xffff, open = 1 << 16, taken = 1 << 17, generation = 1 << 18;

  uint64_t state_ = 0;
  Loop* loop_ = nullptr;
  uint64_t most_helpers_ = 0;
  SlotSet ancestors_ = 0;
};

int default_thread_count() {
  const char* setting = libc::getenv("HL_NUM_THREADS");
  if (setting != nullptr && libc::atoi(setting) > 0) return libc::atoi(setting);
  uint64_t allowed[128] = {};
  libc::sched_getaffinity(0, sizeof allowed, allowed);
  int count = 0;
  for (const uint64_t word : allowed) count += __builtin_popcountll(word);
  return count;
}

int chosen_size(int threads) {
  return static_cast<int>(clamp(threads != 0 ? threads : default_thread_count(), 1, max_threads));
}

class Pool {
public:
  constexpr explicit Pool(int size = 0) : size_(size) {}

  int size() {
    if (load(size_) == 0) replace(size_, 0, chosen_size(0));
    return load(size_);
  }

  int resize(int threads) {
    const int previous = size();
    exchange(size_, chosen_size(threads));
    resized_.notify();
    return previous;
  }

  /// With no slot to spare, the threads are busy anyway, and the owner does it all.
  void run(Loop& loop, int threads) {
    if (load(started_) < size() - 1 && !load(stopping_)) start_workers();
    int index = 0;
    while (index < slot_count && !slots_[index].try_open(loop, threads - 1)) ++index;
    if (index == slot_count) return loop.work(0);
    raise_to(slots_in_use_, index + 1);
    opened_.notify();
    progressed_.notify();

    Slot& slot = slots_[index];
    const SlotSet own = SlotSet{1} << index;
    slot.work(own, 0);
    // Any other loop might wait for something that this thread has yet to do.
    while (slot.has_helpers()) help(progressed_, own, 1, [&] { return !slot.has_helpers(); });
    slot.release();
  }

  /// Does nothing while a loop runs, as when one of its tasks calls `exit`.
  void stop() {
    const Lock lock(mutex_);
    for (const Slot& slot : slots_) {
      if (slot.is_taken()) return;
    }
    exchange(stopping_, true);
    opened_.notify();
    resized_.notify();
    while (load(started_) > 0) libc::pthread_join(workers_[fetch_add(started_, -1) - 1], nullptr);
    exchange(stopping_, false);
  }

private:
  static constexpr int slot_count = 8 * sizeof(SlotSet);

  void start_workers();
  static void* serve(void* number);

  /// Works on one loop within those given, unless `is_done` holds first. Outer loops tend to have
  /// the earlier slots, and their iterations are the largest pieces of work.
  void help(Event& event, SlotSet within, int thread, const auto& is_done) {
    int index = -1;
    event.wait_until([&] {
      if (is_done()) return true;
      for (int i = 0; index < 0 && i < load(slots_in_use_); ++i) {
        if (slots_[i].try_join(within)) index = i;
      }
      return index >= 0;
    });
    if (index < 0) return;
    slots_[index].work(SlotSet{1} << index, thread);
    slots_[index].leave();
    progressed_.notify();
  }

  Slot slots_[slot_count];
  int slots_in_use_ = 0; ///< The most that there have been.
  int size_;
  int started_ = 0;
  bool stopping_ = false;
  Event opened_;     ///< For workers.
  Event resized_;    ///< For workers that are spare since the pool shrank.
  Event progressed_; ///< For owners: a helper has left, or a loop has opened.
  Mutex mutex_;      ///< For starting and stopping workers.
  libc::Thread workers_[max_threads] = {};
};

constinit Pool pool;

/// If no more threads can be started, those that exist do the work.
void Pool::start_workers() {
  watch_process<[] { pool.stop(); }, [] { pool = Pool(pool.size()); }>();
  const Lock lock(mutex_);
  for (intptr_t number = load(started_) + 1; number < size(); ++number) {
    void* const argument = reinterpret_cast<void*>(number);
    if (libc::pthread_create(&workers_[number - 1], nullptr, serve, argument) != 0) return;
    fetch_add(started_, 1);
  }
}

void* Pool::serve(void* number) {
  const auto thread = static_cast<int>(reinterpret_cast<intptr_t>(number));
  const auto is_spare = [&] { return thread >= pool.size(); };
  while (!load(pool.stopping_)) {
    pool.resized_.wait_until([&] { return load(pool.stopping_) || !is_spare(); });
    pool.help(pool.opened_, 0, thread, [&] { return load(pool.stopping_) || is_spare(); });
  }
  return nullptr;
}

} // namespace

int parallel_for(void* context, Task task, int min, int extent, uint8_t* closure) {
  return extent > 0 ? hooks::do_par_for(context, task, min, extent, closure) : 0;
}

int defaults::do_task(void* context, Task task, int index, uint8_t* closure) {
  return task(context, index, closure);
}

int defaults::do_par_for(void* context, Task task, int min, int extent, uint8_t* closure) {
  const auto threads = static_cast<int>(clamp(extent, 1, pool.size()));
  Loop loop(context, task, closure, min, extent, threads);
  threads > 1 ? pool.run(loop, threads) : loop.work(0);
  return loop.status();
}

int thread_count() {
  return pool.size();
}

int set_thread_count(int count) {
  return pool.resize(count);
}

void stop_threads() {
  pool.stop();
  stop_branch_threads();
}

} // namespace sylvite::runtime
