#include "sample_blur.h"
#include "sample_pyramid.h"
#include "shell.h"
#include "support.h"

#include <set>

using namespace sylvite;
using namespace sylvite::testing;
using doctest::Contains;

namespace {

/// Runs the sample generators, which write to the folder `out`.
class Generators : public Shell {
public:
  Generators() { std::filesystem::create_directory(*this / "out"); }

  int generate(const std::string& arguments) const {
    return run("sample_generators -o out " + arguments);
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(*this / "out")) {
      names.insert(entry.path().filename());
    }
    return names;
  }
};

using Names = std::set<std::string>;

} // namespace

TEST_CASE("libraries that CMake generates can be called") {
  Buffer<uint8_t> input = noise<uint8_t>({50, 7}, 1), output(50, 7);
  CHECK(sample_blur(input.raw_buffer(), 4, output.raw_buffer()) == 0);
  CHECK(is_blur_of(output, input, 2, 4));

  const halide_filter_argument_t& offset = sample_blur_metadata()->arguments[1];
  CHECK(offset.scalar_def->u.i32 == 0);
  CHECK(offset.scalar_max->u.i32 == 100);
  CHECK(offset.scalar_estimate->u.i32 == 3);
  CHECK(samples::sample_pyramid_metadata()->arguments[3].name == doctest::String("pair.0"));
}

TEST_CASE_FIXTURE(Generators, "by default it writes a library, a header and a registration") {
  REQUIRE(generate("-g blur target=host") == 0);
  CHECK(files() == Names{"blur.a", "blur.h", "blur.registration.cpp"});
  CHECK(output() + errors() == "");
}

TEST_CASE_FIXTURE(Generators, "every kind of file is the same on every run") {
  const std::string arguments =
      "-g wide_blur -f soften -n soft target=arm-64-linux radius=2 -v 1 "
      "-e static_library,o,h,assembly,llvm_assembly,bitcode,stmt,html,remarks,hlpipe";
  REQUIRE(generate(arguments) == 0);
  CHECK(files() == Names{"soft.a", "soft.o", "soft.h", "soft.s", "soft.ll", "soft.bc", "soft.stmt",
                         "soft.stmt.html", "soft.remarks", "soft.hlpipe"});
  CHECK(output().c_str() == Contains("out/soft.bc"));
  CHECK(read("out/soft.h").c_str() == Contains("int soften("));
  CHECK(deserialize_parameters(*this / "out/soft.hlpipe").contains("offset"));
  CHECK(run("mv out first && mkdir out") == 0);
  REQUIRE(generate(arguments) == 0);
  CHECK(run("diff -r first out") == 0);
}

TEST_CASE_FIXTURE(Generators, "the generator runs once for each target of a list") {
  REQUIRE(generate("-g lanes -e stmt target=x86-64-linux-avx2,x86-64-linux") == 0);
  CHECK(read("out/lanes-x86-64-linux-avx2.stmt").c_str() == Contains("= 32"));
  CHECK(read("out/lanes-x86-64-linux.stmt").c_str() == Contains("= 16"));
}

TEST_CASE_FIXTURE(Generators, "a runtime can be written with no generator") {
  REQUIRE(generate("-r shared target=host") == 0);
  CHECK(files() == Names{"shared.a"});
}

TEST_CASE_FIXTURE(Generators, "help lists the generators, with their parameters and arguments") {
  REQUIRE(generate("--help") == 0);
  for (const char* part : {"-e KIND", "Generator wide_blur", "radius=3", "int32 from 0 to 8",
                           "mode=add", "terms.type=", "buffer of uint8, 2 dimensions", "in1"}) {
    CHECK(output().c_str() == Contains(part));
  }
  REQUIRE(generate("-g configured count=4 -h") == 0);
  CHECK(output().c_str() == Contains("in3"));
  CHECK(output().find("blur") == std::string::npos);
}

TEST_CASE_FIXTURE(Generators, "a failure names its cause, and leaves no file") {
  const auto fails = [&](int code, const char* arguments, const char* cause) {
    INFO(std::string(arguments));
    CHECK(generate(arguments) == code);
    CHECK(errors().c_str() == Contains(cause));
    CHECK(files().empty());
  };
  fails(2, "target=host", "`blur`, `combine`");
  fails(2, "-g blurr target=host", "no generator `blurr`");
  fails(2, "-g blur", "`target=host`");
  fails(2, "-g blur target=host,", "a target is empty");
  fails(2, "-g blur target=host-avx3", "avx3");
  fails(2, "-g blur target=host radius", "`name=value`");
  fails(2, "-g blur target=host radius=9", "from 0 to 8");
  fails(2, "-g blur target=host -e object,exe", "`exe`");
  fails(2, "-g blur target=host -x", "-x");
  fails(2, "-g blur target=host -f", "-f");
  fails(2, "-g blur target=host -d 1", "not supported");
  fails(2, "-g blur target=host -o absent", "no folder `absent`");
  fails(2, "-r runtime target=host -e h", "nothing to write");
  fails(1, "-g blur target=host autoscheduler=Adams autoscheduler.parallelism=2",
        "no autoscheduler `Adams`");
  fails(2, "-g blur target=host -p libother.so", "not supported");
  fails(1, "-g blur target=host -e h,c_source", "not supported");
  fails(1, "-g blur target=host -f 2nd", "2nd");
  fails(1, "-g blur target=host-cuda", "not supported");
  fails(1, "-g unfinished -r runtime target=host", "samples.cpp:");

  std::filesystem::create_directory(*this / "out/blur.h");
  CHECK(generate("-g blur target=host") == 1);
  CHECK(files() == Names{"blur.h"});
}
