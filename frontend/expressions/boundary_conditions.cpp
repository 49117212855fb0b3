#include "frontend/definition.h"
#include "frontend/terms.h"

#include <sylvite/boundary_conditions.h>
#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

namespace sylvite {

using namespace frontend;
using Internal::BoundarySource;

namespace {

/// The bounds, where a dimension that has none is null.
std::vector<const Range*> checked_bounds(const BoundarySource& source, const Region& bounds) {
  require_definition(*Access::function(source.func), "put a boundary round", source.site);
  std::vector<const Range*> result(source.func.dimensions());
  if (bounds.size() > result.size()) {
    refuse(source.site, format("`{}` has {}, but is given bounds for {}", source.func.name(),
                               count_of(result.size(), "dimension"), bounds.size()));
  }
  for (size_t d = 0; d < bounds.size(); ++d) {
    if (bounds[d].min.defined() != bounds[d].extent.defined()) {
      refuse(source.site,
             format("dimension {} of `{}` is given only half its bounds", d, source.func.name()),
             "give both a min and an extent, or leave both undefined");
    }
    if (bounds[d].min.defined()) result[d] = &bounds[d];
  }
  return result;
}

const Region& own_bounds(const BoundarySource& source) {
  if (source.bounds.empty() && source.func.dimensions(source.site) != 0) {
    refuse(source.site, format("the Func `{}` has no edges of its own", source.func.name()),
           "give its bounds, as in `repeat_edge(f, {{0, width}, {0, height}})`");
  }
  return source.bounds;
}

Expr is_outside(const Expr& x, const Range& range) {
  return x < range.min || x >= range.min + range.extent;
}

Expr clamped(const Expr& x, const Range& range) {
  return clamp(likely(x), range.min, range.min + range.extent - 1);
}

/// `offset` is from the min, and is used only outside the range.
Expr inside_or(const Expr& x, const Range& range, const Expr& offset) {
  const Expr outside = range.min + clamp(offset, 0, range.extent - 1);
  return select(is_outside(x, range), outside, likely(clamped(x, range)));
}

Expr wrapped(const Expr& x, const Range& range) {
  return inside_or(x, range, (x - range.min) % range.extent);
}

Expr mirrored_at_edge(const Expr& x, const Range& range) {
  const Expr phase = (x - range.min) % (2 * range.extent);
  return inside_or(x, range, min(phase, 2 * range.extent - 1 - phase));
}

Expr mirrored_at_last_point(const Expr& x, const Range& range) {
  const Expr period = 2 * (range.extent - 1);
  const Expr phase = (x - range.min) % period;
  return inside_or(x, range, min(phase, period - phase));
}

/// The source at coordinates that `move` has brought within the bounds.
FuncRef read_within(const BoundarySource& source, const Region& bounds,
                    Expr (*move)(const Expr&, const Range&)) {
  const std::vector<const Range*> ranges = checked_bounds(source, bounds);
  const std::vector<Var> args = source.func.args();
  std::vector<Expr> coordinates;
  for (size_t d = 0; d < args.size(); ++d) {
    coordinates.push_back(ranges[d] ? move(args[d], *ranges[d]) : Expr(args[d]));
  }
  return source.func(coordinates, source.site);
}

Func bounded(const char* name, const BoundarySource& source, const Tuple& values) {
  Func result(name, source.site);
  result(source.func.args(), source.site) = values;
  return result;
}

} // namespace

Region Internal::pair_up(const std::vector<Expr>& mins_and_extents, SourceLocation site) {
  if (mins_and_extents.size() % 2 != 0) refuse(site, "the last min has no extent");
  Region region;
  for (size_t i = 0; i < mins_and_extents.size(); i += 2) {
    region.emplace_back(mins_and_extents[i], mins_and_extents[i + 1]);
  }
  return region;
}

namespace BoundaryConditions {

Func repeat_edge(const BoundarySource& source) {
  return repeat_edge(source, own_bounds(source));
}

Func repeat_edge(const BoundarySource& source, const Region& bounds) {
  return bounded("repeat_edge", source, read_within(source, bounds, clamped));
}

Func repeat_image(const BoundarySource& source) {
  return repeat_image(source, own_bounds(source));
}

Func repeat_image(const BoundarySource& source, const Region& bounds) {
  return bounded("repeat_image", source, read_within(source, bounds, wrapped));
}

Func mirror_image(const BoundarySource& source) {
  return mirror_image(source, own_bounds(source));
}

Func mirror_image(const BoundarySource& source, const Region& bounds) {
  return bounded("mirror_image", source, read_within(source, bounds, mirrored_at_edge));
}

Func mirror_interior(const BoundarySource& source) {
  return mirror_interior(source, own_bounds(source));
}

Func mirror_interior(const BoundarySource& source, const Region& bounds) {
  return bounded("mirror_interior", source, read_within(source, bounds, mirrored_at_last_point));
}

Func constant_exterior(const BoundarySource& source, const Expr& value) {
  return constant_exterior(source, Tuple(value), own_bounds(source));
}

Func constant_exterior(const BoundarySource& source, const Tuple& value) {
  return constant_exterior(source, value, own_bounds(source));
}

Func constant_exterior(const BoundarySource& source, const Expr& value, const Region& bounds) {
  return constant_exterior(source, Tuple(value), bounds);
}

Func constant_exterior(const BoundarySource& source, const Tuple& value, const Region& bounds) {
  Tuple inside = read_within(source, bounds, clamped);
  for (size_t i = 0; i < inside.size(); ++i) inside[i] = likely(inside[i]);
  const std::vector<Var> args = source.func.args();
  Expr outside = literal(Bool(), 0);
  for (size_t d = 0; d < bounds.size(); ++d) {
    if (bounds[d].min.defined()) outside = outside || is_outside(args[d], bounds[d]);
  }
  return bounded("constant_exterior", source, select(Expr(outside, source.site), value, inside));
}

} // namespace BoundaryConditions
} // namespace sylvite
