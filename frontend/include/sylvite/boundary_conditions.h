// Funcs that extend an image beyond its edges. Without bounds, those of the image are used. A
// range whose min and extent are undefined leaves its dimension alone.
#pragma once

#include <sylvite/func.h>

#include <type_traits>

namespace sylvite {
namespace Internal {

/// A Func, or an image that can be called as one.
class BoundarySource {
public:
  template <typename Image>
  BoundarySource(const Image& image, CallSite site = {}) : func(func_of(image)), site(site) {
    if constexpr (requires { image.dim(0); }) {
      for (int d = 0; d < image.dimensions(); ++d) {
        bounds.emplace_back(image.dim(d).min(), image.dim(d).extent());
      }
    }
  }

  Func func;
  Region bounds; ///< Empty for a Func.
  SourceLocation site;

private:
  template <typename Image>
  static Func func_of(const Image& image) {
    if constexpr (std::is_convertible_v<const Image&, Func>) {
      return image;
    } else {
      return Func(image(_));
    }
  }
};

Region pair_up(const std::vector<Expr>& mins_and_extents, SourceLocation site);

} // namespace Internal

namespace BoundaryConditions {

/// 1 1 | 1 2 3 | 3 3
Func repeat_edge(const Internal::BoundarySource& source);
Func repeat_edge(const Internal::BoundarySource& source, const Region& bounds);

/// 2 3 | 1 2 3 | 1 2
Func repeat_image(const Internal::BoundarySource& source);
Func repeat_image(const Internal::BoundarySource& source, const Region& bounds);

/// 2 1 | 1 2 3 | 3 2
Func mirror_image(const Internal::BoundarySource& source);
Func mirror_image(const Internal::BoundarySource& source, const Region& bounds);

/// 3 2 | 1 2 3 | 2 1
Func mirror_interior(const Internal::BoundarySource& source);
Func mirror_interior(const Internal::BoundarySource& source, const Region& bounds);

/// v v | 1 2 3 | v v
Func constant_exterior(const Internal::BoundarySource& source, const Expr& value);
Func constant_exterior(const Internal::BoundarySource& source, const Tuple& value);
Func constant_exterior(const Internal::BoundarySource& source, const Expr& value,
                       const Region& bounds);
Func constant_exterior(const Internal::BoundarySource& source, const Tuple& value,
                       const Region& bounds);

/// With a min and an extent for each dimension.
template <typename Value, Internal::ExprLike... More>
Func constant_exterior(const Internal::BoundarySource& source, const Value& value, const Expr& min,
                       const Expr& extent, const More&... more) {
  return constant_exterior(source, value, Internal::pair_up({min, extent, more...}, source.site));
}

} // namespace BoundaryConditions
} // namespace sylvite
