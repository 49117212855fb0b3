// Arithmetic that changes width or interleaves, whose lanes AVX2 code keeps in an order of its own.
#include "codegen/kernel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

namespace sylvite::testing {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;
using ir::Type;

constexpr size_t slot_bytes = 256;

/// Random trees of casts, sums, choices and shuffles.
class Trees {
public:
  Trees(Kernel& kernel, unsigned seed) : kernel_(kernel), arena_(kernel.arena), random_(seed) {}

  Expr make(Type type, int depth) {
    if (depth == 0) return load(type);
    const auto operand = [&](Type of) { return make(of, depth - 1); };
    const Type other = pick_type(type.lanes);
    switch (random_() % 7) {
    case 0: return arena_.make(Op::Add, {operand(type), operand(type)});
    case 1: return arena_.make(Op::SaturatingCast, type, {operand(other)});
    case 2: {
      const Expr less = arena_.make(Op::Lt, {operand(other), load(other)});
      return arena_.make(Op::Select, {less, operand(type), load(type)});
    }
    case 3: {
      const int stride = 2 + static_cast<int>(random_() % 3);
      const auto phase = static_cast<int>(random_() % stride);
      const Expr all = load(type.with_lanes(type.lanes * stride));
      return shuffle(type, {all}, [&](int lane) { return lane * stride + phase; });
    }
    case 4: {
      const Type half = type.with_lanes(type.lanes / 2);
      return shuffle(type, {operand(half), operand(half)},
                     [&](int lane) { return lane % 2 * half.lanes + lane / 2; });
    }
    default: return arena_.make(Op::Cast, type, {operand(other)});
    }
  }

  Expr load(Type type) {
    return arena_.make(Op::Load, type, {ramp(random_() % 64, type.lanes)},
                       ir::payload_of(kernel_.in));
  }

  /// Each value has a slot of its own in the output.
  void store(Expr value) {
    ir::Block& body = kernel_.module.body;
    const size_t first = body.size() * slot_bytes / value.type().bytes();
    body.emplace_back(ir::Store{kernel_.out, {ramp(first, value.type().lanes)}, value});
  }

  Type pick_type(int lanes) {
    constexpr std::array types{u8, i8, u16, i16, u32, i32, i64};
    return types[random_() % types.size()].with_lanes(lanes);
  }

private:
  Expr ramp(size_t first, int lanes) {
    return arena_.make(Op::Ramp, exact.with_lanes(lanes),
                       {arena_.literal(exact, first), arena_.literal(exact, 1)});
  }

  Expr shuffle(Type type, std::initializer_list<Expr> operands, auto source) {
    std::vector<int> lanes;
    for (int lane = 0; lane < type.lanes; ++lane) lanes.push_back(source(lane));
    return arena_.make(Op::Shuffle, type, operands, arena_.lanes_payload(std::move(lanes)));
  }

  Kernel& kernel_;
  ir::Arena& arena_;
  std::mt19937 random_;
};

const Target avx2("x86-64-linux-avx2");

TEST_CASE("changes of width and interleavings keep their values when blocks are reordered") {
  std::string input(4096, 0);
  std::ranges::generate(input, std::mt19937(1));
  const Type bytes = u8.with_lanes(32);
  for (unsigned seed = 0; seed < 16; ++seed) {
    Kernel kernel;
    Trees trees(kernel, seed);
    trees.store(trees.make(trees.pick_type(32), 3));
    // These gain so much that the stores of the run are reordered whatever the tree loses.
    for (int copy = 0; copy < 24; ++copy) {
      const Expr byte = kernel.arena.make(Op::Add, {trees.load(bytes), trees.load(bytes)});
      const Expr wide = kernel.arena.make(Op::Cast, u16.with_lanes(32), {byte});
      trees.store(kernel.arena.make(Op::Cast, bytes, {wide}));
    }
    INFO("seed ", seed);
    const size_t size = kernel.module.body.size() * slot_bytes;
    CHECK(kernel.run(avx2, input, size) == kernel.run(Target("x86-64-linux-sse41"), input, size));
  }
}

TEST_CASE("bytes are widened, multiplied and packed with no move between blocks") {
  Kernel kernel(R"(
    out[ramp(0, 1, 32)] =
        saturating_cast<u8>((i32(in[ramp(0, 1, 32)])*1000 + i32(in[ramp(32, 1, 32)])*-777) >> 8);)");
  const std::string assembly = kernel.assembly(avx2);
  INFO(assembly);
  for (const char* move : {"vperm", "vextract", "vinsert"})
    CHECK(assembly.find(move) == std::string::npos);
}

} // namespace
} // namespace sylvite::testing
