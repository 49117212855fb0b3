// What the page of `stmt_html` holds.
#include "explain/support.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace sylvite::testing {
namespace {

using doctest::Contains;
using enum OutputFileType;

std::string between(const std::string& text, const std::string& begin, const std::string& end) {
  const size_t first = text.find(begin);
  INFO(begin);
  REQUIRE(first != std::string::npos);
  const size_t start = first + begin.size();
  return text.substr(start, text.find(end, start) - start);
}

std::string at_line(int line) {
  return ">page_test.cpp:" + std::to_string(line) + "<";
}

/// Two stages in tasks: the averages of bytes, and then dot products of those.
struct Sample {
  Func mean{"mean"}, dot{"dot"};
  int first_line = 0;

  explicit Sample(const std::string& prefix = "") : mean(prefix + "mean"), dot(prefix + "dot") {
    const ImageParam a(UInt(8), 2, prefix + "a");
    const ImageParam b(Int(8), 1, prefix + "b");
    const Var x(prefix + "x");
    const Var y(prefix + "y");
    const RDom k(0, 4096, prefix + "k");
    first_line = __LINE__ + 1;
    mean(x, y) = cast<uint8_t>((cast<uint16_t>(a(x, y)) + a(x + 1, y) + 1) / 2);
    dot(y) = 0;
    dot(y) += cast<int>(mean(k, y) / 2) * b(k);
    dot.update().atomic().vectorize(k, 32).parallel(y);
    mean.compute_at(dot, y).vectorize(x, 32);
  }
};

/// The instructions of the page's panels, each with the rules beside it.
std::vector<std::string> instructions_in(const std::string& page) {
  std::vector<std::string> found;
  bool is_code = false;
  for (const std::string& line : lines_of(page)) {
    if (is_code && line.starts_with("  ")) found.push_back(line.substr(2));
    is_code = line.ends_with("<pre>") || (is_code && line != "</pre>");
  }
  return found;
}

std::string mnemonic_of(const std::string& instruction) {
  return instruction.substr(0, instruction.find_first_of(" \t<"));
}

TEST_CASE("the page gives the line of each stage, and the size of each allocation") {
  const Sample sample;
  const std::string page = output_of(sample.dot, stmt_html);
  const auto line_of = [&](const std::string& start) { return between(page, start, "\n"); };
  CHECK(line_of("produce</b> mean").c_str() == Contains(at_line(sample.first_line).c_str()));
  CHECK(line_of("for</b> dot.y").c_str() == Contains(at_line(sample.first_line + 1).c_str()));
  CHECK(line_of("parallel</b> dot.y").c_str() == Contains(at_line(sample.first_line + 2).c_str()));
  CHECK(line_of("allocate</b> mean").c_str() == Contains("<small>4096 bytes</small>"));
  CHECK(line_of("<tr><td>mean").starts_with("<td>u8<td>4096 bytes<td>stack<td>dot.y"));
}

TEST_CASE("the page gives a size that is not constant as a product, and shows remarks in place") {
  const Var x("x");
  const Var y("y");
  Func f("f");
  Func g("g");
  g(x, y) = cast<int16_t>(x * y);
  f(x, y) = g(x, y) + g(x + 1, y);
  g.compute_at(f, y);
  const std::string page = output_of(f, stmt_html);
  CHECK(between(page, "<tr><td>g<td>", "\n").starts_with("i16<td>2 bytes &times; ("));
  CHECK(between(page, "<h2>Remarks", "<h2>").c_str() == Contains("<a href=\"#r0\">heap</a>"));
  CHECK(between(page, "id=\"r0\">", "<small>").c_str() ==
        Contains("on the stack</p>\n<p><b class=\"allocate\">"));
}

TEST_CASE("each inner loop has its own assembly, and the rules that chose it") {
  struct Case {
    std::string target, average, dot;
  };
  for (const auto& [target, average, dot] :
       {Case{avx2, "vpavgb", "vpmaddubsw"}, Case{neon_with_dot, "urhadd", "sdot"}}) {
    const std::string page = output_of(Sample().dot, stmt_html, target);
    const std::string first = between(page, "for</b> mean.x", "</pre>");
    const std::string second = between(page, "for</b> dot.k", "</pre>");
    CHECK(occurrences(first, dot) == 0);
    CHECK(occurrences(second, average) == 0);
    CHECK(between(first, "\n  " + average, "\n").c_str() == Contains("rounding_halving_add"));
    CHECK(between(first, "\n  " + average, "\n").c_str() == Contains(">rules/lift.rules:"));

    // The place that it names is where that rule begins.
    const std::string label = between(between(second, "\n  " + dot, "\n"), "\">", "<");
    const std::string text = between(page, "<b>" + label + "</b> ", "</p>");
    CHECK(text.c_str() == Contains((dot.substr(dot[0] == 'v') + "(").c_str()));
    std::ifstream file(SOURCE_FOLDER "/" + label.substr(0, label.find(':')));
    std::string source;
    for (int n = std::stoi(label.substr(label.find(':') + 1)); n > 0; --n) getline(file, source);
    CHECK(source.starts_with("  " + text.substr(0, text.find(" ="))));
  }
}

TEST_CASE("an instruction keeps its rule when its lanes are reordered") {
  const ImageParam in(Int(16), 1, "in");
  const Var x("x");
  Func f("f");
  f(x) = saturating_cast<uint8_t>(cast<int16_t>((cast<int>(in(x)) * in(x + 1)) >> 16));
  int found = 0;
  for (const std::string& line : instructions_in(output_of(f.vectorize(x, 32), stmt_html))) {
    if (mnemonic_of(line) == "vpmulhw") found += occurrences(line, "pmulhw(a, b)");
    if (line.starts_with("vmov")) CHECK(occurrences(line, "rules/") == 0);
  }
  CHECK(found >= 2);
}

TEST_CASE("an instruction keeps its rule when LLVM hoists it") {
  const ImageParam in(Int(16), 1, "in");
  const Var x("x");
  const Var y("y");
  const Var xi("xi");
  Func f("f");
  f(x, y) = cast<int16_t>((cast<int>(in(x)) * in(x + 1)) >> 16) + cast<int16_t>(y);
  f.split(x, x, xi, 16, TailStrategy::RoundUp).reorder(xi, y, x).vectorize(xi);
  const std::string page = output_of(f, stmt_html);
  CHECK(occurrences(between(page, "for</b> f.y", "</pre>"), "vpmulhw") == 0);
  CHECK(between(page, "\n  vpmulhw", "\n").c_str() == Contains("pmulhw(a, b)"));
}

TEST_CASE("the page has every instruction of the function, and no other") {
  for (const std::string& target : {avx2, neon_with_dot}) {
    Func f = Sample().dot;
    const ScratchFolder folder;
    f.compile_to_module(f.infer_arguments(), "f", Target(target), LinkageType::External)
        .compile({{assembly, folder / "f.s"}});
    std::multiset<std::string> compiled;
    for (const std::string& line : lines_of(folder.read("f.s"))) {
      if (line.size() > 1 && line[0] == '\t' && std::isalpha(line[1]))
        compiled.insert(mnemonic_of(line.substr(1)));
    }
    std::multiset<std::string> shown;
    for (const std::string& line : instructions_in(output_of(f, stmt_html, target)))
      shown.insert(mnemonic_of(line));
    CHECK(compiled.size() > 100);
    CHECK(shown == compiled);
  }
}

TEST_CASE("names add no markup to the page") {
  const std::string name = "</pre></title><script>\"'<!--&lt;\n}\n# %bb.1:\n\tret\xe2\x80\xae {";
  const std::string plain = output_of(Sample().dot, stmt_html);
  const std::string hostile = output_of(Sample(name).dot, stmt_html);
  for (const char* mark : {"<", ">", "\"", "'", "\n"})
    CHECK(occurrences(hostile, mark) == occurrences(plain, mark));
  CHECK(occurrences(hostile, "\xe2\x80\xae") == 0); // It would reverse the rest of its line.
  CHECK(occurrences(hostile, "&#38;lt;") > 0);
  CHECK(occurrences(hostile, "<details") == occurrences(hostile, "</details>"));
  CHECK(occurrences(hostile, "<div") == occurrences(hostile, "</div>"));
  for (const char* fetch : {"<script", "src=", "url(", "<link"})
    CHECK(occurrences(hostile, fetch) == 0);
}

TEST_CASE("the page has the same bytes each time") {
  CHECK(output_of(Sample().dot, stmt_html) == output_of(Sample().dot, stmt_html));
}

} // namespace
} // namespace sylvite::testing
