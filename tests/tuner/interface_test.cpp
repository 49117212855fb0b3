// Options, errors, the source of a schedule, and its file.
#include "scratch_folder.h"
#include "tuner/support.h"

namespace sylvite::testing {
namespace {

using doctest::Contains;

std::string lowered(Blur& blur) {
  std::ostringstream text;
  text << blur.output.compile_to_module({blur.input});
  return text.str();
}

TEST_CASE("every missing estimate is named at once") {
  const ImageParam photo(Float(32), 2, "photo");
  const Param<float> gain("gain");
  Func bright("bright");
  bright(x, y) = gain * photo(x, y);
  bright.set_estimate(x, 0, 100);
  const Pipeline pipeline(bright);
  const auto schedule = [&] { pipeline.apply_autoscheduler(get_host_target(), {"Sylvite"}); };
  const std::string message = message_of(schedule);
  CHECK(contains(message, "interface_test.cpp:"));
  CHECK(contains(message, "the output `bright` has none for `y`"));
  CHECK(contains(message, "the input `photo` has none for `dim(0)`, `dim(1)`"));
  CHECK(contains(message, "the Param `gain` has none"));
}

TEST_CASE("bad names, options and targets are refused, and leave the pipeline as it was") {
  Blur blur;
  const std::string before = lowered(blur);
  const Pipeline pipeline(blur.output);
  CHECK_THROWS_WITH(pipeline.apply_autoscheduler(get_host_target(), {"Adams"}),
                    Contains("no autoscheduler `Adams`"));
  CHECK_THROWS_WITH(tune(pipeline, {{"budget", "1"}}), Contains("no option `budget`"));
  for (const char* value : {"-1", "soon", "1s", "", "nan"}) {
    CHECK_THROWS_WITH(tune(pipeline, {{"budget_seconds", value}}),
                      Contains("`budget_seconds` cannot be"));
  }
  CHECK_THROWS_WITH(tune(pipeline, {{"seed", "1.5"}}), Contains("a whole number"));
  CHECK_THROWS_WITH(tune(pipeline, {{"save_schedule", "absent/blur.json"}}), Contains("no folder"));
  CHECK_THROWS_WITH(tune(pipeline, {}, Target("host-cuda")), Contains("not supported"));
  CHECK(lowered(blur) == before);

  blur.across.vectorize(x, 8);
  CHECK_THROWS_WITH(tune(pipeline), Contains("`across` has a schedule already"));
}

TEST_CASE("an input with far too many dimensions is refused at once") {
  const ImageParam wide(Float(32), 60, "wide");
  Func diagonal("diagonal");
  diagonal(x) = wide(std::vector<Expr>(60, x));
  diagonal.set_estimate(x, 0, 2);
  CHECK_THROWS_WITH(tune(diagonal), Contains("`wide`: it has 60 dimensions"));
}

TEST_CASE("Halide's names stand for the tuner, with a notice") {
  load_plugin("/opt/libautoschedule_adams2019.so");
  CHECK_THROWS_WITH(load_plugin("libother.so"), Contains("not supported"));
  const Extra extra{{"budget_seconds", "0"}, {"parallelism", "4"}, {"beam_size", "32"}};
  std::string source;
  const std::string notice = errors_of([&] {
    source = Pipeline(Blur().output)
                 .apply_autoscheduler(get_host_target(), {"Adams2019", extra})
                 .schedule_source;
  });
  CHECK(contains(notice, "`Sylvite` is used in place of `Adams2019`"));
  CHECK(contains(notice, "`beam_size`"));
  CHECK(source == tune(Blur().output, {}, get_host_target()));
}

TEST_CASE("a saved schedule is replayed with no search, however its text was stored") {
  const ScratchFolder folder;
  Blur tuned;
  const std::string source = tune(tuned.output, {{"save_schedule", folder / "blur.json"}});
  const std::string saved = folder.read("blur.json");
  const std::string edited = "\xEF\xBB\xBF" + replaced(replaced(saved, "\n", "\r\n"), "  ", "\t");
  for (const std::string& text : {saved, edited}) {
    Blur replayed;
    // Another count of cores would change what the model chose.
    CHECK(tune(replayed.output, {{"load_schedule", folder.write("copy.json", text)},
                                 {"budget_seconds", "600"},
                                 {"parallelism", "64"}}) == source);
    CHECK(lowered(replayed) == lowered(tuned));
  }
}

TEST_CASE("schedules of version 1 still fit their algorithms") {
  const auto from = [](const std::string& name) {
    return Extra{{"load_schedule", FIXTURES "/" + name + ".v1.json"}};
  };
  CHECK(contains(check_tuned<uint16_t, Blur>({{67, 131}}, &Blur::prepare, from("blur")),
                 "vectorize("));
  CHECK(contains(check_tuned<float, MatVec<32>>({{45}}, &MatVec<32>::prepare, from("mat_vec")),
                 "change_type("));
  CHECK(contains(check_tuned<int, Medley>({{77, 45}}, &Medley::prepare, from("medley")),
                 "parallel("));
}

TEST_CASE("a schedule that is stale, newer or damaged is refused, and changes nothing") {
  const ScratchFolder folder;
  tune(Blur().output, {{"save_schedule", folder / "blur.json"}});
  const std::string saved = folder.read("blur.json");
  Blur blur;
  const std::string before = lowered(blur);
  const auto error_of = [&](const Func& output, const std::string& text) {
    return message_of([&] { tune(output, {{"load_schedule", folder.write("copy.json", text)}}); });
  };
  const std::string stale = error_of(Blur(4).output, saved);
  CHECK(contains(stale, "no longer fits the pipeline"));
  CHECK(contains(stale, "`across`, at "));

  const std::pair<std::string, std::string> damages[] = {
      {replaced(saved, "\"version\": 1", "\"version\": 2"), "its version is 2"},
      {saved.substr(0, saved.size() / 2), "it is damaged"},
      {"", "it is damaged"},
      {"[1]", "not a saved schedule"},
      {saved + std::string(16 << 20, ' '), "more than 16777216 bytes"},
      {replaced(saved, "vectorize", "vectorise"), "no such directive"},
      {replaced(saved, "\"0i\"]", "\"9i\"]"), "no loop 9"},
      {replaced(saved, "[2,0,", "[7,0,"), "no stage 0 of Func 7"},
      {replaced(saved, "[2,0,", "[4294967298,0,"), "not a small whole number"},
      {replaced(saved, "[2,0,", "[2,1e300,"), "not a small whole number"},
      {replaced(saved, "\"version\": 1", "\"version\": 1.5"), "not a small whole number"},
  };
  for (const auto& [text, words] : damages) {
    const std::string message = error_of(blur.output, text);
    INFO(message);
    CHECK(contains(message, "copy.json"));
    CHECK(contains(message, words));
  }
  CHECK_THROWS_WITH(tune(blur.output, {{"load_schedule", folder / "absent"}}),
                    Contains("No such file"));
  CHECK(lowered(blur) == before);
}

TEST_CASE("names that are not identifiers stay out of the source") {
  const Var odd("for"), quoted("a\"b\n");
  Func first("2 \"*/\n"), second("pipeline");
  first(odd, quoted) = sqrt(odd + 0.5f * quoted);
  second(odd, quoted) = first(odd, quoted) + first(odd + 1, quoted + 1);
  first.compute_root();
  second.set_estimates({{0, 999}, {0, 999}});
  const std::string source = tune(second);
  CHECK(contains(source, "Func pipeline_2 = pipeline.get_func(1);"));
  CHECK(contains(source, "Func v2_____ = pipeline.get_func(0);"));
  CHECK(contains(source, "Var for_ = "));
  CHECK(contains(source, "Var a_b_ = "));

  Func keyword("thread_local");
  keyword(x) = sqrt(x + 0.5f);
  keyword.set_estimate(x, 0, 999);
  CHECK(contains(tune(keyword), "Func thread_local_ = "));
}

} // namespace
} // namespace sylvite::testing
