// Instruction selection: what it picks appears in the assembly, and computes the right values.
#include "codegen/kernel.h"

#include "codegen/selection.h"
#include "codegen/selection_rules.h"
#include "ir/algebra/builder.h"
#include "ir/core/text.h"
#include "rulegen/parse_rules.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace sylvite::testing {
namespace {

using namespace ir::types;
using ir::Expr;

void check_contains(const std::string& assembly, const std::string& mnemonic) {
  CHECK_MESSAGE(assembly.find(mnemonic) != std::string::npos, mnemonic, " is not in\n", assembly);
}

/// Copies a meaning to another arena, with values for its parameters.
Expr instantiate(ir::Arena& arena, Expr e, const std::map<const ir::Symbol*, Expr>& values) {
  if (e.is(ir::Op::Variable)) return values.at(e.symbol());
  std::vector<Expr> operands;
  for (const Expr operand : e.operands()) operands.push_back(instantiate(arena, operand, values));
  const ir::Payload payload =
      e.is(ir::Op::Shuffle) ? arena.lanes_payload(e.shuffled_lanes()) : e.node().payload;
  return arena.intern(e.op(), e.type(), operands, payload);
}

void add_instruction(Comparison& test, const verifier::Instruction& instruction) {
  std::map<const ir::Symbol*, Expr> values;
  std::vector<Expr> operands;
  // The multiplicands come last, and it is they that should meet in every pair of edge values.
  for (auto at = instruction.parameters.rbegin(); at != instruction.parameters.rend(); ++at) {
    operands.insert(operands.begin(), values[*at] = test.input((*at)->type));
  }
  if (operands.size() < 3) test.input(u8);
  if (operands.size() < 2) test.input(u8);
  const ir::Callee* callee =
      test.arena().declare(ir::Callee{instruction.intrinsic, ir::Callee::Linkage::Instruction});
  test.add(test.arena().intern(ir::Op::Call, instruction.meaning.type(), operands,
                               ir::payload_of(callee)),
           instantiate(test.arena(), instruction.meaning, values));
}

TEST_CASE("each declared instruction is emitted, and has its stated meaning") {
  for (const char* name : {"select_x86.rules", "select_x86_float.rules", "select_arm.rules"}) {
    std::ostringstream source;
    source << std::ifstream(fmt::format("{}/rules/{}", SOURCE_FOLDER, name)).rdbuf();
    const verifier::RuleFile file = rulegen::parse_rules(name, source.str());
    REQUIRE(!file.instructions.empty());

    std::map<std::string, std::vector<const verifier::Instruction*>> by_target;
    for (const verifier::Instruction& instruction : file.instructions) {
      std::string target = instruction.features[0] + "-64-linux";
      for (const std::string& feature : std::span(instruction.features).subspan(1)) {
        target += "-" + feature;
      }
      by_target[target].push_back(&instruction);
    }
    for (const auto& [target, instructions] : by_target) {
      Comparison test;
      for (const verifier::Instruction* instruction : instructions)
        add_instruction(test, *instruction);
      const std::string assembly = test.assembly(Target(target));
      for (const verifier::Instruction* instruction : instructions) {
        const std::string& own_name = instruction->callee->name;
        check_contains(assembly, own_name.substr(0, own_name.find('_')));
      }
      test.check({Target(target)});
    }
  }
}

/// An expression of `a`, `b` and `sum`, and the instruction that it needs on each target.
struct Case {
  ir::Type a;
  ir::Type b;
  int group; ///< How many lanes of `a` make one of the result, whose count of lanes is `N`.
  std::string text;
  std::string avx2;
  std::string vnni;
  std::string neon;
  std::string dot_product;
};

constexpr std::array table_targets{"x86-64-linux-avx2", "x86-64-linux-avx512_zen4", "arm-64-linux",
                                   "arm-64-linux-arm_dot_prod"};

// clang-format off
const std::vector<Case> cases{
    {i8, i8, 4, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpdpbusd", "smull", "sdot"},
    {i8, i8, 4, "sum + reduce_add(i32(i16(a)*i16(b)), N)", "vpmaddwd", "vpdpbusd", "smull", "sdot"},
    {i8, i8, 16, "sum + reduce_add(i32(widening_mul(a, b)), N)", "vpmaddwd", "vpdpbusd", "smull", "sdot"},
    {i8, i8, 2, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpmaddwd|vpdpwssd", "sadalp", "sadalp"},
    {u8, i8, 4, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddubsw", "vpdpbusd", "addlp", "sdot"},
    {i8, u8, 4, "reduce_add(i32(a)*i32(b), N)", "vpmaddubsw", "vpdpbusd", "addlp", "sdot"},
    {u8, i8, 4, "sum + reduce_add(i32(a & 15)*i32(b), N)", "vpmaddubsw", "vpdpbusd", "addlp", "sdot"},
    {u8, i8, 2, "reduce_add(i16(a & 63)*i16(b), N)", "vpmaddubsw", "vpmaddubsw", "mul", "mul"},
    {i8, i8, 4, "sum + reduce_add(i32(a)*i32(max(b, -127)), N)", "vpsignb", "vpdpbusd", "smull", "sdot"},
    {u8, u8, 4, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpdpbusd", "umull", "udot"},
    {u8, u8, 4, "reduce_add(u32(a)*u32(b), N)", "vpmaddwd", "vpdpbusd", "umull", "udot"},
    {i16, i16, 2, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpdpwssd", "smull", "smull"},
    {i16, i16, 6, "sum + reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpmaddwd", "smull", "smull"},
    {u8, u8, 8, "reduce_add(u32(absd(a, b)), N)", "vpsadbw", "vpsadbw", "uabd", "udot"},
    {u8, u8, 2, "reduce_add(u16(a), N)", "vpmaddubsw", "vpmaddubsw", "uaddlp", "uaddlp"},
    {i8, i8, 4, "reduce_add(i32(a), N)", "vpmaddubsw", "vpmaddubsw", "saddlp", "sdot"},
    {u8, u8, 1, "u8((u16(a) + u16(b) + 1)/2)", "vpavgb", "vpavgb", "urhadd", "urhadd"},
    {i16, i16, 1, "i16((i32(a) + i32(b)) >> 1)", "vpsraw", "vpsraw", "shadd", "shadd"},
    {u8, u8, 1, "u8(min(u16(a) + u16(b), 255))", "vpaddusb", "vpaddusb", "uqadd", "uqadd"},
    {u8, u8, 1, "u8(max(i16(a) - i16(b), 0))", "vpsubusb", "vpsubusb", "uqsub", "uqsub"},
    {i16, i16, 1, "saturating_cast<i16>(i32(a) - i32(b))", "vpsubsw", "vpsubsw", "sqsub", "sqsub"},
    {i16, i16, 1, "u8(max(min(a, 255), 0))", "vpackuswb", "vpackuswb|vpmovuswb", "sqxtun", "sqxtun"},
    {i32, i32, 1, "saturating_cast<i16>(a)", "vpackssdw", "vpackssdw|vpmovsdw", "sqxtn", "sqxtn"},
    {u16, u16, 1, "absd(a, b)", "vpminuw|vpsubusw", "vpminuw|vpsubusw", "uabd", "uabd"},
    {u16, u16, 1, "u16(u32(a)*u32(b) >> 16)", "vpmulhuw", "vpmulhuw", "umull", "umull"},
    {i16, i16, 1, "i16(i32(a)*i32(b)/65536)", "vpmulhw", "vpmulhw", "smull", "smull"},
    {i16, i16, 1, "saturating_cast<i16>((i32(a)*i32(b) + 16384) >> 15)", "vpmulhrsw", "vpmulhrsw", "sqrdmulh", "sqrdmulh"},
    {i32, i32, 1, "mul_shift_right(a, b, u32(31))", "vpmuldq", "vpmuldq", "sqdmulh", "sqdmulh"},
    {u16, u16, 1, "a/9", "vpmulhuw", "vpmulhuw", "umull", "umull"},
    {i16, i16, 1, "a/7", "vpmulh", "vpmulh", "mull", "mull"},
    {u8, i8, 4, "reduce_add(i32(a & 15)*i32(b), N)", "vpmaddubsw", "vpdpbusd", "addlp", "sdot"},
    {i8, i8, 4, "reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpdpbusd", "smull", "sdot"},
    {u8, i8, 2, "reduce_add(i32(a)*i32(b), N)", "vpmaddwd", "vpmaddwd", "addlp", "addlp"},
    {u8, u8, 8, "reduce_add(u32(a), N)", "vpsadbw", "vpsadbw", "uaddlp", "udot"},
    {u8, u8, 4, "reduce_add(u32(a), N)", "vpmaddubsw", "vpmaddubsw", "uaddlp", "udot"},
    {i8, i8, 2, "reduce_add(i16(a), N)", "vpmaddubsw", "vpmaddubsw", "saddlp", "saddlp"},
    {i32, i32, 2, "reduce_add(i64(a), N)", "vpaddq", "vpaddq", "saddlp", "saddlp"},
    {u32, u32, 2, "reduce_add(u64(a), N)", "vpaddq", "vpaddq", "uaddlp", "uaddlp"},
    {i16, i16, 2, "reduce_add(i32(a), N)", "vpmaddwd", "vpmaddwd", "saddlp", "saddlp"},
    {i16, i16, 1, "i32(a)*i32(b) + i32(b)*-32768", "vpmaddwd", "vpmaddwd", "smull", "smull"},
    {u8, i16, 1, "sum + i32(a)*1000 + i32(b)*77", "vpmaddwd", "vpmaddwd|vpdpwssd", "smlal", "smlal"},
    {i16, i16, 1, "i32(a)*i32(b) - i32(b)*77", "vpmaddwd", "vpmaddwd", "smlsl", "smlsl"},
    {u8, u8, 1, "sum + (i32(a) - 16)*298 - (i32(b) - 128)*1000", "vpmaddwd", "vpmaddwd|vpdpwssd", "smlsl", "smlsl"},
    {i16, i16, 1, "sum + i32(a)*i32(b)", "vpmaddwd", "vpmaddwd|vpdpwssd", "smlal", "smlal"},
    {u8, u8, 1, "halving_add(a, b)", "vpavgb", "vpavgb", "uhadd", "uhadd"},
    {i8, i8, 1, "rounding_halving_add(a, b)", "vpavgb", "vpavgb", "srhadd", "srhadd"},
    {u8, u8, 1, "rounding_shift_right(a, 3)", "vpavgb", "vpavgb", "shr", "shr"},
    {u16, u16, 1, "rounding_shift_right(a, 15)", "vpavgw", "vpavgw", "shr", "shr"},
    {i16, i16, 1, "rounding_shift_right(a, 5)", "vpmulhrsw", "vpmulhrsw", "shr", "shr"},
    {i16, i16, 1, "saturating_cast<i16>((i32(a)*1234 + 16384)/32768)", "vpmulhrsw", "vpmulhrsw", "sqrdmulh", "sqrdmulh"},
    {i16, i16, 1, "saturating_cast<i16>(i32(a)*i32(b) >> 15)", "vpmul", "vpmul", "sqdmulh", "sqdmulh"},
    {i32, i32, 1, "rounding_mul_shift_right(a, b, u32(31))", "vpmuldq", "vpmuldq", "sqrdmulh", "sqrdmulh"},
    {u8, u8, 1, "u8((i32(a) + i32(b) + 1)/2)", "vpavgb", "vpavgb", "urhadd", "urhadd"},
    {u8, i8, 1, "u8(max(min((i32(a)*5 - i32(b)*3 + 4) >> 3, 255), 0))", "vpsraw", "vpsraw", ".8h", ".8h"},
    {u8, u8, 1, "u8((u32(a)*7 + (u32(b) << 2))/11)", "vpmulhuw", "vpmulhuw", ".8h", ".8h"},
    {u8, u8, 1, "select(i32(a) < i32(b), 300 - i32(a), i32(abs(i32(b) - 9)) % 7)", "vpsubw", "vpsubw", ".8h", ".8h"},
    {i32, i32, 1, "saturating_cast<u8>(a + b)", "vpackssdw", "vpmov", "qxt|uzp1", "qxt|uzp1"},
    {u16, u16, 1, "a/broadcast(shuffle(b, [0]), N)", "vpmulhuw", "vpmulhuw", "umull", "umull"},
    {u32, u32, 1, "a/broadcast(shuffle(b, [0]), N)", "vpmuludq", "vpmuludq", "umull", "umull"},
    {i32, i32, 1, "a/broadcast(shuffle(b, [0]), N)", "vpmuludq", "vpmuludq", "umull", "umull"},
    {u8, u8, 1, "a/b", "vdivps", "vdivps", "fdiv", "fdiv"},
    {u8, i16, 1, "f32(a)*f32(b)", "vcvtdq2ps", "vcvtdq2ps", "cvtf", "cvtf"},
    {f32, f32, 1, "u8(max(min(a, 255.0), 0.0))", "vcvttps2dq", "vcvttps2dq", "fcvtz", "fcvtz"},
    {f32, f32, 1, "u16(max(min(a, 65535.0), 0.0))", "vcvttps2dq", "vcvttps2dq", "fcvtz", "fcvtz"},
    {f32, f32, 1, "u8(a)", "vpackuswb", "vpackuswb|vpmovus", "fcvtz", "fcvtz"},
    {f32, f32, 1, "u16(a)", "vpackusdw", "vpackusdw|vpmovus", "fcvtz", "fcvtz"},
    {f32, f32, 1, "i32(a)", "vcmpordps", "vcmpordps", "fcvtzs", "fcvtzs"},
    {f32, f32, 1, "max(i32(a), 0)", "vpminud", "vpminud", "fcvtzs", "fcvtzs"},
    {f32, f32, 1, "max(a, 0.0)", "vmaxps", "vmaxps", "fcmgt|fmax", "fcmgt|fmax"},
};
// clang-format on

/// Returns the expression that is compiled.
Expr add_case(Comparison& test, const Case& example, int lanes) {
  ir::Names names;
  names["a"] = test.input(example.a.with_lanes(lanes * example.group)).symbol();
  names["b"] = test.input(example.b.with_lanes(lanes * example.group)).symbol();
  names["sum"] = test.input(i32.with_lanes(lanes)).symbol();
  std::string text = example.text;
  if (const size_t at = text.find('N'); at != std::string::npos) {
    text.replace(at, 1, std::to_string(lanes));
  }
  const Expr e = parse_expr(test.arena(), text, names);
  const Expr simplified = ir::Builder(test.arena()).simplify(e);
  test.add(simplified, e);
  return simplified;
}

void check_has_one_of(const std::string& assembly, const std::string& mnemonics) {
  std::istringstream choices(mnemonics);
  std::string choice;
  while (std::getline(choices, choice, '|') && assembly.find(choice) == std::string::npos) {
  }
  check_contains(assembly, choice);
}

TEST_CASE("fixed-point arithmetic becomes the target's instructions for it") {
  for (const Case& example : cases) {
    INFO(example.text, " of ", to_string(example.a), " and ", to_string(example.b));
    Comparison test;
    add_case(test, example, example.group == 1 ? 32 : 8);
    const std::array mnemonics{example.avx2, example.vnni, example.neon, example.dot_product};
    for (size_t column = 0; column < mnemonics.size(); ++column) {
      check_has_one_of(test.assembly(Target(table_targets[column])), mnemonics[column]);
    }
    // SSE4 has each of AVX2's instructions, without the `v`.
    std::string plain = example.avx2;
    for (size_t at = 0; at != std::string::npos; at = plain.find('|', at + 1))
      plain.erase(plain.find('v', at), 1);
    check_has_one_of(test.assembly(Target("x86-64-linux-sse41")), plain);
  }
}

TEST_CASE("dot products use the widest instruction that the target has") {
  Comparison test;
  add_case(test, cases[0], 16);
  for (const auto& [target, operand] : {std::pair{"x86-64-linux-avx512_zen4", "vpdpbusd\t%zmm"},
                                        {"x86-64-linux-avxvnni", "vpdpbusd\t%ymm"}}) {
    check_contains(test.assembly(Target(target)), operand);
  }
}

/// `name` shuffled so that a lane of the result is a dot product of one row and one column.
std::string spread(std::string_view name, int lanes, int (*source)(int)) {
  std::vector<int> sources;
  for (int lane = 0; lane < lanes; ++lane) sources.push_back(source(lane));
  return fmt::format("shuffle({}, [{}])", name, fmt::join(sources, ", "));
}

/// Each with the instruction that it needs on ARMv8.6.
std::vector<std::pair<Case, std::string>> matrix_cases() {
  // Four rows by two columns, with eight terms each.
  const std::string rows = spread("a", 64, [](int at) { return at / 16 * 8 + at % 8; });
  const std::string columns = spread("b", 64, [](int at) { return at % 16; });
  const std::string word = spread("b", 32, [](int at) { return 8 + at % 4; });
  const std::string nearly = spread("b", 64, [](int at) { return at == 61 ? 0 : at % 16; });
  const auto dot = [](const std::string& x, const std::string& y) {
    return fmt::format("sum + reduce_add(i32({})*i32({}), N)", x, y);
  };
  return {
      {{i8, i8, 4, dot(rows, columns)}, "\tsmmla"},
      {{i8, i8, 4, dot(columns, rows + " >> 1")}, "\tsmmla"},
      {{u8, u8, 4, dot(rows, columns)}, "\tummla"},
      {{u8, i8, 4, dot(rows + " & 15", columns)}, "\tusmmla"},
      {{i8, i8, 4, dot(rows, nearly)}, "\tsdot"},
      {{i8, i8, 4, dot(word, "a")}, ".4b["},
      {{u8, u8, 4, dot(word, "a")}, ".4b["},
      {{u8, i8, 4, dot("a", word)}, ".4b["},
      {{i8, u8, 4, dot("a", word)}, ".4b["},
      {{u8, i8, 4, "reduce_add(i32(a)*i32(b), N)"}, "\tusdot"},
  };
}

TEST_CASE("ARM multiplies small matrices, and indexes a word that repeats") {
  for (const auto& [example, expected] : matrix_cases()) {
    INFO(example.text);
    Comparison test;
    add_case(test, example, 8);
    check_contains(test.assembly(Target("arm-64-linux-armv86a")), expected);
    test.check({Target("arm-64-linux-armv86a"), Target("x86-64-linux-avx2")});
  }
}

TEST_CASE("every select rule has a row in the tables") {
  std::set<const ir::RuleInfo*> fired;
  const auto select = [&](const Case& example, const char* target) {
    Comparison test;
    ir::Block body{ir::Evaluate{add_case(test, example, example.group == 1 ? 32 : 8)}};
    ir::Builder builder(test.arena(), [&](const ir::RuleInfo& rule, Expr) {
      fired.insert(&rule);
      return true;
    });
    codegen::select_instructions(builder, body, Target(target).with_implied_features());
  };
  for (const Case& example : cases) {
    for (const char* target : table_targets) select(example, target);
  }
  for (const auto& [example, expected] : matrix_cases()) {
    for (const char* target : {"arm-64-linux-armv86a", table_targets[0]}) select(example, target);
  }
  for (const ir::RuleInfo& rule : ir::generated::select_rules()) {
    CHECK_MESSAGE(fired.contains(&rule), "no row is for ", rule.file, ":", rule.line, ": ",
                  rule.text);
  }
}

TEST_CASE("selected instructions give the right values for any count of lanes") {
  std::vector<Target> targets = runnable_targets();
  targets.insert(targets.end(), {Target("x86-64-linux-sse41"), Target("arm-64-linux"),
                                 Target("arm-64-linux-armv86a")});
  for (const auto& counts : {std::vector{11, 1, 2}, {16}}) {
    Comparison test;
    for (const int lanes : counts) {
      for (const Case& example : cases) add_case(test, example, lanes);
    }
    test.check(targets);
  }
}

} // namespace
} // namespace sylvite::testing
