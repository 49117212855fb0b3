#include "ir/core/large_stack.h"

#include "ir/core/diagnostic.h"

#include <pthread.h>

#include <exception>
#include <system_error>

namespace sylvite::ir {
namespace {

/// Only the pages that are used take memory. ASan makes frames several times as large.
#ifdef __SANITIZE_ADDRESS__
constexpr size_t stack_bytes = size_t{1024} << 20;
#else
constexpr size_t stack_bytes = size_t{256} << 20;
#endif

thread_local bool is_on_large_stack = false;

struct Job {
  const std::function<void()>& work;
  std::exception_ptr error;
};

void* run(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  is_on_large_stack = true;
  try {
    job.work();
  } catch (...) {
    job.error = std::current_exception();
  }
  return nullptr;
}

} // namespace

void run_on_large_stack(const std::function<void()>& work) {
  if (is_on_large_stack) return work();
  Job job{work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    fail(
        {.message = "cannot start the compiler's thread: " + std::generic_category().message(error),
         .help = "it needs 256 MiB of addresses for its stack; see `ulimit -v` and `ulimit -u`"});
  }
  pthread_join(thread, nullptr);
  if (job.error) std::rethrow_exception(job.error);
}

} // namespace sylvite::ir
