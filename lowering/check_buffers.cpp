#include "ir/algebra/substitute.h"
#include "lowering/passes.h"
#include "lowering/plan/plan.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using pipeline::Parameter;

/// Notes that say through which consumers the outputs need a source.
std::string describe_consumers(const Source& source) {
  constexpr size_t most_readers = 3;
  constexpr int longest_chain = 8;
  std::string text;
  for (size_t i = 0; i < std::min(source.readers.size(), most_readers); ++i) {
    const Stage* reader = source.readers[i];
    text += fmt::format("\n  note: it is read by `{}`", reader->name());
    if (const SourceLocation where = reader->definition->location; where.file) {
      text += fmt::format(" at {}", describe(where));
    }
    for (int length = 1; !reader->func->is_output() && !reader->func->readers.empty(); ++length) {
      reader = reader->func->readers.front();
      if (length < longest_chain || reader->func->is_output()) {
        text += fmt::format(", for `{}`", reader->name());
      } else if (length == longest_chain) {
        text += ", ...";
      }
    }
  }
  return text;
}

class BufferChecker {
public:
  explicit BufferChecker(Context& context) : context_(context), builder_(context.builder) {
    for (const Footprint& footprint : context.plan->footprints) {
      for (const ExternalBuffer* buffer : footprint.source.externals)
        footprints_[buffer] = &footprint;
    }
  }

  Expr is_query(const ExternalBuffer& buffer) {
    return builder_.eq(builder_.variable(buffer.host), null_handle(builder_));
  }

  /// Fills in the type and the least shape that would pass the checks.
  Block answer_query(const ExternalBuffer& buffer) {
    Block block;
    require(block, buffer, is_zero(buffer.descriptor.device(builder_)),
            halide_error_code_host_is_null,
            {describe(*buffer.parameter) + " has memory only on a device"});
    Shape shape = buffer.shape;
    if (const Footprint* footprint = footprint_of(buffer)) {
      // An empty domain or a `where` can leave a region that ends before it starts.
      Box box = footprint->box;
      for (Interval& range : box) range.max = builder_.max(range.max, builder_.add(range.min, -1));
      shape = constrained(buffer, dense_shape(builder_, box));
      check_answer(block, buffer, shape, box);
      check_answer_fits(block, buffer, shape);
    }
    buffer.descriptor.write(builder_, block, buffer.parameter->type, shape);
    return guarded(is_query(buffer), std::move(block));
  }

  void check_description(Block& block, const ExternalBuffer& buffer) {
    const Parameter& parameter = *buffer.parameter;
    const std::string what = describe(parameter);
    require(block, buffer,
            builder_.eq(buffer.descriptor.type(builder_), type_word(builder_, parameter.type)),
            halide_error_code_bad_type,
            {fmt::format("{} needs elements of type {}, but its buffer has another type", what,
                         ir::to_string(parameter.type))});
    if (!context_.options.bounds_query) {
      require(block, buffer, builder_.negate(is_query(buffer)), halide_error_code_host_is_null,
              {what + " has no memory"});
    }
    const Expr dirty_bit = builder_.literal(types::u64, halide_buffer_flag_device_dirty);
    require(block, buffer,
            is_zero(builder_.make(Op::BitAnd, {buffer.descriptor.flags(builder_), dirty_bit})),
            halide_error_code_device_dirty_with_no_device_support,
            {what + " has newer values on a device\n  help: copy them to the host first"});
    if (parameter.host_alignment > 1) {
      const Expr address =
          builder_.make(Op::Reinterpret, types::u64, {builder_.variable(buffer.host)});
      const Expr excess =
          builder_.mod(address, builder_.literal(types::u64, parameter.host_alignment));
      require(block, buffer, is_zero(excess), halide_error_code_unaligned_host_ptr,
              {fmt::format("the memory of {} is not aligned to {} bytes", what,
                           parameter.host_alignment)});
    }
    for (size_t d = 0; d < buffer.shape.size(); ++d) check_axis(block, buffer, d);
    check_size(block, buffer);
  }

  /// The components of a Tuple output are stored by one loop.
  void check_same_shape(Block& block, const ExternalBuffer& first, const ExternalBuffer& other) {
    for (size_t d = 0; d < first.shape.size(); ++d) {
      const Axis& a = first.shape[d];
      const Axis& b = other.shape[d];
      require(block, other,
              builder_.both(builder_.eq(a.min, b.min), builder_.eq(a.extent, b.extent)),
              halide_error_code_constraint_violated,
              {fmt::format("{} and {} belong to one Tuple, but differ in dimension {}",
                           describe(*first.parameter), describe(*other.parameter), d)});
    }
  }

  void check_footprint(Block& block, const ExternalBuffer& buffer) {
    const Footprint* const footprint = footprint_of(buffer);
    if (!footprint) return;
    const bool is_output = buffer.parameter->kind == Parameter::Kind::Output;
    const std::string advice =
        describe_consumers(footprint->source) +
        (is_output ? "\n  help: a split or a bound can cover more than the output; pass a larger "
                     "buffer, or split with TailStrategy::GuardWithIf"
                   : "\n  help: pass a larger buffer, or give it a boundary condition such as "
                     "BoundaryConditions::repeat_edge");
    const Expr is_untouched =
        builder_.either(builder_.negate(footprint->is_reached), is_empty(footprint->box));
    for (size_t d = 0; d < buffer.shape.size(); ++d) {
      const Interval& needed = footprint->box[d];
      const Interval has = interval_from(builder_, buffer.shape[d].min, buffer.shape[d].extent);
      require(block, buffer, builder_.either(covers(has, needed), is_untouched),
              halide_error_code_access_out_of_bounds,
              {fmt::format("{} is too small: dimension {} holds [", describe(*buffer.parameter), d),
               has.min, ", ", has.max, "], but [", needed.min, ", ", needed.max,
               "] is accessed" + advice});
    }
  }

private:
  const Footprint* footprint_of(const ExternalBuffer& buffer) const {
    const auto found = footprints_.find(&buffer);
    return found == footprints_.end() ? nullptr : found->second;
  }

  void require(Block& block, const ExternalBuffer& buffer, Expr condition, int code,
               std::initializer_list<MessagePart> message) {
    check(builder_, block, condition, code, buffer.parameter->location, message);
  }

  /// What the user's constraints make of a proposed shape.
  Shape constrained(const ExternalBuffer& buffer, const Shape& proposed) {
    ir::Substitution propose(builder_);
    for (size_t d = 0; d < proposed.size(); ++d) {
      for (const auto field : {&Axis::min, &Axis::extent, &Axis::stride}) {
        propose.bind((buffer.given[d].*field).symbol(), proposed[d].*field);
      }
    }
    Shape shape;
    Expr dense_stride = builder_.coordinate(1);
    for (size_t d = 0; d < proposed.size(); ++d) {
      const Axis& wanted = buffer.shape[d];
      Axis axis{propose(wanted.min), propose(wanted.extent), propose(wanted.stride)};
      if (wanted.extent == buffer.given[d].extent) {
        axis.extent = builder_.add(axis.extent, builder_.sub(proposed[d].min, axis.min));
      }
      if (wanted.stride == buffer.given[d].stride) axis.stride = dense_stride;
      dense_stride = builder_.mul(axis.stride, axis.extent);
      shape.push_back(axis);
    }
    return shape;
  }

  /// No buffer can do if constants leave out part of the region. Other constraints may yet grow,
  /// as the shapes of the buffers that they mention settle.
  void check_answer(Block& block, const ExternalBuffer& buffer, const Shape& shape,
                    const Box& box) {
    for (size_t d = 0; d < box.size(); ++d) {
      const Axis& wanted = buffer.shape[d];
      const bool is_fixed = wanted.extent.is(Op::Literal) &&
                            (wanted.min.is(Op::Literal) || wanted.min == buffer.given[d].min);
      if (!is_fixed || buffer.parameter->kind == Parameter::Kind::Output) continue;
      const Interval has = interval_from(builder_, shape[d].min, shape[d].extent);
      require(
          block, buffer, builder_.either(covers(has, box[d]), is_empty(box)),
          halide_error_code_constraints_make_required_region_smaller,
          {fmt::format("dimension {} of {} is constrained to [", d, describe(*buffer.parameter)),
           has.min, ", ", has.max, "], but [", box[d].min, ", ", box[d].max, "] is accessed"});
    }
  }

  /// Coordinates are worked out in 64 bits, and a halide_dimension_t holds 32. Without
  /// `large_buffers`, a buffer whose stride overflows has too many points to be accepted later.
  void check_answer_fits(Block& block, const ExternalBuffer& buffer, const Shape& shape) {
    const Expr least = builder_.coordinate(types::i32.min());
    const Expr most = builder_.coordinate(types::i32.max());
    Expr fits = builder_.boolean(true);
    const auto need = [&](Expr a, Expr b) { fits = builder_.both(fits, builder_.le(a, b)); };
    for (size_t d = 0; d < shape.size(); ++d) {
      const auto [min, extent, stride] = shape[d];
      if (context_.options.large_buffers) need(stride, most);
      need(least, min);
      need(interval_from(builder_, min, extent).max, most);
      need(extent, most);
    }
    require(block, buffer, fits, halide_error_code_buffer_extents_too_large,
            {describe(*buffer.parameter) + " is needed at coordinates or strides beyond 32 bits"});
  }

  Expr is_zero(Expr e) { return builder_.eq(e, builder_.literal(e.type(), 0)); }

  Expr covers(const Interval& whole, const Interval& part) {
    return builder_.both(builder_.le(whole.min, part.min), builder_.le(part.max, whole.max));
  }

  Expr is_empty(const Box& box) {
    Expr any = builder_.boolean(false);
    for (const Interval& range : box) any = builder_.either(any, builder_.lt(range.max, range.min));
    return any;
  }

  void check_axis(Block& block, const ExternalBuffer& buffer, size_t d) {
    const Axis& given = buffer.given[d];
    const auto field = [&](std::string_view name) {
      return fmt::format("the {} of dimension {} of {} is ", name, d, describe(*buffer.parameter));
    };
    const auto constraint = [&](std::string_view name, Expr actual, Expr wanted, const char* help) {
      if (actual == wanted) return;
      require(block, buffer, builder_.eq(actual, wanted), halide_error_code_constraint_violated,
              {field(name), actual, ", but must be ", wanted, help});
    };
    constraint("min", given.min, buffer.shape[d].min, "");
    constraint("extent", given.extent, buffer.shape[d].extent, "");
    constraint("stride", given.stride, buffer.shape[d].stride,
               "\n  help: to accept any stride, call `set_stride(Expr())` on that dimension");
    require(block, buffer, builder_.le(builder_.coordinate(0), buffer.shape[d].extent),
            halide_error_code_buffer_extents_negative, {field("extent"), given.extent});
  }

  /// The lanes of a vector of indices have 32 bits.
  void check_size(Block& block, const ExternalBuffer& buffer) {
    if (context_.options.large_buffers) return;
    const Expr limit = builder_.literal(types::i64, types::i32.max());
    Expr span = builder_.literal(types::i64, 0);
    Expr points = builder_.literal(types::i64, 1);
    for (const Axis& axis : buffer.shape) {
      points = builder_.mul(builder_.min(points, builder_.add(limit, 1)),
                            builder_.cast(types::i64, axis.extent));
      const Expr steps = builder_.max(builder_.add(axis.extent, -1), builder_.coordinate(0));
      const Expr stride = builder_.cast(types::i64, axis.stride);
      const Expr reach = builder_.mul(builder_.cast(types::i64, steps),
                                      builder_.cast(types::i64, builder_.make(Op::Abs, {stride})));
      span = builder_.add(span, builder_.min(reach, limit));
    }
    const std::string what = describe(*buffer.parameter);
    constexpr const char* help = "\n  help: compile with the target feature large_buffers";
    require(block, buffer, builder_.lt(span, limit), halide_error_code_buffer_allocation_too_large,
            {what + " spans 2^31 elements or more" + help});
    if (buffer.shape.size() < 2) return;
    require(block, buffer, builder_.le(points, limit), halide_error_code_buffer_extents_too_large,
            {what + " has 2^31 points or more" + help});
  }

  Context& context_;
  Builder& builder_;
  std::map<const ExternalBuffer*, const Footprint*> footprints_;
};

void check_requirements(Context& context, Block& block,
                        std::span<const pipeline::Requirement> requirements, Expr is_excused) {
  for (const pipeline::Requirement& requirement : requirements) {
    ir::Assert assertion{
        context.builder.either(is_excused, context.parameters->value(requirement.condition)),
        context.builder.literal(types::i32, halide_error_code_requirement_failed),
        {context.builder.arena().string("error: a requirement failed: ")}};
    for (const pipeline::TermPtr& part : requirement.message) {
      assertion.message.push_back(context.parameters->value(part));
    }
    block.emplace_back(std::move(assertion));
  }
}

/// What a directive relies on does not matter where its Func is not computed.
void check_directives(Context& context, Block& block) {
  Builder& builder = context.builder;
  for (const pipeline::Function* function : context.graph->functions) {
    if (function->requirements.empty()) continue;
    Expr is_needed = builder.boolean(!context.graph->by_function.contains(function));
    for (const Instance& instance : context.plan->instances) {
      if (instance.func.function == function)
        is_needed = builder.either(is_needed, instance.is_needed);
    }
    check_requirements(context, block, function->requirements, builder.negate(is_needed));
  }
}

/// With no points to compute, a tail would otherwise reach outside an empty buffer.
Expr has_work(Context& context) {
  Builder& builder = context.builder;
  Expr any = builder.boolean(false);
  for (const Func& func : context.graph->funcs) {
    if (!func.is_output()) continue;
    Expr has_points = builder.boolean(true);
    for (const Axis& axis : func.externals.front()->shape) {
      has_points = builder.both(has_points, builder.lt(builder.coordinate(0), axis.extent));
    }
    any = builder.either(any, has_points);
  }
  return any;
}

} // namespace

void check_buffers(Context& context) {
  Builder& builder = context.builder;
  Block requirements;
  check_requirements(context, requirements, context.program.requirements, builder.boolean(false));
  check_directives(context, requirements);
  Block block = context.parameters->finish();
  append(block, std::move(context.plan->root().bindings));

  BufferChecker checker(context);
  Expr is_query = builder.boolean(false);
  Block answers;
  Block run;
  Block work;
  for (const ExternalBuffer& buffer : context.parameters->buffers()) {
    // A Buffer that the pipeline holds has memory unless it has no points.
    if (buffer.parameter->kind != Parameter::Kind::Buffer) {
      is_query = builder.either(is_query, checker.is_query(buffer));
      append(answers, checker.answer_query(buffer));
    }
    checker.check_description(run, buffer);
    checker.check_footprint(work, buffer);
  }
  for (const Func& func : context.graph->funcs) {
    for (const ExternalBuffer* other : func.externals) {
      checker.check_same_shape(run, *func.externals.front(), *other);
    }
  }
  // A requirement may be about the shape that a query asks for, so a query does not check it.
  append(run, std::move(requirements));
  append(work, std::move(context.module.body));
  append(run, guarded(has_work(context), std::move(work)));

  if (context.options.bounds_query) {
    block.emplace_back(ir::If{is_query, std::move(answers), std::move(run)});
  } else {
    append(block, std::move(run));
  }
  context.module.body = std::move(block);
}

} // namespace sylvite::lowering
