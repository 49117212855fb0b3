#include "scratch_folder.h"
#include "support.h"

#include <thread>

namespace {
std::atomic<int> calls = 0;
}

extern "C" int count_call(int value) {
  ++calls;
  return value;
}

/// Each output is the input that lies `shift` further on.
extern "C" int shift_values(halide_buffer_t* input, int shift, halide_buffer_t* output) {
  const halide_dimension_t range = output->dim[0];
  if (input->is_bounds_query()) {
    input->dim[0].min = range.min + shift;
    input->dim[0].extent = range.extent;
  } else if (!output->is_bounds_query()) {
    const Halide::Runtime::Buffer<int> from(*input);
    Halide::Runtime::Buffer<int> to(*output);
    to.for_each_element([&](int i) { to(i) = from(i + shift); });
  }
  return 0;
}

namespace sylvite::testing {
namespace {

HalideExtern_1(int, count_call, int);
HalidePureExtern_1(int, renamed, int);

struct Transcript : JITUserContext {
  Transcript() { handlers.custom_print = handlers.custom_error = append; }
  static void append(JITUserContext* context, const char* line) {
    static_cast<Transcript*>(context)->text += line;
  }

  std::string text;
};

struct Fixture {
  Var x{"x"};
  Buffer<int> data = uniform_buffer<int>({40}, -999, 999, 1);
  ImageParam in{Int(32), 1, "in"};
  Param<int> gain{"gain", 3};
  Func out{"f"};

  Fixture() { in.set(data); }
};

TEST_CASE_FIXTURE(Fixture, "each call reads the parameters and buffers as they are then") {
  Buffer<int> table = uniform_buffer<int>({40}, -9, 9, 2);
  out(x) = in(x)*gain + table(x);
  const auto check = [&] {
    const Buffer<int> image = in.get();
    check_values<int>(out.realize({30}), [&](int i) { return image(i) * gain.get() + table(i); });
  };
  check();
  gain.set(-7);
  table(4) = 100;
  in.set(uniform_buffer<int>({30}, -999, 999, 3));
  check();
  table.set_min(-5);
  check();
}

TEST_CASE_FIXTURE(Fixture, "a change to anything that the pipeline reaches renews its code") {
  Func producer;
  producer(x) = count_call(in(x));
  out(x) = producer(x) + producer(x + 1) * gain;
  const auto calls_in_a_run = [&] {
    calls = 0;
    out.realize({10});
    return calls.load();
  };
  CHECK(calls_in_a_run() == 20);
  LoopLevel level = LoopLevel::root();
  producer.compute_at(level);
  CHECK(calls_in_a_run() == 11);
  level.set(LoopLevel(out, x));
  CHECK(calls_in_a_run() == 20);
  producer.in().compute_root();
  producer.compute_inline();
  CHECK(calls_in_a_run() == 11);

  gain.set_range(0, 2);
  CHECK_THROWS_AS(out.realize({10}), RuntimeError);
  gain.set(2);
  in.dim(0).set_min(1);
  CHECK_THROWS_AS(out.realize({10}), RuntimeError);
  in.dim(0).set_min(Expr());
  CHECK(calls_in_a_run() == 11);
}

TEST_CASE_FIXTURE(Fixture, "a bad call raises an error, and the next call works") {
  Param<int> unset("unset");
  out(x) = in(x) + unset;
  check_refused([&] { out.realize({8}); }, "`unset` has no value");
  check_refused([&] { unset.set(1.5); }, "does not fit");
  unset.set(1);
  check_refused([&] { out.realize({8, 8}); }, "has 1 dimension");
  check_refused([&] { out.realize({data, data}); }, "fills 1 buffer");
  check_refused([&] { in.set(Buffer<float>(8)); }, "of type int32");
  CHECK_THROWS_AS(out.realize({41}), RuntimeError);
  CHECK_THROWS_AS(out.realize(Buffer<float>(8)), RuntimeError);
  in.reset();
  CHECK_THROWS_WITH_AS(out.realize({8}), doctest::Contains("`in`"), RuntimeError);
  in.set(data);
  check_values<int>(out.realize({40}), [&](int i) { return data(i) + 1; });
}

TEST_CASE_FIXTURE(Fixture, "realize allocates for the schedule and the constraints, then crops") {
  const Var c;
  out(x, c) = in(x) + c;
  out.vectorize(x, 8, TailStrategy::RoundUp);
  out.output_buffer().dim(0).set_stride(3).dim(1).set_stride(1).set_bounds(0, 3);
  const Buffer<int> result = out.realize({13, 3});
  CHECK(result.width() == 13);
  CHECK(result.dim(0).stride() == 3);
  check_values<int>(result, [&](int i, int j) { return data(i) + j; });
}

TEST_CASE_FIXTURE(Fixture, "the outputs of a Pipeline share their producers") {
  Func shared, g;
  shared(x) = count_call(in(x));
  out(x) = shared(x) + 1;
  g(x) = {shared(x + 2), cast<float>(x)};
  Pipeline pipeline({out, g});
  pipeline.get_func(1).compute_root();
  pipeline.add_requirement(gain > 0, "the gain is", gain);
  calls = 0;
  const Realization r = pipeline.realize({10});
  CHECK(calls == 12);
  check_values<int>(r[0], [&](int i) { return data(i) + 1; });
  check_values<int>(r[1], [&](int i) { return data(i + 2); });
  check_values<float>(r[2], [&](int i) { return i; });
  gain.set(-4);
  CHECK_THROWS_WITH_AS(pipeline.realize({10}), doctest::Contains("the gain is -4"), RuntimeError);
}

TEST_CASE_FIXTURE(Fixture, "the arguments and the regions of the inputs can be inferred") {
  out(x) = in(x * 2 - 1) * gain + data(x);
  CHECK(out.infer_arguments() == std::vector<Argument>{in, gain});
  in.reset();
  out.infer_input_bounds({10});
  CHECK(in.get().dim(0).min() == -1);
  CHECK(in.get().dim(0).max() == 17);
}

TEST_CASE_FIXTURE(Fixture, "printing and failures go to the handlers of the context") {
  out(x) = require(x < gain, print_when(x == 1, x * 10, "at", x, 0.5f), "is too far");
  Transcript transcript;
  out.realize(&transcript, {3});
  CHECK(transcript.text == "10 at 1 0.500000\n");
  out.realize(&transcript, {4});
  CHECK(transcript.text.find("Requirement Failed") != std::string::npos);
  out.jit_handlers().custom_print = [](JITUserContext*, const char*) {};
  CHECK_THROWS_WITH_AS(out.realize({4}), doctest::Contains("30 is too far"), RuntimeError);
}

TEST_CASE_FIXTURE(Fixture, "C functions are called for values and for whole stages") {
  Func doubled, shifted;
  doubled(x) = in(x) * 2;
  doubled.compute_root();
  shifted.define_extern("shift_values", {doubled, gain}, Int(32), 1);
  out(x) = renamed(shifted(x));
  check_refused([&] { return renamed(0.5f); }, "must have type int32");
  Pipeline pipeline(out);
  CHECK_THROWS_WITH_AS(pipeline.compile_jit(), doctest::Contains("renamed"), CompileError);
  pipeline.set_jit_externs({{"renamed", JITExtern(+[](int value) { return value + 1; })}});
  check_values<int>(pipeline.realize({37}), [&](int i) { return data(i + 3) * 2 + 1; });
}

TEST_CASE_FIXTURE(Fixture, "a Callable takes its arguments from each call, on any thread") {
  out(x) = in(x)*gain + data(0);
  const Callable callable = out.compile_to_callable({gain, in});
  std::vector<Buffer<int>> results{Buffer<int>(40), Buffer<int>(40)};
  std::thread other([&] { callable(1, data, results[1]); });
  CHECK(callable.make_std_function<int, Buffer<int>, Buffer<int>>()(0, data, results[0]) == 0);
  other.join();
  for (const int k : {0, 1})
    check_values<int>(results[k], [&](int i) { return data(i) * k + data(0); });

  CHECK_THROWS_WITH_AS(callable(1.0f, data, results[0]), doctest::Contains("`gain`"), RuntimeError);
  CHECK_THROWS_AS(callable(1, data), RuntimeError);
  Transcript transcript;
  CHECK(callable(&transcript, 1, data, Buffer<int>(41)) == halide_error_code_access_out_of_bounds);
}

TEST_CASE_FIXTURE(Fixture, "memoize_tag puts its keys in place of what a value depends on") {
  Param<bool> version("version");
  Func cached;
  cached(x) = memoize_tag(count_call(in(x)), version);
  cached.compute_root().memoize();
  out(x) = cached(x) * gain;
  calls = 0;
  for (const bool key : {false, true, false}) {
    version.set(key);
    check_values<int>(out.realize({10}), [&](int i) { return data(i) * 3; });
  }
  CHECK(calls == 20);
  CHECK(version.name() == "version");
}

TEST_CASE_FIXTURE(Fixture, "a memoize_tag with no keys is its own key") {
  Param<float> level("level");
  Func cached;
  cached(x) = count_call(x + memoize_tag(cast<int>(level)));
  cached.compute_root().memoize();
  out(x) = cached(x);
  calls = 0;
  for (const float value : {2.0f, 2.4f, 3.0f}) {
    level.set(value);
    check_values<int>(out.realize({10}), [&](int i) { return i + static_cast<int>(value); });
  }
  CHECK(calls == 20);
}

TEST_CASE_FIXTURE(Fixture, "a target can ask for every store to be traced") {
  out(x) = in(x);
  out.jit_handlers().custom_trace = [](JITUserContext*, const halide_trace_event_t* event) {
    calls += event->event == halide_trace_store;
    return 0;
  };
  calls = 0;
  out.realize({10}, get_jit_target_from_environment().with_feature(Target::TraceStores));
  CHECK(calls == 10);
}

TEST_CASE_FIXTURE(Fixture, "an expression without Vars is evaluated") {
  CHECK(evaluate<int>(in(5) * gain) == data(5) * 3);
  float half = 0;
  bool is_large = false;
  evaluate({gain * 0.5f, gain > 2}, &half, &is_large);
  CHECK((half == 1.5f && is_large));
  check_refused([&] { evaluate<float>(gain); }, "as another type");
}

TEST_CASE_FIXTURE(Fixture, "a compiled file appears whole or not at all") {
  const ScratchFolder folder;
  out(x) = in(x)*gain;
  const Argument by_name("gain", Argument::InputScalar, Int(32), 0);
  out.compile_to_lowered_stmt(folder / "f.stmt", {in, by_name});
  out.compile_to_assembly(folder / "f.s", {in, gain}, "scale", Target("arm-64-linux"));
  out.compile_to_object(folder / "f.o", {in, gain});
  CHECK(folder.read("f.stmt").find("produce f") != std::string::npos);
  CHECK(folder.read("f.s").find("scale:") != std::string::npos);

  const std::string object = folder.read("f.o");
  CHECK(!object.empty());
  CHECK_THROWS_WITH_AS(out.compile_to_object(folder / "f.o", {in}), doctest::Contains("gain"),
                       CompileError);
  check_refused([&] { out.compile_to_object(folder / "no/f.o", {in, gain}); }, "cannot write");
  const Target gpu("host-cuda");
  check_refused([&] { out.compile_to_object(folder / "f.o", {in, gain}, gpu); }, "not supported");
  CHECK(folder.read("f.o") == object);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 3);
}

} // namespace
} // namespace sylvite::testing
