// The back end against the evaluator, for every operator and type.
#include "codegen/kernel.h"

#include <doctest/doctest.h>

#include <array>

namespace sylvite::testing {
namespace {

using namespace ir::types;
using enum ir::Op;
using ir::Expr;

constexpr std::array all_types{boolean, i8,      i16, i32,  i64, u8,  u16,  u32,   u64,
                               exact,   exact64, f16, bf16, f32, f64, real, real64};

void add_casts(Comparison& test, Expr x) {
  ir::Arena& arena = test.arena();
  const ir::Type from = x.type();
  for (const ir::Type element : all_types) {
    const ir::Type to = element.with_lanes(from.lanes);
    test.add(arena.make(Cast, to, {x}));
    if (to.bits == from.bits && !to.is_floating() && from.storage() == from) {
      test.add(arena.make(Reinterpret, to, {x}));
    }
  }
  if (from.is_exact()) test.add(arena.make(Data, from.storage(), {x}));
  if (from.is_bool()) return;
  for (const ir::Type to : {u8, i16, u32}) {
    test.add(arena.make(SaturatingCast, to.with_lanes(from.lanes), {x}));
  }
}

void add_integer_operators(Comparison& test, Expr x, Expr y, Expr z) {
  ir::Arena& arena = test.arena();
  const ir::Type type = x.type();
  for (const ir::Op op : {BitNot, Popcount, CountLeadingZeros, CountTrailingZeros}) {
    test.add(arena.make(op, {x}));
  }
  for (const ir::Op op : {BitAnd, BitOr, BitXor, SaturatingAdd, SaturatingSub, HalvingAdd,
                          HalvingSub, RoundingHalvingAdd}) {
    test.add(arena.make(op, {x, y}));
  }
  for (const int divisor : {0, 1, -1, 7, -7, 16}) {
    for (const ir::Op op : {Div, Mod}) test.add(arena.make(op, {x, arena.literal(type, divisor)}));
  }
  if (type.is_exact() && type.is_vector()) return;

  const ir::Type signed_type = type.with_kind(ir::Kind::Int);
  const Expr forwards = arena.make(BitAnd, {z, arena.literal(type, type.bits / 2 - 1)});
  const Expr either_way = arena.make(
      Sub, {arena.make(Cast, signed_type, {forwards}), arena.literal(signed_type, type.bits / 4)});
  for (const ir::Op op : {Shl, Shr, RoundingShiftRight}) {
    for (const Expr amount : {forwards, either_way, arena.literal(signed_type, -3)}) {
      test.add(arena.make(op, {x, amount}));
    }
  }
  if (!type.is_wrapping() || type.bits == 64) return;
  for (const ir::Op op : {WideningAdd, WideningSub, WideningMul}) test.add(arena.make(op, {x, y}));
  for (const ir::Op op : {MulShiftRight, RoundingMulShiftRight}) {
    test.add(arena.make(op, {x, y, arena.literal(type, type.bits - 1)}));
  }
}

void add_operators(Comparison& test, ir::Type type) {
  ir::Arena& arena = test.arena();
  const Expr x = test.input(type);
  const Expr y = test.input(type);
  const Expr z = test.input(type);
  add_casts(test, x);
  for (const ir::Op op : {Min, Max, Eq, Ne, Lt, Le}) test.add(arena.make(op, {x, y}));
  test.add(arena.make(Select, {arena.make(Lt, {x, y}), z, x}));
  if (type.is_bool()) {
    for (const ir::Op op : {And, Or}) test.add(arena.make(op, {x, arena.make(Not, {y})}));
    return;
  }
  for (const ir::Op op : {Add, Sub, Mul, Div, Absd}) test.add(arena.make(op, {x, y}));
  test.add(arena.make(Abs, {x}));
  if (type.kind != ir::Kind::Real) test.add(arena.make(Mod, {x, y}));
  if (type.is_integer()) return add_integer_operators(test, x, y, z);
  for (const ir::Op op : {Neg, Sqrt, Floor, Ceil, Round, Trunc}) test.add(arena.make(op, {x}));
  test.add(arena.make(Fma, {x, y, z}));
}

void add_vector_operators(Comparison& test, ir::Type element) {
  ir::Arena& arena = test.arena();
  const Expr twelve = test.input(element.with_lanes(12));
  const Expr five = test.input(element.with_lanes(5));
  const Expr one = test.input(element);
  test.add(arena.make(Broadcast, element.with_lanes(3), {one}));
  test.add(arena.make(Shuffle, element, {five}, arena.lanes_payload({3})));
  test.add(arena.make(Shuffle, element.with_lanes(7), {five, one, twelve},
                      arena.lanes_payload({17, 5, 0, 4, 6, 5, 11})));
  if (!element.is_bool()) {
    test.add(arena.make(Ramp, element.with_lanes(6), {one, test.input(element)}));
  }
  std::vector<ir::Op> reductions{ReduceAdd, ReduceMin, ReduceMax};
  if (element.is_bool()) reductions = {ReduceAnd, ReduceOr};
  if (element.storage() == element && !element.is_bool()) reductions.push_back(ReduceMul);
  for (const ir::Op op : reductions) {
    for (const int lanes : {1, 3, 4}) test.add(arena.make(op, element.with_lanes(lanes), {twelve}));
  }
}

void check_every_type(void (*add)(Comparison&, ir::Type), int lanes) {
  Comparison test;
  for (const ir::Type type : all_types) add(test, type.with_lanes(lanes));
  test.check(runnable_targets());
}

TEST_CASE("scalar operators agree with the evaluator") {
  check_every_type(add_operators, 1);
}

TEST_CASE("operators on vectors agree with the evaluator") {
  check_every_type(add_operators, 4);
}

TEST_CASE("ramps, shuffles and reductions agree with the evaluator") {
  check_every_type(add_vector_operators, 1);
}

TEST_CASE("reinterpreting may change the count of lanes") {
  Comparison test;
  const Expr bytes = test.input(u8.with_lanes(8));
  test.add(test.arena().make(Reinterpret, i64, {bytes}));
  test.add(test.arena().make(Reinterpret, u16.with_lanes(4), {bytes}));
  test.add(test.arena().make(Reinterpret, i8.with_lanes(4), {test.input(f32)}));
  test.check({get_host_target()});
}

} // namespace
} // namespace sylvite::testing
