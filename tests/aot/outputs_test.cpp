// Which files appear, and what they hold.
#include "aot/support.h"

namespace sylvite::testing {
namespace {

using enum OutputFileType;

Func ramp(const std::string& name) {
  const Var x(name + "x");
  Func f(name);
  f(x) = x * 3;
  return f.vectorize(x, 8);
}

TEST_CASE("every output has the same bytes each time") {
  const Workshop shop;
  for (const std::string folder : {"first", "second"}) {
    std::filesystem::create_directory(shop / folder);
    std::map<OutputFileType, std::string> paths;
    for (const auto& [type, info] : Internal::get_output_info({})) {
      if (type < c_source) paths[type] = shop / folder + "/f" + info.extension;
    }
    ramp("f").compile_to(paths, {}, "f", Target("arm-64-linux"));
  }
  CHECK(shop.output_of("diff -r first second && find first -type f -size +0 | wc -l") == "12\n");
}

TEST_CASE("a set of outputs appears whole or not at all") {
  const Workshop shop;
  shop.write("f.h", "old");
  const Module module = ramp("f").compile_to_module({});
  const auto with = [&](OutputFileType type, const std::string& path) {
    return refusal_of([&] { module.compile({{c_header, shop / "f.h"}, {type, path}}); });
  };
  CHECK(with(stmt, shop / "missing/f.stmt") == Mentions{"missing/f.stmt`: No such file"});
  CHECK(with(stmt, shop.path()) == Mentions{"Is a directory"});
  CHECK(with(stmt, "/dev/full") == Mentions{"No space left"});
  CHECK(with(stmt, shop / "./f.h") == Mentions{"two outputs have the path"});
  CHECK(with(c_source, shop / "f.c") == Mentions{"`c_source` is not supported"});
  CHECK(std::distance(std::filesystem::directory_iterator(shop.path()), {}) == 1);
  CHECK(shop.read("f.h") == "old");
}

TEST_CASE("names stay text in a header, in assembly and in a page") {
  const Workshop shop;
  const std::string name = "</title><script>*/\"\\\n#error ?\?/";
  const std::vector<Argument> inputs{Param<int>(name), Param<bool>("_Bool"), Param<int>("2"),
                                     Param<float>("a b"), Param<float>("a-b")};
  Func f = ramp(name + "f");
  f.parallel(f.args()[0])
      .compile_to({{c_header, shop / "f.h"},
                   {assembly, shop / "f.s"},
                   {function_info_header, shop / "info.h"},
                   {stmt_html, shop / "f.html"}},
                  inputs, "f", Target("host-no_runtime"));
  shop.output_of("gcc -Wa,--fatal-warnings -c f.s");
  shop.output_of("gcc -fsyntax-only -Wall -Werror f.h && g++ -fsyntax-only" + include_flags +
                 "info.h");
  const std::string page = shop.read("f.html");
  CHECK(page.find("<script") == std::string::npos);
  CHECK(page == Mentions{"&#60;script&#62;"});
  CHECK(shop.output_of("grep -o '<details' f.html | wc -l") ==
        shop.output_of("grep -o '</details' f.html | wc -l"));
}

TEST_CASE("a name that C cannot declare is refused") {
  const Workshop shop;
  const auto named = [&](const std::string& name) {
    return refusal_of([&] { ramp("f").compile_to_header(shop / "f.h", {}, name); });
  };
  CHECK(named("two words") == Mentions{"cannot be the name of a C function"});
  CHECK(named("union") == Mentions{"outputs_test.cpp"});
  CHECK(named("space::f") == Mentions{"c_plus_plus_name_mangling"});
  CHECK(refusal_of([&] { ramp("f").compile_to({{schedule, shop / "f.h"}}, {}, "a\n#error"); }) ==
        Mentions{"cannot be the name of a C function"});
}

TEST_CASE("a target that is not supported is refused at the user's line") {
  const Workshop shop;
  for (const char* name : {"x86-64-windows", "arm-32-linux", "arm-64-linux-no_neon", "host-asan"}) {
    const Target target(name);
    for (const std::string& message :
         {refusal_of([&] { ramp("f").compile_to_object(shop / "f.o", {}, "f", target); }),
          refusal_of([&] { compile_standalone_runtime(shop / "runtime.o", target); })}) {
      CHECK(message == Mentions{"outputs_test.cpp"});
      CHECK(message == Mentions{"is not supported"});
    }
  }
}

} // namespace
} // namespace sylvite::testing
