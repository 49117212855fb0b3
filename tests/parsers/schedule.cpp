// Fuzzes the files of tuned schedules. One is refused, or else it can be saved again, and that file
// gives the same schedule.
#include "parsers/document_mutator.h"
#include "parsers/entry.h"
#include "scratch_folder.h"

#include <sylvite/sylvite.h>

namespace sylvite::testing {
namespace {

const Var x("x"), y("y");

Func blur() {
  ImageParam input(UInt(16), 2, "input");
  Func across("across"), blur("blur");
  across(x, y) = input(x, y) + input(x + 1, y);
  blur(x, y) = across(x, y) + across(x, y + 1);
  input.set_estimates({{0, 1025}, {0, 513}});
  return blur.set_estimates({{0, 1024}, {0, 512}});
}

Func scaled_dots() {
  ImageParam weights(Int(8), 2, "weights"), values(Int(8), 1, "values");
  ImageParam scales(Float(32), 1, "scales");
  const RDom k(0, 256, "k");
  Func scaled("scaled"), dots("scaled_dots");
  scaled(x, y) = weights(x, y) * scales(y);
  dots(y) += scaled(k, y) * values(k);
  weights.set_estimates({{0, 256}, {0, 512}});
  values.set_estimates({{0, 256}});
  scales.set_estimates({{0, 512}});
  return dots.set_estimates({{0, 512}});
}

Func product() {
  ImageParam matrix(Float(32), 2, "matrix");
  const RDom k(0, 256, "k");
  Func product("product");
  product(x, y) += matrix(k, x) * matrix(k, y);
  matrix.set_estimates({{0, 256}, {0, 256}});
  return product.set_estimates({{0, 256}, {0, 256}});
}

/// An input is for the first of these whose name it holds.
const std::map<std::string, Func (*)()> algorithms{
    {"blur", blur}, {"product", product}, {"scaled_dots", scaled_dots}};

const ScratchFolder folder;

/// Saves the schedule as `saved`, and returns its source.
std::string schedule(const Func& output, std::map<std::string, std::string> options) {
  options.insert({{"parallelism", "4"}, {"save_schedule", folder / "saved"}});
  const Target target("x86-64-linux-avx2");
  return Pipeline(output).apply_autoscheduler(target, {"Sylvite", options}).schedule_source;
}

} // namespace

nlohmann::json decode(const std::string& input) {
  return nlohmann::json::parse(input);
}

std::string encode(const nlohmann::json& document) {
  return document.dump();
}

std::vector<std::string> seeds() {
  std::vector<std::string> files;
  for (const auto& [name, make] : algorithms) {
    schedule(make(), {{"budget_seconds", "0"}});
    files.push_back(folder.read("saved"));
  }
  return files;
}

void try_input(const std::string& input) {
  const auto named = std::ranges::find_if(
      algorithms, [&](const auto& algorithm) { return input.find(algorithm.first) != input.npos; });
  const auto make = named == algorithms.end() ? blur : named->second;
  std::string source;
  try {
    source = schedule(make(), {{"load_schedule", folder.write("input", input)}});
  } catch (const CompileError&) {
    return;
  }
  const std::string again = schedule(make(), {{"load_schedule", folder / "saved"}});
  require(again == source, "a saved schedule loads as it was", source, again);
}

} // namespace sylvite::testing
