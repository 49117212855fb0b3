// Calls of C functions, and the messages of `print` and of errors.
#include "codegen/runtime/calls.h"
#include "codegen/function_writer.h"
#include "codegen/operators.h"

#include <sylvite/abi.h>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using runtime::Placeholder;

Value prefetch(const Unit& unit, Value address) {
  const Value for_reading = unit.integer(i32, 0);
  const Value into_every_cache = unit.integer(i32, 3);
  const Value as_data = unit.integer(i32, 1);
  address.intrinsic("llvm.prefetch", {for_reading, into_every_cache, as_data});
  return unit.zero(i32);
}

/// One lane of a vector as a scalar's register, or a scalar as it is.
Value scalar_lane(Value value, ir::Type type, int lane) {
  return type.is_exact() ? value.lane(lane).resize(64, true) : value.lane(lane);
}

/// The format and the values that the runtime makes a text of.
class Message {
public:
  explicit Message(const Unit& unit) : unit_(unit) {}

  const std::string& format() const { return format_; }
  const std::vector<Value>& words() const { return words_; }

  void add(std::string_view text) {
    for (const char c : text) format_.append(c == '%' ? 2 : 1, c);
  }

  void add(Value scalar, ir::Type type) {
    format_ += {'%', static_cast<char>(placeholder(type))};
    words_.push_back(emit_cast(unit_, scalar, type, type.is_floating() ? f64 : i64));
  }

  void add_lanes(Value vector, ir::Type type) {
    for (int lane = 0; lane < type.lanes; ++lane) {
      add(lane == 0 ? "<" : ", ");
      add(scalar_lane(vector, type, lane), type.element());
    }
    add(">");
  }

private:
  static Placeholder placeholder(ir::Type type) {
    if (type.is_floating()) return type.bits == 64 ? Placeholder::Scientific : Placeholder::Fixed;
    if (type.is_bool()) return Placeholder::Bool;
    if (type.is_handle()) return Placeholder::Pointer;
    return type.is_signed_integer() ? Placeholder::Signed : Placeholder::Unsigned;
  }

  const Unit& unit_;
  std::string format_;
  std::vector<Value> words_;
};

} // namespace

Value FunctionWriter::call(Expr e) {
  std::vector<Value> operands;
  for (Expr operand : e.operands()) operands.push_back(value(operand));
  std::vector<Value> lanes;
  for (int lane = 0; lane < e.type().lanes; ++lane) lanes.push_back(call_once(e, operands, lane));
  return unit_.from_memory(concatenate(lanes), e.type());
}

Value FunctionWriter::call_once(Expr e, std::span<const Value> operands, int lane) {
  const ir::Callee& callee = e.callee();
  std::vector<Value> arguments;
  for (size_t i = 0; i < operands.size(); ++i) {
    arguments.push_back(unit_.to_memory(operands[i].lane(lane), e[i].type()));
  }
  if (callee.name == "sylvite_prefetch") return prefetch(unit_, arguments.back());
  if (callee.name == "sylvite_profile_mark") {
    const Value store = unit_.store(arguments[1], arguments[0], i32.bytes());
    LLVMSetVolatile(unit_.tag(store, e[0].symbol()).ref(), 1);
    return unit_.zero(i32);
  }
  if (callee.name == "sylvite_semaphore_acquire") {
    ir::ensure(failure_symbol_ != nullptr, "a wait is a statement's whole value, or is in a Fork");
    arguments.push_back(value(unit_.arena().variable(failure_symbol_)));
  }

  const Value result = unit_.call(callee.name, unit_.memory_type(e.type().element()), arguments);
  if (callee.name == "sylvite_profile_begin") end_profile_on_failure(result);
  for (size_t i = 0; i < operands.size(); ++i) {
    const ir::Type type = e[i].type();
    if (type.bits >= 32) continue;
    unit_.annotate(result.ref(), type.is_signed_integer() ? "signext" : "zeroext", 0, i + 1);
  }
  if (callee.linkage == ir::Callee::Linkage::PureFunction) {
    // A memory attribute of zero says that the function touches none.
    for (const char* promise : {"memory", "nounwind", "willreturn"}) {
      unit_.annotate(result.ref(), promise);
    }
  }
  return result;
}

void FunctionWriter::send_message(const std::string& function, std::span<const Expr> parts,
                                  int lane) {
  Message message(unit_);
  for (Expr part : parts) {
    const Expr uniform = part.is(ir::Op::Broadcast) ? part[0] : part;
    const ir::Type type = uniform.type();
    if (uniform.is(ir::Op::String)) {
      message.add(uniform.string());
    } else if (type.is_vector() && lane < 0) {
      message.add_lanes(value(uniform), type);
    } else {
      message.add(scalar_lane(value(uniform), type, lane), type.element());
    }
  }
  const Value words = grow_words(message_values_, message.words().size());
  for (int at = 0; const Value word : message.words()) {
    unit_.store(word, words.advance(word.type(), unit_.integer(i64, at++)), u64.bytes());
  }
  unit_.call_runtime(function, {context_, unit_.string(message.format()), words});
}

Value FunctionWriter::print(Expr e) {
  const Value result = value(e[0]);
  for (int lane = 0; lane < e.type().lanes; ++lane) {
    send_message("print", e.operands().subspan(1), lane);
  }
  return result;
}

Value FunctionWriter::fail(Expr e) {
  require(unit_.zero(boolean), [&] {
    send_message("report", e.operands());
    return unit_.integer(i32, halide_error_code_requirement_failed);
  });
  return unit_.zero(e.type());
}

} // namespace sylvite::codegen
