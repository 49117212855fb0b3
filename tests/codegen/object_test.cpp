// Object files, as a C program links and calls them.
#include "codegen/kernel.h"

#include "codegen/compile.h"
#include "ir/core/text.h"
#include "ir/pipeline/parameter.h"
#include "scratch_folder.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sylvite/abi.h>

#include <array>

namespace sylvite::testing {
namespace {

using namespace ir::types;
using codegen::Output;
using Kind = pipeline::Parameter::Kind;

constexpr const char* program = R"(
  #include <sylvite/runtime.h>
  #include <stdio.h>
  int first(void* context, _Bool flag, int8_t small, float factor, int count, int* out);
  int second_argv(void** arguments);

  void halide_error(void* context, const char* message) { printf("%s %s;", (char*)context, message); }
  static int allocations;
  static void* counted(void* context, size_t bytes) {
    ++allocations;
    return halide_default_malloc(context, bytes);
  }

  int main(void) {
    int out[3] = {0};
    halide_set_num_threads(3);
    halide_set_custom_malloc(counted);
    printf("%d;", first("mine", 0, -2, 1.5f, 3, out));
    printf("%d;", first("mine", 1, -2, 1.5f, 3, out));
    printf("%d %d %d;", out[0], out[1], out[2]);
    _Bool flag = 1;
    int8_t small = 5;
    float factor = 2;
    int count = 2;
    printf("%d;", second_argv((void*[]){&flag, &small, &factor, &count, out}));
    printf("%d %d %d;%d %d", out[0], out[1], out[2], allocations, halide_get_num_threads());
  })";

/// Scales a table, which is embedded with a negative stride.
lowering::Module scaler(const std::string& name) {
  static std::array<int32_t, 3> table{30, 20, 10};
  static halide_dimension_t backwards{0, 3, -1};
  lowering::Module module{.name = name, .arena = std::make_unique<ir::Arena>()};
  ir::Names names;
  const auto declare = [&](const std::string& title, ir::Type type, Kind kind) {
    const auto role = kind == Kind::Scalar ? ir::Symbol::Role::Value : ir::Symbol::Role::Buffer;
    return lowering::Argument{
        std::make_shared<pipeline::Parameter>(pipeline::Parameter{title, kind}),
        names[title] = module.arena->declare(ir::Symbol{title, type, role})};
  };
  module.arguments = {declare("flag", boolean, Kind::Scalar), declare("small", i8, Kind::Scalar),
                      declare("factor", f32, Kind::Scalar), declare("count", exact, Kind::Scalar),
                      declare("out", i32, Kind::Output)};
  module.constants = {declare("table", handle, Kind::Buffer)};
  module.constants[0].parameter->bound = std::make_shared<halide_buffer_t>(
      halide_buffer_t{.host = reinterpret_cast<uint8_t*>(&table.back()),
                      .type = halide_type_of<int32_t>(),
                      .dimensions = 1,
                      .dim = &backwards});
  module.body = parse_block(*module.arena, R"(
    assert(flag, -9, "no flag");
    let values: const i32[] = table[2];
    let dimension: const exact[] = table[5];
    parallel x in [0, count - 1] {
      allocate scratch: f32[1] heap;
      scratch[0] = f32(values[x*dimension[2]])*factor;
      out[x] = i32(scratch[0]) + i32(small);
    })",
                            names);
  return module;
}

TEST_CASE("objects link together into a C program, which can replace their runtime's services") {
  for (const auto& [arch, target] :
       {std::pair{"x86_64", Target("x86-64-linux")}, {"aarch64", Target("arm-64-linux")}}) {
    INFO(target.to_string());
    const ScratchFolder folder;
    lowering::Module first = scaler("first");
    lowering::Module second = scaler("second");
    codegen::Signature with_context = signature_of(first);
    with_context.arguments.insert(with_context.arguments.begin(), {.type = handle});
    folder.write("first.o", compile(first, with_context, target.with_feature(Target::UserContext),
                                    Output::Object));
    folder.write("second.o", compile(second, signature_of(second), target, Output::Object));
    folder.write("program.c", program);
    const std::string command =
        fmt::format("cd '{0}' && {1}-linux-gnu-gcc -static -I '{2}/codegen/include' -I "
                    "'{2}/ir/pipeline/include' "
                    "program.c first.o second.o -o program && qemu-{1} program >out",
                    folder.path(), arch, SOURCE_FOLDER);
    REQUIRE(std::system(command.c_str()) == 0);
    CHECK(folder.read("out") == "mine no flag;-9;0;13 28 43;0;25 45 43;5 3");
  }
}

TEST_CASE("a module compiles to the same bytes each time") {
  lowering::Module module = scaler("same");
  const codegen::Signature signature = signature_of(module);
  const Target target("arm-64-linux-no_runtime");
  for (const Output output : {Output::Object, Output::LlvmAssembly, Output::Bitcode}) {
    CHECK(compile(module, signature, target, output) == compile(module, signature, target, output));
  }
}

} // namespace
} // namespace sylvite::testing
