#include "samples.h"

#include <zlib.h>

#include <cstring>
#include <sstream>

namespace sylvite::testing {
namespace {
HalidePureExtern_1(int, pure_function, int);
} // namespace

Pipeline scheduled_stencil() {
  ImageParam input(UInt(8), 2, "input");
  Param<int> gain("gain", 3, 1, 9);
  Buffer<int16_t> taps(5, "taps");
  taps.fill([](int i) { return i * i - 3; });
  taps.crop(0, 1, 3);

  const Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
  const RDom r(1, 3, "r");
  const Func edge = BoundaryConditions::repeat_edge(input);
  Func across("across"), stencil("stencil");
  across(x, y) += taps(r) * edge(x + r - 2, y);
  stencil(x, y) = gain * (across(x, y - 1) + across(x, y + 1));

  input.dim(1).set_min(input.dim(0).min()).set_estimate(0, 480);
  stencil.split_aligned(x, xo, xi, 8, 3, TailStrategy::GuardWithIf).vectorize(xi);
  stencil.split(y, yo, yi, 4, TailStrategy::GuardWithIf)
      .parallel(yo)
      .specialize(gain == 1)
      .unroll(yi);
  across.store_at(stencil, yo).compute_at(stencil, yi).fold_storage(y, 4).update().unroll(r);
  return stencil;
}

Pipeline retyped_reduction() {
  ImageParam codes(Int(8), 2, "codes");
  const Param<float> scale("scale", 0.5F);
  const Var row("row"), lane("lane");
  const RDom k(0, codes.width(), "k");
  const RVar ko("ko"), ki("ki");
  Func total("total");
  total(row) += scale * cast<float>(codes(k, row));
  Func sum = total.update().hoist_invariants().change_type(Int(16));
  sum.compute_root().update().split(k, ko, ki, 4).rfactor(ki, lane).compute_root();
  return total;
}

Pipeline rare_features() {
  ImageParam image(Float(32), 2, "odd \"name\" \xff\n");
  Param<bool> flag("flag");
  Param<void*> context("context");
  const Var x("x"), y("y"), t("t"), u("u");
  RDom r(0, 8, 0, 4, "r");
  r.where(r.x != r.y);

  Func noise("noise"), pair("pair"), twin("twin"), outside("outside"), first("first"),
      second("second");
  noise(x, y) = random_float() + strict_float(memoize_tag(image(x, y), flag) * -0.0F) +
                cast<float>(Expr(float16_t(1.5)));
  noise(scatter(r.x, r.y), 0) = gather(noise(r.y, 0), noise(r.x, 0));
  pair(x, y) = {select(flag, sin(noise(x, y)), std::numeric_limits<float>::quiet_NaN()),
                Expr(UINT64_MAX)};
  twin(x, y) = print_when(x < 0, require(y < 99, noise(x, y), "row", y), "column", x);
  outside.define_extern("outside", {twin, image, context, user_context_value()}, Float(32), 2);
  first(x, y) = pair(x, y)[0] + outside(x, y) + memoize_tag(cast<float>(target_bits()), flag);
  second(x, y) = select(target_arch_is(Target::ARM) || target_os_is(Target::OSX) ||
                            target_has_feature(Target::AVX2),
                        pair(x, y)[1] >> target_natural_vector_size(UInt(16)), Expr(uint64_t{0}));
  second(0, y) = undef<uint64_t>();

  noise.compute_root().reorder_storage(y, x).align_storage(y, 8).memoize(EvictionKey(7));
  noise.in(pair).compute_root().async().fuse(x, y, t).rename(t, u).store_in(MemoryType::Heap);
  pair.compute_root().align_bounds(x, 2, 1).never_partition(y).trace_stores().add_trace_tag("tag");
  pair.clone_in(second).compute_at(second, y).hoist_storage_root().bound_storage(x, 64);
  twin.compute_root().prefetch(noise, y, y, 2, PrefetchBoundStrategy::Clamp);
  outside.compute_root();
  first.bound(x, 0, 16).specialize(flag);
  first.specialize_fail("the flag is not set");
  first.output_buffer().set_host_alignment(32).dim(1).set_stride(image.dim(1).stride());

  Pipeline pipeline({first, second});
  pipeline.add_requirement(image.width() > 2, "too narrow:", image.width());
  pipeline.trace_pipeline();
  return pipeline;
}

Pipeline rare_directives() {
  const Param<bool> is_long("is_long");
  const Var x("x"), y("y"), lane("lane");
  const RDom r(0, 64, "r");
  const RVar ro("ro"), ri("ri");
  Func ring("ring"), left("left"), right("right"), counts("counts"), marks("marks"), total("total"),
      outside("outside"), result("result");
  ring(x, y) = pure_function(x + y);
  left(x, y) = x - y;
  right(x, y) = x * y;
  counts(x) = 0;
  counts(left(r, 0) % 8) += right(r, 1);
  marks(x) = 0;
  marks(r / 2) = r;
  total(x) += r * x;
  outside.define_extern("space::outside", {}, Int(32), 1, NameMangling::CPlusPlus);
  result(x, y) = ring(x, y) + counts(x) + marks(x) + total(x) + outside(x);

  ring.compute_at(result, y).hoist_storage_root().ring_buffer(2).async();
  left.compute_root().trace_loads().trace_realizations();
  right.compute_root().compute_with(left, y, LoopAlignStrategy::AlignStart);
  counts.compute_root().no_profiling().update().atomic(true).parallel(r);
  marks.compute_root().update().allow_race_conditions().parallel(r);
  total.compute_root()
      .update()
      .specialize(is_long)
      .split(r, ro, ri, 4)
      .rfactor(ri, lane)
      .compute_root();
  outside.compute_root();
  return result;
}

Bytes saved(const Pipeline& pipeline) {
  Bytes bytes;
  serialize_pipeline(pipeline, bytes);
  return bytes;
}

Bytes sealed(const Bytes& body) {
  static const Bytes model = saved(lambda(Expr(0)));
  Bytes bytes(model.begin(), model.begin() + header_size);
  const uint32_t checksum = crc32_z(0, body.data(), body.size());
  const uint64_t length = body.size();
  std::memcpy(&bytes[checksum_at], &checksum, sizeof checksum);
  std::memcpy(&bytes[length_at], &length, sizeof length);
  bytes.insert(bytes.end(), body.begin(), body.end());
  return bytes;
}

std::string lowered(Pipeline pipeline) {
  std::ostringstream text;
  text << pipeline.compile_to_module(pipeline.infer_arguments(), "sample");
  return text.str();
}

} // namespace sylvite::testing
