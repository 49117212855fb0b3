// Loads and stores of every shape, against buffers that end at pages which may not be touched.
#include "codegen/kernel.h"

#include "codegen/jit.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

namespace sylvite::testing {
namespace {

/// One page of random words between two that fault.
class GuardedPage {
public:
  explicit GuardedPage(unsigned seed)
      : start_(static_cast<char*>(
            mmap(nullptr, 3 * bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    REQUIRE(mprotect(start_ + bytes_, bytes_, PROT_READ | PROT_WRITE) == 0);
    std::ranges::generate(words(), std::mt19937(seed));
  }
  GuardedPage(const GuardedPage&) = delete;
  GuardedPage& operator=(const GuardedPage&) = delete;
  ~GuardedPage() { munmap(start_, 3 * bytes_); }

  std::span<uint16_t> words() const {
    return {reinterpret_cast<uint16_t*>(start_ + bytes_), bytes_ / sizeof(uint16_t)};
  }

private:
  size_t bytes_ = sysconf(_SC_PAGESIZE);
  char* start_;
};

struct Copy {
  int from;
  int from_step;
  int to;
  int to_step;
  int lanes;
  int active; ///< Later lanes are masked off.
};

std::string text_of(const Copy& copy) {
  const auto ramp = [&](int first, int step) {
    return fmt::format("ramp({}, {}, {})", first, step, copy.lanes);
  };
  const std::string from = ramp(copy.from, copy.from_step);
  const std::string to = ramp(copy.to, copy.to_step);
  if (copy.active == copy.lanes) return fmt::format("to[{}] = from[{}];\n", to, from);
  return fmt::format("to[{0}] = masked_load(from, {1}, {2} < {3}) if {2} < {3};\n", to, from,
                     ramp(0, 1), copy.active);
}

/// The first place from which these lanes end at an end of the page.
int start_for(int step, int lanes, int size, bool at_top) {
  const int reach = step * (lanes - 1);
  return at_top ? size - 1 - std::max(reach, 0) : -std::min(reach, 0);
}

TEST_CASE("vector accesses of any stride touch nothing beyond their first and last lanes") {
  const GuardedPage from(1);
  const GuardedPage to(2);
  const int size = static_cast<int>(to.words().size());
  for (const int step : {1, -1, 2, -2, 3, 4, -4, 5, 0}) {
    for (const auto& [lanes, active] : {std::pair{2, 2}, {7, 7}, {16, 16}, {16, 5}}) {
      std::string text = "let from: const u16[] = in; let to: u16[] = out;\n";
      std::vector expected(to.words().begin(), to.words().end());
      for (const bool at_top : {false, true}) {
        const int start = start_for(step, active, size, at_top);
        const int middle = size / 2 + (at_top ? 20 : -20);
        for (const Copy& copy : {Copy{start, step, middle, 1, lanes, active},
                                 Copy{middle, 1, start, step, lanes, active}}) {
          text += text_of(copy);
          for (int lane = 0; lane < active; ++lane) {
            expected[copy.to + lane * copy.to_step] =
                from.words()[copy.from + lane * copy.from_step];
          }
        }
      }
      INFO(text);
      Kernel kernel(text);
      JITUserContext context;
      const std::array<const void*, 2> arguments{from.words().data(), to.words().data()};
      REQUIRE(codegen::JitFunction(kernel.module, get_host_target()).run(context, arguments) == 0);
      CHECK(std::ranges::equal(expected, to.words()));
    }
  }
}

TEST_CASE("strided loads that start near each other share dense loads, which stay in bounds") {
  const GuardedPage from(3);
  const int size = static_cast<int>(from.words().size());
  const std::array offsets{0, 1, 2, 4, size - 48, size - 47, size - 46};
  std::string text = "let from: const u16[] = in; let to: u16[] = out;\n";
  std::vector<uint16_t> expected;
  for (const int offset : offsets) {
    text += text_of({offset, 3, static_cast<int>(expected.size()), 1, 16, 16});
    for (int lane = 0; lane < 16; ++lane) expected.push_back(from.words()[offset + 3 * lane]);
  }
  Kernel kernel(text);
  std::vector<uint16_t> actual(expected.size());
  JITUserContext context;
  const std::array<const void*, 2> arguments{from.words().data(), actual.data()};
  REQUIRE(codegen::JitFunction(kernel.module, get_host_target()).run(context, arguments) == 0);
  CHECK(actual == expected);
  CHECK(kernel.assembly(Target("arm-64-linux")).find("ld3") != std::string::npos);
}

TEST_CASE("gathers and scatters follow their indices, and a masked lane reads as zero") {
  Kernel kernel(R"(
    let places = exact(in[ramp(0, 1, 4)]);
    out[ramp(0, 1, 4)] = in[places + broadcast(4, 4)];
    out[places + broadcast(4, 4)] = in[ramp(4, 1, 4)];
    out[ramp(8, 1, 4)] = masked_load(in, places*100000000 + 5, places == 0);
    out[ramp(12, 1, 3)] = in[ramp(4, exact(in[3]), 3)];
    out[15] = masked_load(in, 1000000000, in[0] == 0);)");
  using namespace std::string_literals;
  for (const Target& target : runnable_targets()) {
    CHECK(kernel.run(target, "\2\0\3\1abcd"s, 16) == "cadbbdac\0b\0\0abc\0"s);
  }
}

TEST_CASE("a load sees the stores before it, and stays under its guard") {
  Kernel kernel(R"(
    out[0] = 1;
    for i in [1, 4] {
      out[i] = out[0] + 1;
      out[0] = out[0]*2;
      if in[0] == 0 { out[5] = in[2000000000]; }
      out[6] = if_then_else(in[0] == 0, in[2000000000], out[0]);
    }
    for j in [1, exact(in[0]) - 1] { out[5] = in[2000000000]; })");
  CHECK(kernel.run(get_host_target(), "\1", 7) == std::string{16, 2, 3, 5, 9, 0, 16});
}

TEST_CASE("atomic stores lose no update, even when lanes share a place") {
  Kernel kernel(R"(
    let counts: i32[] = out;
    allocate sums: f32[2] stack;
    sums[ramp(0, 1, 2)] = 0.0;
    parallel i in [0, 19999] {
      atomic counts[0] = counts[0] + 1;
      atomic counts[1] = max(i32(i), counts[1]);
      alias places = ramp(i, 1, 3)%2;
      atomic counts[places + 2] = counts[places + 2] - 2;
      atomic sums[places] = sums[places] + 0.5 if ramp(0, 1, 3) < 2;
    }
    counts[ramp(4, 1, 2)] = i32(sums[ramp(0, 1, 2)]);)");
  for (const Target& target : runnable_targets()) {
    std::array<int32_t, 6> counts{};
    std::memcpy(counts.data(), kernel.run(target, "", sizeof counts).value().data(), sizeof counts);
    CHECK(counts == std::array{20000, 19999, -60000, -60000, 10000, 10000});
  }
}

} // namespace
} // namespace sylvite::testing
