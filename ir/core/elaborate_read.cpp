// What each form of syntax says about types. elaborate.h declares these functions.
#include "ir/core/elaborate.h"

#include "ir/core/well_typed.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace sylvite::ir {
namespace {

using Draft = Elaborator::Draft;
using Context = Elaborator::Context;
using Form = Syntax::Form;

void check_operand_count(const Syntax& call, size_t least, size_t most) {
  const size_t count = call.operands.size();
  if (least <= count && count <= most) return;
  const size_t bound = count < least ? least : most;
  const char* const qualifier = least == most ? "" : count < least ? "at least " : "at most ";
  throw TextError(call.position, fmt::format("`{}` takes {}{} operand{}, not {}", call.text,
                                             qualifier, bound, bound == 1 ? "" : "s", count));
}

void check_operand_count(const Syntax& call, size_t count) {
  check_operand_count(call, count, count);
}

Type type_argument(const Syntax& call, std::optional<Type> type) {
  if (type) return *type;
  throw TextError(call.position,
                  fmt::format("`{0}` needs a type, as in `{0}<i32>(...)`", call.text));
}

bool is_constant_name(std::string_view name) {
  return name.size() == 2 && name[0] == 'c' && '0' <= name[1] && name[1] <= '9';
}

Draft implicit(Op op, Elaborator::Unknown type, Draft operand) {
  Draft draft{.syntax = operand.syntax, .op = op, .type = type, .is_implicit = true};
  draft.operands.push_back(std::move(operand));
  return draft;
}

Type related_type(Relation relation, Type type, const Syntax& call) {
  Type result = type;
  switch (relation) {
  case Relation::Wide: result = type.with_bits(2 * type.bits); break;
  case Relation::Narrow: result = type.with_bits(type.bits / 2); break;
  case Relation::Signed: result = type.is_exact() ? type : type.with_kind(Kind::Int); break;
  case Relation::Unsigned: result = type.with_kind(Kind::UInt); break;
  case Relation::None: break;
  }
  if (parse_type(to_string(result)) == result) return result;
  throw TextError(call.position,
                  fmt::format("`{}` does not apply to `{}`", call.text, to_string(type)));
}

/// Whether `T(syntax)` is a literal of type T, and not a cast of a literal.
bool is_literal_of(Type type, const Syntax& syntax) {
  if (syntax.form == Form::Truth) return type.is_bool();
  if (type.is_floating()) return syntax.is_number();
  return syntax.form == Form::Integer && type.can_store(syntax.integer());
}

} // namespace

Draft Elaborator::read(const Syntax& syntax, Context context) {
  switch (syntax.form) {
  case Form::Integer:
  case Form::Float:
  case Form::Truth: return read_literal(syntax, context, unknown());
  case Form::Name: return read_name(syntax, context);
  case Form::Call: return read_call(syntax, context);
  case Form::List: throw TextError(syntax.position, "a list belongs at the end of a `shuffle`");
  case Form::String:
  case Form::Index: break;
  }
  if (dialect_.is_rule) throw TextError(syntax.position, "a rule cannot hold a string or a load");
  if (syntax.form == Form::Index) return read_access(syntax, Op::Load);
  return {&syntax, Op::String, known(types::handle), {}, arena_.string(syntax.text).node().payload};
}

Draft Elaborator::read_literal(const Syntax& syntax, Context context, Unknown type) {
  const Type usual = dialect_.default_type;
  if (syntax.form == Form::Truth) {
    solver_.unify(type.element, solver_.element(types::boolean), syntax.position);
  } else if (syntax.form == Form::Float) {
    strong_defaults_.push_back({type.element, usual.is_floating() ? usual : types::real, true});
  } else {
    const bool is_exact = usual.is_bool() || (context == Context::Unbounded && usual.is_integer());
    weak_defaults_.push_back({type.element, is_exact ? types::exact : usual, true});
  }
  return {&syntax, Op::Literal, type};
}

Draft Elaborator::read_name(const Syntax& syntax, Context context) {
  const bool is_constant = dialect_.is_rule && is_constant_name(syntax.text);
  const Binding& binding = bind(syntax, is_constant ? Symbol::Role::Constant : Symbol::Role::Value);
  Draft name{.syntax = &syntax, .op = Op::Variable, .type = binding.type, .binding = &binding};
  if (binding.role == Symbol::Role::Buffer) name.type = known(types::handle);
  if (!is_constant) {
    if (context == Context::Ordinary) return name;
    throw TextError(
        syntax.position,
        fmt::format("`{0}` matches any expression, but a guard or a `fold` is worked out "
                    "from constants (`c0` to `c9`) and queries such as `lower({0})` or "
                    "`known(a <= b)`",
                    syntax.text));
  }
  // A count of lanes is exact, and as a value it is cast to the type of its context.
  Unknown type = binding.type;
  if (binding.counts_lanes) {
    type.element = solver_.element();
    strong_defaults_.push_back({type.element, types::exact, true});
    if (context == Context::Unbounded) return implicit(Op::Cast, type, std::move(name));
  }
  return in_context(implicit(Op::Cast, type, std::move(name)), context);
}

Draft Elaborator::read_call(const Syntax& syntax, Context context) {
  const auto alias = dialect_.aliases.find(syntax.text);
  const std::string& name = alias == dialect_.aliases.end() ? syntax.text : alias->second;
  for (const Signature& signature : dialect_.instructions) {
    if (signature.callee->name == name) return read_instruction(syntax, signature);
  }
  const std::optional<Operator> meaning = operator_named(name);
  if (!meaning) throw TextError(syntax.position, fmt::format("there is no function `{}`", name));

  const Op op = meaning->op;
  const Category category = info(op).category;
  if (category == (dialect_.is_rule ? Category::Effect : Category::Rule)) {
    throw TextError(syntax.position, fmt::format("`{}` cannot be used {} a rule", name,
                                                 dialect_.is_rule ? "in" : "outside"));
  }
  if (category == Category::Vector && context == Context::Unbounded) {
    throw TextError(syntax.position, "a guard or a `fold` cannot compute with vectors");
  }
  if (meaning->relation != Relation::None) return read_relative_cast(syntax, *meaning, context);
  switch (op) {
  case Op::Cast:
  case Op::Reinterpret:
  case Op::SaturatingCast:
    return read_cast(syntax, op, syntax.type ? syntax.type : parse_type(name), context);
  case Op::Shuffle: return read_shuffle(syntax);
  case Op::Load:
  case Op::MaskedLoad:
  case Op::Address: return read_access(syntax, op);
  case Op::Call:
  case Op::Print:
  case Op::Fail: return read_effect(syntax, *meaning);
  case Op::Query: return read_query(syntax, meaning->query, context);
  default:
    return category == Category::Vector ? read_vector(syntax, op)
                                        : read_operator(syntax, op, context);
  }
}

Draft Elaborator::with_operands(const Syntax& syntax, Op op, std::span<const Syntax> operands,
                                Context context) {
  Draft draft{&syntax, op};
  for (const Syntax& operand : operands) draft.operands.push_back(read(operand, context));
  draft.type = draft.operands.empty() ? unknown() : draft.operands.back().type;
  return draft;
}

Draft Elaborator::read_operator(const Syntax& syntax, Op op, Context context) {
  check_operand_count(syntax, info(op).arity);
  Draft draft = with_operands(syntax, op, syntax.operands, context);
  relate_operands(draft);
  draft.type.element = result_element(draft);
  const bool changes_width = info(op).typing == Typing::Widening || op == Op::Data;
  return changes_width ? promoted(std::move(draft), context) : std::move(draft);
}

void Elaborator::relate_operands(Draft& draft) {
  const TextPosition position = draft.syntax->position;
  const size_t first_value = info(draft.op).typing == Typing::Choice ? 1 : 0;
  const Unknown first = draft.operands[first_value].type;
  for (size_t at = first_value + 1; at < draft.operands.size(); ++at) {
    const Draft& operand = draft.operands[at];
    if (!has_own_sign(draft.op, at)) {
      unify(first, operand.type, position);
      continue;
    }
    solver_.unify(first.lanes, operand.type.lanes, position);
    auto companion = first.element;
    if (draft.op == Op::WideningMul) {
      solver_.accompany(first.element, operand.type.element);
    } else if (operand.syntax->is_number() && operand.syntax->text.starts_with('-')) {
      companion = solver_.derive(companion, companion, position, [](Type value, Type) {
        return value.kind == Kind::UInt ? value.with_kind(Kind::Int) : value;
      });
    }
    solver_.accompany(operand.type.element, companion);
  }

  Draft& condition = draft.operands[0];
  if (first_value == 1 || draft.op == Op::And || draft.op == Op::Or || draft.op == Op::Not) {
    require_element(condition, types::boolean);
  }
  if (draft.op == Op::If) require(condition, types::boolean);
  if (draft.op == Op::Select) {
    // A scalar condition may choose between vectors.
    conditions_.push_back({condition.type, first, position});
    const Unknown spread{condition.type.element, first.lanes};
    condition = implicit(Op::Broadcast, spread, std::move(condition));
  }
}

TypeSolver::Element Elaborator::result_element(const Draft& draft) {
  const Op op = draft.op;
  const auto first = draft.operands.front().type.element;
  const auto last = draft.operands.back().type.element;
  if (op == Op::Data) {
    return solver_.derive(first, last, draft.syntax->position,
                          [](Type type, Type) { return type.storage(); });
  }
  switch (info(op).typing) {
  case Typing::Comparison: return solver_.element(types::boolean);
  case Typing::Choice: return last;
  case Typing::Magnitude:
  case Typing::Widening:
    return solver_.derive(
        first, last, draft.syntax->position, [this, &syntax = *draft.syntax, op](Type a, Type b) {
          if (info(op).typing == Typing::Widening) related_type(Relation::Wide, a, syntax);
          return result_type(op, std::array{arena_.literal(a, 0), arena_.literal(b, 0)});
        });
  default: return first;
  }
}

Draft Elaborator::read_cast(const Syntax& syntax, Op op, std::optional<Type> target,
                            Context context) {
  check_operand_count(syntax, 1);
  const Type type = type_argument(syntax, target);
  const Unknown result{solver_.element(type),
                       type.is_vector() ? solver_.lanes(type.lanes) : solver_.lanes()};
  if (op == Op::Cast && is_literal_of(type, syntax.operands[0])) {
    return promoted(read_literal(syntax.operands[0], context, result), context);
  }
  Draft draft = with_operands(syntax, op, syntax.operands, context);
  if (op == Op::Reinterpret) {
    reinterpretations_.push_back({draft.type, result, syntax.position});
  } else {
    solver_.unify(draft.type.lanes, result.lanes, syntax.position);
  }
  draft.type = result;
  return promoted(std::move(draft), context);
}

Draft Elaborator::read_relative_cast(const Syntax& syntax, Operator cast, Context context) {
  check_operand_count(syntax, 1);
  // The operand keeps its own type, but in a guard it must still be made of constants.
  if (context == Context::Unbounded) read(syntax.operands[0], context);
  Draft draft = with_operands(syntax, cast.op, syntax.operands);
  draft.is_implicit = true;
  draft.type.element = solver_.derive(
      draft.type.element, draft.type.element, syntax.position,
      [&syntax, cast](Type type, Type) { return related_type(cast.relation, type, syntax); });
  return promoted(std::move(draft), context);
}

Draft Elaborator::read_vector(const Syntax& syntax, Op op) {
  const size_t arity = info(op).arity;
  const bool reduces = reduced_op(op).has_value();
  check_operand_count(syntax, reduces ? arity : arity + 1, arity + 1);
  Draft draft = with_operands(syntax, op, std::span(syntax.operands).first(arity));
  if (op == Op::ReduceAnd || op == Op::ReduceOr) require_element(draft, types::boolean);
  if (reduces) {
    vector_operands_.push_back(draft.type.lanes);
  } else {
    const Unknown scalar{draft.type.element, solver_.lanes(1)};
    for (const Draft& operand : draft.operands) unify(scalar, operand.type, syntax.position);
  }
  const bool has_count = syntax.operands.size() > arity;
  draft.type.lanes = has_count ? read_lane_count(syntax.operands.back()) : solver_.lanes(1);
  return draft;
}

TypeSolver::Lanes Elaborator::read_lane_count(const Syntax& syntax) {
  if (dialect_.is_rule && syntax.form == Form::Name && is_constant_name(syntax.text)) {
    bind(syntax, Symbol::Role::Constant).counts_lanes = true;
    return solver_.lanes(Type::first_symbolic_lanes + (syntax.text[1] - '0'));
  }
  const Integer count = syntax.form == Form::Integer ? syntax.integer() : 0;
  if (count < 1 || count > Type::max_lanes) {
    throw TextError(syntax.position,
                    fmt::format("a lane count is a number from 1 to {}{}", Type::max_lanes,
                                dialect_.is_rule ? " or a constant wildcard" : ""));
  }
  return solver_.lanes(static_cast<int>(count));
}

Draft Elaborator::read_shuffle(const Syntax& syntax) {
  check_operand_count(syntax, 2, SIZE_MAX);
  const Syntax& list = syntax.operands.back();
  if (list.form != Form::List || list.operands.empty() || list.operands.size() > Type::max_lanes) {
    throw TextError(list.position, fmt::format("expected a list of 1 to {} lanes, such as `[0, 2]`",
                                               Type::max_lanes));
  }
  std::vector<int> lanes;
  for (const Syntax& lane : list.operands) {
    lanes.push_back(static_cast<int>(std::clamp<Integer>(lane.integer(), -1, INT32_MAX)));
  }
  const auto vectors = std::span(syntax.operands).first(syntax.operands.size() - 1);
  Draft draft = with_operands(syntax, Op::Shuffle, vectors);
  for (const Draft& operand : draft.operands) {
    solver_.unify(operand.type.element, draft.type.element, syntax.position);
    vector_operands_.push_back(operand.type.lanes);
  }
  draft.type.lanes = solver_.lanes(static_cast<int>(lanes.size()));
  draft.payload = arena_.lanes_payload(std::move(lanes));
  return draft;
}

Draft Elaborator::read_query(const Syntax& syntax, Query query, Context context) {
  check_operand_count(syntax, query == Query::Gcd ? 2 : 1);
  if (query == Query::Fold && context == Context::Unbounded) {
    return read(syntax.operands[0], context);
  }
  const bool computes = query == Query::Fold || query == Query::Gcd;
  Draft draft = with_operands(syntax, Op::Query, syntax.operands,
                              computes ? Context::Unbounded : Context::Ordinary);
  draft.payload = static_cast<Payload>(query);
  draft.type.lanes = solver_.lanes(1);
  switch (query) {
  case Query::Fold:
    draft.type.element = solver_.element();
    weak_defaults_.push_back({draft.type.element, dialect_.default_type, true});
    break;
  case Query::Lower:
  case Query::Upper:
  case Query::TypeMin:
  case Query::TypeMax: break;
  case Query::Gcd:
    for (const Draft& operand : draft.operands) require(operand, types::exact);
    break;
  case Query::Modulus:
  case Query::Remainder:
  case Query::Lanes: draft.type = known(types::exact); break;
  case Query::Known: require_element(draft, types::boolean); break;
  case Query::IsLiteral:
  case Query::Varies:
  case Query::Rising:
  case Query::Falling: draft.type = known(types::boolean); break;
  }
  return in_context(std::move(draft), context);
}

Draft Elaborator::read_instruction(const Syntax& syntax, const Signature& signature) {
  check_operand_count(syntax, signature.parameters.size());
  Draft draft = with_operands(syntax, Op::Call, syntax.operands);
  for (size_t at = 0; at < draft.operands.size(); ++at) {
    require(draft.operands[at], signature.parameters[at]);
  }
  draft.type = known(signature.result);
  draft.payload = payload_of(signature.callee);
  return draft;
}

/// `buffer[i]`, or a function whose first operand is the buffer.
Draft Elaborator::read_access(const Syntax& syntax, Op op) {
  const bool is_index = syntax.form == Form::Index;
  if (!is_index && op == Op::Load) check_operand_count(syntax, 1, SIZE_MAX);
  if (op != Op::Load) check_operand_count(syntax, info(op).arity + 1);
  const Syntax& name = is_index ? syntax : syntax.operands[0];
  const bool is_name = is_index || name.form == Form::Name;
  const Binding* buffer = is_name ? &bind(name, Symbol::Role::Buffer) : nullptr;
  if (!buffer || buffer->role != Symbol::Role::Buffer) {
    throw TextError(name.position, "expected the name of a buffer");
  }

  Draft draft = with_operands(syntax, op, std::span(syntax.operands).subspan(is_index ? 0 : 1));
  draft.binding = buffer;
  draft.type.element = buffer->type.element;
  if (op == Op::MaskedLoad) {
    unify({solver_.element(types::boolean), draft.operands[0].type.lanes}, draft.operands[1].type,
          syntax.position);
  }
  if (op == Op::Address) {
    draft.type = known(types::handle);
  } else if (!is_index && syntax.type) {
    draft.type = known(*syntax.type);
  } else {
    for (const Draft& index : draft.operands) {
      solver_.unify(index.type.lanes, draft.type.lanes, syntax.position);
    }
  }
  return draft;
}

Draft Elaborator::read_effect(const Syntax& syntax, Operator effect) {
  const bool is_call = effect.op == Op::Call;
  check_operand_count(syntax, effect.op == Op::Fail ? 0 : 1, SIZE_MAX);
  Draft draft = with_operands(syntax, effect.op, std::span(syntax.operands).subspan(is_call));
  draft.type =
      effect.op == Op::Print ? draft.operands[0].type : known(type_argument(syntax, syntax.type));
  if (!is_call) return draft;

  const Syntax& name = syntax.operands[0];
  if (name.form != Form::String) throw TextError(name.position, "expected a name in quotes");
  const Callee*& callee = callees_[{name.text, effect.linkage}];
  if (!callee || effect.linkage == Callee::Linkage::Function) {
    callee = arena_.declare(Callee{name.text, effect.linkage});
  }
  draft.payload = payload_of(callee);
  return draft;
}

Elaborator::Binding& Elaborator::bind(const Syntax& name, Symbol::Role role) {
  Binding*& binding = binding_named_[name.text];
  if (!binding) {
    binding = &bindings_.emplace_back(Binding{&name, unknown(), role});
    if (role == Symbol::Role::Constant) binding->type.lanes = solver_.lanes(1);
    if (const auto declared = names_.find(name.text); declared != names_.end()) {
      binding->symbol = declared->second;
      binding->type = known(binding->symbol->type);
      binding->role = binding->symbol->is_buffer() ? Symbol::Role::Buffer : binding->symbol->role;
    }
  }
  if (dialect_.is_rule && (name.text.empty() || std::islower(name.text[0] & 0xFF) == 0)) {
    throw TextError(name.position, "the name of a wildcard starts with a lower-case letter");
  }
  if (name.type) {
    binding->is_annotated = true;
    solver_.unify(binding->type.element, solver_.element(name.type), name.position);
    if (name.type->is_vector() && role == Symbol::Role::Value) {
      solver_.unify(binding->type.lanes, solver_.lanes(name.type->lanes), name.position);
    }
  }
  return *binding;
}

/// Constants and queries are scalars, which fill a vector where the context needs one.
Draft Elaborator::in_context(Draft scalar, Context context) {
  if (context == Context::Unbounded) return promoted(std::move(scalar), context);
  const Unknown type{scalar.type.element, solver_.lanes()};
  return implicit(Op::Broadcast, type, std::move(scalar));
}

Draft Elaborator::promoted(Draft draft, Context context) {
  if (context == Context::Ordinary) return draft;
  Unknown type = draft.type;
  type.element =
      solver_.derive(type.element, type.element, draft.syntax->position,
                     [](Type own, Type) { return own.is_integer() ? types::exact : own; });
  return implicit(Op::Cast, type, std::move(draft));
}

} // namespace sylvite::ir
