// The names that enumerators and alternatives are saved under. A name is never changed or reused.
#pragma once

#include "ir/pipeline/function.h"

#include <sylvite/target.h>

#include <string_view>
#include <utility>
#include <vector>

namespace sylvite::frontend::serialization {

template <typename Enum>
using Names = std::vector<std::pair<Enum, std::string_view>>;

// Each takes any value, which only chooses the overload.
Names<ir::LoopKind> names_of(ir::LoopKind);
Names<ir::Op> names_of(ir::Op);
Names<ir::Partitioning> names_of(ir::Partitioning);
Names<LoopAlignStrategy> names_of(LoopAlignStrategy);
Names<MemoryType> names_of(MemoryType);
Names<pipeline::Level::Kind> names_of(pipeline::Level::Kind);
Names<pipeline::Parameter::Kind> names_of(pipeline::Parameter::Kind);
Names<pipeline::Term::BufferField::Field> names_of(pipeline::Term::BufferField::Field);
Names<pipeline::Term::TargetQuery::Kind> names_of(pipeline::Term::TargetQuery::Kind);
Names<PrefetchBoundStrategy> names_of(PrefetchBoundStrategy);
Names<TailStrategy> names_of(TailStrategy);
Names<Target::Arch> names_of(Target::Arch);
Names<Target::OS> names_of(Target::OS);

template <typename Enum>
const Names<Enum>& names() {
  static const Names<Enum> all = names_of(Enum{});
  return all;
}

/// The name of an alternative of a variant. One that has none here does not compile.
template <typename T>
inline constexpr std::string_view tag = T::needs_a_tag_in_names_h;

// clang-format off
template <> inline constexpr std::string_view tag<pipeline::Term::Operation> = "operation";
template <> inline constexpr std::string_view tag<pipeline::Term::Literal> = "literal";
template <> inline constexpr std::string_view tag<pipeline::Term::String> = "string";
template <> inline constexpr std::string_view tag<pipeline::Term::Variable> = "var";
template <> inline constexpr std::string_view tag<pipeline::Term::ReductionVariable> = "rvar";
template <> inline constexpr std::string_view tag<pipeline::Term::ParameterValue> = "parameter";
template <> inline constexpr std::string_view tag<pipeline::Term::BufferField> = "buffer_field";
template <> inline constexpr std::string_view tag<pipeline::Term::ImageCall> = "image_call";
template <> inline constexpr std::string_view tag<pipeline::Term::FuncCall> = "func_call";
template <> inline constexpr std::string_view tag<pipeline::Term::ExternCall> = "extern_call";
template <> inline constexpr std::string_view tag<pipeline::Term::StrictFloat> = "strict_float";
template <> inline constexpr std::string_view tag<pipeline::Term::MemoizeTag> = "memoize_tag";
template <> inline constexpr std::string_view tag<pipeline::Term::Undefined> = "undefined";
template <> inline constexpr std::string_view tag<pipeline::Term::UserContext> = "user_context";
template <> inline constexpr std::string_view tag<pipeline::Term::Scatter> = "scatter";
template <> inline constexpr std::string_view tag<pipeline::Term::TargetQuery> = "target_query";

template <> inline constexpr std::string_view tag<pipeline::Split> = "split";
template <> inline constexpr std::string_view tag<pipeline::Fuse> = "fuse";
template <> inline constexpr std::string_view tag<pipeline::Rename> = "rename";

template <> inline constexpr std::string_view tag<pipeline::TermPtr> = "term";
template <> inline constexpr std::string_view tag<std::shared_ptr<pipeline::Function>> = "func";
template <> inline constexpr std::string_view tag<std::shared_ptr<pipeline::Parameter>> = "parameter";
// clang-format on

} // namespace sylvite::frontend::serialization
