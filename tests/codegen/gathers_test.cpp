// Vector loads from scattered places: tables, transposed tiles and the clamped edges of images.
#include "codegen/kernel.h"

#include "ir/algebra/builder.h"
#include "text.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace sylvite::testing {
namespace {

/// Stores vectors of `from`, which is random, end to end, and works out what they should be.
class Gathers {
public:
  explicit Gathers(int bits)
      : bytes_(bits / 8),
        text_(fmt::format("let from: const u{0}[] = in; let to: u{0}[] = out;\n", bits)) {
    std::ranges::generate(input_, std::mt19937(bits));
  }

  int byte(int at) const { return static_cast<uint8_t>(input_[at]); }

  /// `{0}` in the index stands for the count of lanes.
  void add(int lanes, const std::string& index, auto place_of_lane) {
    text_ += fmt::format("to[ramp({}, 1, {})] = from[{}];\n", expected_.size() / bytes_, lanes,
                         fmt::format(fmt::runtime(index), lanes));
    for (int lane = 0; lane < lanes; ++lane)
      expected_ += input_.substr(static_cast<size_t>(place_of_lane(lane)) * bytes_, bytes_);
  }

  void check() const {
    Kernel kernel(text_);
    for (const Target& target : {get_host_target(), Target("arm-64-linux")}) {
      INFO(target.to_string(), " with elements of ", bytes_, " bytes");
      CHECK(kernel.run(target, input_, expected_.size()) == expected_);
    }
  }

  std::string assembly() const { return Kernel(text_).assembly(Target("x86-64-linux-avx2")); }

private:
  size_t bytes_;
  std::string text_;
  std::string input_ = std::string(16384, 0);
  std::string expected_;
};

TEST_CASE("a table's neighbouring entries reach the right lanes, however many are read") {
  for (const int bits : {8, 16, 32, 64}) {
    Gathers test(bits);
    for (const auto [lanes, neighbours] : {std::pair{16, 1}, {32, 2}, {6, 3}, {8, 7}}) {
      for (int next = 0; next < neighbours; ++next) {
        test.add(lanes, "exact(in[ramp(0, 1, {0})]) + " + std::to_string(next),
                 [&](int lane) { return test.byte(lane) + next; });
      }
    }
    test.add(8, "exact(i8(in[ramp(0, 1, {0})]))*3 + ramp(exact(in[9]) + 400, 2, {0})",
             [&](int lane) {
               return static_cast<int8_t>(test.byte(lane)) * 3 + test.byte(9) + 400 + 2 * lane;
             });
    test.add(8, "ramp(exact(in[3])*2 + 1, 1, {0})/2 + exact(in[exact(in[ramp(0, 1, {0})])])",
             [&](int lane) { return test.byte(3) + (lane + 1) / 2 + test.byte(test.byte(lane)); });
    test.add(4, "exact(in[ramp(0, 1, {0})]) + 255 - broadcast(exact(in[7]), {0})",
             [&](int lane) { return test.byte(lane) + 255 - test.byte(7); });
    test.check();
  }
}

TEST_CASE("gathers at the same indices take them out of their vector once, a word at a time") {
  Gathers test(32);
  for (const int table : {0, 300, 600})
    test.add(8, "exact(in[ramp(0, 1, {0})])*3 + " + std::to_string(table), std::identity());
  const std::string assembly = test.assembly();
  CHECK(occurrences(assembly, "vpextrq") == 2);
  CHECK(occurrences(assembly, "vpextrd") == 0);
}

TEST_CASE("the columns of a tile are transposed from its rows") {
  for (const int bits : {8, 16, 32}) {
    Gathers test(bits);
    const int side = bits == 32 ? 8 : 16;
    for (int column = 0; column < side; ++column) {
      test.add(side, fmt::format("ramp({}, exact(in[0] & 31), {})", column, side),
               [&](int lane) { return column + (test.byte(0) & 31) * lane; });
    }
    test.check();
    const std::string assembly = test.assembly();
    CHECK(occurrences(assembly, "vinsertps") + occurrences(assembly, "vpinsr") == 0);
  }
}

TEST_CASE("a small table of bytes is looked up by shuffles, up to its last entry") {
  std::string input(512, 0);
  std::ranges::generate(input, std::mt19937(1));
  for (const auto [first, size] : {std::pair{0, 256}, {3, 65}, {0, 7}}) {
    Kernel kernel(fmt::format(R"(
      allocate table: u8[{2}] stack;
      table[ramp(0, 1, {2})] = in[ramp(0, 1, {2})];
      for i in [0, 1] {{
        out[ramp(i*96, 1, 96)] = table[exact(min(in[ramp(i*96 + 256, 1, 96)], {1})) + {0}];
      }})",
                              first, size - 1, first + size));
    ir::Builder builder(kernel.arena);
    for_each_stmt(kernel.module.body, [&](ir::Stmt& stmt) {
      for_each_expr(stmt, [&](ir::Expr& e) { e = builder.simplify(e); });
    });
    std::string expected;
    for (const uint8_t place : input.substr(256, 192))
      expected += input[first + std::min<int>(place, size - 1)];
    for (const Target& target : runnable_targets())
      CHECK(kernel.run(target, input, 192) == expected);
    CHECK(occurrences(kernel.assembly(Target("x86-64-linux-avx2")), "vpinsrb") < 32);
    CHECK(occurrences(kernel.assembly(Target("arm-64-linux")), "tbl") > 0);
  }
}

TEST_CASE("a gather does not read for another whose index a store has changed") {
  Kernel kernel(R"(
    out[ramp(0, 1, 4)] = in[ramp(0, 1, 4)];
    out[ramp(0, 1, 4)] = in[exact(out[ramp(0, 1, 4)])];
    out[ramp(4, 1, 4)] = in[exact(out[ramp(0, 1, 4)]) + 1];)");
  CHECK(kernel.run(get_host_target(), {1, 2, 3, 4, 0, 9}, 8) ==
        std::string{2, 3, 4, 0, 4, 0, 9, 2});
}

TEST_CASE("a clamped vector has the right lanes inside, across and beyond each edge") {
  for (const int bits : {8, 32}) {
    Gathers test(bits);
    for (const int step : {1, 2, -1}) {
      for (int first = -20; first < 70; first += 9) {
        // The first lane is known only at run time.
        const std::string ramp =
            fmt::format("ramp(exact(in[0]) + {}, {}, 16)", first - test.byte(0), step);
        test.add(16, "max(min(" + ramp + ", 50), 0)*3 + 5",
                 [&](int lane) { return std::clamp(first + step * lane, 0, 50) * 3 + 5; });
      }
    }
    test.check();
  }
}

TEST_CASE("clamped loads are dense between the edges, and share one gather at them") {
  Gathers test(8);
  for (const int row : {0, 100, 200}) {
    test.add(32, "min(ramp(exact(in[0]), 1, {0}), 90) + " + std::to_string(row), std::identity());
  }
  const std::string assembly = test.assembly();
  CHECK(occurrences(assembly, "vpinsrb") < 32);
  CHECK(occurrences(assembly, "callq\tgather") == 3);
}

} // namespace
} // namespace sylvite::testing
