// What programs written for Halide rely on beyond the language: helpers, devices and checks.
#include "support.h"

namespace sylvite::testing {
namespace {

struct Fixture {
  Var x{"x"}, y{"y"};
  Func g{"g"}, out{"out"};
  ImageParam in{Int(32), 1, "in"};
  Buffer<int> data = uniform_buffer<int>({40}, -999, 999, 1);
  Target target = get_jit_target_from_environment();

  /// The first and the last point that an output of 20 reads, at that index.
  std::pair<int, int> region_read(const Expr& index) {
    Func reader = lambda(x, in(index));
    in.reset();
    reader.infer_input_bounds({20});
    return {in.get().left(), in.get().right()};
  }
};

/// Doubles its input by way of memory from the context's allocator.
int doubled(JITUserContext* context, halide_buffer_t* input, halide_buffer_t* output) {
  if (input->is_bounds_query() || output->is_bounds_query()) return 0;
  Runtime::Buffer<int> result(*output);
  auto* const held = static_cast<int*>(context->handlers.custom_malloc(context, sizeof(int)));
  result.for_each_element([&](int i) {
    *held = Runtime::Buffer<int>(*input)(i);
    result(i) = 2 * *held;
  });
  context->handlers.custom_free(context, held);
  return 0;
}

TEST_CASE_FIXTURE(Fixture, "an index has the bounds of its checked, promised or counted value") {
  CHECK(region_read(require(x >= 0, x + 1, "negative")) == std::pair(1, 20));
  CHECK(region_read(unsafe_promise_clamped(cast<uint8_t>(data(x)), Expr(), 99)) ==
        std::pair(0, 99));
  CHECK(region_read(unsafe_promise_clamped(x, Expr(), Expr())) == std::pair(0, 19));
  CHECK(region_read(rounding_shift_right(x, 2)) == std::pair(0, 5));
  CHECK(region_read(popcount(cast<uint8_t>(data(x)))) == std::pair(0, 8));
  CHECK(region_read(count_trailing_zeros(cast<int16_t>(data(x)))) == std::pair(0, 16));
}

TEST_CASE_FIXTURE(Fixture, "a target can ask for promises to be checked") {
  Param<int> last("last", 19);
  g(x) = data(unsafe_promise_clamped(2 * x, 0, 2 * last));
  out(x) = unsafe_promise_clamped(cast<float>(g(x)), -999.0f, 999.0f);
  SUBCASE("serial") {}
  SUBCASE("in vectors") {
    out.vectorize(x, 4);
  }
  const Target checking = target.with_feature(Target::CheckUnsafePromises);
  check_values<float>(out.realize({20}, checking), [&](int i) { return data(2 * i); });
  last.set(18);
  CHECK(contains(message_of<RuntimeError>([&] { out.realize({20}, checking); }),
                 "given 38, which is not in [0, 36]"));
}

TEST_CASE_FIXTURE(Fixture, "a buffer whose values are on a device is refused") {
  out(x) = in(x);
  in.set(data);
  CHECK(contains(message_of<Error>([&] { data.copy_to_device(DeviceAPI::CUDA, target); }),
                 "not supported"));
  data.set_device_dirty();
  CHECK(contains(message_of<Error>([&] { out.realize({4}); }), "newer values on a device"));

  Buffer<int> remote(nullptr, 40);
  remote.raw_buffer()->device = 1;
  in.set(remote);
  CHECK(contains(message_of<Error>([&] { out.realize({4}); }), "only on a device"));
}

TEST_CASE_FIXTURE(Fixture, "a Parameter stands for its image, and a context has every handler") {
  in.set(data);
  g.define_extern("doubled", {user_context_value(), in.parameter()}, Int(32), 1);
  out(x) = g(x) + in(x);
  out.prefetch(in.parameter(), x, x, 4);
  Pipeline pipeline(out);
  pipeline.set_jit_externs({{"doubled", JITExtern(doubled)}});
  check_values<int>(pipeline.realize({40}), [&](int i) { return 3 * data(i); });
}

TEST_CASE_FIXTURE(Fixture, "a Func can be held to its types alone, or to its dimensions alone") {
  Func typed(Float(32), AnyDims, "typed");
  Func flat(std::vector<Type>{}, 1, "flat");
  CHECK(typed.type() == Float(32));
  CHECK(flat.dimensions() == 1);
  check_refused([&] { typed(x) = x; }, "has type float32");
  check_refused([&] { flat(x, y) = x; }, "has 1 dimension");
  typed(x, y) += x;
  CHECK(typed.dimensions() == 2);
}

TEST_CASE_FIXTURE(Fixture, "a mistake within a conversion is reported at the user's line") {
  const RDom r(0, 4);
  g(x, y) = x;
  out(x) = {x, x};
  check_refused([&] { const Buffer<float> wrong = g.realize({2, 2}); }, "as a Buffer<float32>");
  check_refused([&] { const Buffer<int> two = out.realize({2}); }, "is not one Buffer");
  check_refused([&] { return g(x, r.y); }, "not a dimension");
}

TEST_CASE_FIXTURE(Fixture, "schedules and constraints that nothing could honour are refused") {
  SUBCASE("a loop that does not exist") {
    g(x) = x;
    out(x) = g(x);
    check_refused([&] { g.compute_at(out, y), out.compile_jit(); }, "no such loop");
  }
  SUBCASE("a region for only the second value of a Tuple") {
    out(x) = {x, x};
    out.output_buffers()[1].dim(0).set_min(4);
    CHECK(contains(message_of([&] { out.compile_jit(); }), "constrain the first"));
  }
}

TEST_CASE_FIXTURE(Fixture, "Halide's helpers make, read and compare expressions") {
  using namespace Internal;
  CHECK(as_const_int(make_const(Int(8), 200)) == -56);
  CHECK(as_const_uint(make_one(UInt(64))) == 1);
  CHECK(as_const_float(make_const(Float(16), 0.1)) == static_cast<double>(float16_t(0.1)));
  CHECK_FALSE(as_const_int(x));
  CHECK(is_const_zero(simplify(x + y - x - y)));
  CHECK(is_const(simplify(Expr(1.5f) * 2), 3));
  CHECK(equal(simplify(x + y), x + y));
  CHECK(equal(substitute("x", y * 2, x + y), y * 2 + y));
  CHECK(can_prove(x % 4 < 4));
  CHECK_FALSE(can_prove(x > 0));
  CHECK_THROWS_AS([] { _halide_internal_assert(false) << "mine"; }(), InternalError);
}

TEST_CASE_TEMPLATE("Halide's helpers divide as a pipeline does", T, int8_t, uint16_t, int64_t) {
  const Buffer<T> a = random_buffer<T>({300}, 2);
  const Buffer<T> b = random_buffer<T>({300}, 3);
  const Var x;
  Func out;
  out(x) = {a(x) / b(x), a(x) % b(x)};
  const Realization result = out.realize({300});
  check_values<T>(result[0], [&](int i) { return Internal::div_imp(a(i), b(i)); });
  check_values<T>(result[1], [&](int i) { return Internal::mod_imp(a(i), b(i)); });
}

} // namespace
} // namespace sylvite::testing
