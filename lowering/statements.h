// Shorthands for the symbols, checks and calls that passes put in a block.
#pragma once

#include "lowering/vocabulary.h"

#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

namespace sylvite::lowering {

/// The variable of a loop over `range`, with the facts that follow from it.
const Symbol* declare_loop_variable(Builder& builder, std::string name, const Interval& range,
                                    int depth);

const Symbol* declare_buffer(Builder& builder, std::string name, ir::Type element);

/// Appends a Let of a new symbol, which has the value's facts, and returns the variable.
Expr add_let(Builder& builder, Block& block, std::string name, Expr value, int depth = 0);

/// Appends a stack allocation, and returns its buffer.
const Symbol* allocate_scratch(Builder& builder, Block& block, std::string name, ir::Type element,
                               int64_t count);

Expr load(Builder& builder, ir::Type type, const Symbol* buffer, Expr index);
/// The indices of adjacent elements, from `first` on.
Expr dense_ramp(Builder& builder, Expr first, int lanes);
Expr address_of(Builder& builder, const Symbol* buffer, Expr byte);
Expr null_handle(Builder& builder);

/// A call of a C function with effects, which returns an i32.
Expr call(Builder& builder, std::string name, std::span<const Expr> operands);

/// Appends a counting semaphore, and returns its buffer.
const Symbol* add_semaphore(Builder& builder, Block& block, std::string name, Expr count);

enum class Signal : uint8_t { Acquire, Release };

/// Takes one from a semaphore, waiting if need be, or gives one to it.
Block signal(Builder& builder, const Symbol* context, Signal signal, const Symbol* semaphore);

/// A piece of a message: text, or a value that is known when the pipeline runs.
using MessagePart = std::variant<std::string, Expr>;

/// Appends an Assert, unless the condition is plainly true. Its message opens with the location.
void check(Builder& builder, Block& block, Expr condition, int code, SourceLocation location,
           std::initializer_list<MessagePart> message);

/// Appends a call whose result, unless it is zero, ends the pipeline and is its error code.
void check_status(Builder& builder, Block& block, Expr status, std::vector<Expr> message = {});

/// The block under the condition, or the block itself if that is plainly true.
Block guarded(Expr condition, Block body, bool prefers_masks = false);

/// `file:line`, or nothing for an unknown location.
std::string describe(SourceLocation location);

} // namespace sylvite::lowering
