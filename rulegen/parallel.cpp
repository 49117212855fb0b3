#include "rulegen/parallel.h"

#include "ir/core/large_stack.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace sylvite::rulegen {

void in_parallel(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  if (jobs == 0) jobs = std::max(std::thread::hardware_concurrency(), 1U);
  std::atomic<size_t> next = 0;
  const std::function<void()> take_turns = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min<size_t>(jobs, count)) {
    workers.push_back(std::async(std::launch::async, ir::run_on_large_stack, take_turns));
  }
  for (std::future<void>& worker : workers) worker.get();
}

} // namespace sylvite::rulegen
