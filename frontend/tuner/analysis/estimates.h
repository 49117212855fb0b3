// The values and the shapes that a pipeline is tuned for.
#pragma once

#include "frontend/reach.h"

#include <sylvite/abi.h>

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace sylvite::tuner {

using namespace frontend;
using pipeline::Parameter;

using Shape = std::vector<halide_dimension_t>;

/// A constraint comes first, then an estimate, and then what the parameter is set to now.
class Estimates {
public:
  /// Refuses a program that lacks any, and names them all.
  Estimates(const pipeline::Program& program, const Reach& reach, const Target& target,
            SourceLocation site);

  const ir::Scalar& value_of(const Parameter& scalar) const { return values_.at(&scalar); }
  const Shape& shape_of(const Parameter& buffer) const { return shapes_.at(&buffer); }
  /// The value of a term that has no operands, if it is the same throughout the pipeline.
  std::optional<ir::Scalar> value_of(const Term& leaf) const;

private:
  using Field = Term::BufferField::Field;

  std::optional<ir::Scalar> evaluate(const TermPtr& term);
  std::optional<int> coordinate(const TermPtr& term);
  std::optional<ir::Scalar> find_value(const Parameter& scalar);
  std::optional<int> find_field(const Parameter& buffer, int dimension, Field field);
  int free_stride(const Parameter& buffer, int dimension);
  /// Returns the dimensions that have no estimate.
  std::vector<int> add_buffer(const Parameter& buffer);

  Target target_;
  std::map<const Parameter*, const Function*> outputs_;
  std::set<const Term*> open_; ///< Being evaluated: a constraint may mention what it constrains.
  std::map<const Parameter*, ir::Scalar> values_;
  std::map<const Parameter*, Shape> shapes_;
};

} // namespace sylvite::tuner
