// Compares random pipelines, under random schedules, with the reference interpreter.
#include "fuzz/generate.h"
#include "fuzz/reductions.h"
#include "fuzz/shrink.h"
#include "fuzz/tuned.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <chrono>

namespace {

using namespace sylvite::fuzz;
using Kind = Verdict::Kind;

struct Options {
  uint64_t seed = 1;
  std::string target = "host";
  int count = 0;
  int seconds = 0;
  bool is_quick = false;
  bool only_compares = false;
  bool tries_reductions = false;
  bool tries_autotuner = false;
  bool keeps_going = false;
  bool keeps_whole = false;
  bool shows_refusals = false;
  bool shows_lowered = false;
};

Case random_case(uint64_t seed, const Options& options) {
  Dice dice(seed);
  if (options.tries_reductions) return random_reduction(dice);
  Case trial;
  const Style style = dice.chance(30) ? Style::StencilChain : Style::Anything;
  const std::vector<FuncShape> funcs = add_random_algorithm(trial, style, dice);
  options.tries_autotuner ? add_tuned_schedule(trial, dice)
                          : add_random_schedule(trial, funcs, style, dice);
  return trial;
}

Kind try_seed(uint64_t seed, const Judge& judge, const Options& options) {
  Case trial = random_case(seed, options);
  Verdict verdict = judge(trial);
  if (!verdict.is_failure() && !(options.shows_refusals && verdict.kind == Kind::Refused)) {
    return verdict.kind;
  }
  if (!options.keeps_whole) shrink(trial, verdict, judge);
  fmt::print("seed {}: {}: {}\n{}\n", seed, name_of(verdict.kind), verdict.detail,
             to_string(trial));
  std::fflush(stdout);
  if (options.shows_lowered) judge.print_lowered(trial);
  return verdict.kind;
}

bool fuzz(const Options& options) {
  const Judge judge(sylvite::Target(options.target), !options.is_quick,
                    options.only_compares ? Judge::Scope::Values : Judge::Scope::Everything);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(options.seconds);
  std::map<Kind, int> tally;
  int cases = 0;
  bool has_failed = false;
  while ((options.count == 0 || cases < options.count) &&
         (options.seconds == 0 || std::chrono::steady_clock::now() < deadline) &&
         (options.keeps_going || !has_failed)) {
    const Verdict verdict{try_seed(options.seed + cases++, judge, options)};
    ++tally[verdict.kind];
    has_failed = has_failed || verdict.is_failure();
  }
  fmt::print("{} cases from seed {}", cases, options.seed);
  for (const auto& [kind, count] : tally) fmt::print(", {} {}", count, name_of(kind));
  fmt::print("\n");

  // A compiler that refused everything would otherwise pass.
  constexpr int enough_to_tell = 10;
  const bool compared_most = cases < enough_to_tell || 2 * tally[Kind::Agrees] > cases;
  if (!has_failed && !compared_most) fmt::print("error: too few cases were compared\n");
  return !has_failed && compared_most;
}

int run(int count, char** arguments) {
  CLI::App app("Compares random pipelines and schedules with the reference interpreter.", "fuzz");
  Options options;
  app.add_option("--seed", options.seed, "Of the first case; each later case has the next seed");
  app.add_option("--count", options.count, "Stop after this many cases")
      ->check(CLI::PositiveNumber);
  app.add_option("--seconds", options.seconds, "Stop after this long")->check(CLI::PositiveNumber);
  app.add_option("--target", options.target,
                 "Compile for this; qemu-user runs the other architecture");
  app.add_flag("--quick", options.is_quick, "Leave out LLVM's optimizer, to try more schedules");
  app.add_flag("--values-only", options.only_compares, "Leave out saving, loading and reports");
  app.add_flag("--reductions", options.tries_reductions, "Try `rfactor` and its kin instead");
  app.add_flag("--autotuner", options.tries_autotuner, "Try the autotuner's schedules instead");
  app.add_flag("--keep-going", options.keeps_going, "Go on after a failure");
  app.add_flag("--no-shrink", options.keeps_whole, "Print each failing case as it was made");
  app.add_flag("--refusals", options.shows_refusals, "Also print the cases that are refused");
  app.add_flag("--lowered", options.shows_lowered, "Print the IR of each case that is printed");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }
  constexpr int usual_count = 1000;
  if (options.count == 0 && options.seconds == 0) options.count = usual_count;
  return fuzz(options) ? 0 : 1;
}

} // namespace

int main(int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
