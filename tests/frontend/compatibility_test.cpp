// The less common parts of Halide's API, with the values that Halide gives.
#include "scratch_folder.h"
#include "support.h"

#include <sylvite/internal/npy_format.h>

#include <bit>
#include <numeric>

namespace sylvite::testing {
namespace {

struct Fixture {
  Var x{"x"}, y{"y"};
  Func g{"g"}, out{"out"};
  Buffer<int> data = uniform_buffer<int>({40, 6}, -999, 999, 1);
  Target target = get_jit_target_from_environment();
};

/// Counts what a pipeline takes from the heap, and keeps its trace tags.
struct Observer : JITUserContext {
  Observer() {
    handlers.custom_malloc = [](JITUserContext* self, size_t bytes) {
      ++static_cast<Observer*>(self)->allocations;
      return std::aligned_alloc(128, (bytes + 127) / 128 * 128);
    };
    handlers.custom_free = [](JITUserContext*, void* memory) { std::free(memory); };
    handlers.custom_trace = [](JITUserContext* self, const halide_trace_event_t* event) {
      if (event->event != halide_trace_tag) return 0;
      static_cast<Observer*>(self)->tags.push_back(event->func +
                                                   (": " + std::string(event->trace_tag)));
      return 0;
    };
  }

  int allocations = 0;
  std::vector<std::string> tags;
};

TEST_CASE_FIXTURE(Fixture, "a scatter reads every value before it stores one") {
  const RDom r(0, 20);
  g(x, y) = {data(x, y), x};
  const Expr here = scatter(r, 39 - r);
  const Expr there = gather(39 - r, r);
  g(here, y) = {g(there, y)[1] + gather(100, 200), g(there, y)[0]};
  SUBCASE("serial") {}
  SUBCASE("in vectors and threads") {
    g.update().vectorize(r, 4).parallel(y);
  }
  const Realization result = g.realize({40, 6});
  check_values<int>(result[0], [](int i, int) { return 39 - i + (i < 20 ? 100 : 200); });
  check_values<int>(result[1], [&](int i, int j) { return data(39 - i, j); });
}

TEST_CASE_FIXTURE(Fixture, "a scatter that is malformed or races is refused") {
  const RDom r(0, 20);
  check_refused([&] { g(x) = gather(1, 2); }, "no `scatter` on the left");
  g(x) = 0;
  check_refused([&] { g(scatter(1, 2)) = gather(1, 2, 3); }, "differs in length");
  g(scatter(r, r + 1)) = gather(1, 2);
  check_refused([&] { g.update().parallel(r); }, "the same point");
}

TEST_CASE_FIXTURE(Fixture, "scatters and sums of halves can be atomic") {
  const RDom r(0, 1000);
  g(x) = 0;

  g(scatter(r * 0, 1)) = gather(g(1) + 1, g(0) + 2);
  g.update().atomic(true).parallel(r, 50);
  check_values<int>(g.realize({2}), [](int) { return 1500; });

  out(x) = float16_t(0);
  out(r % 4) += float16_t(1);
  out.update().atomic().vectorize(r, 8).parallel(r);
  CHECK(Buffer<float16_t>(out.realize({4})).all_equal(float16_t(250)));
}

TEST_CASE_FIXTURE(Fixture, "questions about the target are constants of each compilation") {
  const Expr is_strict = target_has_feature(Target::StrictFloat);
  out(x) = select(target_arch_is(target.arch) && target_os_is(target.os), target_bits(), 0) +
           select(is_strict, 1000, x * target_natural_vector_size<int16_t>());
  out.vectorize(x, target_natural_vector_size<int>()).specialize(is_strict);
  const int lanes = target.natural_vector_size<int16_t>();
  check_values<int>(out.realize({19}, target), [&](int i) { return 64 + i * lanes; });
  check_values<int>(out.realize({19}, target.with_feature(Target::StrictFloat)),
                    [](int) { return 1064; });
}

TEST_CASE_FIXTURE(Fixture, "an RDom and a specialization can read an element of an image") {
  Buffer<uint8_t> counts = uniform_buffer<uint8_t>({4}, 1, 40, 2);
  Param<int> which("which", 2);
  ImageParam flag(Int(32), 0, "flag");
  Buffer<int> flag_value = Buffer<int>::make_scalar().fill(1);
  flag.set(flag_value);
  const RDom r(0, counts(which));
  out(y) = sum(data(r, y));
  out.specialize(flag() > 0).vectorize(y, 2);
  out.specialize_fail("the flag is down");
  check_values<int>(out.realize({6}),
                    [&](int j) { return std::accumulate(&data(0, j), &data(counts(2), j), 0); });

  flag_value() = 0;
  CHECK(contains(message_of<RuntimeError>([&] { out.realize({6}); }), "the flag is down"));
  which.set(4);
  CHECK(contains(message_of<RuntimeError>([&] { out.realize({6}); }), "lacks the element"));
}

TEST_CASE_FIXTURE(Fixture, "small storage stays off the heap if it is bounded or asked to") {
  g(x) = x * 3;
  out(x) = g(x) + g(x + 1);
  g.compute_root();
  Observer observer;
  const auto allocations_for = [&](int size) {
    check_values<int>(out.realize(&observer, {size}), [](int i) { return 6 * i + 3; });
    return std::exchange(observer.allocations, 0);
  };
  CHECK(allocations_for(99) == 1);
  SUBCASE("bounded") {
    g.bound_extent(x, 100);
    CHECK(allocations_for(99) == 0);
    CHECK_THROWS_AS(allocations_for(100), RuntimeError);
  }
  SUBCASE("on the stack") {
    g.store_in(MemoryType::Stack);
    CHECK(allocations_for(4095) == 0);
    CHECK(allocations_for(4096) == 1);
  }
}

TEST_CASE_FIXTURE(Fixture, "a trace opens with the type and the region of what it follows") {
  ImageParam in(Int(32), 2, "in");
  in.set(data);
  in.add_trace_tag("mine").trace_loads();
  g(x) = {in(x + 2, 1), cast<uint8_t>(x)};
  out(x) = g(x)[0] + g(x + 1)[1];
  g.compute_at(out, x).trace_stores();
  Observer observer;
  out.realize(&observer, {5});
  CHECK(observer.tags == std::vector<std::string>{"in: func_type_and_dim: 1 0 32 1 2 2 6 1 1",
                                                  "g: func_type_and_dim: 2 0 32 1 1 8 1 1 0 6",
                                                  "in: mine"});
}

TEST_CASE_FIXTURE(Fixture, "debug_to_file saves what a Func has computed") {
  const ScratchFolder folder;
  const std::string path = folder / "g.npy";
  g(x, y) = data(x, y);
  out(x, y) = g(x + 2, y + 1);
  g.compute_root().reorder_storage(y, x).debug_to_file(path);
  out.realize({7, 3});
  Buffer<int> saved = Internal::read_npy(Internal::open_file(path, "rb").get());
  CHECK(saved.number_of_elements() == 7 * 3);
  check_values<int>(saved, [&](int i, int j) { return data(i + 2, j + 1); });

  check_refused([&] { g.debug_to_file("g.png"); }, ".npy");
  check_refused([&] { out.compile_to_module({}); }, "ahead of time");
  g.debug_to_file(folder / "missing/g.npy");
  CHECK(contains(message_of<RuntimeError>([&] { out.realize({7, 3}); }), "cannot write"));
}

TEST_CASE_FIXTURE(Fixture, "a fast division takes a zero byte for 256") {
  const Buffer<int16_t> a = random_buffer<int16_t>({300}, 3);
  const Buffer<uint8_t> b = random_buffer<uint8_t>({300}, 4);
  out(x) = {fast_integer_divide(a(x), b(x)), fast_integer_modulo(a(x), b(x))};
  const auto divisor = [&](int i) { return b(i) == 0 ? 256 : b(i); };
  const auto quotient = [&](int i) {
    return static_cast<int>(std::floor(1.0 * a(i) / divisor(i)));
  };
  const Realization result = out.realize({300});
  check_values<int16_t>(result[0], quotient);
  check_values<int16_t>(result[1], [&](int i) { return a(i) - quotient(i) * divisor(i); });
}

TEST_CASE_FIXTURE(Fixture, "odd operands are converted as Halide converts them") {
  out(x) = {cast<bool>(x - 3.5f), 5 << (x > 2), clamp(cast<uint8_t>(x), Expr(1) + 1, x % 4 + 2),
            lerp(cast<uint8_t>(0), 200, cast<uint64_t>(x % 2) * UInt(64).max())};
  const Realization result = out.realize({8});
  check_values<bool>(result[0], [](int i) { return static_cast<int>(i - 3.5) & 1; });
  check_values<int>(result[1], [](int i) { return i > 2 ? 10 : 5; });
  check_values<uint8_t>(result[2], [](int i) { return std::clamp(i, 2, i % 4 + 2); });
  check_values<uint8_t>(result[3], [](int i) { return i % 2 * 200; });

  CHECK(pow(x, cast<uint8_t>(2)).type() == Float(32));
  CHECK(evaluate<int>(print_when(0, 7)) == 7);
  CHECK(evaluate<float16_t>(saturating_cast<float16_t>(1e9f)).is_infinity());

  Param<uint32_t> mask;
  mask.set(-1);
  CHECK(mask.get() == UINT32_MAX);
  CHECK((std::ostringstream() << Bool()).str() == "uint1");
}

TEST_CASE_FIXTURE(Fixture, "fuzzed stores clear the last bit of each float") {
  const Buffer<float> values = uniform_buffer<float>({50}, -9, 9, 5);
  out(x) = values(x);
  check_values<float>(out.realize({50}, target.with_feature(Target::FuzzFloatStores)), [&](int i) {
    return std::bit_cast<float>(std::bit_cast<uint32_t>(values(i)) & ~1U);
  });
}

TEST_CASE_FIXTURE(Fixture, "directives that cannot be meant are refused") {
  const RDom r(0, 40);
  g(x) = {1, 2};
  g(0) = {g(0)[1] * 2 + r, g(0)[0]};
  check_refused([&] { g.update().atomic().parallel(r); }, "order of the iterations");
  check_refused([&] { g.split(x, RVar(), RVar(), 2); }, "it is a Var");
  check_refused([&] { g.memoize(EvictionKey(1)).memoize(EvictionKey(2)); }, "already has");
  check_refused([&] { return lerp(0, 9, 1.5f); }, "from 0 to 1");

  Func first("first"), middle("middle");
  first(x) = x;
  middle(x) = first(x);
  out(x) = middle(x);
  check_refused([&] { first.in(out), out.compile_jit(); }, "does not call it");
}

TEST_CASE_FIXTURE(Fixture, "inputs that no call could supply are refused") {
  ImageParam in(Int(32), 2, "in");
  SUBCASE("an index with no bounds") {
    out(x) = in(in(x, 0), 0);
    CHECK(contains(message_of([&] { out.compile_jit(); }), "no bounds"));
  }
  SUBCASE("a constraint that leaves out what is read") {
    in.dim(0).set_bounds(0, 4);
    out(x) = in(x, 0);
    CHECK(contains(message_of<RuntimeError>([&] { out.infer_input_bounds({5}); }), "[0, 4]"));
  }
  SUBCASE("too many points") {
    const halide_dimension_t shape[] = {{0, 40, 1}, {0, 1 << 26, 0}};
    in.set(Buffer<int>(data.data(), 2, shape));
    out(x) = in(x, 0);
    CHECK(contains(message_of<RuntimeError>([&] { out.realize({5}); }), "large_buffers"));
  }
  SUBCASE("one name for a scalar and an image") {
    out(x) = in(x, 0) + Param<int>("in");
    CHECK(contains(message_of([&] { out.compile_jit(); }), "both named"));
  }
}

TEST_CASE_FIXTURE(Fixture, "a std::function of the wrong types is refused when it is made") {
  const Param<int> gain("gain");
  out(x) = x * gain;
  const Callable callable = out.compile_to_callable({gain});
  CHECK_THROWS_AS((callable.make_std_function<float, Buffer<int>>()), RuntimeError);
  CHECK_THROWS_AS((callable.make_std_function<int, Buffer<float>>()), RuntimeError);
  CHECK_THROWS_AS((callable.make_std_function<int, Buffer<void, 2>>()), RuntimeError);
  CHECK_THROWS_AS((callable.make_std_function<int>()), RuntimeError);

  JITUserContext context;
  Buffer<int> result(5);
  CHECK(callable.make_std_function<JITUserContext*, int, const Buffer<>&>()(&context, 7, result) ==
        0);
  check_values<int>(result, [](int i) { return i * 7; });
}

TEST_CASE_FIXTURE(Fixture, "a custom reporter is given the warnings and the errors") {
  struct Reporter : CompileTimeErrorReporter {
    void warning(const char* message) override { warnings += message; }
    void error(const char* message) override { errors += message; }
    std::string warnings, errors;
  } reporter;
  set_custom_compile_time_error_reporter(&reporter);
  g(x) = x;
  out(x) = g(x);
  g.async();
  out.compile_jit();
  const std::string thrown =
      message_of([&] { _halide_user_assert(!out.defined()) << "mine " << 1; });
  set_custom_compile_time_error_reporter(nullptr);
  CHECK(contains(reporter.warnings, "`g` is inlined"));
  CHECK(contains(thrown, "mine 1"));
  CHECK(reporter.errors == thrown);
}

TEST_CASE("two targets have a runtime in common if they are for one machine") {
  Target common;
  CHECK(Target("arm-64-linux-armv87a-debug")
            .get_runtime_compatible_target(Target("arm-64-linux-armv82a-arm_fp16"), common));
  CHECK(common.to_string() == "arm-64-linux-armv82a-debug");
  CHECK_FALSE(common.get_runtime_compatible_target(Target("x86-64-linux"), common));
  CHECK(Target("x86-64-linux-trace_all").to_string() == "x86-64-linux-trace_all");
}

} // namespace
} // namespace sylvite::testing
