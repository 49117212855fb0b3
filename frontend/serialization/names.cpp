#include "frontend/serialization/names.h"

namespace sylvite::frontend::serialization {

Names<ir::LoopKind> names_of(ir::LoopKind) {
  using enum ir::LoopKind;
  return {{Serial, "serial"},
          {Parallel, "parallel"},
          {Vectorized, "vectorized"},
          {Unrolled, "unrolled"}};
}

/// These are the names that rules and the text form use, which are a promise too.
Names<ir::Op> names_of(ir::Op) {
  Names<ir::Op> all;
  for (const ir::OpInfo& op : ir::all_ops()) all.emplace_back(op.op, op.name);
  return all;
}

Names<ir::Partitioning> names_of(ir::Partitioning) {
  using enum ir::Partitioning;
  return {{Auto, "auto"}, {Never, "never"}, {Always, "always"}};
}

Names<LoopAlignStrategy> names_of(LoopAlignStrategy) {
  using enum LoopAlignStrategy;
  return {{AlignStart, "start"}, {AlignEnd, "end"}, {NoAlign, "none"}, {Auto, "auto"}};
}

Names<MemoryType> names_of(MemoryType) {
  using enum MemoryType;
  return {{Auto, "auto"}, {Heap, "heap"}, {Stack, "stack"}, {Register, "register"}};
}

Names<pipeline::Level::Kind> names_of(pipeline::Level::Kind) {
  using Kind = pipeline::Level::Kind;
  return {{Kind::Undefined, "undefined"},
          {Kind::Inlined, "inlined"},
          {Kind::Root, "root"},
          {Kind::Loop, "loop"}};
}

Names<pipeline::Parameter::Kind> names_of(pipeline::Parameter::Kind) {
  using Kind = pipeline::Parameter::Kind;
  return {{Kind::Scalar, "scalar"},
          {Kind::Image, "image"},
          {Kind::Buffer, "buffer"},
          {Kind::Output, "output"}};
}

Names<pipeline::Term::BufferField::Field> names_of(pipeline::Term::BufferField::Field) {
  using enum pipeline::Term::BufferField::Field;
  return {{Min, "min"}, {Extent, "extent"}, {Stride, "stride"}};
}

Names<pipeline::Term::TargetQuery::Kind> names_of(pipeline::Term::TargetQuery::Kind) {
  using enum pipeline::Term::TargetQuery::Kind;
  return {{Arch, "arch"},
          {System, "os"},
          {Feature, "feature"},
          {Bits, "bits"},
          {VectorSize, "vector_size"}};
}

Names<PrefetchBoundStrategy> names_of(PrefetchBoundStrategy) {
  using enum PrefetchBoundStrategy;
  return {{Clamp, "clamp"}, {GuardWithIf, "guard_with_if"}, {NonFaulting, "non_faulting"}};
}

/// A directive has already replaced Auto.
Names<TailStrategy> names_of(TailStrategy) {
  using enum TailStrategy;
  return {{RoundUp, "round_up"},
          {GuardWithIf, "guard_with_if"},
          {Predicate, "predicate"},
          {PredicateLoads, "predicate_loads"},
          {PredicateStores, "predicate_stores"},
          {ShiftInwards, "shift_inwards"},
          {ShiftInwardsAndBlend, "shift_inwards_and_blend"},
          {RoundUpAndBlend, "round_up_and_blend"}};
}

Names<Target::Arch> names_of(Target::Arch) {
  using enum Target::Arch;
  return {{ArchUnknown, "unknown"}, {X86, "x86"},          {ARM, "arm"},    {Hexagon, "hexagon"},
          {POWERPC, "powerpc"},     {WebAssembly, "wasm"}, {RISCV, "riscv"}};
}

Names<Target::OS> names_of(Target::OS) {
  using enum Target::OS;
  return {{OSUnknown, "unknown"}, {Linux, "linux"},
          {Windows, "windows"},   {OSX, "osx"},
          {Android, "android"},   {IOS, "ios"},
          {QuRT, "qurt"},         {NoOS, "noos"},
          {Fuchsia, "fuchsia"},   {WebAssemblyRuntime, "wasmrt"}};
}

} // namespace sylvite::frontend::serialization
