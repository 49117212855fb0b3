#include "codegen/kernel.h"

#include "codegen/compile.h"
#include "codegen/jit.h"
#include "ir/core/text.h"
#include "ir/pipeline/parameter.h"
#include "scratch_folder.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <unordered_map>

namespace sylvite::testing {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;
using ir::Scalar;

constexpr const char* driver = R"(
  #include <stdio.h>
  #include <stdlib.h>
  int kernel(const void* in, void* out);
  int main(int argc, char** argv) {
    const size_t in_bytes = atol(argv[1]), out_bytes = atol(argv[2]);
    void* in = malloc(in_bytes + 1);
    void* out = calloc(out_bytes + 1, 1);
    if (fread(in, 1, in_bytes, stdin) != in_bytes || kernel(in, out) != 0) return 1;
    return fwrite(out, 1, out_bytes, stdout) != out_bytes;
  })";

bool host_runs(const Target& target) {
  const Target host = get_host_target();
  const auto features = target.with_implied_features().get_features_bitset();
  return target.arch == host.arch && (features & ~host.get_features_bitset()).none();
}

bool qemu_runs(const Target& target) {
  return !target.with_implied_features().features_any_of({Target::AVX512, Target::AVXVNNI});
}

std::vector<Scalar> edge_values(ir::Type type) {
  std::vector<Scalar> values;
  if (type.is_floating() && type.kind != ir::Kind::Real) {
    for (const double size : {0.0, 0.5, 1.0, 2.5, 255.5, 65520.0, 0x1p-24, 0x1p-140, 0x1p31, 0x1p64,
                              0x1.002p0 + 0x1p-40, double{INFINITY}}) {
      for (const double value : {size, -size}) values.push_back(Scalar::of_float(type, value));
    }
    values.push_back(Scalar::of_float(type, NAN));
    return values;
  }
  for (const int value : {0, 1, -1, 2, -2, 3, 7, -7, 127, 128, -128, 255}) {
    values.push_back(Scalar::of(type, value));
  }
  if (!type.is_wrapping()) return values;
  // The last is a tie for a bf16, but for a bit that an f64 loses.
  for (const ir::Integer value : {type.min(), type.min() + 1, type.max(), type.max() - 1,
                                  type.max() / 2 + 1, (ir::Integer{0x101} << 54) + 1}) {
    values.push_back(Scalar::of(type, value));
  }
  return values;
}

/// Exact and real values are small, so that no result overflows or depends on the order of sums.
Scalar random_value(ir::Type type, std::mt19937_64& random) {
  if (type.storage() != type) return Scalar::of(type, static_cast<int>(random() % 61) - 30);
  if (!type.is_floating() || random() % 2 == 0) return Scalar::of_bits(type, random());
  return Scalar::of_float(type, std::normal_distribution(0.0, 100.0)(random));
}

Scalar read(const std::string& bytes, size_t offset, ir::Type type, size_t lane) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data() + offset + lane * type.bytes(), type.bytes());
  return Scalar::of_bits(type, bits);
}

/// Real numbers have one zero and no infinity or NaN, and an exact result is assumed to fit.
bool agree(const Scalar& actual, const Scalar& expected) {
  if (expected.type.kind == ir::Kind::Real) {
    return !std::isfinite(expected.floating) ||
           std::abs(actual.floating - expected.floating) <= 1e-5 * std::abs(expected.floating);
  }
  return actual == expected ||
         (expected.type.is_exact() && !expected.type.can_store(expected.integer));
}

size_t end_of(const auto& columns) {
  if (columns.empty()) return 0;
  const ir::Type type = columns.back().e.type();
  return columns.back().offset + size_t{8} * ((type.lanes * type.bytes() + 7) / 8);
}

constexpr size_t in_row_bytes = 16384;
constexpr int lanes_per_input = 700;

} // namespace

Kernel::Kernel(const std::string& text)
    : module{.name = "kernel", .arena = std::make_unique<ir::Arena>()}, arena(*module.arena),
      in(arena.declare(ir::Symbol{"in", u8, ir::Symbol::Role::ReadOnlyBuffer})),
      out(arena.declare(ir::Symbol{"out", u8, ir::Symbol::Role::Buffer})) {
  module.context = arena.declare(ir::Symbol{"context", handle});
  for (const ir::Symbol* buffer : {in, out}) {
    const pipeline::Parameter parameter{buffer->name, pipeline::Parameter::Kind::Image};
    module.arguments.push_back({std::make_shared<pipeline::Parameter>(parameter), buffer});
  }
  ir::Names names{{"in", in}, {"out", out}, {"context", module.context}};
  module.body = parse_block(arena, text, names);
}

std::optional<std::string> Kernel::run(const Target& target, const std::string& input,
                                       size_t out_bytes) {
  if (host_runs(target)) {
    std::string output(out_bytes, '\0');
    JITUserContext context;
    const std::array<const void*, 2> arguments{input.data(), output.data()};
    REQUIRE(codegen::JitFunction(module, target).run(context, arguments) == 0);
    return output;
  }
  if (!qemu_runs(target)) return std::nullopt;
  const ScratchFolder folder;
  folder.write("kernel.o",
               codegen::compile(module, signature_of(module), target, codegen::Output::Object));
  folder.write("driver.c", driver);
  folder.write("in", input);
  const std::string command = fmt::format(
      "cd '{0}' && {1}-linux-gnu-gcc -static driver.c kernel.o -lm -o driver && "
      "qemu-{1} -cpu max driver {2} {3} <in >out",
      folder.path(), target.arch == Target::ARM ? "aarch64" : "x86_64", input.size(), out_bytes);
  REQUIRE(std::system(command.c_str()) == 0);
  return folder.read("out");
}

std::string Kernel::assembly(const Target& target) {
  return codegen::compile(module, signature_of(module), target.with_feature(Target::NoRuntime),
                          codegen::Output::Assembly);
}

codegen::Signature signature_of(const lowering::Module& module) {
  codegen::Signature signature{.name = module.name, .has_metadata = false};
  for (const auto& [parameter, symbol] : module.arguments) {
    const bool is_scalar = parameter->kind == pipeline::Parameter::Kind::Scalar;
    signature.arguments.push_back(
        {parameter->name,
         is_scalar ? halide_argument_kind_input_scalar : halide_argument_kind_input_buffer,
         symbol->type});
  }
  return signature;
}

std::vector<Target> runnable_targets() {
  const Target host = get_host_target();
  const bool on_arm = host.arch == Target::ARM;
  return {host, Target("x86-64-linux"),
          Target(on_arm ? "x86-64-linux-avx2" : "arm-64-linux-arm_dot_prod")};
}

Comparison::Comparison() : row_(arena().declare(ir::Symbol{"row", exact})) {}

Expr Comparison::index(ir::Type type, size_t offset, size_t row_bytes) {
  const auto elements = [&](size_t bytes) { return arena().literal(exact, bytes / type.bytes()); };
  const Expr start = arena().make(Op::Mul, {arena().variable(row_), elements(row_bytes)});
  const Expr first = arena().make(Op::Add, {start, elements(offset)});
  if (!type.is_vector()) return first;
  return arena().make(Op::Ramp, exact.with_lanes(type.lanes), {first, arena().literal(exact, 1)});
}

Expr Comparison::input(ir::Type type) {
  const ir::Symbol* symbol = arena().declare(ir::Symbol{fmt::format("x{}", inputs_.size()), type});
  inputs_.push_back({arena().variable(symbol), end_of(inputs_)});
  REQUIRE(end_of(inputs_) <= in_row_bytes);
  return inputs_.back().e;
}

void Comparison::add(Expr e, Expr meaning) {
  results_.push_back({e, end_of(results_), meaning ? meaning : e});
}

std::string Comparison::random_input() const {
  const int rows = row_count();
  std::mt19937_64 random(1);
  std::string bytes(rows * in_row_bytes, '\0');
  for (size_t number = 0; number < inputs_.size(); ++number) {
    const ir::Type type = inputs_[number].e.type();
    const std::vector<Scalar> edges = edge_values(type.element());
    for (size_t at = 0; at < size_t{type.lanes} * rows; ++at) {
      const size_t choice = number % 3 == 0 ? at : number % 3 == 1 ? at / edges.size() : random();
      const uint64_t bits = at < edges.size() * edges.size() ? edges[choice % edges.size()].bits()
                                                             : random_value(type, random).bits();
      const size_t row = at / type.lanes * in_row_bytes;
      std::memcpy(&bytes[row + inputs_[number].offset + at % type.lanes * type.bytes()], &bits,
                  type.bytes());
    }
  }
  return bytes;
}

void Comparison::compare(const Column& result, const std::string& input,
                         const std::vector<Run>& runs) const {
  std::unordered_map<Expr, size_t> offsets;
  for (const Column& column : inputs_) offsets[column.e] = column.offset;
  size_t row = 0;
  const ir::Environment look_up = [&](Expr e, std::span<const ir::Value> /*operands*/) {
    const size_t start = row * in_row_bytes + offsets.at(e);
    ir::Value lanes;
    for (size_t at = 0; at < e.type().lanes; ++at)
      lanes.push_back(read(input, start, e.type(), at));
    return lanes;
  };
  size_t specified = 0;
  for (const size_t rows = row_count(); row < rows; ++row) {
    const ir::Value expected = evaluate(result.meaning, look_up).value_or(ir::Value{});
    const size_t start = row * end_of(results_) + result.offset;
    specified += expected.size();
    for (const auto& [target, output] : runs) {
      for (size_t lane = 0; lane < expected.size(); ++lane) {
        const Scalar actual = read(output, start, result.e.type(), lane);
        if (agree(actual, expected[lane])) continue;
        FAIL_CHECK(fmt::format("on {}, {} is {}, not {}, in lane {} of row {}", target.to_string(),
                               to_string(result.meaning), to_string(actual),
                               to_string(expected[lane]), lane, row));
        return;
      }
    }
  }
  CHECK(specified > 0);
}

int Comparison::row_count() const {
  return lanes_per_input / inputs_.front().e.type().lanes + 1;
}

void Comparison::write_body() {
  ir::For loop{row_, arena().literal(exact, 0), arena().literal(exact, row_count() - 1)};
  for (const Column& column : inputs_) {
    const Expr at = index(column.e.type(), column.offset, in_row_bytes);
    const Expr load = arena().make(Op::Load, column.e.type(), {at}, ir::payload_of(kernel_.in));
    loop.body.emplace_back(ir::Let{column.e.symbol(), load});
  }
  for (const Column& result : results_) {
    const Expr at = index(result.e.type(), result.offset, end_of(results_));
    loop.body.emplace_back(ir::Store{kernel_.out, {at}, result.e});
  }
  kernel_.module.body = {loop};
}

std::string Comparison::assembly(const Target& target) {
  write_body();
  return kernel_.assembly(target);
}

void Comparison::check(const std::vector<Target>& targets) {
  write_body();
  const std::string input = random_input();
  std::vector<Run> runs;
  for (const Target& target : targets) {
    if (auto output = kernel_.run(target, input, row_count() * end_of(results_))) {
      runs.push_back({target, std::move(*output)});
    } else {
      MESSAGE("not executed: neither this machine nor qemu-user runs ", target.to_string());
    }
  }
  for (const Column& result : results_) compare(result, input, runs);
}

} // namespace sylvite::testing
