// Runs parallel loops. The thread that starts a loop works on it too, so loops may nest freely.
#include "hooks.h"
#include "sync.h"

namespace sylvite::runtime {
namespace {

constexpr int max_threads = 256;

/// A parallel loop in progress. It lives on the stack of the thread that started it, its owner.
struct Job {
  void* context;
  Task task;
  uint8_t* closure;
  int64_t next;
  int64_t end;
  int status = 0;
  int helpers = 0;      ///< Threads other than the owner that may still touch this job.
  Job* older = nullptr; ///< The next in the pool's list.

  bool has_work() const { return load(next) < end && load(status) == 0; }

  /// Runs of indices keep a thread on adjacent rows, and shrink so that threads finish together.
  void work(int threads) {
    while (has_work()) {
      const int64_t share = (end - load(next)) / (int64_t{4} * threads);
      const int64_t count = share > 1 ? share : 1;
      const int64_t first = fetch_add(next, count);
      for (int64_t index = first; index < first + count && index < end; ++index) {
        const int code = hooks::do_task(context, task, static_cast<int>(index), closure);
        if (code != 0) replace(status, 0, code);
        if (load(status) != 0) return;
      }
    }
  }
};

int limited(int threads) {
  return threads < 1 ? 1 : threads > max_threads ? max_threads : threads;
}

int default_thread_count() {
  const char* setting = libc::getenv("HL_NUM_THREADS");
  if (setting != nullptr && libc::atoi(setting) > 0) return libc::atoi(setting);
  uint64_t allowed[128] = {};
  libc::sched_getaffinity(0, sizeof allowed, allowed);
  int count = 0;
  for (const uint64_t word : allowed) count += __builtin_popcountll(word);
  return count;
}

class Pool {
public:
  int size() {
    if (load(size_) == 0) replace(size_, 0, limited(default_thread_count()));
    return load(size_);
  }

  int resize(int threads) {
    const int previous = size();
    exchange(size_, limited(threads != 0 ? threads : default_thread_count()));
    return previous;
  }

  int run(Job& job) {
    const int threads = size();
    const bool shared = threads > 1 && job.end - job.next > 1;
    if (shared) publish(job, threads);
    job.work(threads);
    if (shared) {
      withdraw(job);
      helper_left_.wait_until([&] { return load(job.helpers) == 0; });
    }
    return job.status;
  }

  void stop() {
    exchange(stopping_, true);
    job_published_.notify();
    for (; started_ > 0; --started_) libc::pthread_join(workers_[started_ - 1], nullptr);
    exchange(stopping_, false);
  }

private:
  void publish(Job& job, int threads) {
    {
      const Lock lock(mutex_);
      job.older = newest_;
      newest_ = &job;
      // If no more threads can be started, those that exist do the work.
      while (started_ < threads - 1 &&
             libc::pthread_create(&workers_[started_], nullptr, serve, this) == 0) {
        ++started_;
      }
    }
    fetch_add(published_, 1U);
    job_published_.notify();
  }

  void withdraw(const Job& job) {
    const Lock lock(mutex_);
    Job** link = &newest_;
    while (*link != &job) link = &(*link)->older;
    *link = job.older;
  }

  /// The oldest job is the outermost loop, whose iterations are the largest pieces of work.
  Job* join() {
    const Lock lock(mutex_);
    if (load(busy_) >= size() - 1) return nullptr;
    Job* oldest = nullptr;
    for (Job* job = newest_; job != nullptr; job = job->older) {
      if (job->has_work()) oldest = job;
    }
    if (oldest != nullptr) {
      fetch_add(oldest->helpers, 1);
      fetch_add(busy_, 1);
    }
    return oldest;
  }

  void leave(Job& job) {
    fetch_add(busy_, -1);
    fetch_add(job.helpers, -1);
    helper_left_.notify();
  }

  static void* serve(void* self) {
    Pool& pool = *static_cast<Pool*>(self);
    while (!load(pool.stopping_)) {
      const unsigned seen = load(pool.published_);
      while (Job* job = pool.join()) {
        job->work(pool.size());
        pool.leave(*job);
      }
      pool.job_published_.wait_until(
          [&] { return load(pool.published_) != seen || load(pool.stopping_); });
    }
    return nullptr;
  }

  Mutex mutex_; ///< Guards the list of jobs and the workers.
  Job* newest_ = nullptr;
  libc::Thread workers_[max_threads] = {};
  int started_ = 0;

  int size_ = 0;
  int busy_ = 0; ///< Workers in a job. After the pool shrinks, this keeps the spare ones idle.
  unsigned published_ = 0;
  bool stopping_ = false;
  Event job_published_;
  Event helper_left_;
};

constinit Pool pool;

} // namespace

int parallel_for(void* context, Task task, int min, int extent, uint8_t* closure) {
  return extent > 0 ? hooks::do_par_for(context, task, min, extent, closure) : 0;
}

int defaults::do_task(void* context, Task task, int index, uint8_t* closure) {
  return task(context, index, closure);
}

int defaults::do_par_for(void* context, Task task, int min, int extent, uint8_t* closure) {
  Job job{context, task, closure, min, int64_t{min} + extent};
  return pool.run(job);
}

int thread_count() {
  return pool.size();
}

int set_thread_count(int count) {
  return pool.resize(count);
}

void stop_threads() {
  pool.stop();
}

} // namespace sylvite::runtime
