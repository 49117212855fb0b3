// Runs work in a copy of this process, so that a crash or a hang there costs nothing here.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>

namespace sylvite::tuner {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Zeroed memory that a child's writes to are seen here.
class SharedMemory {
public:
  explicit SharedMemory(size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::byte* data() const { return data_; }

private:
  size_t size_;
  std::byte* data_;
};

struct Ending {
  bool was_stopped = false;
  int signal = 0; ///< Unless 0, what killed it.
};

/// Waits for the child, and ends it as soon as `must_stop` holds. The work must not throw.
Ending run_in_child(const std::function<void()>& work, const std::function<bool()>& must_stop);

/// While one lives, the first Ctrl-C is only noted.
class InterruptScope {
public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  static bool is_interrupted();
};

} // namespace sylvite::tuner
