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

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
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
  CHECK(mentions(message, "interface_test.cpp:"));
  CHECK(mentions(message, "the output `bright` has none for `y`"));
  CHECK(mentions(message, "the input `photo` has none for `dim(0)`, `dim(1)`"));
  CHECK(mentions(message, "the Param `gain` has none"));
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
  CHECK(mentions(notice, "`Sylvite` is used in place of `Adams2019`"));
  CHECK(mentions(notice, "`beam_size`"));
  CHECK(source == tune(Blur().output));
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
  CHECK(mentions(stale, "no longer fits the pipeline"));
  CHECK(mentions(stale, "`across`, at "));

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
    CHECK(mentions(message, "copy.json"));
    CHECK(mentions(message, words));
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
  CHECK(mentions(source, "Func pipeline_2 = pipeline.get_func(1);"));
  CHECK(mentions(source, "Func v2_____ = pipeline.get_func(0);"));
  CHECK(mentions(source, "Var for_ = "));
  CHECK(mentions(source, "Var a_b_ = "));

  Func keyword("thread_local");
  keyword(x) = sqrt(x + 0.5f);
  keyword.set_estimate(x, 0, 999);
  CHECK(mentions(tune(keyword), "Func thread_local_ = "));
}

} // namespace
} // namespace sylvite::testing
