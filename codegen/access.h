// The places in a buffer that the lanes of a load or a store touch, and the instructions for them.
#pragma once

#include "codegen/unit.h"

#include <optional>

namespace sylvite::codegen {

/// Whether lanes so far apart are cheaper to shuffle out of dense loads than to load one by one.
bool is_shuffled_stride(int64_t stride, ir::Type type);

/// Values are as they are in memory. A null mask is true in every lane.
struct Access {
  Unit& unit;
  const ir::Symbol* buffer;
  ir::Type type;
  Value base;    ///< The address that the lanes are counted from, in elements.
  Value step;    ///< A scalar, if the lanes are evenly spaced from the base.
  Value offsets; ///< Otherwise, a vector.

  Value load(Value mask) const;
  void store(Value value, Value mask) const;
  Value address_of(Value lane) const;

private:
  std::optional<int64_t> constant_step() const;
  Value at(int64_t offset) const;
  Value addresses() const;
  Value load_lanes(Value address, int lanes) const;
  Value load_strided(int stride) const;
  Value load_each_lane() const;
  Value load_out_of_line() const;
  Value load_masked(Value mask) const;
  void store_masked(Value value, Value mask) const;
  Value masked(std::string_view intrinsic, std::vector<LLVMTypeRef> overloads,
               std::initializer_list<Value> arguments, int address_position) const;
};

} // namespace sylvite::codegen
