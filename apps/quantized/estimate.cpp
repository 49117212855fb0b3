// Has llvm-mca estimate how long each kernel's inner loop takes, on any processor that it knows.
#include "quantized/schedule.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace sylvite::quantized {
namespace {

using Lines = std::vector<std::string>;

/// How many bytes the instruction multiplies for each 32-bit lane, if it is a dot product.
int products_in_lane(const std::string& line) {
  const auto has = [&](const char* mnemonic) { return line.find(mnemonic) != std::string::npos; };
  if (has("mmla\t")) return 2 * word_size;
  return has("dot\t") || has("vpdpbusd\t") || has("maddubsw\t") ? word_size : 0;
}

int products_in_lane(const Lines& lines) {
  int count = 0;
  for (const std::string& line : lines) count += products_in_lane(line);
  return count;
}

/// Of the blocks that branch to their own start, the one with the most dot products.
Lines inner_loop(const std::filesystem::path& assembly) {
  std::ifstream file(assembly);
  Lines best, block;
  std::string label;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(".LBB")) {
      label = line.substr(0, line.find(':'));
      block.clear();
    } else if (line.starts_with('\t') && !line.starts_with("\t.")) {
      block.push_back(line);
      if (line.ends_with(label) && products_in_lane(block) > products_in_lane(best)) best = block;
    }
  }
  return best;
}

double cycles_of(const Lines& loop, const std::filesystem::path& scratch, const Target& target,
                 const std::string& processor) {
  constexpr int iterations = 100;
  std::ofstream file(scratch);
  for (const std::string& line : loop) file << line << '\n';
  file.close();
  const std::string command = fmt::format(
      "llvm-mca-22 -mtriple={} -mcpu={} -iterations={} -all-views=0 -summary-view <{}",
      target.arch == Target::ARM ? "aarch64" : "x86_64", processor, iterations, scratch.string());
  const std::unique_ptr<FILE, int (*)(FILE*)> report(popen(command.c_str(), "r"), pclose);
  std::string text(200, '\0');
  text.resize(report ? std::fread(text.data(), 1, text.size(), report.get()) : 0);
  const std::string_view heading = "Total Cycles:";
  const size_t at = text.find(heading);
  if (at == std::string::npos) throw Error("error: llvm-mca has no estimate for " + processor);
  return std::stod(text.substr(at + heading.size())) / iterations;
}

/// For 1,024 products.
double estimate(const Format& format, Work work, const Target& target,
                const std::string& processor) {
  const std::filesystem::path assembly =
      fmt::format("{}.{}.s", format.name, work == Work::MatVec ? "mat_vec" : "mat_mul");
  const Layout layout(format, target);
  Algorithm algorithm(layout);
  schedule(algorithm, work, target);
  algorithm.product.compile_to_assembly(assembly, algorithm.arguments(), "multiply",
                                        target.with_feature(Target::NoRuntime));
  const Lines loop = inner_loop(assembly);
  if (loop.empty()) throw Error("error: " + target.to_string() + " has no dot product of bytes");
  return cycles_of(loop, assembly, target, processor) * 1024 /
         (products_in_lane(loop) * layout.lanes);
}

} // namespace
} // namespace sylvite::quantized

int main(int argc, char** argv) try {
  using namespace sylvite::quantized;
  std::string target_name, processor;
  CLI::App app("Estimates the kernels' inner loops, and writes each to FORMAT.WORK.s here.");
  app.add_option("target", target_name, "Such as arm-64-linux-armv86a")->required();
  app.add_option("processor", processor, "As LLVM names it, such as neoverse-v2")
      ->required()
      ->check([](const std::string& name) {
        const auto is_plain = [](unsigned char x) { return std::isalnum(x) != 0 || x == '-'; };
        return std::ranges::all_of(name, is_plain) ? "" : "that is not the name of a processor";
      });
  CLI11_PARSE(app, argc, argv);

  const sylvite::Target target(target_name);
  fmt::print("Estimated cycles for 1,024 products\n\n");
  fmt::print("| format | mat-vec | mat-mul |\n|---|---|---|\n");
  for (const Format& format : formats()) {
    const double mat_vec = estimate(format, Work::MatVec, target, processor);
    const double mat_mul = estimate(format, Work::MatMul, target, processor);
    fmt::print("| {} | {:.1f} | {:.1f} |\n", format.name, mat_vec, mat_mul);
  }
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
