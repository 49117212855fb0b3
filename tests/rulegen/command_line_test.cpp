#include "shell.h"

#include <doctest/doctest.h>

namespace {

using doctest::Contains;

struct Rulegen : sylvite::testing::Shell {
  int check(const std::string& rules, const std::string& options = "") const {
    write("a.rules", rules);
    return run("rulegen check " + options + " a.rules");
  }
  doctest::String printed() const { return output().c_str(); }
  doctest::String complaints() const { return errors().c_str(); }
};

const std::string three_rules = "for exact {\n a: x - x => 0;\n b: x*1 => x;\n c: x/1 => x;\n}";

TEST_CASE_FIXTURE(
    Rulegen,
    "a false rule is shown with its place and a counterexample, however the file was saved") {
  CHECK(check("\xEF\xBB\xBF"
              "for u8 {\r\n\tx/x => 1;\r\n}") == 1);
  CHECK(complaints() == "a.rules:2:2: error: the rule is false for u8\n\tx/x => 1;\n\t^\n"
                        "  counterexample: x = 0\n  gives: pattern = 0, result = 1\n");
  CHECK(printed() == "0 of 1 rules proved, 1 refuted\n");
}

TEST_CASE_FIXTURE(Rulegen,
                  "JSON judges soundness and order apart, and quotes what it cannot hold") {
  CHECK(check("for f32 { x - x => 0; }\nfor exact { grow: x*2 => x*3 - x; }", "--json") == 1);
  CHECK(
      printed() ==
      Contains(
          R"({"file":"a.rules","line":1,"name":null,"soundness":"refuted","order":"decreases","type":"f32","counterexample":{"x":")"));
  CHECK(printed() == Contains(R"("line":2,"name":"grow","soundness":"proved","order":"violates")"));
}

TEST_CASE_FIXTURE(Rulegen, "a carriage return alone ends a line") {
  CHECK(check("# note\rfor u8 {\r\r\n x/x => 1;\r}") == 1);
  CHECK(complaints() == Contains("a.rules:4:2: error: the rule is false for u8\n x/x => 1;\n ^\n"));
}

TEST_CASE_FIXTURE(Rulegen, "a full disk is an error, and leaves the files as they were") {
  const std::string untidy = three_rules + "\n#" + std::string(2000, '-');
  write("a.rules", untidy);
  const std::string full = "trap '' XFSZ; ulimit -f 1; ";
  CHECK(run(full + "rulegen fmt a.rules") == 2);
  CHECK(complaints() == "error: cannot write `a.rules`: File too large\n");
  CHECK(read("a.rules") == untidy);
  CHECK(run(full + "rulegen emit a.rules -o made") == 2);
  CHECK(std::filesystem::is_empty(*this / "made"));
  CHECK(run("rulegen check --json a.rules >/dev/full") == 2);
  CHECK(complaints() == Contains("No space left"));
}

TEST_CASE_FIXTURE(Rulegen, "a subcommand that is missing or misspelled brings the list of them") {
  CHECK(run("rulegen") == 2);
  CHECK(complaints() == Contains("implied"));
  CHECK(run("rulegen chek a.rules") == 2);
  CHECK(complaints() == Contains("there is no subcommand `chek`"));
  CHECK(complaints() == Contains("implied"));
  CHECK(run("rulegen --help") == 0);
}

TEST_CASE_FIXTURE(Rulegen, "a long line of mistakes is not repeated for each of them") {
  std::string mistakes;
  for (int i = 0; i < 1500; ++i) mistakes += "x + * => x;";
  CHECK(check("for exact {" + mistakes + "}") == 1);
  CHECK(errors().size() < 100'000);
  CHECK(errors().ends_with("a.rules: and 500 more errors\n"));
}

TEST_CASE_FIXTURE(Rulegen, "a mistake in one rule does not stop the others") {
  CHECK(check("for exact {\n  x + * => x;\n  x - x => 0;\n}") == 1);
  CHECK(complaints() == Contains("a.rules:2:7: error:"));
  CHECK(printed() == "1 of 1 rules proved, 1 not understood\n");
}

TEST_CASE_FIXTURE(Rulegen, "a file that cannot be read, or a bad option, gives exit code 2") {
  CHECK(run("rulegen check missing.rules") == 2);
  CHECK(complaints() == Contains("cannot read missing.rules: No such file"));
  CHECK(run("rulegen check .") == 2);
  for (const char* shard : {"0/2", "3/2", "1", "1/2x"})
    CHECK(check(three_rules, std::string("--shard ") + shard) == 2);
  CHECK(check(three_rules, "--cache a.rules/inside") == 2);
}

TEST_CASE_FIXTURE(Rulegen, "a guard that cannot hold at any type is an error") {
  CHECK(check("for u8, u16 { min(x, c0) => c0 if c0 < 0; }", "--json") == 1);
  CHECK(printed() ==
        Contains(R"("soundness":"proved","order":"decreases","errors":["never fires)"));
  CHECK(check("for u8, i8 { x % c0 < c0 => false if c0 < 0; }") == 0);
}

TEST_CASE_FIXTURE(Rulegen, "a rule is shadowed only if an earlier one takes all that it would") {
  CHECK(check("for exact {\n x + y - x => y;\n (c0 + z) - z => c0;\n}") == 1);
  CHECK(complaints() == Contains("a.rules:3:2: error: the rule is shadowed: the rule on line 2"));
  CHECK(check("for exact { x*c0/c0 => x if c0 != 0; y*c1/c1 => y if c1 > 0; }") == 1);
  CHECK(check("for exact { x*c0/c0 => x if c0 > 0; y*c1/c1 => y if c1 != 0; }") == 0);
  CHECK(check("for exact { x - x => 0; } for exact, u8 { x - x => 0; }") == 0);
  CHECK(check("for u8 { x*c0*c1 => x*fold(c0*c1); x*c0*2 => x*(c0*2); }") == 0);
}

TEST_CASE_FIXTURE(Rulegen, "the shards together check each rule once") {
  CHECK(check(three_rules, "--json") == 0);
  const std::string whole = output();
  CHECK(run("for i in 1 2; do rulegen check --json --shard $i/2 a.rules; done | sort") == 0);
  CHECK(output() == whole);
}

TEST_CASE_FIXTURE(Rulegen, "the cache spares the proofs of rules that have not changed") {
  CHECK(check(three_rules, "--cache proofs") == 0);
  CHECK(printed() == "3 of 3 rules proved\n");
  CHECK(check("for exact { renamed: x*1 => x; x - x => 0; x/1 => 1; }", "--cache proofs") == 1);
  CHECK(printed() == "2 of 3 rules proved (2 cached), 1 refuted\n");
  CHECK(run("rulegen check --cache proofs a.rules") == 1);
}

TEST_CASE_FIXTURE(Rulegen, "changing an instruction's meaning changes the rules that use it") {
  const auto with_meaning = [](const std::string& meaning) {
    return "set select; instruction plus(a:u8x4, b:u8x4) = " + meaning +
           " as \"plus\" on x86; for u8 { a:u8x4 + b:u8x4 => plus(a, b); }";
  };
  CHECK(check(with_meaning("a + b"), "--cache proofs") == 0);
  CHECK(check(with_meaning("a | b"), "--cache proofs") == 1);
}

TEST_CASE_FIXTURE(Rulegen, "a damaged entry is a miss, and several checks can share a cache") {
  CHECK(check(three_rules, "--cache proofs") == 0);
  CHECK(run("truncate -s -1 proofs/* && rulegen check --cache proofs a.rules") == 0);
  CHECK(printed() == "3 of 3 rules proved\n");
  CHECK(run("rm proofs/*; for i in 1 2 3 4; do "
            "rulegen check --cache proofs a.rules || echo failed >&2 & done; wait") == 0);
  CHECK(errors().empty());
  CHECK(check(three_rules, "--cache proofs") == 0);
  CHECK(printed() == "3 of 3 rules proved (3 cached)\n");
}

TEST_CASE_FIXTURE(Rulegen, "a false or looping rule fails the build") {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.25)\n"
        "project(Rules NONE)\n"
        "add_executable(rulegen IMPORTED)\n"
        "set_property(TARGET rulegen PROPERTY IMPORTED_LOCATION \"" SYLVITE_BIN "/rulegen\")\n"
        "include(\"" SYLVITE_SOURCE "/cmake/rules.cmake\")\n"
        "sylvite_check_rules(stamp ${PROJECT_SOURCE_DIR}/a.rules)\n"
        "add_custom_target(matchers ALL DEPENDS ${stamp})\n");
  const auto build = [&](const std::string& rules) {
    write("a.rules", rules);
    return run("unset SYLVITE_PROOF_CACHE; cmake -G Ninja -B build . && cmake --build build 2>&1");
  };
  CHECK(build("for i8 {\n x - min(x - y, 0) => max(x, y); }") != 0);
  CHECK(printed() == Contains("a.rules:2:2: error: the rule is false for i8"));
  CHECK(printed() == Contains("counterexample: x = "));
  CHECK(build("for exact { x + (y + z) => (x + y) + z; }") != 0);
  CHECK(printed() == Contains("violates the order"));
  CHECK(build(three_rules) == 0);
}

TEST_CASE_FIXTURE(Rulegen,
                  "repair finds a guard that is not too strong, or says that there is none") {
  write("a.rules",
        "for exact { (x*c0 + y)/c1 => y/c1 + x*fold(c0/c1); x/c0/c1 => x/fold(c0*c1); }");
  CHECK(run("rulegen repair a.rules") == 1);
  CHECK(printed() == Contains("the guard `c0 % c1 == 0`"));
  CHECK(printed() == Contains("the guard `0 <= c0`"));
  write("a.rules", "for exact { x + 1 => x; }");
  CHECK(run("rulegen repair a.rules") == 1);
  CHECK(printed() == Contains("holds for no type\n  help: no simple guard"));
}

TEST_CASE_FIXTURE(Rulegen,
                  "a rule is implied only where the guards of the others follow from its own") {
  const std::string others = "for exact { x*c0/c0 => x if c0 > 0; x - x => 0; ";
  write("a.rules", others + "x*c0/c0 - x => 0 if c0 > 1; x*c0/c0 - x => 0 if c0 < 0; }");
  CHECK(run("rulegen implied a.rules") == 0);
  CHECK(printed() == Contains("a.rules:1:49: note: the rule is implied"));
  CHECK(printed() == Contains("1 of 4 rules"));
}

} // namespace
