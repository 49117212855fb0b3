#include "frontend/scratch_ir.h"

#include "ir/core/traverse.h"

#include <algorithm>

namespace sylvite::frontend {

ScratchIr::ScratchIr()
    : importer_(builder_, [this](const Term& term, std::span<const ir::Expr> operands) {
        return resolve(term, operands);
      }) {}

ir::Expr ScratchIr::unknown(ir::Type type, const ir::Facts& facts) {
  return builder_.variable(arena_.declare(ir::Symbol{.type = type, .facts = facts}));
}

ir::Expr ScratchIr::value(const TermPtr& term) {
  return importer_.value(imported_.emplace_back(term));
}

ir::Symbol ScratchIr::symbol_for(const Term& term) {
  if (term.as<Term::FuncCall>() || term.as<Term::ImageCall>()) {
    return {.type = term.type, .role = ir::Symbol::Role::ReadOnlyBuffer};
  }
  ir::Symbol symbol{.type = term.type == ir::types::i32 ? ir::types::exact : term.type};
  if (const auto* rvar = term.as<Term::ReductionVariable>()) {
    symbol.facts = range_of(rvar->domain->dimensions[rvar->dimension]);
  }
  return symbol;
}

ir::Expr ScratchIr::resolve(const Term& term, std::span<const ir::Expr> operands) {
  const auto known = std::ranges::find_if(symbols_, [&](const auto& entry) {
    return entry.first->node == term.node && entry.first->type == term.type;
  });
  const ir::Symbol* const symbol =
      known != symbols_.end()
          ? known->second
          : symbols_.emplace_back(&term, arena_.declare(symbol_for(term))).second;
  if (!symbol->is_buffer()) return builder_.variable(symbol);
  return builder_.build(ir::Op::Load, symbol->type, operands, ir::payload_of(symbol));
}

ir::Facts ScratchIr::range_of(const ReductionDomain::Dimension& dimension) {
  const ir::Facts min = importer_.coordinate(dimension.min).facts();
  const ir::Facts extent = importer_.coordinate(dimension.extent).facts();
  if (!min.has_max() || !extent.has_max()) return {min.min};
  return {min.min, min.max + std::max<int64_t>(extent.max - 1, 1)};
}

bool ScratchIr::varies_with_rvars(ir::Expr e) const {
  return e.has(ir::HasEffect) || std::ranges::any_of(symbols_, [&](const auto& entry) {
           return entry.first->template as<Term::ReductionVariable>() && ir::uses(e, entry.second);
         });
}

} // namespace sylvite::frontend
