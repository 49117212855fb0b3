// Extern stages: what their C functions are asked and given, and pipelines in their place.
#include "support.h"

namespace {
/// The min and the extent of each dimension of each buffer that has been filled.
std::vector<std::vector<int>> filled;

int fill_with_x(halide_buffer_t* output) {
  Halide::Runtime::Buffer<int> to(*output);
  to.for_each_element([&](const int* point) { to(point) = point[0]; });
  std::vector<int>& shape = filled.emplace_back();
  for (int d = 0; d < to.dimensions(); ++d) shape.insert(shape.end(), {to.min(d), to.extent(d)});
  return 0;
}
} // namespace

extern "C" int any_region(halide_buffer_t* output) {
  return output->is_bounds_query() ? 0 : fill_with_x(output);
}

extern "C" int whole_blocks(halide_buffer_t* output) {
  if (!output->is_bounds_query()) return fill_with_x(output);
  halide_dimension_t& range = output->dim[0];
  const int end = (range.min + range.extent + 7) & ~7;
  range.min &= ~7;
  range.extent = end - range.min;
  return 0;
}

namespace sylvite::testing {
namespace {

struct Fixture {
  Var x{"x"}, y{"y"};
  Func source{"source"}, out{"out"};
  Buffer<int> data = uniform_buffer<int>({40}, -999, 999, 1);
  ImageParam in{Int(32), 1, "in"};

  Fixture() {
    filled.clear();
    in.set(data);
  }
};

TEST_CASE_FIXTURE(Fixture, "an extern stage can enlarge the region that it computes") {
  source.define_extern("whole_blocks", {}, Int(32), 2);
  out(x, y) = source(x + 3 + 8 * y, y);
  source.compute_at(out, y);
  check_values<int>(out.realize({6, 2}), [](int i, int j) { return i + 3 + 8 * j; });
  CHECK(filled == std::vector<std::vector<int>>{{0, 16, 0, 1}, {8, 16, 1, 1}});
}

TEST_CASE_FIXTURE(Fixture, "a serial dimension of an extern stage is a loop around its calls") {
  out.define_extern("any_region", {}, Int(32), {x, y});
  check_refused([&] { out.vectorize(x, 4); }, "a C function computes it");
  out.serial(y);
  check_values<int>(out.realize({5, 2}), [](int i, int) { return i; });
  CHECK(filled == std::vector<std::vector<int>>{{0, 5, 0, 1}, {0, 5, 1, 1}});
}

TEST_CASE("an extern stage with no schedule is skipped with the memoized Func that calls it") {
  const Var x;
  Func source, cached, result;
  source.define_extern("any_region", {}, Int(32), 1);
  cached(x) = source(x + 1);
  result(x) = cached(x);
  cached.compute_root().memoize();
  SUBCASE("serial") {}
  SUBCASE("in vectors") {
    cached.vectorize(x, 4);
  }
  for (const bool is_cached : {false, true}) {
    filled.clear();
    check_values<int>(result.realize({10}), [](int i) { return i + 1; });
    CHECK(filled.empty() == is_cached);
  }
}

TEST_CASE_FIXTURE(Fixture, "a pipeline can be the function of an extern stage") {
  ImageParam inner_input(Int(32), 1, "inner_input");
  Param<int8_t> gain("gain");
  Func inner("inner");
  inner(x) = inner_input(x + 2) * gain + data(x);

  std::vector<ExternFuncArgument> arguments{Func(in), cast<int8_t>(-3)};
  SUBCASE("with the context") {
    arguments.emplace_back(user_context_value());
  }
  SUBCASE("without it") {}
  source.define_extern("inner", arguments, Int(32), 1);
  out(x) = source(x + 1);
  Pipeline pipeline(out);
  pipeline.set_jit_externs({{"inner", JITExtern(inner)}});
  check_values<int>(pipeline.realize({30}), [&](int i) { return data(i + 3) * -3 + data(i + 1); });
  CHECK(message_of<RuntimeError>([&] { pipeline.realize({38}); }).find("`in`") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "an extern stage must pass what its pipeline takes") {
  source(x) = in(x);
  out.define_extern("inner", {1.0f}, Int(32), 1);
  Pipeline pipeline(out);
  pipeline.set_jit_externs({{"inner", JITExtern(source)}});
  CHECK(message_of([&] { pipeline.compile_jit(); }).find("float32") != std::string::npos);
  pipeline.set_jit_externs({{"inner", JITExtern(out)}});
  CHECK(message_of([&] { pipeline.compile_jit(); }).find("by itself") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "pipelines that are each other's extern stages are refused") {
  source.define_extern("second", {}, Int(32), 1);
  out.define_extern("first", {}, Int(32), 1);
  Pipeline first(source), second(out);
  first.set_jit_externs({{"second", JITExtern(second)}});
  second.set_jit_externs({{"first", JITExtern(first)}});
  check_refused([&] { first.compile_jit(); }, "is computed by itself");
  first.set_jit_externs({}); // Each would keep the other alive.
}

TEST_CASE_FIXTURE(Fixture, "code that cannot be loaded is refused at the user's line") {
  out.define_extern("no_such_function", {}, Int(32), 1);
  check_refused([&] { out.compile_jit(); }, "cannot find the extern function `no_such_function`");
  const Target other(get_host_target().arch == Target::ARM ? "x86-64-linux" : "arm-64-linux");
  check_refused([&] { out.compile_jit(other); }, "cannot run");
}

} // namespace
} // namespace sylvite::testing
