// Writes statements. text.h and listing.h declare the functions.
#include "ir/core/expr_printer.h"
#include "ir/core/large_stack.h"
#include "ir/core/listing.h"
#include "ir/core/spelling.h"
#include "ir/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace sylvite::ir {
namespace {

using Expectation = ExprPrinter::Expectation;

/// A shared node that takes more nodes than this to write gets a name.
constexpr int largest_repeated = 16;
/// So does any node that would nest deeper than this, which keeps within the parser's limit.
constexpr int tallest_unnamed = 100;

std::string spell_declared_type(const Symbol& symbol) {
  const char* const qualifier = symbol.role == Symbol::Role::ReadOnlyBuffer ? "const " : "";
  return fmt::format("{}{}{}", qualifier, to_string(symbol.type), symbol.is_buffer() ? "[]" : "");
}

std::string spell_facts(const Facts& facts) {
  std::string text;
  if (facts.has_min()) text += fmt::format(" min {}", facts.min);
  if (facts.has_max()) text += fmt::format(" max {}", facts.max);
  if (facts.modulus != 1) text += fmt::format(" modulus {}", facts.modulus);
  if (facts.remainder != 0) text += fmt::format(" remainder {}", facts.remainder);
  return text;
}

std::string after_space(std::string_view word) {
  return word.empty() ? "" : fmt::format(" {}", word);
}

class BlockPrinter {
public:
  std::vector<ListedLine> print(const Block& block) {
    for_each_stmt(block, [&](const Stmt& stmt) { survey(stmt); });
    for (const Symbol* symbol : free_symbols_) {
      const std::string type = spell_declared_type(*symbol) + spell_facts(symbol->facts);
      const std::string& name = printer_.name(symbol);
      if (type != "exact") line(fmt::format("given {}: {};", name, type));
    }
    write(block);
    return std::move(lines_);
  }

private:
  /// How large a node is as written, with its named parts counting as leaves.
  struct Extent {
    int size = 1;
    int height = 1;
  };

  /// Counts the uses of each node, and finds the symbols that nothing binds.
  void survey(const Stmt& stmt) {
    if (const auto* store = stmt.as<Store>()) note_use(store->buffer);
    if (const auto* free = stmt.as<Free>()) note_use(free->buffer);
    for_each_expr(stmt, [&](Expr e) { survey(e); });
    if (const auto* let = stmt.as<Let>()) seen_symbols_.insert(let->symbol);
    if (const auto* loop = stmt.as<For>()) seen_symbols_.insert(loop->variable);
    if (const auto* allocation = stmt.as<Allocate>()) seen_symbols_.insert(allocation->buffer);
  }

  void survey(Expr e) {
    if (!is_shared_.set(e, is_shared_.find(e) != nullptr)) return;
    if (e.has_symbol()) note_use(e.symbol());
    for (const Expr operand : e.operands()) survey(operand);
  }

  void note_use(const Symbol* symbol) {
    if (seen_symbols_.insert(symbol).second) free_symbols_.push_back(symbol);
  }

  /// Writes an alias for each part of `e` that needs one and has none yet.
  Extent name_parts(Expr e) {
    if (const Extent* known = extents_.find(e)) return *known;
    Extent extent;
    for (const Expr operand : e.operands()) {
      const Extent part = name_parts(operand);
      extent = {extent.size + part.size, std::max(extent.height, part.height + 1)};
    }
    // Written twice, one impure call would be read as two.
    const bool must_not_repeat = extent.size > largest_repeated || e.has(HasEffect);
    if ((must_not_repeat && *is_shared_.find(e)) || extent.height > tallest_unnamed) {
      const std::string name = printer_.fresh_name(fmt::format("t{}", ++alias_count_));
      line(fmt::format("alias {} = {};", name, printer_.print(e)));
      printer_.abbreviate(e, name);
      extent = {};
    }
    extents_.set(e, extent);
    return extent;
  }

  void line(std::string text, const Block* opens = nullptr) {
    lines_.push_back({indent_, std::move(text), nullptr, opens});
  }

  std::string list(std::span<const Expr> items) {
    std::string text;
    for (const Expr item : items) text += (text.empty() ? "" : ", ") + printer_.print(item);
    return text;
  }

  void write(const Block& block) {
    for (const Stmt& stmt : block) {
      for_each_expr(stmt, [&](Expr e) { name_parts(e); });
      const size_t first = lines_.size();
      std::visit([&](const auto& form) { write(form); }, static_cast<const Stmt::variant&>(stmt));
      lines_[first].stmt = &stmt;
    }
  }

  /// Writes the line that opens a block and what is in it, but not its closing brace.
  void open(const std::string& header, const Block& body) {
    line(header + " {", &body);
    ++indent_;
    write(body);
    --indent_;
  }

  void write(const Let& let) {
    const bool shows_type = let.symbol->is_buffer() || let.symbol->type != let.value.type();
    const std::string value = printer_.print(let.value);
    line(fmt::format("let {}{} = {};", printer_.name(let.symbol),
                     shows_type ? ": " + spell_declared_type(*let.symbol) : "", value));
  }

  void write(const Store& store) {
    const Type type = store.value.type();
    const bool is_implied = store.value.is(Op::Literal) && store.indices.size() == 1 &&
                            type == store.buffer->type.with_lanes(store.indices[0].type().lanes);
    const std::string value =
        printer_.print(store.value, is_implied ? Expectation::Known : Expectation::Misleading);
    line(fmt::format("{}{}[{}] = {}{};", store.atomic ? "atomic " : "", printer_.name(store.buffer),
                     list(store.indices), value,
                     store.mask ? " if " + printer_.print(store.mask) : ""));
  }

  void write(const For& loop) {
    open(fmt::format("{} {} in [{}]{}{}", loop_words.at(static_cast<size_t>(loop.kind)),
                     printer_.name(loop.variable), list(std::array{loop.min, loop.max}),
                     loop.origin.is_reduction ? " reduction" : "",
                     after_space(partitioning_words.at(static_cast<size_t>(loop.partitioning)))),
         loop.body);
    line("}");
  }

  void write(const If& branch) {
    open(fmt::format("if {}{}", printer_.print(branch.condition),
                     branch.prefers_masks ? " masked" : ""),
         branch.then_body);
    if (!branch.else_body.empty()) open("} else", branch.else_body);
    line("}");
  }

  void write(const Assert& check) {
    std::vector<Expr> operands{check.condition, check.code};
    operands.insert(operands.end(), check.message.begin(), check.message.end());
    line(fmt::format("assert({});", list(operands)));
  }

  void write(const Allocate& allocation) {
    line(fmt::format("allocate {}: {}[{}]{};", printer_.name(allocation.buffer),
                     to_string(allocation.buffer->type), list(allocation.extents),
                     after_space(memory_words.at(static_cast<size_t>(allocation.memory)))));
  }

  void write(const Free& free) { line(fmt::format("free {};", printer_.name(free.buffer))); }

  void write(const Evaluate& effect) {
    line(fmt::format("evaluate {};", printer_.print(effect.value)));
  }

  void write(const Produce& produce) {
    open("produce " + spell_name(produce.func), produce.body);
    line("}");
  }

  void write(const Fork& fork) {
    if (fork.tasks.empty()) return line("fork;");
    const char* header = "fork";
    for (const Block& task : fork.tasks) open(std::exchange(header, "} and"), task);
    line("}");
  }

  ExprPrinter printer_;
  std::vector<ListedLine> lines_;
  int indent_ = 0;
  int alias_count_ = 0;
  ExprMap<bool> is_shared_;
  ExprMap<Extent> extents_;
  std::unordered_set<const Symbol*> seen_symbols_;
  std::vector<const Symbol*> free_symbols_;
};

} // namespace

std::vector<ListedLine> listing_of(const Block& block) {
  std::vector<ListedLine> lines;
  run_on_large_stack([&] { lines = BlockPrinter().print(block); });
  return lines;
}

std::string to_string(const Block& block) {
  std::string text;
  for (const ListedLine& line : listing_of(block)) {
    text.append(2 * static_cast<size_t>(line.depth), ' ').append(line.text) += '\n';
  }
  return text;
}

} // namespace sylvite::ir
