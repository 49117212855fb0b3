#include "ir/pipeline/interpreter.h"

#include "ir/core/diagnostic.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/scatter.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace sylvite::pipeline {
namespace {

using ir::Op;
using ir::Scalar;
using Cause = Unpredictable::Cause;
using Point = std::vector<int>;

struct Datum {
  /// Of two states, an operation has the later.
  enum class State : uint8_t { Known, Unspecified, Undefined };

  Scalar value;
  State state = State::Known;
  /// It comes from Vars, parameters and literals alone, so it is assumed not to overflow.
  bool is_coordinate = false;
};

using Tuple = std::vector<Datum>;

/// Ends the run, which then returns the reason.
struct Abandoned : std::exception {
  Abandoned(Cause cause, std::string detail) : reason{cause, std::move(detail)} {}
  Unpredictable reason;
};

Datum coordinate(int value) {
  return {Scalar::of(ir::types::i32, value), Datum::State::Known, true};
}

int known_integer(const Datum& datum) {
  if (datum.state == Datum::State::Known) return static_cast<int>(datum.value.integer);
  throw Abandoned(Cause::UnspecifiedValue, "an index or a condition has no specified value");
}

bool is_undefined(const Datum& datum) {
  return datum.state == Datum::State::Undefined;
}

/// Calls `visit` on each point of a box, with the first dimension innermost.
void for_each_point(std::span<const halide_dimension_t> box,
                    const std::function<void(const Point&)>& visit) {
  Point point;
  for (const halide_dimension_t& side : box) {
    if (side.extent <= 0) return;
    point.push_back(side.min);
  }
  while (true) {
    visit(point);
    size_t carry = 0;
    for (; carry < box.size() && point[carry] - box[carry].min == box[carry].extent - 1; ++carry) {
      point[carry] = box[carry].min;
    }
    if (carry == box.size()) return;
    ++point[carry];
  }
}

/// The values of the variables while one definition is evaluated at one point.
struct Frame {
  const Function* function = nullptr;
  size_t stage = 0;
  Point pure;      ///< By the position of the Func's argument.
  Point reduction; ///< By the dimension of the domain.
  std::unordered_map<const Term*, Datum> shared;
};

/// What one definition of a Func has computed so far.
struct StageValues {
  std::map<Point, Tuple> stored;
  /// An update runs once for each value of its pure Vars that is asked for. Such slices do not
  /// affect each other. A slice is named by a point, with 0 in the other positions.
  std::set<Point> slices;
};

class Interpreter {
public:
  explicit Interpreter(const ExternFunctions& externs) : externs_(externs) {}

  void check(const Requirement& requirement) {
    Frame frame;
    if (known_integer(evaluate(requirement.condition, frame)) == 0)
      fail(requirement.message, frame);
  }

  void fill(const halide_buffer_t& buffer, const Function& function, size_t component) {
    for_each_point({buffer.dim, static_cast<size_t>(buffer.dimensions)}, [&](const Point& point) {
      const Datum datum = value_at(function, function.definitions.size() - 1, point)[component];
      if (datum.state == Datum::State::Unspecified) {
        throw Abandoned(Cause::UnspecifiedValue, fmt::format("in `{}`", function.name));
      }
      const uint64_t bits = datum.value.bits();
      if (!is_undefined(datum)) {
        std::memcpy(buffer.address_of(point.data()), &bits, datum.value.type.bytes());
      }
    });
  }

private:
  /// The Func's value once the definitions up to `stage` have run.
  Tuple value_at(const Function& function, size_t stage, const Point& point) {
    if (function.external) {
      ir::fail({function.location, fmt::format("cannot interpret the extern `{}`", function.name)});
    }
    StageValues& values = stages_[{&function, stage}];
    if (stage > 0) {
      Point slice = point;
      for (size_t at = 0; at < slice.size(); ++at) {
        if (!function.definitions[stage].args[at]->as<Term::Variable>()) slice[at] = 0;
      }
      if (values.slices.insert(slice).second) run_update({&function, stage, slice}, values);
    }
    if (const auto found = values.stored.find(point); found != values.stored.end()) {
      return found->second;
    }
    if (stage > 0) return value_at(function, stage - 1, point);
    Frame frame{&function, 0, point};
    return values.stored[point] = evaluate_all(function.definitions[0].values, frame);
  }

  void run_update(Frame frame, StageValues& values) {
    const Definition& update = frame.function->definitions[frame.stage];
    std::vector<halide_dimension_t> domain;
    if (update.domain) {
      for (const ReductionDomain::Dimension& side : update.domain->dimensions) {
        domain.emplace_back(known_integer(evaluate(side.min, frame)),
                            known_integer(evaluate(side.extent, frame)), 0);
      }
    }
    const std::vector<Assignment> assignments = assignments_of(update);
    for_each_point(domain, [&](const Point& step) {
      frame.reduction = step;
      frame.shared.clear();
      for (const TermPtr& predicate : update.predicates) {
        if (known_integer(evaluate(predicate, frame)) == 0) return;
      }
      std::vector<std::pair<Point, Tuple>> stores;
      for (const Assignment& assignment : assignments) {
        const Tuple place = evaluate_all(assignment.args, frame);
        if (std::any_of(place.begin(), place.end(), is_undefined)) return;
        stores.emplace_back(point_of(place), evaluate_all(assignment.values, frame));
      }
      for (auto& [point, tuple] : stores) store(point, std::move(tuple), frame, values);
    });
  }

  void store(const Point& point, Tuple tuple, const Frame& frame, StageValues& values) {
    for (size_t at = 0; at < tuple.size(); ++at) {
      if (is_undefined(tuple[at])) tuple[at] = value_at(*frame.function, frame.stage, point)[at];
    }
    values.stored[point] = std::move(tuple);
  }

  static Point point_of(const Tuple& coordinates) {
    Point point(coordinates.size());
    std::transform(coordinates.begin(), coordinates.end(), point.begin(), known_integer);
    return point;
  }

  Tuple evaluate_all(std::span<const TermPtr> terms, Frame& frame) {
    Tuple tuple;
    tuple.reserve(terms.size());
    for (const TermPtr& term : terms) tuple.push_back(evaluate(term, frame));
    return tuple;
  }

  Datum evaluate(const TermPtr& term, Frame& frame) {
    const auto compute = [&] {
      return std::visit([&](const auto& node) { return value_of(node, *term, frame); }, term->node);
    };
    if (term.use_count() == 1 || term->operands.empty()) return compute();
    const auto known = frame.shared.find(term.get());
    return known != frame.shared.end() ? known->second : frame.shared[term.get()] = compute();
  }

  Datum value_of(const Term::Operation& operation, const Term& term, Frame& frame) {
    const Op op = operation.op;
    if (op == Op::Fail) fail(term.operands, frame);
    if (op == Op::Print) return evaluate(term.operands[0], frame);
    if (op == Op::If) {
      const bool holds = known_integer(evaluate(term.operands[0], frame)) != 0;
      return evaluate(term.operands[holds ? 1 : 2], frame);
    }
    const Tuple operands = evaluate_all(term.operands, frame);
    if (op == Op::Select && operands[0].state == Datum::State::Known) {
      Datum chosen = operands[operands[0].value.integer != 0 ? 1 : 2];
      chosen.is_coordinate = operands[1].is_coordinate && operands[2].is_coordinate;
      return chosen;
    }
    if (op == Op::Data) return {operands[0].value, operands[0].state, false};
    return apply(op, term.type, operands);
  }

  static Datum apply(Op op, ir::Type type, const Tuple& operands) {
    Datum result{Scalar{type}, Datum::State::Known, type == ir::types::i32};
    std::vector<Scalar> values;
    for (const Datum& operand : operands) {
      values.push_back(operand.value);
      result.state = std::max(result.state, operand.state);
      result.is_coordinate = result.is_coordinate && operand.is_coordinate;
    }
    if (result.state != Datum::State::Known) return result;

    const std::optional<Scalar> value = ir::apply(op, type, values);
    if (!value) return {result.value, Datum::State::Unspecified};
    result.value = *value;
    const bool can_overflow =
        op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div || op == Op::Shl;
    if (result.is_coordinate && can_overflow &&
        ir::apply(op, ir::types::exact, values) != Scalar{ir::types::exact, value->integer}) {
      throw Abandoned(
          Cause::CoordinateOverflow,
          fmt::format("{} {} {}", to_string(values[0]), ir::info(op).token, to_string(values[1])));
    }
    return result;
  }

  static Datum value_of(const Term::Literal& literal, const Term& term, Frame&) {
    return {literal.value, Datum::State::Known, term.type == ir::types::i32};
  }

  static Datum value_of(const Term::Variable& variable, const Term&, Frame& frame) {
    const std::vector<std::string>& names = frame.function->args;
    return coordinate(
        frame.pure.at(std::find(names.begin(), names.end(), variable.name) - names.begin()));
  }

  static Datum value_of(const Term::ReductionVariable& variable, const Term&, Frame& frame) {
    return coordinate(frame.reduction.at(variable.dimension));
  }

  static Datum value_of(const Term::ParameterValue& use, const Term& term, Frame&) {
    const Parameter& parameter = *use.parameter;
    if (!parameter.value) throw RuntimeError(fmt::format("`{}` has no value", parameter.name));
    return {*parameter.value, Datum::State::Known, term.type == ir::types::i32};
  }

  static Datum value_of(const Term::BufferField& use, const Term&, Frame&) {
    const halide_dimension_t& side = buffer_of(*use.buffer).dim[use.dimension];
    using enum Term::BufferField::Field;
    return coordinate(use.field == Min      ? side.min
                      : use.field == Extent ? side.extent
                                            : side.stride);
  }

  Datum value_of(const Term::ImageCall& call, const Term& term, Frame& frame) {
    const halide_buffer_t& buffer = buffer_of(*call.buffer);
    const Point point = point_of(evaluate_all(term.operands, frame));
    for (size_t at = 0; at < point.size(); ++at) {
      const int64_t offset = int64_t{point[at]} - buffer.dim[at].min;
      if (0 <= offset && offset < buffer.dim[at].extent) continue;
      throw Abandoned(Cause::ReadOutsideInput,
                      fmt::format("`{}` at {} in dimension {}", call.buffer->name, point[at], at));
    }
    uint64_t bits = 0;
    std::memcpy(&bits, buffer.address_of(point.data()), term.type.bytes());
    return {Scalar::of_bits(term.type, bits)};
  }

  Datum value_of(const Term::FuncCall& call, const Term& term, Frame& frame) {
    const Function& callee = *call.function;
    const size_t stage = &callee == frame.function ? frame.stage : callee.definitions.size() - 1;
    Datum datum =
        value_at(callee, stage, point_of(evaluate_all(term.operands, frame)))[call.component];
    // What was never stored can be read, though it may hold anything.
    if (is_undefined(datum)) datum.state = Datum::State::Unspecified;
    datum.is_coordinate = false;
    return datum;
  }

  Datum value_of(const Term::ExternCall& call, const Term& term, Frame& frame) {
    if (!externs_) throw RuntimeError(fmt::format("the interpreter was not given `{}`", call.name));
    std::vector<Scalar> arguments;
    for (const Datum& argument : evaluate_all(term.operands, frame)) {
      if (argument.state != Datum::State::Known) return {Scalar{term.type}, argument.state};
      arguments.push_back(argument.value);
    }
    return {externs_(call.name, arguments)};
  }

  Datum value_of(const Term::StrictFloat&, const Term& term, Frame& frame) {
    return evaluate(term.operands[0], frame);
  }

  Datum value_of(const Term::MemoizeTag&, const Term& term, Frame& frame) {
    return evaluate(term.operands[0], frame);
  }

  static Datum value_of(const Term::Undefined&, const Term& term, Frame&) {
    return {Scalar{term.type}, Datum::State::Undefined};
  }

  static Datum value_of(const Term::String& string, const Term& term, Frame&) {
    return {Scalar::of(term.type, ir::payload_of(string.text.c_str()))};
  }

  static Datum value_of(const Term::UserContext&, const Term& term, Frame&) {
    return {Scalar{term.type}};
  }

  static Datum value_of(const Term::Scatter&, const Term&, Frame&) {
    ir::internal_error("a scatter was not separated");
  }

  static Datum value_of(const Term::TargetQuery&, const Term&, Frame&) {
    ir::fail({.message = "cannot interpret an expression that asks about the target"});
  }

  static const halide_buffer_t& buffer_of(const Parameter& parameter) {
    if (!parameter.bound) throw RuntimeError(fmt::format("`{}` has no buffer", parameter.name));
    return *parameter.bound;
  }

  [[noreturn]] void fail(std::span<const TermPtr> parts, Frame& frame) {
    std::string message;
    for (const TermPtr& part : parts) {
      const auto* string = part->as<Term::String>();
      message += string ? string->text : to_string(evaluate(part, frame).value);
    }
    throw RuntimeError(message);
  }

  const ExternFunctions& externs_;
  std::map<std::pair<const Function*, size_t>, StageValues> stages_;
};

void run(const Program& program, std::span<halide_buffer_t* const> outputs,
         const ExternFunctions& externs) {
  Interpreter interpreter(externs);
  for (const Requirement& requirement : program.requirements) interpreter.check(requirement);
  for (const auto& function : program.outputs) {
    for (size_t component = 0; component < function->types.size(); ++component) {
      ir::ensure(!outputs.empty() &&
                     std::cmp_equal(outputs[0]->dimensions, function->args.size()) &&
                     outputs[0]->type.bytes() == function->types[component].bytes(),
                 "each component of each output has a buffer of its shape");
      interpreter.fill(*outputs[0], *function, component);
      outputs = outputs.subspan(1);
    }
  }
}

} // namespace

std::optional<Unpredictable> interpret(const Program& program,
                                       std::span<halide_buffer_t* const> outputs,
                                       const ExternFunctions& externs) {
  try {
    ir::run_on_large_stack([&] { run(program, outputs, externs); });
  } catch (const Abandoned& abandoned) {
    return abandoned.reason;
  }
  return std::nullopt;
}

} // namespace sylvite::pipeline
