// The default allocator, and its pool of large blocks.
#include "codegen/runtime/hooks.h"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>
#include <span>
#include <thread>
#include <vector>

namespace sylvite::runtime {
namespace {

/// Allocates and frees at random, and returns whether each block was aligned and kept its marks.
bool churn(unsigned seed, size_t most_live) {
  std::mt19937 random(seed);
  std::vector<std::span<size_t>> live;
  bool sound = true;
  for (int step = 0; step < 2000 || !live.empty(); ++step) {
    if (step < 2000 && live.size() < most_live && random() % 4 != 0) {
      const size_t words = 1 + random() % 40'000;
      const std::span block(static_cast<size_t*>(defaults::malloc(nullptr, 8 * words)), words);
      sound = sound && std::bit_cast<uintptr_t>(block.data()) % 128 == 0;
      block.front() = block.back() = words;
      live.push_back(block);
    } else if (!live.empty()) {
      std::swap(live[random() % live.size()], live.back());
      const std::span block = live.back();
      sound = sound && block.front() == block.size() && block.back() == block.size();
      block.front() = block.back() = 0;
      defaults::free(nullptr, block.data());
      live.pop_back();
    }
  }
  return sound;
}

TEST_CASE("blocks are aligned and apart, on two threads and past the pool's count") {
  bool other_is_sound = false;
  std::thread other([&] { other_is_sound = churn(1, 8); });
  CHECK(churn(2, 600));
  other.join();
  CHECK(other_is_sound);
}

TEST_CASE("a large block that is allocated again has its pages already") {
  constexpr size_t bytes = 48 << 20;
  const auto faults_of_filling = [] {
    rusage before{}, after{};
    getrusage(RUSAGE_SELF, &before);
    defaults::free(nullptr, std::memset(defaults::malloc(nullptr, bytes), 1, bytes));
    getrusage(RUSAGE_SELF, &after);
    return after.ru_minflt - before.ru_minflt;
  };
  faults_of_filling();
  CHECK(faults_of_filling() < 8);
}

TEST_CASE("a block too large for the pool can be allocated and freed") {
  constexpr size_t bytes = size_t{1200} << 20;
  auto* const block = static_cast<char*>(defaults::malloc(nullptr, bytes));
  REQUIRE(block != nullptr);
  block[0] = block[bytes - 1] = 1;
  defaults::free(nullptr, block);
}

} // namespace
} // namespace sylvite::runtime
