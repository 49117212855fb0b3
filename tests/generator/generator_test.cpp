#include "support.h"
#include "text.h"
#include "tuned_blur.schedule.h"

#include <sstream>

using namespace sylvite;
using namespace sylvite::testing;
using doctest::Contains;

namespace {

Callable callable(const std::string& name, const GeneratorParamsMap& values = {}) {
  return create_callable_from_generator(get_host_target(), name, values);
}

std::string signature_of(const Callable& function) {
  std::string names;
  for (const Argument& argument : function.arguments()) names += argument.name + " ";
  return names;
}

GeneratorContext host() {
  return GeneratorContext(get_host_target());
}

struct Scale : Generator<Scale> {
  GeneratorParam<LoopLevel> level{"level", LoopLevel::inlined()};
  GeneratorParam<uint8_t> shift{"shift", 0};
  Input<Func> input{"input"};
  Input<int> factor{"factor"};
  Output<Func> scaled{"scaled"};

  void generate() {
    scaled(_) = input(_) * factor + shift;
    add_requirement(factor != 0, "the factor is zero");
  }
  void schedule() { scaled.compute_at(level); }
};

struct Outer : Generator<Outer> {
  Input<Buffer<int, 2>> input{"input"};
  Input<int> factor{"factor"};
  Output<Buffer<int, 2>> output{"output"};

  void generate() {
    const Var x("x"), y("y");
    const auto inner = apply<Scale>(input, factor + 1);
    output.dim(1).set_min(0);
    Func last("last");
    last(x, y) = inner->scaled(x, y) + 1;
    output = last;
    inner->level.set({output, y});
  }
};

struct Numbers : Generator<Numbers> {
  GeneratorParam<int64_t> big{"big", 0};
  GeneratorParam<uint64_t> huge{"huge", 0};
  GeneratorParam<float> gain{"gain", 0.5F, 0, 1};
  GeneratorParam<bool> flag{"flag", false};
  GeneratorParam<std::string> label{"label", "plain"};
  GeneratorParam<Target> other{"other", Target("host")};
  Output<int> out{"out"};
  void generate() { out() = 0; }
};

} // namespace

HALIDE_REGISTER_GENERATOR(Outer, outer)

TEST_CASE("a generator's parameters are constants and its inputs are arguments") {
  const Buffer<uint8_t> input = noise<uint8_t>({37, 5}, 1);
  Buffer<uint8_t> output(37, 5);
  const Callable blur = callable("blur", {{"radius", "2"}});
  CHECK(signature_of(blur) == "input offset output ");
  blur(input, 7, output);
  CHECK(is_blur_of(output, input, 2, 7));

  CHECK_THROWS_WITH(blur(input, 101, output), Contains("offset"));
  CHECK_THROWS_WITH(blur(noise<uint8_t>({2, 5}, 2), 0, output), Contains("too narrow: 2"));
  const ArgumentEstimates& estimates = blur.arguments()[0].argument_estimates;
  CHECK(evaluate<int>(estimates.buffer_estimates[1].extent) == 480);
  CHECK(evaluate<int>(blur.arguments()[1].argument_estimates.scalar_estimate) == 3);
}

TEST_CASE("an alias has other defaults, which can still be changed") {
  const Buffer<uint8_t> input = noise<uint8_t>({20, 3}, 3);
  Buffer<uint8_t> output(20, 3);
  callable("wide_blur")(input, 0, output);
  CHECK(is_blur_of(output, input, 3, 0));
  callable("wide_blur", {{"radius", "0"}})(input, 0, output);
  CHECK(is_blur_of(output, input, 0, 0));
}

TEST_CASE("types, ranks and the lengths of arrays can be parameters") {
  GeneratorParamsMap values{{"terms.type", "uint8"}, {"terms.dim", "3"},       {"terms.size", "2"},
                            {"mode", "subtract"},    {"result.type", "int16"}, {"gain", "+2"}};
  const Callable combine = callable("combine", values);
  CHECK(signature_of(combine) == "terms_0 terms_1 limits_0 limits_1 result ");
  const Buffer<uint8_t> a = noise<uint8_t>({4, 3, 2}, 4), b = noise<uint8_t>({4, 3, 2}, 5);
  Buffer<int16_t> result(4, 3, 2);
  combine(a, b, int16_t{-50}, int16_t{60}, result);
  result.for_each_element(
      [&](const int* at) { CHECK(result(at) == std::clamp(2 * (a(at) - b(at)), -50, 60)); });

  values["result.dim"] = "2";
  CHECK_THROWS_WITH(callable("combine", values), Contains("`result` has 2 dimensions"));
  values.erase("terms.type");
  CHECK_THROWS_WITH(callable("combine", values), Contains("`terms.type=uint8`"));
  CHECK_THROWS_WITH(callable("combine", {{"terms.size", "-1"}}), Contains("from 0 to 4096"));
  CHECK_THROWS_WITH(callable("combine", {{"terms.type", "int8,int8"}}), Contains("Tuple"));
  CHECK_THROWS_WITH(callable("blur", {{"input.type", "int8"}}),
                    Contains("has type uint8, not int8"));
}

TEST_CASE("outputs can be arrays, Tuples and scalars, and keep their declared names") {
  const Callable pyramid = callable("pyramid", {{"levels", "3"}});
  CHECK(signature_of(pyramid) == "input pyramid_0 pyramid_1 pyramid_2 pair.0 pair.1 first ");
  const Buffer<int> input = noise<int>({16}, 6);
  Buffer<int> fine(16), middle(8), coarse(4), next(5), first = Buffer<int>::make_scalar();
  Buffer<float> half(5);
  pyramid(input, fine, middle, coarse, next, half, first);
  CHECK(coarse(3) == input(12));
  CHECK(next(4) == input(4) + 1);
  CHECK(half(4) == input(4) * 0.5F);
  CHECK(first() == input(0));
  CHECK_THROWS_WITH(callable("pyramid", {{"pyramid.size", "5"}}),
                    Contains("has 5 elements, not 2"));
}

TEST_CASE("configure adds inputs and outputs after the declared ones") {
  const Callable configured = callable("configured", {{"count", "2"}});
  CHECK(signature_of(configured) == "bias in0 in1 scale sum twice ");
  const Buffer<int> a = noise<int>({6}, 7), b = noise<int>({6}, 8);
  Buffer<int> sum(6), twice(6);
  configured(5, a, b, 3, sum, twice);
  CHECK(sum(4) == 5 + 3 * (a(4) + b(4)));
  CHECK(twice(2) == 2 * sum(2));
}

TEST_CASE("a generator that another applies takes its place in the loops, and keeps its checks") {
  const Buffer<int> input = noise<int>({5, 4}, 9);
  Buffer<int> output(5, 4);
  const Callable outer = callable("outer");
  outer(input, 2, output);
  CHECK(output(3, 2) == 3 * input(3, 2) + 1);
  CHECK_THROWS_WITH(outer(input, -1, output), Contains("the factor is zero"));
  output.crop(1, 1, 2);
  CHECK_THROWS_WITH(outer(input, 2, output), Contains("output"));

  std::ostringstream lowered;
  lowered << host().create<Outer>()->build_module("outer");
  CHECK(lowered.str().find("scaled") != std::string::npos);
}

TEST_CASE("an applied generator can be realized, and checks what it is given") {
  const Buffer<int> input = noise<int>({5}, 10);
  const auto scale = host().create<Scale>();
  scale->shift.set(4);
  scale->apply(input, 3);
  const Buffer<int> output = scale->realize({5});
  CHECK(output(3) == 3 * input(3) + 4);

  CHECK_THROWS_WITH(scale->shift.set(1), Contains("has already run"));
  CHECK_THROWS_WITH(scale->apply(input, 3), Contains("has already run"));
  CHECK_THROWS_WITH(host().apply<Scale>(input), Contains("has 2 inputs, but is applied to 1"));
  CHECK_THROWS_WITH(host().apply<Scale>(3, 3), Contains("`input` must be given one Func"));
  CHECK_THROWS_WITH(host().apply<Scale>(input, 3.0F), Contains("has type int32, not float32"));
  CHECK_THROWS_WITH(Scale().apply(input, 3), Contains("`create(context)`"));
}

TEST_CASE("a parameter takes every value of its type, and nothing else") {
  const auto numbers = host().create<Numbers>();
  numbers->set_generatorparam_values({{"big", "-9223372036854775807"},
                                      {"huge", "18446744073709551615"},
                                      {"gain", "0.1"},
                                      {"flag", "True"},
                                      {"label", "a=b, c"},
                                      {"other", "arm-64-linux"}});
  CHECK(numbers->big.value() == -INT64_MAX);
  CHECK(numbers->huge.value() == UINT64_MAX);
  CHECK(numbers->gain.value() == 0.1F);
  CHECK(numbers->label.value() == "a=b, c");
  CHECK(numbers->other.value().arch == Target::ARM);
  CHECK(evaluate<bool>(numbers->flag));
  CHECK(evaluate<float>(min(numbers->gain, Expr(3.0F))) == 0.1F);
  CHECK(max(numbers->big, 2) == 2);

  const std::pair<const char*, const char*> wrong[] = {
      {"big", "1.5"}, {"big", ""},     {"big", "3 "},   {"big", "9223372036854775808"},
      {"huge", "-1"}, {"gain", "1.1"}, {"gain", "nan"}, {"flag", "maybe"}};
  for (const auto& setting : wrong) {
    CHECK_THROWS_WITH(numbers->set_generatorparam_value(setting.first, setting.second),
                      Contains("cannot be"));
  }
  CHECK_THROWS_WITH(numbers->big.set(0.5), Contains("cannot be `0.5`"));
  CHECK_THROWS_WITH(host().create<Scale>()->shift.set(256), Contains("it takes uint8"));
  CHECK_THROWS_WITH(callable("combine", {{"mode", "0"}}), Contains("one of `add`, `subtract`"));
  CHECK_THROWS_WITH(callable("blur", {{"raduis", "1"}}), Contains("`radius`, `use_vectors`"));
}

TEST_CASE("a mistake in a generator is named") {
  struct Twice : Generator<Twice> {
    Input<int> a{"a"};
    Output<int> b{"a"};
    void generate() {}
  };
  struct Early : Generator<Early> {
    GeneratorParam<int> rank{"rank", 2};
    Input<Func> input{"input", Int(32), rank};
    void generate() {}
  };
  struct Late : Generator<Late> {
    Output<int> out{"out"};
    void generate() { add_input<int>("late"); }
  };
  CHECK_THROWS_WITH(host().create<Twice>(), Contains("already has something named `a`"));
  CHECK_THROWS_WITH(host().create<Early>(), Contains("before it is set"));
  CHECK_THROWS_WITH(host().apply<Late>(), Contains("add it in `configure`"));
  CHECK_THROWS_WITH(callable("unfinished"), Contains("samples.cpp:"));
  CHECK_THROWS_WITH(callable("unfinished"), Contains("`forgotten` has no definition"));
  CHECK_THROWS_WITH(callable("absent"), Contains("`blur`, `combine`"));
}

TEST_CASE("a generator sees the autoscheduler, which then schedules it") {
  struct Asks : Generator<Asks> {
    Output<int> out{"out"};
    void generate() { out() = using_autoscheduler() ? 1 : 0; }
  };
  const GeneratorContext automatic(get_host_target(), {"Adams2019"});
  CHECK(Buffer<int>(automatic.apply<Asks>()->realize(std::vector<int>{}))() == 1);
  CHECK(Buffer<int>(host().apply<Asks>()->realize(std::vector<int>{}))() == 0);

  const Buffer<uint8_t> input = noise<uint8_t>({40, 30}, 1), output(40, 30);
  callable("blur",
           {{"radius", "2"}, {"autoscheduler", "Sylvite"}, {"autoscheduler.budget_seconds", "0"}})(
      input, 4, output);
  CHECK(is_blur_of(output, input, 2, 4));
  CHECK_THROWS_WITH(callable("blur", {{"autoscheduler.seed", "1"}}),
                    Contains("but no autoscheduler"));
}

TEST_CASE("the source of a tuned schedule compiles, and gives the same loops") {
  const GeneratorContext context(get_host_target(),
                                 {"Sylvite", {{"budget_seconds", "0"}, {"parallelism", "4"}}});
  const GeneratorFactory blur = registered_generators().at("blur");
  const auto pasted = blur(context);
  Pipeline pipeline = pasted->build_pipeline();
  apply_schedule_tuned_blur(pipeline, context.target());

  const auto text_of = [](const Module& module) {
    std::ostringstream stream;
    stream << module;
    return without_serial_numbers(stream.str());
  };
  CHECK(text_of(pipeline.compile_to_module(pasted->input_arguments(), "f", context.target())) ==
        text_of(blur(context)->build_module("f")));
  CHECK(text_of(blur(host())->build_module("f")) != text_of(blur(context)->build_module("f")));
}
