#include "frontend/expressions/target_queries.h"

#include "frontend/terms.h"

#include <sylvite/target_queries.h>

#include <bit>

namespace sylvite {

using namespace frontend;
using Kind = Term::TargetQuery::Kind;

namespace {

Expr query(Type type, Kind kind, int subject = 0) {
  return node(Term::TargetQuery{kind, subject}, type, {}, {});
}

} // namespace

int frontend::answer(const Term::TargetQuery& query, const Target& target) {
  switch (query.kind) {
  case Kind::Arch: return target.arch == query.subject;
  case Kind::System: return target.os == query.subject;
  case Kind::Feature:
    return query.subject >= 0 && query.subject < Target::FeatureEnd &&
           target.has_feature(static_cast<Target::Feature>(query.subject));
  case Kind::Bits: return target.bits;
  case Kind::VectorSize:
    return target.natural_vector_size(std::bit_cast<halide_type_t>(query.subject));
  }
  ir::internal_error("a query about the target has no kind");
}

Expr target_arch_is(Target::Arch arch) {
  return query(Bool(), Kind::Arch, arch);
}

Expr target_os_is(Target::OS os) {
  return query(Bool(), Kind::System, os);
}

Expr target_has_feature(Target::Feature feature) {
  return query(Bool(), Kind::Feature, feature);
}

Expr target_bits() {
  return query(Int(32), Kind::Bits);
}

Expr target_natural_vector_size(Type type) {
  return query(Int(32), Kind::VectorSize, std::bit_cast<int>(halide_type_t{type}));
}

} // namespace sylvite
