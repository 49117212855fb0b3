#include "lowering/statements.h"

#include <fmt/core.h>

namespace sylvite::lowering {

const Symbol* declare_loop_variable(Builder& builder, std::string name, const Interval& range,
                                    int depth) {
  ir::Facts facts{.min = range.min.facts().min, .max = range.max.facts().max};
  if (facts.max < facts.min) facts = {};
  return builder.arena().declare(
      Symbol{.name = std::move(name), .type = types::exact, .facts = facts, .depth = depth});
}

const Symbol* declare_buffer(Builder& builder, std::string name, ir::Type element) {
  return builder.arena().declare(Symbol{std::move(name), element, Symbol::Role::Buffer});
}

Expr add_let(Builder& builder, Block& block, std::string name, Expr value, int depth) {
  const Symbol* const symbol = builder.arena().declare(Symbol{
      .name = std::move(name), .type = value.type(), .facts = value.facts(), .depth = depth});
  block.emplace_back(ir::Let{symbol, value});
  return builder.variable(symbol);
}

const Symbol* allocate_scratch(Builder& builder, Block& block, std::string name, ir::Type element,
                               int64_t count) {
  const Symbol* const buffer = declare_buffer(builder, std::move(name), element);
  block.emplace_back(ir::Allocate{buffer, {builder.coordinate(count)}, ir::Memory::Stack});
  return buffer;
}

Expr load(Builder& builder, ir::Type type, const Symbol* buffer, Expr index) {
  return builder.make(Op::Load, type, {index}, ir::payload_of(buffer));
}

Expr dense_ramp(Builder& builder, Expr first, int lanes) {
  if (lanes == 1) return first;
  return builder.make(Op::Ramp, types::exact.with_lanes(lanes), {first, builder.coordinate(1)});
}

Expr address_of(Builder& builder, const Symbol* buffer, Expr byte) {
  return builder.make(Op::Address, types::handle, {byte}, ir::payload_of(buffer));
}

Expr null_handle(Builder& builder) {
  return builder.literal(types::handle, 0);
}

Expr call(Builder& builder, std::string name, std::span<const Expr> operands) {
  const ir::Callee* const callee =
      builder.arena().declare(ir::Callee{std::move(name), ir::Callee::Linkage::Function});
  return builder.build(Op::Call, types::i32, operands, ir::payload_of(callee));
}

const Symbol* add_semaphore(Builder& builder, Block& block, std::string name, Expr count) {
  const Symbol* const buffer = allocate_scratch(builder, block, std::move(name), types::i64, 1);
  block.emplace_back(ir::Store{buffer, {builder.coordinate(0)}, builder.cast(types::i64, count)});
  return buffer;
}

Block signal(Builder& builder, const Symbol* context, Signal signal, const Symbol* semaphore) {
  const char* const name =
      signal == Signal::Acquire ? "sylvite_semaphore_acquire" : "sylvite_semaphore_release";
  const Expr operands[] = {builder.variable(context), builder.variable(semaphore),
                           builder.literal(types::i32, 1)};
  Block block;
  check_status(builder, block, call(builder, name, operands));
  return block;
}

void check(Builder& builder, Block& block, Expr condition, int code, SourceLocation location,
           std::initializer_list<MessagePart> message) {
  if (condition.is_true()) return;
  ir::Assert assertion{condition, builder.literal(types::i32, code)};
  std::string text = ir::to_string(ir::Diagnostic{location});
  const auto flush = [&] {
    if (!text.empty()) assertion.message.push_back(builder.arena().string(text));
    text.clear();
  };
  for (const MessagePart& part : message) {
    if (const auto* words = std::get_if<std::string>(&part)) {
      text += *words;
    } else {
      flush();
      assertion.message.push_back(std::get<Expr>(part));
    }
  }
  flush();
  block.emplace_back(std::move(assertion));
}

void check_status(Builder& builder, Block& block, Expr status, std::vector<Expr> message) {
  const Expr code = add_let(builder, block, "status", status);
  if (!message.empty()) message.push_back(code);
  block.emplace_back(
      ir::Assert{builder.eq(code, builder.literal(types::i32, 0)), code, std::move(message)});
}

Block guarded(Expr condition, Block body, bool prefers_masks) {
  if (condition.is_true()) return body;
  return block_of(ir::If{condition, std::move(body), {}, prefers_masks});
}

std::string describe(SourceLocation location) {
  return location.file ? fmt::format("{}:{}", location.file, location.line) : "";
}

} // namespace sylvite::lowering
