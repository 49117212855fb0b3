// SGEMM: alpha * a * b + beta * addend, for matrices that are indexed by column and then by row.
#include "common/generator.h"

namespace apps {

struct Sgemm : Generator<Sgemm> {
  Input<float> alpha{"alpha"};
  Input<Buffer<float, 2>> a{"a"}, b{"b"};
  Input<float> beta{"beta"};
  Input<Buffer<float, 2>> addend{"addend"};
  Output<Buffer<float, 2>> output{"output"};

  RDom k;
  Func product{"product"};

  void generate() {
    k = RDom(0, a.width());
    product(x, y) += a(k, y) * b(x, k);
    output(x, y) = alpha * product(x, y) + beta * addend(x, y);

    const Region square{{0, 1000}, {0, 1000}};
    alpha.set_estimate(1.0F);
    beta.set_estimate(0.5F);
    for (auto* matrix : {&a, &b, &addend}) matrix->set_estimates(square);
    output.set_estimates(square);
  }

  /// After Goto and van de Geijn (2008): a tile of the product stays in registers, and a panel of
  /// `b` is copied to lie together in the cache.
  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    output.tile(x, y, xi, yi, 2 * lanes, 6).reorder(xi, yi, y, x);
    output.vectorize(xi, lanes).unroll(xi).unroll(yi).parallel(x);
    product.compute_at(output, y).vectorize(x, lanes).unroll(x).unroll(y);
    product.update().reorder(x, y, k).vectorize(x, lanes).unroll(x).unroll(y).unroll(k, 2);
    b.in().compute_at(output, x).vectorize(_0);
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::Sgemm, sgemm)
