// Reads expressions and statements. text.h declares the functions.
#include "ir/core/elaborate.h"
#include "ir/core/large_stack.h"
#include "ir/core/text.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace sylvite::ir {
namespace {

using Draft = Elaborator::Draft;

/// Of expressions, and of blocks.
constexpr int max_nesting = 10'000;

class TextReader {
public:
  TextReader(Arena& arena, std::string_view text, Names& names)
      : arena_(arena), names_(names), parser_(text, max_nesting), elaborator_(arena, names) {}

  Expr whole_expression() {
    const Expr e = expression();
    if (!parser_.at_end()) parser_.expected("an operator or the end of the expression");
    return e;
  }

  Block whole_block() {
    Block block = statements();
    if (!parser_.at_end()) parser_.expected("a statement");
    return block;
  }

private:
  /// A name that a statement has bound, and what it meant before.
  struct Shadow {
    const Symbol* bound = nullptr;
    const Symbol* hidden = nullptr;
  };

  Expr typed(const Syntax& syntax, std::optional<Type> element = {}) {
    elaborator_.restart();
    const Draft draft = elaborator_.read(syntax);
    if (element) elaborator_.require_element(draft, *element);
    solve();
    return elaborator_.build(draft);
  }

  /// An alias is the only way to name a symbol after the end of its block.
  void solve() {
    elaborator_.solve();
    for (const Elaborator::Binding& binding : elaborator_.bindings()) {
      const Symbol* const needed = innermost_in(binding.symbol);
      if (!ended_.contains(needed)) continue;
      throw TextError(binding.syntax->position,
                      fmt::format("the alias `{}` uses `{}`, which is out of scope here",
                                  binding.symbol->name, needed->name));
    }
  }

  /// Of the symbols that a name stands for, the last that a statement bound. Null if none did.
  const Symbol* innermost_in(const Symbol* symbol) const {
    const auto found = innermost_.find(symbol);
    return found == innermost_.end() ? nullptr : found->second;
  }

  Expr expression(std::optional<Type> element = {}) { return typed(parser_.expression(), element); }

  std::vector<Expr> list(std::string_view close) {
    std::vector<Expr> items;
    for (const Syntax& item : parser_.list(close)) items.push_back(typed(item));
    return items;
  }

  /// The enumerator whose word comes next, or else the first.
  template <typename Enum>
  Enum choice(std::span<const std::string_view> words) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (!words[at].empty() && parser_.accept(words[at])) return static_cast<Enum>(at);
    }
    return {};
  }

  const Symbol* bind(Symbol symbol) {
    symbol.depth = loop_depth_;
    const Symbol* const bound = arena_.declare(std::move(symbol));
    shadows_.push_back({bound, std::exchange(names_[bound->name], bound)});
    return innermost_[bound] = bound;
  }

  void unbind_to(size_t count) {
    for (; shadows_.size() > count; shadows_.pop_back()) {
      const auto& [bound, hidden] = shadows_.back();
      ended_.insert(bound);
      if (hidden) {
        names_[bound->name] = hidden;
      } else {
        names_.erase(bound->name);
      }
    }
  }

  Block statements() {
    const size_t outer = shadows_.size();
    Block block;
    while (!parser_.at_end() && !parser_.at("}")) {
      if (parser_.accept("given")) {
        read_given();
      } else if (parser_.accept("alias")) {
        read_alias();
      } else {
        block.push_back(statement());
      }
    }
    unbind_to(outer);
    return block;
  }

  Block braces() {
    if (++nesting_ > max_nesting) {
      throw TextError(parser_.peek().position,
                      fmt::format("blocks may nest at most {} deep", max_nesting));
    }
    parser_.expect("{");
    Block block = statements();
    parser_.expect("}");
    --nesting_;
    return block;
  }

  Stmt statement() {
    for (const std::string_view word : loop_words) {
      if (parser_.at(word)) return loop();
    }
    if (parser_.accept("if")) return branch();
    if (parser_.accept("produce")) return Produce{parser_.name(), braces()};
    if (parser_.accept("fork")) return fork();
    Stmt stmt = simple_statement();
    parser_.expect(";");
    return stmt;
  }

  Stmt simple_statement() {
    if (parser_.accept("let")) return let();
    if (parser_.accept("assert")) return assertion();
    if (parser_.accept("allocate")) return allocation();
    if (parser_.accept("free")) return Free{known_buffer()};
    if (parser_.accept("evaluate")) return Evaluate{expression()};
    return store();
  }

  /// `u8` for a value, and `u8[]` or `const u8[]` for a buffer.
  void read_declared_type(Symbol& symbol) {
    const bool is_read_only = parser_.accept("const");
    symbol.type = parser_.type();
    if (!is_read_only && !parser_.at("[")) return;
    parser_.expect("[");
    parser_.expect("]");
    symbol.role = is_read_only ? Symbol::Role::ReadOnlyBuffer : Symbol::Role::Buffer;
  }

  void read_fact(std::string_view word, int64_t& fact) {
    if (parser_.accept(word)) fact = static_cast<int64_t>(literal(types::i64));
  }

  Integer literal(Type type) {
    const Syntax syntax = parser_.expression();
    if (!syntax.is_number()) throw TextError(syntax.position, "expected a number");
    return typed(syntax, type).integer();
  }

  void read_given() {
    const TextPosition position = parser_.peek().position;
    Symbol symbol{parser_.name()};
    parser_.expect(":");
    read_declared_type(symbol);
    read_fact("min", symbol.facts.min);
    read_fact("max", symbol.facts.max);
    read_fact("modulus", symbol.facts.modulus);
    read_fact("remainder", symbol.facts.remainder);
    parser_.expect(";");

    const Symbol*& known = names_[symbol.name];
    if (!known) known = arena_.declare(symbol);
    if (known->type != symbol.type || known->role != symbol.role) {
      throw TextError(position, fmt::format("`{}` already has another type", symbol.name));
    }
  }

  /// An alias binds nothing when the program runs, so it outlasts its block.
  void read_alias() {
    const std::string name = parser_.name();
    parser_.expect("=");
    const Expr meaning = expression();
    parser_.expect(";");
    const Symbol* const alias = names_[name] = arena_.declare(Symbol{name, meaning.type()});
    elaborator_.abbreviate(alias, meaning);
    const Symbol*& innermost = innermost_[alias];
    for (const Elaborator::Binding& binding : elaborator_.bindings()) {
      const Symbol* const used = innermost_in(binding.symbol);
      if (used && (!innermost || used->id > innermost->id)) innermost = used;
    }
  }

  Let let() {
    Symbol symbol{parser_.name()};
    const bool has_type = parser_.accept(":");
    if (has_type) read_declared_type(symbol);
    parser_.expect("=");
    const Syntax syntax = parser_.expression();
    const bool is_untyped = has_type && syntax.is_number() && !symbol.is_buffer();
    const Expr value = typed(syntax, is_untyped ? std::optional(symbol.type) : std::nullopt);
    if (!has_type) symbol.type = value.type();
    const Type needed = symbol.is_buffer() ? types::handle : symbol.type;
    if (value.type().storage() != needed.storage()) {
      throw TextError(syntax.position, fmt::format("this has type `{}`, but must have type `{}`",
                                                   to_string(value.type()), to_string(needed)));
    }
    return {bind(std::move(symbol)), value};
  }

  Store store() {
    Store store{.atomic = parser_.accept("atomic")};
    Syntax target = parser_.expression();
    if (target.form != Syntax::Form::Index)
      throw TextError(target.position, "expected a statement");
    parser_.expect("=");
    const std::vector<Syntax> indices = std::exchange(target.operands, {});
    const Syntax value = parser_.expression();
    std::optional<Syntax> mask;
    if (parser_.accept("if")) mask = parser_.expression();

    for (const Syntax& index : indices) store.indices.push_back(typed(index));
    elaborator_.restart();
    const Draft element = elaborator_.read(target);
    const Draft stored = elaborator_.read(value);
    elaborator_.suggest_element(element, stored);
    if (store.indices.size() == 1) elaborator_.suggest_lanes(stored, store.indices[0].type().lanes);
    solve();
    store.buffer = element.binding->symbol;
    store.value = elaborator_.build(stored);
    if (mask) store.mask = typed(*mask, types::boolean);
    return store;
  }

  For loop() {
    For loop{.kind = choice<LoopKind>(loop_words)};
    loop.origin.var = parser_.name();
    parser_.expect("in");
    parser_.expect("[");
    loop.min = expression();
    parser_.expect(",");
    loop.max = expression();
    parser_.expect("]");
    loop.origin.is_reduction = parser_.accept("reduction");
    loop.partitioning = choice<Partitioning>(partitioning_words);

    const size_t outer = shadows_.size();
    ++loop_depth_;
    loop.variable = bind({loop.origin.var, loop.min.type().element()});
    loop.body = braces();
    --loop_depth_;
    unbind_to(outer);
    return loop;
  }

  If branch() {
    If branch{expression(types::boolean)};
    branch.prefers_masks = parser_.accept("masked");
    branch.then_body = braces();
    if (parser_.accept("else")) branch.else_body = braces();
    return branch;
  }

  Assert assertion() {
    parser_.expect("(");
    Assert check{expression(types::boolean)};
    parser_.expect(",");
    check.code = expression();
    while (parser_.accept(",")) check.message.push_back(expression());
    parser_.expect(")");
    return check;
  }

  Allocate allocation() {
    Symbol buffer{.name = parser_.name(), .role = Symbol::Role::Buffer};
    parser_.expect(":");
    buffer.type = parser_.type();
    parser_.expect("[");
    std::vector<Expr> extents = list("]");
    return {bind(std::move(buffer)), std::move(extents), choice<Memory>(memory_words)};
  }

  const Symbol* known_buffer() {
    const TextPosition position = parser_.peek().position;
    const auto found = names_.find(parser_.name());
    if (found != names_.end() && found->second->is_buffer()) return found->second;
    throw TextError(position, "expected the name of a buffer");
  }

  Fork fork() {
    Fork fork;
    if (parser_.accept(";")) return fork;
    do {
      fork.tasks.push_back(braces());
    } while (parser_.accept("and"));
    return fork;
  }

  Arena& arena_;
  Names& names_;
  Parser parser_;
  Elaborator elaborator_;
  std::vector<Shadow> shadows_;
  std::map<const Symbol*, const Symbol*> innermost_;
  std::set<const Symbol*> ended_; ///< Those whose blocks have ended.
  int loop_depth_ = 0;
  int nesting_ = 0;
};

} // namespace

Expr parse_expr(Arena& arena, std::string_view text, Names& names) {
  Expr e;
  run_on_large_stack([&] { e = TextReader(arena, text, names).whole_expression(); });
  return e;
}

Block parse_block(Arena& arena, std::string_view text, Names& names) {
  Block block;
  run_on_large_stack([&] { block = TextReader(arena, text, names).whole_block(); });
  return block;
}

} // namespace sylvite::ir
