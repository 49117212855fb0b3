// The inner loop of the demo's mat-vec.
#include "demo/assembly.h"
#include "demo/mat_vec.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

namespace sylvite::apps {
namespace {

TEST_CASE("the mat-vec's inner loop does nothing for the vector that it could do before") {
  // The loop has eight vectors of weights, and two of sums.
  using Counts = std::map<std::string, int>;
  for (const auto& [name, expected] : std::map<std::string, Counts>{
           {"arm-64-linux-arm_dot_prod", {{"sdot", 8}, {"dup", 0}, {"ld1r", 0}}},
           {"x86-64-linux-avx512_zen4", {{"vpdpbusd", 8}, {"vpbroadcastd", 0}}},
           {"x86-64-linux-avx2", {{"vpmaddubsw", 8}, {"vpmaddwd", 8}, {"vpaddd", 10}}},
       }) {
    MatVec mat_vec(1024);
    const Target target(name);
    const MultiplyLoop loop =
        find_multiply_loop(mat_vec.in_integers(target), mat_vec.arguments(), target);
    for (const auto& [mnemonic, count] : expected) {
      const auto is_it = [&](const std::string& line) {
        return line.starts_with("  " + mnemonic + " ");
      };
      INFO(mnemonic, " on ", name);
      CHECK(std::ranges::count_if(loop.lines, is_it) == count);
    }
  }
}

} // namespace
} // namespace sylvite::apps
