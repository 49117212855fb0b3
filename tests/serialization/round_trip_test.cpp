#include "frontend/support.h"
#include "samples.h"
#include "scratch_folder.h"

using namespace sylvite;
using namespace sylvite::testing;
using doctest::Contains;

namespace {

/// Checks a pipeline against the algorithm of `scheduled_stencil`.
void check_stencil(Pipeline pipeline, Parameter image, int gain) {
  const Buffer<uint8_t> input = random_buffer<uint8_t>({21, 9}, 1);
  image.set_buffer(input);
  const auto across = [&](int x, int y) {
    const auto edge = [&](int at) { return input(std::clamp(at, 0, 20), std::clamp(y, 0, 8)); };
    return -2 * edge(x - 1) + edge(x) + 6 * edge(x + 1);
  };
  check_values<int>(pipeline.realize({21, 9}),
                    [&](int x, int y) { return gain * (across(x, y - 1) + across(x, y + 1)); });
}

} // namespace

TEST_CASE("a loaded pipeline lowers to the same IR, and saves to the same bytes") {
  for (const auto make : {scheduled_stencil, retyped_reduction, rare_features, rare_directives}) {
    const Pipeline original = make();
    const Bytes bytes = saved(original);
    CHECK(lowered(deserialize_pipeline(bytes)) == lowered(original));
    CHECK(saved(original) == bytes);
    CHECK(saved(deserialize_pipeline(bytes)) == bytes);
  }
}

TEST_CASE("a file of version 1 still loads and runs") {
  const std::string path = FIXTURES "/stencil.v1.hlpipe";
  ParameterMap parameters = deserialize_parameters(path);
  REQUIRE(parameters.size() == 2);
  CHECK(parameters.at("gain").scalar<int>() == 3);
  parameters.at("gain").set_scalar(1);
  check_stencil(deserialize_pipeline(path, parameters), parameters.at("input"), 1);
}

TEST_CASE("files of version 1 keep their rare features and directives") {
  const std::string features = lowered(deserialize_pipeline(FIXTURES "/rare.v1.hlpipe"));
  for (const char* part : {"the flag is not set", "too narrow:", "sylvite_prefetch"})
    CHECK_MESSAGE(contains(features, part), part);
  const std::string directives = lowered(deserialize_pipeline(FIXTURES "/directives.v1.hlpipe"));
  for (const char* part : {"pure_function", "atomic", "fork", "total_intm", "_ZN5space"})
    CHECK_MESSAGE(contains(directives, part), part);
  // The samples lack `debug_to_file`, since only the JIT can compile it.
  CHECK_THROWS_WITH(lowered(deserialize_pipeline(FIXTURES "/dump.v1.hlpipe")),
                    Contains("`debug_to_file` of `stored`"));
}

TEST_CASE("the checks of change_type are still made when a loaded pipeline runs") {
  ImageParam codes(Int(8), 2, "codes");
  const ParameterMap given{{"codes", codes.parameter()}};
  Pipeline total;
  SUBCASE("saved just now") {
    total = deserialize_pipeline(saved(retyped_reduction()), given);
  }
  SUBCASE("of version 1") {
    total = deserialize_pipeline(FIXTURES "/reduction.v1.hlpipe", given);
  }
  Buffer<int8_t> narrow(100, 2), wide(1000, 2);
  codes.set(narrow.fill(-128));
  check_values<float>(total.realize({2}), [](int) { return -6400; });
  codes.set(wide.fill(-128));
  CHECK_THROWS_WITH_AS(total.realize({2}), Contains("int16"), RuntimeError);
}

TEST_CASE("the caller's parameters take the place of the saved ones") {
  ScratchFolder folder;
  ParameterMap own;
  serialize_pipeline(scheduled_stencil(), folder / "a.hlpipe", own);
  CHECK(own.at("input").is_buffer());
  check_stencil(deserialize_pipeline(folder / "a.hlpipe", own), own.at("input"), 3);

  const Param<int> gain("louder", 20);
  own["gain"] = gain.parameter();
  check_stencil(deserialize_pipeline(folder / "a.hlpipe", own), own.at("input"), 20);

  own["gain"] = Param<float>().parameter();
  CHECK_THROWS_WITH(
      deserialize_pipeline(folder / "a.hlpipe", own),
      Contains("`gain` is a scalar of type int32, but is given a scalar of type float32"));
}

TEST_CASE("a stream can hold several pipelines") {
  std::stringstream stream;
  serialize_pipeline(retyped_reduction(), stream);
  serialize_pipeline(scheduled_stencil(), stream);
  CHECK(deserialize_parameters(stream).contains("codes"));
  CHECK(deserialize_pipeline(stream).outputs()[0].name() == "stencil");
  CHECK_THROWS_WITH(deserialize_pipeline(stream), Contains("it is empty"));
}

TEST_CASE("a loaded Func outlives its pipeline, can be scheduled, and is then freed") {
  const Var x;
  Buffer<int> table = random_buffer<int>({6, 4}, 2);
  table.transpose(0, 1);
  Func inner("inner"), outer("outer");
  inner(x) = table(1, x);
  outer(x) = inner.in()(x) ^ inner(x + 1);

  Func loaded = deserialize_pipeline(saved(outer)).outputs()[0];
  Func extended;
  extended(x) = ~loaded(x);
  loaded.compute_root().unroll(x, 2, TailStrategy::GuardWithIf);
  check_values<int>(extended.realize({5}), [&](int i) { return ~(table(1, i) ^ table(1, i + 1)); });

  Buffer<uint8_t> pixels(4, 4);
  {
    ImageParam input(UInt(8), 2, "input");
    Func counts;
    counts(x) += input.in()(x, RDom(0, 4));
    input.set(pixels);
    deserialize_pipeline(saved(counts), {{"input", input.parameter()}});
  }
  CHECK(pixels.contents().use_count() == 1);
}

TEST_CASE("long chains, long sums and shared graphs are saved in proportion, with no recursion") {
  const Var x;
  Expr sum = x, shared = x;
  for (int i = 0; i < 20000; ++i) sum = sum + x;
  for (int i = 0; i < 60; ++i) shared = shared * shared;
  Func last = lambda(x, sum + shared);
  for (int i = 0; i < 300; ++i) last = lambda(x, last(x) + 1);
  const Bytes bytes = saved(last);
  CHECK(bytes.size() < 2'000'000);
  CHECK(deserialize_pipeline(bytes).outputs()[0].name() == last.name());
}
