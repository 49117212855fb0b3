// The search that measures. An extern function makes chosen trials misbehave, and ends the search
// with Ctrl-C, so that nothing here depends on how fast the machine is.
#include "tuner/support.h"

#include <atomic>
#include <csignal>

#include <sys/mman.h>
#include <unistd.h>

namespace {

enum class Act { Behave, Crash, Hang, Lie, Interrupt };

/// What each trial does, starting with that of the unscheduled pipeline.
std::vector<Act> acts;
pid_t tuner_process = 0;

std::atomic<size_t>& trials_begun() {
  static void* const shared =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return *static_cast<std::atomic<size_t>*>(shared);
}

} // namespace

extern "C" int scripted_offset(int honest) {
  if (getpid() == tuner_process) return honest;
  static const Act act = acts[std::min(trials_begun()++, acts.size() - 1)];
  if (act == Act::Crash) std::raise(SIGSEGV);
  if (act == Act::Interrupt) kill(tuner_process, SIGINT);
  while (act == Act::Hang || act == Act::Interrupt) pause();
  return act == Act::Lie ? honest + 1 : honest;
}

namespace calls {
using namespace sylvite;
HalideExtern_1(int, scripted_offset, int);
} // namespace calls

namespace sylvite::testing {
namespace {

/// Returns what the tuner printed, after checking the pipeline that it left.
std::string search_with(const std::vector<Act>& script, Extra extra = {}) {
  acts = script;
  tuner_process = getpid();
  trials_begun() = 0;

  const Buffer<uint8_t> input = random_buffer<uint8_t>({130, 66}, 1);
  Func offset("offset"), across("across"), output("output");
  offset() = calls::scripted_offset(1);
  across(x, y) = cast<int>(input(x, y)) + input(x + 2, y);
  output(x, y) = across(x, y) * across(x, y + 2) + offset();
  offset.compute_root();
  output.set_estimates({{0, 128}, {0, 64}});

  extra.insert({{"budget_seconds", "600"}, {"seed", "5"}, {"quiet", "0"}});
  std::string printed = errors_of([&] { tune(output, extra, get_host_target()); });
  const auto sum_at = [&](int i, int j) { return input(i, j) + input(i + 2, j); };
  check_values<int>(output.realize({128, 64}),
                    [&](int i, int j) { return sum_at(i, j) * sum_at(i, j + 2) + 1; });
  return printed;
}

using enum Act;

TEST_CASE("Ctrl-C ends the search with the best so far, and the former handler comes back") {
  static std::atomic<int> own_handler_ran;
  const auto former = std::signal(SIGINT, [](int) { ++own_handler_ran; });
  const std::string printed = search_with({Behave, Behave, Behave, Behave, Interrupt});
  INFO(printed);
  CHECK(contains(printed, "1 schedule, best "));
  CHECK(contains(printed, "interrupted after 4 schedules: best "));
  CHECK(trials_begun() == 5);
  CHECK_FALSE(contains(printed, "warning"));
  CHECK(own_handler_ran == 0);
  std::raise(SIGINT);
  CHECK(own_handler_ran == 1);
  std::signal(SIGINT, former);
}

TEST_CASE("a crash, a hang and wrong values cost one candidate each, and faults are reported") {
  const std::string printed = search_with({Behave, Crash, Hang, Lie, Behave, Interrupt});
  INFO(printed);
  CHECK(contains(printed, "compiler fault"));
  CHECK(contains(printed, "crashed while it was run: Segmentation fault"));
  CHECK(contains(printed, "differs at 8192 of 8192 points"));
  CHECK(contains(printed, "pipeline.get_func("));

  CHECK(contains(printed, "interrupted after 5 schedules"));
  CHECK(trials_begun() == 6);
  CHECK_FALSE(contains(printed, "schedules: best none"));
}

TEST_CASE(
    "the model's choice stands if the unscheduled pipeline cannot run, or outlasts the budget") {
  CHECK(contains(search_with({Crash}), "the unscheduled pipeline cannot run here"));
  CHECK(contains(search_with({Hang}, {{"budget_seconds", "0.1"}}),
                 "before the unscheduled pipeline had run"));
}

TEST_CASE("estimates that no memory could hold are not run") {
  Blur blur;
  blur.input.set_estimates({{0, 9000002}, {0, 9000002}});
  blur.output.set_estimates({{0, 9000000}, {0, 9000000}});
  const auto search = [&] {
    tune(blur.output, {{"budget_seconds", "600"}, {"quiet", "0"}}, get_host_target());
  };
  CHECK(contains(errors_of(search), "too large to run here"));
}

} // namespace
} // namespace sylvite::testing
