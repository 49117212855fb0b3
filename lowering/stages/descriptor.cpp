#include "lowering/stages/descriptor.h"

#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// A member of a structure.
struct Field {
  size_t offset;
  ir::Type type;

  Expr index(Builder& builder, size_t base) const {
    return builder.coordinate((base + offset) / type.bytes());
  }
  Expr read(Builder& builder, const Symbol* buffer, size_t base = 0) const {
    return load(builder, type, buffer, index(builder, base));
  }
  ir::Store write(Builder& builder, const Symbol* buffer, Expr value, size_t base = 0) const {
    return {buffer, {index(builder, base)}, builder.cast(type, value)};
  }
};

constexpr Field device_field{offsetof(halide_buffer_t, device), types::u64};
constexpr Field interface_field{offsetof(halide_buffer_t, device_interface), types::handle};
constexpr Field host_field{offsetof(halide_buffer_t, host), types::handle};
constexpr Field flags_field{offsetof(halide_buffer_t, flags), types::u64};
constexpr Field type_field{offsetof(halide_buffer_t, type), types::u32};
constexpr Field dimensions_field{offsetof(halide_buffer_t, dimensions), types::i32};
constexpr Field axes_field{offsetof(halide_buffer_t, dim), types::handle};
constexpr Field padding_field{offsetof(halide_buffer_t, padding), types::handle};

constexpr Field min_field{offsetof(halide_dimension_t, min), types::i32};
constexpr Field extent_field{offsetof(halide_dimension_t, extent), types::i32};
constexpr Field stride_field{offsetof(halide_dimension_t, stride), types::i32};
constexpr Field axis_flags_field{offsetof(halide_dimension_t, flags), types::u32};

halide_type_code_t code_of(ir::Type type) {
  if (type.is_signed_integer()) return halide_type_int;
  if (type.is_handle()) return halide_type_handle;
  if (type.kind == ir::Kind::BFloat) return halide_type_bfloat;
  return type.is_floating() ? halide_type_float : halide_type_uint;
}

} // namespace

Shape dense_shape(Builder& builder, const Box& box) {
  Shape shape;
  Expr stride = builder.coordinate(1);
  for (const Interval& interval : box) {
    shape.push_back({interval.min, extent_of(builder, interval), stride});
    stride = builder.mul(stride, shape.back().extent);
  }
  return shape;
}

halide_type_t abi_type(ir::Type type) {
  return {code_of(type), type.bits};
}

Expr type_word(Builder& builder, ir::Type type) {
  return builder.literal(types::u32, abi_type(type).as_u32());
}

Descriptor Descriptor::create(Builder& builder, Block& block, const std::string& name,
                              ir::Type type, Expr host, const Shape& shape) {
  const auto allocate = [&](const char* suffix, size_t bytes) {
    const auto words = static_cast<int64_t>(std::max<size_t>(bytes / sizeof(uint64_t), 1));
    return allocate_scratch(builder, block, name + suffix, types::u64, words);
  };
  const Descriptor made{allocate(".buffer", sizeof(halide_buffer_t)),
                        allocate(".dim", shape.size() * sizeof(halide_dimension_t))};
  for (const Field& field : {device_field, interface_field, flags_field, padding_field}) {
    block.emplace_back(field.write(builder, made.fields, builder.literal(field.type, 0)));
  }
  block.emplace_back(host_field.write(builder, made.fields, host));
  block.emplace_back(
      dimensions_field.write(builder, made.fields, builder.coordinate(shape.size())));
  block.emplace_back(axes_field.write(builder, made.fields, builder.variable(made.axes)));
  made.write(builder, block, type, shape);
  return made;
}

Descriptor Descriptor::open(Builder& builder, Block& block, const Symbol* fields) {
  const Symbol* const axes = declare_buffer(builder, fields->name + ".dim", types::i32);
  block.emplace_back(ir::Let{axes, axes_field.read(builder, fields)});
  return {fields, axes};
}

Expr Descriptor::host(Builder& builder) const {
  return host_field.read(builder, fields);
}

Expr Descriptor::device(Builder& builder) const {
  return device_field.read(builder, fields);
}

Expr Descriptor::flags(Builder& builder) const {
  return flags_field.read(builder, fields);
}

Expr Descriptor::type(Builder& builder) const {
  return type_field.read(builder, fields);
}

Expr Descriptor::dimensions(Builder& builder) const {
  return dimensions_field.read(builder, fields);
}

Shape Descriptor::read_shape(Builder& builder, Block& block, int count, int depth) const {
  const std::string name = fields->name.substr(0, fields->name.rfind('.'));
  Shape shape;
  for (int d = 0; d < count; ++d) {
    const auto read = [&](const char* member, const Field& field) {
      const Symbol* const symbol = builder.arena().declare(Symbol{
          .name = fmt::format("{}.{}.{}", name, member, d), .type = types::exact, .depth = depth});
      const Expr value = field.read(builder, axes, d * sizeof(halide_dimension_t));
      block.emplace_back(ir::Let{symbol, builder.cast(types::exact, value)});
      return builder.variable(symbol);
    };
    shape.push_back(
        {read("min", min_field), read("extent", extent_field), read("stride", stride_field)});
  }
  return shape;
}

void Descriptor::write(Builder& builder, Block& block, ir::Type type, const Shape& shape) const {
  block.emplace_back(type_field.write(builder, fields, type_word(builder, type)));
  for (size_t d = 0; d < shape.size(); ++d) {
    const size_t base = d * sizeof(halide_dimension_t);
    block.emplace_back(min_field.write(builder, axes, shape[d].min, base));
    block.emplace_back(extent_field.write(builder, axes, shape[d].extent, base));
    block.emplace_back(stride_field.write(builder, axes, shape[d].stride, base));
    block.emplace_back(axis_flags_field.write(builder, axes, builder.coordinate(0), base));
  }
}

} // namespace sylvite::lowering
