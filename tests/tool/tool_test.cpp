#include "shell.h"

#include <doctest/doctest.h>

namespace {

using doctest::Contains;

struct Tool : sylvite::testing::Shell {
  /// Returns the exit code.
  int run(const std::string& arguments, const std::string& input = "",
          const std::string& environment = "") {
    write("in", input);
    return Shell::run(environment + " sylvite " + arguments + " <in");
  }
  doctest::String output() const { return Shell::output().c_str(); }
  doctest::String errors() const { return Shell::errors().c_str(); }
};

TEST_CASE_FIXTURE(Tool, "simplify prints a line for each line, however the file was saved") {
  CHECK(run("simplify --stats in", "\xEF\xBB\xBFx + y + y\r\n\r\n# note\r\n\tb && true") == 0);
  CHECK(output() == "x + y*2\n\n\nb:bool\n");
  CHECK(errors() == Contains("simplify_us="));
}

TEST_CASE_FIXTURE(Tool, "a mistake is named by line and column, and the other lines are done") {
  CHECK(run("simplify", "x - x\nx + * 2\n2*3\n") == 1);
  CHECK(output() == "0\n\n6\n");
  CHECK(errors() == Contains("<stdin>:2:5: error:"));
}

TEST_CASE_FIXTURE(Tool, "a carriage return alone ends a line") {
  CHECK(run("simplify", "x\r-3\r\r\n2*3\r") == 0);
  CHECK(output() == "x\n-3\n\n6\n");
}

TEST_CASE_FIXTURE(Tool, "an expression that is past a limit is named by its line") {
  std::string sum = "x";
  for (int i = 0; i < 4096; ++i) sum += " + x" + std::to_string(i);
  CHECK(run("simplify in", "1\n" + sum) == 2);
  CHECK(errors() == Contains("in:2: error: a condition, or a sum"));
}

TEST_CASE_FIXTURE(Tool, "a file that cannot be read is an error that says why") {
  CHECK(run("simplify missing") == 2);
  CHECK(errors() == Contains("cannot read `missing`: No such file"));
  CHECK(run("simplify .") == 2);
}

TEST_CASE_FIXTURE(Tool, "explain lists each rule by file and line") {
  CHECK(run("simplify --explain", "x + y + y\n") == 0);
  CHECK(output() == Contains("# rules/sums.rules:"));
  CHECK(output() == Contains("double: x + x => x*2\n#   on y + y\nx + y*2\n"));
}

TEST_CASE_FIXTURE(Tool, "ablate lists the results that need a rule") {
  CHECK(run("ablate --rule double", "x - x\ny + y\n") == 0);
  CHECK(output() == "line 2: y + y\n  with:    y*2\n  without: y + y\n1 of 2 results change\n");
  CHECK(run("ablate --rule treble") == 2);
}

TEST_CASE_FIXTURE(Tool, "ablate lists the pipelines of a program that need a rule") {
  write("program", "for e in 'x - x' 'y + y'; do echo \"# lowered $e\"; echo \"$e\" | sylvite "
                   "simplify; echo '# end'; done >&2");
  CHECK(run("ablate --rule double --run 'sh program'") == 0);
  CHECK(output() == "pipeline 2 (`y + y`): 4 characters of IR become 6\n1 of 2 pipelines change\n");
  CHECK(run("ablate --rule double --run true") == 2);
}

TEST_CASE_FIXTURE(Tool, "the environment turns rules off, and has firings counted over runs") {
  CHECK(run("simplify", "y + y", "SYLVITE_RULES_OFF=factor,double") == 0);
  CHECK(output() == "y + y\n");
  for (int i = 0; i < 2; ++i) CHECK(run("simplify", "y + y", "SYLVITE_RULE_LOG=log") == 0);
  CHECK(run("firings log") == 0);
  CHECK(output() == Contains(" 2  rules/sums.rules:"));
  CHECK(run("firings --never log") == 0);
  CHECK(output() == Contains("factor:"));
  CHECK_FALSE(output() == Contains("double:"));
}

} // namespace
