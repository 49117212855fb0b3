// Runs work in a copy of this process, so that a crash or a hang there costs nothing here.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>

namespace sylvite::tuner {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds polling_interval{2};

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

/// A copy of this process, which is ended with this object.
class Child {
public:
  /// The work must not throw.
  explicit Child(const std::function<void()>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Once it has ended, the signal that killed it, or 0.
  std::optional<int> ending();
  void suspend() const;
  void resume() const;

private:
  void send(int signal) const;

  int id_;
  std::optional<int> ending_;
};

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
