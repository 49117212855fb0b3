#include "codegen/access.h"

#include <array>
#include <cstdlib>

namespace sylvite::codegen {
namespace {

using namespace ir::types;

constexpr int max_shuffled_step = 4;
constexpr int max_shuffled_bytes = 8;

/// LLVM's encoding of `memory(argmem: read)`.
constexpr uint64_t reads_its_arguments = 1;

} // namespace

bool is_shuffled_stride(int64_t stride, ir::Type type) {
  return std::abs(stride) <= std::max(max_shuffled_step, max_shuffled_bytes / type.bytes());
}

std::optional<int64_t> Access::constant_step() const {
  if (!step || LLVMIsAConstantInt(step.ref()) == nullptr) return std::nullopt;
  return LLVMConstIntGetSExtValue(step.ref());
}

Value Access::at(int64_t offset) const {
  if (offset == 0) return base;
  return base.advance(unit.memory_type(type.element()), unit.integer(i64, offset));
}

Value Access::address_of(Value lane) const {
  return base.advance(unit.memory_type(type.element()), step ? step * lane : offsets.lane(lane));
}

Value Access::addresses() const {
  Value all = offsets;
  if (step) {
    const Value steps = step.broadcast(type.lanes);
    all = steps * steps.lane_numbers();
  }
  return base.advance(unit.memory_type(type.element()), all);
}

Value Access::load_lanes(Value address, int lanes) const {
  return unit.tag(unit.load(unit.memory_type(type.with_lanes(lanes)), address, type.bytes()),
                  buffer);
}

/// The last vector is moved back to end at the last lane, so nothing beyond that is read.
Value Access::load_strided(int stride) const {
  const int lanes = type.lanes;
  const int span = (lanes - 1) * std::abs(stride) + 1;
  const int lowest = stride < 0 ? 1 - span : 0;
  std::vector<Value> vectors;
  for (int first = 0; first < span; first += lanes) {
    vectors.push_back(load_lanes(at(lowest + std::min(first, span - lanes)), lanes));
  }
  if (stride == 1) return vectors.front();
  const int loaded = lanes * static_cast<int>(vectors.size());
  std::vector<int> picked;
  for (int lane = 0; lane < lanes; ++lane) {
    const int position = lane * stride - lowest;
    picked.push_back(position < loaded - lanes ? position : position + loaded - span);
  }
  return concatenate(vectors).shuffle(picked);
}

Value Access::load_each_lane() const {
  std::vector<Value> lanes;
  for (int lane = 0; lane < type.lanes; ++lane) {
    lanes.push_back(load_lanes(address_of(unit.integer(i64, lane)), 1));
  }
  return concatenate(lanes);
}

/// The gathers that matter have been split into their lanes by now. The rest share one function
/// for each type, which saves LLVM much of its time on the edges of images.
Value Access::load_out_of_line() const {
  const std::string name =
      "gather." + to_string(type.storage()) + "." + std::to_string(offsets.bits());
  std::array parameters{base.type(), offsets.type()};
  LLVMTypeRef signature = LLVMFunctionType(unit.memory_type(type), parameters.data(), 2, 0);
  LLVMValueRef function = LLVMGetNamedFunction(unit.module(), name.c_str());
  if (function == nullptr) {
    function = LLVMAddFunction(unit.module(), name.c_str(), signature);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    unit.machine().describe(function);
    for (const char* attribute : {"cold", "noinline", "nounwind", "willreturn"})
      unit.annotate(function, attribute);
    unit.annotate(function, "memory", reads_its_arguments);

    LLVMBasicBlockRef here = LLVMGetInsertBlock(unit.builder());
    unit.begin(function);
    const auto parameter = [&](unsigned index) {
      return unit.value(LLVMGetParam(function, index));
    };
    const Access inside{unit, buffer, type, parameter(0), {}, parameter(1)};
    LLVMBuildRet(unit.builder(), inside.load_each_lane().ref());
    LLVMPositionBuilderAtEnd(unit.builder(), here);
  }
  return unit.tag(call(unit.builder(), signature, function, std::array{base, offsets}), buffer);
}

Value Access::masked(std::string_view intrinsic, std::vector<LLVMTypeRef> overloads,
                     std::initializer_list<Value> arguments, int address_position) const {
  const Value call = call_intrinsic(unit.builder(), intrinsic, std::move(overloads), arguments);
  unit.annotate(call.ref(), "align", type.bytes(), address_position);
  return unit.tag(call, buffer);
}

Value Access::load_masked(Value mask) const {
  const Value zeros = unit.value(LLVMConstNull(unit.memory_type(type))).as_vector();
  const auto read = [&](std::string_view intrinsic, Value from, Value lanes) {
    return masked(intrinsic, {zeros.type(), from.type()}, {from, lanes.as_vector(), zeros}, 1);
  };
  if (!type.is_vector()) return read("llvm.masked.load", base, mask).lane(0);
  if (constant_step() == 1) return read("llvm.masked.load", base, mask);
  if (constant_step() != -1) return read("llvm.masked.gather", addresses(), mask);
  const Value lowest = at(1 - type.lanes);
  return read("llvm.masked.load", lowest, mask.reversed()).reversed();
}

Value Access::load(Value mask) const {
  if (mask) return load_masked(mask);
  const std::optional<int64_t> stride = constant_step();
  if (stride == 0) return load_lanes(base, 1).broadcast(type.lanes);
  if (stride && is_shuffled_stride(*stride, type)) return load_strided(static_cast<int>(*stride));
  return step ? load_each_lane() : load_out_of_line();
}

void Access::store_masked(Value value, Value mask) const {
  const bool is_dense = constant_step() == 1;
  const Value lanes = value.as_vector();
  const Value to = is_dense ? base : addresses();
  masked(is_dense ? "llvm.masked.store" : "llvm.masked.scatter", {lanes.type(), to.type()},
         {lanes, to, mask.as_vector()}, 2);
}

void Access::store(Value value, Value mask) const {
  if (constant_step() == -1) {
    const Access rising{unit, buffer, type, at(1 - type.lanes), -step};
    const Value reversed = value.reversed();
    rising.store(reversed, mask ? mask.reversed() : mask);
  } else if (mask) {
    store_masked(value, mask);
  } else if (constant_step() == 1) {
    unit.tag(unit.store(value, base, type.bytes()), buffer);
  } else {
    for (int lane = 0; lane < type.lanes; ++lane) {
      const Value address = address_of(unit.integer(i64, lane));
      unit.tag(unit.store(value.lane(lane), address, type.bytes()), buffer);
    }
  }
}

} // namespace sylvite::codegen
