#include "frontend/tuner/search/child.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <system_error>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sylvite::tuner {
namespace {

// A signal's handler belongs to the whole process, so searches on several threads share these.
std::atomic<bool> interrupted;
std::mutex scopes_mutex;
int scope_count = 0;
struct sigaction former_action;

[[noreturn]] void be_child(const std::function<void()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    std::signal(fault, SIG_DFL);
  std::signal(SIGINT, SIG_IGN);
  work();
  _exit(0);
}

} // namespace

SharedMemory::SharedMemory(size_t size) : size_(size + 1) {
  void* const address =
      mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(address);
}

SharedMemory::~SharedMemory() {
  munmap(data_, size_);
}

Child::Child(const std::function<void()>& work) {
  // A child that calls `exit` must not write our output a second time.
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ == 0) be_child(work);
}

Child::~Child() {
  send(SIGKILL);
  while (!ending_ && waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<int> Child::ending() {
  if (int status = 0; !ending_ && waitpid(id_, &status, WNOHANG) != 0)
    ending_ = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return ending_;
}

void Child::suspend() const {
  send(SIGSTOP);
}

void Child::resume() const {
  send(SIGCONT);
}

/// The number of a process that has been waited for may be another's by now.
void Child::send(int signal) const {
  if (!ending_) kill(id_, signal);
}

InterruptScope::InterruptScope() {
  const std::lock_guard lock(scopes_mutex);
  if (scope_count++ > 0) return;
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, &former_action);
}

InterruptScope::~InterruptScope() {
  const std::lock_guard lock(scopes_mutex);
  if (--scope_count > 0) return;
  sigaction(SIGINT, &former_action, nullptr);
  interrupted = false;
}

bool InterruptScope::is_interrupted() {
  return interrupted;
}

} // namespace sylvite::tuner
