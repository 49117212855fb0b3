#include "lowering/loops/memoize.h"

#include "ir/pipeline/call_graph.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>

namespace sylvite::lowering {
namespace {

using pipeline::Function;
using pipeline::Parameter;
using pipeline::Term;

[[noreturn]] void refuse(const Func& func, std::string_view reason, const char* help) {
  ir::fail({.location = func.function->location,
            .message = fmt::format("cannot memoize `{}`: {}", func.name, reason),
            .help = help});
}

bool is_parameter(const Term& term) {
  return term.as<Term::ParameterValue>() || term.as<Term::BufferField>();
}

bool is_settled_by_parameters(const pipeline::TermPtr& root) {
  bool is_settled = true;
  std::unordered_set<const Term*> seen;
  pipeline::for_each_term(root, seen, [&](const Term& term) {
    is_settled &= is_parameter(term) || term.as<Term::Literal>() || term.as<Term::Operation>();
  });
  return is_settled;
}

/// The values of the parameters that a Func depends on, through every Func that it calls.
class KeyParameters {
public:
  KeyParameters(Context& context, const Func& func) : context_(context), func_(func) {
    search(*func.function);
  }

  std::vector<Expr> values;

private:
  void search(const Function& function) {
    if (!seen_.insert(&function).second) return;
    for (const pipeline::Definition& definition : function.definitions) {
      for (const auto* terms : {&definition.args, &definition.values, &definition.predicates}) {
        for (const pipeline::TermPtr& term : *terms) search(*term);
      }
      if (!definition.domain) continue;
      for (const auto& dimension : definition.domain->dimensions) {
        search(*dimension.min);
        search(*dimension.extent);
      }
    }
    if (!function.external) return;
    for (const auto& argument : function.external->arguments) {
      std::visit([&](const auto& input) { search(*input); }, argument);
    }
  }

  void search(const Parameter& image) const {
    if (image.kind == Parameter::Kind::Buffer) return;
    refuse(func_,
           fmt::format("it depends on the contents of `{}`, which may differ in each call",
                       image.name),
           "name a Param that tracks them with `memoize_tag`");
  }

  void search(const Term& term) {
    if (!seen_.insert(&term).second) return;
    if (term.as<Term::MemoizeTag>()) return search_keys(term);
    for (const pipeline::TermPtr& operand : term.operands) search(*operand);
    if (const auto* call = term.as<Term::FuncCall>()) search(*call->function);
    if (const auto* call = term.as<Term::ImageCall>()) search(*call->buffer);
    if (is_parameter(term)) add(context_.parameters->resolve(term));
  }

  /// A key counts by its value if the parameters settle that, and otherwise by what it uses.
  void search_keys(const Term& tag) {
    for (const pipeline::TermPtr& key : std::span(tag.operands).subspan(1)) {
      if (is_settled_by_parameters(key)) {
        add(context_.parameters->value(key));
      } else {
        search(*key);
      }
    }
  }

  void add(Expr value) {
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }

  Context& context_;
  const Func& func_;
  std::unordered_set<const void*> seen_;
};

Expr as_word(Builder& builder, Expr value) {
  const ir::Type type = value.type();
  if (type.is_floating() || type.is_handle()) {
    value = builder.make(Op::Reinterpret, type.with_kind(ir::Kind::UInt),
                         {builder.cast(type.storage(), value)});
  }
  return builder.cast(types::u64, value);
}

} // namespace

Block memoize(Context& context, const Instance& instance, Block production) {
  Builder& builder = context.builder;
  const Func& func = instance.func;
  const Storage& storage = *instance.storage;
  if (func.is_output())
    refuse(func, "it is an output", "make the output another Func that calls it");
  if (&storage.site != &instance.site) {
    refuse(func, "it is not stored where it is computed", "drop its `store_at` or `store_root`");
  }

  // The first word tells apart Funcs of one name.
  std::vector<Expr> words{builder.coordinate(storage.buffers.front()->id)};
  for (int d = 0; d < func.dimensions; ++d) {
    words.insert(words.end(), {instance.region[d].min, instance.region[d].max,
                               storage.layout.shape[d].min, storage.layout.shape[d].stride});
  }
  const KeyParameters parameters(context, func);
  words.insert(words.end(), parameters.values.begin(), parameters.values.end());

  Block block;
  const Symbol* const key =
      allocate_scratch(builder, block, func.name + ".key", types::u64, std::ssize(words));
  for (size_t i = 0; i < words.size(); ++i) {
    block.emplace_back(ir::Store{key, {builder.coordinate(i)}, as_word(builder, words[i])});
  }

  const Expr eviction_key = context.parameters->value(func.schedule().eviction_key);
  Expr misses = builder.boolean(false);
  for (const Symbol* buffer : storage.buffers) {
    Expr bytes = builder.literal(types::i64, buffer->type.bytes());
    for (const Expr extent : storage.allocated_extents)
      bytes = builder.mul(bytes, builder.cast(types::i64, extent));
    std::vector<Expr> operands{builder.variable(context.module.context),
                               builder.arena().string(buffer->name),
                               builder.variable(key),
                               builder.literal(types::i64, words.size() * sizeof(uint64_t)),
                               builder.variable(buffer),
                               bytes};
    const Expr found = add_let(builder, block, buffer->name + ".cached",
                               call(builder, "sylvite_cache_lookup", operands));
    misses = builder.either(misses, builder.eq(found, builder.literal(types::i32, 0)));
    operands.push_back(builder.literal(types::i32, eviction_key ? 1 : 0));
    operands.push_back(eviction_key ? eviction_key : builder.literal(types::u64, 0));
    production.emplace_back(ir::Evaluate{call(builder, "sylvite_cache_store", operands)});
  }
  append(block, guarded(misses, std::move(production)));
  return block;
}

} // namespace sylvite::lowering
