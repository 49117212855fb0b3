#include "rulegen/parse_rules.h"

#include "rulegen/instantiate.h"
#include "rulegen/spacing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sylvite::rulegen {
namespace {

using ir::TextError;
using ir::Token;
using ir::Type;
using verifier::RuleSet;

constexpr int format_version = 1;
constexpr int max_rule_height = 64;
constexpr size_t max_rule_tokens = 600;
constexpr size_t max_operator_choices = 64;

constexpr auto set_names = std::to_array<std::pair<std::string_view, RuleSet>>({
    {"simplify", RuleSet::Simplify},
    {"solve", RuleSet::Solve},
    {"cancel", RuleSet::Cancel},
    {"bounds", RuleSet::Bounds},
    {"alignment", RuleSet::Alignment},
    {"monotonicity", RuleSet::Monotonicity},
    {"inequalities", RuleSet::Inequalities},
    {"laws", RuleSet::Laws},
    {"lift", RuleSet::Lift},
    {"select", RuleSet::Select},
});

/// Empty if the word is neither a type that a block may name nor a group.
std::vector<Type> types_named(std::string_view word) {
  using namespace ir::types;
  if (word == "integer") return {exact, i8, i16, i32, i64, u8, u16, u32, u64};
  if (word == "float") return {f16, bf16, f32, f64};
  const std::optional<Type> type = ir::parse_type(word);
  if (!type || type->is_vector() || type->is_handle()) return {};
  return {*type};
}

/// `for TYPES with (NAMES) in (CHOICE), (CHOICE)`
struct BlockHeader {
  std::vector<Type> types;
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> choices{{}};
};

bool calls_any(const ir::Syntax& syntax, std::span<const std::string> names) {
  if (syntax.form == ir::Syntax::Form::Call &&
      std::find(names.begin(), names.end(), syntax.text) != names.end()) {
    return true;
  }
  return std::any_of(syntax.operands.begin(), syntax.operands.end(),
                     [&](const ir::Syntax& operand) { return calls_any(operand, names); });
}

class RuleParser {
public:
  explicit RuleParser(verifier::RuleFile& file)
      : file_(file), parser_(file.source, max_rule_height) {}

  void read_file() {
    if (parser_.at("version") && !attempt([&] { read_version(); })) return;
    if (parser_.at("set") && !attempt([&] { read_set(); })) return;
    while (!parser_.at_end()) {
      const size_t start = parser_.offset();
      if (attempt([&] { read_item(); })) continue;
      if (parser_.offset() == start) parser_.next();
      while (!parser_.at_end() && !at_item()) parser_.next();
    }
  }

private:
  void record(const TextError& error) { file_.faults.push_back({error.position, error.message}); }

  /// Records the fault if the step fails.
  template <typename Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const TextError& error) {
      record(error);
      return false;
    }
  }

  bool at_item() const {
    return parser_.at("for") ||
           (parser_.at("instruction") && parser_.peek(1).kind == Token::Kind::Word);
  }

  void read_version() {
    parser_.expect("version");
    if (!parser_.accept(std::to_string(format_version))) {
      parser_.expected(fmt::format("{}, the only version that this rulegen reads", format_version));
    }
    parser_.expect(";");
  }

  void read_set() {
    parser_.expect("set");
    std::string known;
    for (const auto& [name, set] : set_names) {
      if (parser_.accept(name)) {
        file_.set = set;
        parser_.expect(";");
        return;
      }
      known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
    }
    parser_.expected(fmt::format("a rule set ({})", known));
  }

  void read_item() {
    if (parser_.at("instruction")) {
      read_instruction();
    } else if (parser_.accept("for")) {
      read_block();
    } else {
      parser_.expected("a block such as `for exact { ... }`");
    }
  }

  void read_block() {
    BlockHeader header;
    do {
      const std::vector<Type> types = types_named(parser_.peek().text);
      if (types.empty()) parser_.expected("a scalar type, `integer` or `float`");
      parser_.next();
      for (const Type type : types) {
        if (std::count(header.types.begin(), header.types.end(), type) == 0) {
          header.types.push_back(type);
        }
      }
    } while (parser_.accept(","));
    if (parser_.accept("with")) read_operator_list(header);

    parser_.expect("{");
    while (!parser_.at("}") && !parser_.at_end() && !at_item()) read_rule(header);
    parser_.expect("}");
  }

  void read_operator_list(BlockHeader& header) {
    header.names = read_tuple([&] { return parser_.name(); });
    parser_.expect("in");
    header.choices.clear();
    do {
      const ir::TextPosition position = parser_.peek().position;
      header.choices.push_back(read_tuple([&] {
        if (!operator_of(parser_.peek().text)) parser_.expected("the name of an operator");
        return parser_.name();
      }));
      if (header.choices.back().size() != header.names.size()) {
        throw TextError(position, "expected one operator for each name after `with`");
      }
      if (header.choices.size() > max_operator_choices) {
        throw TextError(position,
                        fmt::format("a list may have at most {} choices", max_operator_choices));
      }
    } while (parser_.accept(","));
  }

  /// One name, or several in brackets.
  template <typename Read>
  std::vector<std::string> read_tuple(const Read& read) {
    if (!parser_.accept("(")) return {read()};
    std::vector<std::string> names;
    do {
      names.push_back(read());
    } while (parser_.accept(","));
    parser_.expect(")");
    return names;
  }

  std::optional<ir::Op> operator_of(std::string_view name) const {
    if (const auto meaning = ir::operator_named(name)) return meaning->op;
    for (const ir::Signature& signature : signatures_) {
      if (signature.callee->name == name) return ir::Op::Call;
    }
    return std::nullopt;
  }

  void read_rule(const BlockHeader& header) {
    verifier::Rule rule{.position = parser_.peek().position};
    RuleSyntax syntax;
    const size_t start = parser_.offset();
    if (!attempt([&] { syntax = read_rule_syntax(rule); })) {
      skip_rule(start);
    } else if (attempt([&] { add_instances(rule, syntax, header); })) {
      file_.rules.push_back(std::move(rule));
    }
  }

  /// `x:u8 + y` opens with an annotation, and `x: u8(y)` with a name.
  bool at_rule_name() const {
    if (parser_.peek().kind != Token::Kind::Word || !parser_.at(":", 1)) return false;
    return !ir::parse_type(parser_.peek(2).text) || parser_.at("(", 3);
  }

  RuleSyntax read_rule_syntax(verifier::Rule& rule) {
    if (at_rule_name()) {
      rule.name = parser_.name();
      parser_.expect(":");
    }
    const size_t start = parser_.offset();
    RuleSyntax syntax{parser_.expression()};
    parser_.expect("=>");
    syntax.result = parser_.expression();
    if (parser_.accept("if")) syntax.guard = parser_.expression();

    const std::span<const Token> tokens = parser_.tokens_since(start);
    check_size(tokens);
    if (!parser_.accept(";")) {
      if (!parser_.at("}") && !at_new_line(start)) parser_.expected("an operator, `if` or `;`");
      ir::TextPosition end = tokens.back().position;
      end.column += static_cast<int>(tokens.back().text.size());
      throw TextError(end, "expected `;` at the end of the rule");
    }
    rule.text = join_tokens(tokens);
    return syntax;
  }

  static void check_size(std::span<const Token> tokens) {
    if (tokens.size() <= max_rule_tokens) return;
    throw TextError(tokens.front().position,
                    fmt::format("a rule may have at most {} tokens", max_rule_tokens));
  }

  bool at_new_line(size_t start) const {
    const std::span<const Token> read = parser_.tokens_since(start);
    return !read.empty() && read.back().position.line < parser_.peek().position.line;
  }

  /// Stops after the rule's `;`. If that is missing, a line after its `=>` with another `=>` is
  /// taken for the next rule.
  void skip_rule(size_t start) {
    const std::span<const Token> read = parser_.tokens_since(start);
    bool has_arrow = std::any_of(read.begin(), read.end(),
                                 [](const Token& token) { return token.text == "=>"; });
    while (!parser_.at_end() && !parser_.at("}") && !at_item() && !parser_.accept(";")) {
      if (has_arrow && at_new_line(start) && line_has_arrow()) return;
      has_arrow = parser_.next().text == "=>" || has_arrow;
    }
  }

  bool line_has_arrow() const {
    for (size_t ahead = 0;; ++ahead) {
      const Token& token = parser_.peek(ahead);
      if (token.text == "=>") return true;
      if (token.text == ";" || token.kind == Token::Kind::End ||
          token.position.line != parser_.peek().position.line) {
        return false;
      }
    }
  }

  void add_instances(verifier::Rule& rule, const RuleSyntax& syntax, const BlockHeader& header) {
    const bool uses_list = calls_any(syntax.pattern, header.names) ||
                           calls_any(syntax.result, header.names) ||
                           (syntax.guard && calls_any(*syntax.guard, header.names));
    for (const Type type : header.types) {
      for (const std::vector<std::string>& choice : header.choices) {
        rule.instances.push_back(instance_for(type, choice, syntax, header));
        if (!uses_list) break;
      }
    }
  }

  verifier::Instance instance_for(Type type, std::span<const std::string> choice,
                                  const RuleSyntax& syntax, const BlockHeader& header) {
    ir::Dialect dialect{.default_type = type, .instructions = signatures_};
    std::vector<ir::Op> operators;
    std::string label = ir::to_string(type);
    for (size_t at = 0; at < choice.size(); ++at) {
      dialect.aliases[header.names[at]] = choice[at];
      operators.push_back(operator_of(choice[at]).value_or(ir::Op::Call));
      label += ", " + choice[at];
    }
    try {
      verifier::Instance instance = instantiate(*file_.arena, syntax, file_.set, dialect);
      instance.operators = std::move(operators);
      return instance;
    } catch (const TextError& error) {
      if (header.types.size() * header.choices.size() == 1) throw;
      throw TextError(error.position, fmt::format("{} (for {})", error.message, label));
    }
  }

  void read_instruction() {
    const size_t start = parser_.offset();
    verifier::Instruction instruction{.position = parser_.next().position};
    if (operator_of(parser_.peek().text)) parser_.expected("a name that no function has yet");
    ir::Signature signature{
        file_.arena->declare(ir::Callee{parser_.name(), ir::Callee::Linkage::Instruction})};
    ir::Names parameters;
    parser_.expect("(");
    do {
      if (parameters.contains(parser_.peek().text)) parser_.expected("a new parameter");
      ir::Symbol parameter{parser_.name()};
      parser_.expect(":");
      parameter.type = signature.parameters.emplace_back(parser_.type());
      instruction.parameters.push_back(parameters[parameter.name] =
                                           file_.arena->declare(parameter));
    } while (parser_.accept(","));
    parser_.expect(")");
    parser_.expect("=");
    const ir::Syntax meaning = parser_.expression();
    check_size(parser_.tokens_since(start));
    instruction.meaning = meaning_of(meaning, parameters);

    parser_.expect("as");
    instruction.intrinsic = parser_.string();
    for (bool more = parser_.accept("on"); more; more = parser_.accept(",")) {
      instruction.features.push_back(parser_.name());
    }
    parser_.expect(";");
    instruction.callee = signature.callee;
    signature.result = instruction.meaning.type();
    signatures_.push_back(std::move(signature));
    file_.instructions.push_back(std::move(instruction));
  }

  ir::Expr meaning_of(const ir::Syntax& syntax, ir::Names& parameters) {
    ir::Elaborator elaborator(*file_.arena, parameters);
    const ir::Elaborator::Draft draft = elaborator.read(syntax);
    for (const auto& binding : elaborator.bindings()) {
      if (binding.symbol) continue;
      throw TextError(binding.syntax->position,
                      fmt::format("`{}` is not a parameter", binding.syntax->text));
    }
    elaborator.solve();
    const ir::Expr meaning = elaborator.build(draft);
    if (meaning.has(ir::HasEffect)) throw TextError(syntax.position, "a meaning has no effects");
    return meaning;
  }

  verifier::RuleFile& file_;
  ir::Parser parser_;
  std::vector<ir::Signature> signatures_;
};

} // namespace

verifier::RuleFile parse_rules(std::string path, std::string source) {
  verifier::RuleFile file{
      .path = std::move(path), .source = std::move(source), .arena = std::make_unique<ir::Arena>()};
  RuleParser(file).read_file();
  return file;
}

std::string_view name_of(RuleSet set) {
  return std::ranges::find(set_names, set, &std::pair<std::string_view, RuleSet>::second)->first;
}

} // namespace sylvite::rulegen
