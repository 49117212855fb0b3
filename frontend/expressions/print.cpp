#include "frontend/expressions/print.h"

#include "frontend/terms.h"
#include "ir/core/overloaded.h"
#include "ir/pipeline/term_walk.h"

#include <array>
#include <ostream>

namespace sylvite::frontend {
namespace {

std::string literal_text(const ir::Scalar& value) {
  if (value.type == ir::types::f32) return format("{:f}f", value.floating);
  if (value.type == ir::types::f64) return format("{:f}", value.floating);
  if (value.type == ir::types::i32 || value.type.is_bool()) return ir::to_string(value);
  return format("({}){}", to_string(public_type(value.type)), ir::to_string(value));
}

std::string operation_name(ir::Op op, ir::Type result) {
  std::string type = to_string(public_type(result));
  const ir::OpInfo& info = ir::info(op);
  if (op == ir::Op::Cast) return type;
  return info.typing == ir::Typing::Given ? format("{}<{}>", info.name, type)
                                          : std::string(info.name);
}

std::string field_name(const Term::BufferField& field) {
  constexpr std::array names{"min", "extent", "stride"};
  return format("{}.{}.{}", field.buffer->name, names.at(static_cast<size_t>(field.field)),
                field.dimension);
}

std::string query_text(const Term::TargetQuery& query) {
  constexpr std::array names{"arch_is", "os_is", "has_feature", "bits", "natural_vector_size"};
  return format("target_{}({})", names.at(static_cast<size_t>(query.kind)),
                query.kind == Term::TargetQuery::Kind::Bits ? "" : "...");
}

class Printer {
public:
  /// `shorten` gives what stands for an operand whose text is longer than the limit.
  Printer(size_t limit, std::function<std::string(std::string)> shorten)
      : limit_(limit), shorten_(std::move(shorten)) {}

  std::string print(const TermPtr& root) {
    if (!root) return "(undefined)";
    pipeline::TermWalk([&](const TermPtr& term) {
      std::string text = text_of(*term);
      const bool too_long = text.size() > limit_ && term != root;
      texts_[term.get()] = too_long ? shorten_(std::move(text)) : std::move(text);
    })(root);
    return texts_[root.get()];
  }

private:
  std::string call(const std::string& name, const Term& term) {
    std::string list;
    for (const TermPtr& operand : term.operands) {
      list += (list.empty() ? "" : ", ") + texts_[operand.get()];
    }
    return name + "(" + list + ")";
  }

  std::string operation(ir::Op op, const Term& term) {
    const std::string_view token = ir::info(op).token;
    if (token.empty()) return call(operation_name(op, term.type), term);
    const std::string& first = texts_[term.operands[0].get()];
    if (term.operands.size() == 1) return format("{}{}", token, first);
    const char* space = op == ir::Op::Mul || op == ir::Op::Div ? "" : " ";
    return format("({}{}{}{}{})", first, space, token, space, texts_[term.operands[1].get()]);
  }

  std::string text_of(const Term& term) {
    return std::visit(
        ir::Overloaded{
            [&](const Term::Operation& node) { return operation(node.op, term); },
            [](const Term::Literal& node) { return literal_text(node.value); },
            [](const Term::String& node) { return '"' + node.text + '"'; },
            [](const Term::Variable& node) { return node.name; },
            [](const Term::ReductionVariable& node) { return name_of(node); },
            [](const Term::ParameterValue& node) { return node.parameter->name; },
            [](const Term::BufferField& node) { return field_name(node); },
            [&](const Term::ImageCall& node) { return call(node.buffer->name, term); },
            [&](const Term::FuncCall& node) {
              const std::string text = call(node.function->name, term);
              return node.function->types.size() > 1 ? format("{}[{}]", text, node.component)
                                                     : text;
            },
            [&](const Term::ExternCall& node) { return call(node.name, term); },
            [&](const Term::StrictFloat&) { return call("strict_float", term); },
            [&](const Term::MemoizeTag&) { return call("memoize_tag", term); },
            [&](const Term::Undefined&) { return call("undef", term); },
            [&](const Term::UserContext&) { return call("user_context_value", term); },
            [&](const Term::Scatter&) { return call("scatter", term); },
            [](const Term::TargetQuery& node) { return query_text(node); },
        },
        term.node);
  }

  size_t limit_;
  std::function<std::string(std::string)> shorten_;
  std::unordered_map<const Term*, std::string> texts_;
};

} // namespace

std::string full_text(const Expr& e) {
  constexpr size_t longest_part = 400;
  std::string bindings;
  int count = 0;
  const std::string body = Printer(longest_part, [&](const std::string& text) {
                             bindings += format("let t{} = {} in ", count, text);
                             return format("t{}", count++);
                           }).print(Access::term(e));
  return bindings + body;
}

std::string abridged_text(const Expr& e) {
  constexpr size_t longest_part = 40;
  return Printer(longest_part, [](const std::string&) { return "..."; }).print(Access::term(e));
}

} // namespace sylvite::frontend

namespace sylvite {

std::ostream& operator<<(std::ostream& stream, const Expr& e) {
  return stream << frontend::full_text(e);
}

std::ostream& Tuple::print(std::ostream& stream) const {
  for (size_t i = 0; i < size(); ++i) stream << (i == 0 ? "{" : ", ") << values_[i];
  return stream << "}";
}

std::ostream& operator<<(std::ostream& stream, TailStrategy tail) {
  constexpr std::array names{"RoundUp",
                             "GuardWithIf",
                             "Predicate",
                             "PredicateLoads",
                             "PredicateStores",
                             "ShiftInwards",
                             "ShiftInwardsAndBlend",
                             "RoundUpAndBlend",
                             "Auto"};
  return stream << names.at(static_cast<size_t>(tail));
}

std::ostream& operator<<(std::ostream& stream, Partition policy) {
  constexpr std::array names{"Auto", "Never", "Always"};
  return stream << names.at(static_cast<size_t>(policy));
}

std::ostream& operator<<(std::ostream& stream, MemoryType memory) {
  constexpr std::array names{"Auto",       "Heap",        "Stack", "Register", "GPUShared",
                             "GPUTexture", "LockedCache", "VTCM",  "AMXTile"};
  return stream << names.at(static_cast<size_t>(memory));
}

std::ostream& operator<<(std::ostream& stream, DeviceAPI device) {
  constexpr std::array names{"None",    "Host",       "Default_GPU",  "CUDA",   "OpenCL", "Metal",
                             "Hexagon", "HexagonDma", "D3D12Compute", "Vulkan", "WebGPU"};
  return stream << names.at(static_cast<size_t>(device));
}

std::ostream& operator<<(std::ostream& stream, const RVar& var) {
  stream << var.name();
  return var.min().defined() ? stream << "(" << var.min() << ", " << var.extent() << ")" : stream;
}

std::ostream& operator<<(std::ostream& stream, const RDom& domain) {
  stream << "RDom(\n";
  for (int d = 0; d < domain.dimensions(); ++d) stream << "  " << domain[d] << "\n";
  stream << ")";
  if (!domain.defined()) return stream;
  for (const frontend::TermPtr& predicate : frontend::Access::domain(domain)->predicates) {
    stream << " where (" << frontend::Access::expr(predicate) << ")";
  }
  return stream;
}

} // namespace sylvite
