// The fields that each part of a pipeline is saved with. Saving and loading both follow this.
//
// Each function binds every member of its struct, so adding a member stops the build here. Give it
// a new name, and let its empty value (zero, false or nothing) mean what files without it meant:
// then old files still load, and an old Sylvite refuses only the files that use it.
#pragma once

#include "frontend/serialization/buffers.h"
#include "frontend/serialization/names.h"

#include <type_traits>

namespace sylvite::frontend::serialization {

using namespace pipeline;

void fields(auto& field, Program& program) {
  auto& [outputs, requirements, trace_pipeline] = program;
  field("outputs", outputs)("requirements", requirements)("trace_pipeline", trace_pipeline);
}

void fields(auto& field, Requirement& requirement) {
  auto& [condition, message] = requirement;
  field("condition", condition)("message", message);
}

// Terms.

void fields(auto& field, Term& term) {
  auto& [node, type, height, operands] = term; // `make_term` works out the height.
  field("node", node)("type", type)("operands", operands);
}

template <typename Node>
  requires std::is_empty_v<Node>
void fields(auto&, Node&) {}

void fields(auto& field, Term::Operation& node) {
  auto& [op, is_strict] = node;
  field("op", op)("strict", is_strict);
}

void fields(auto& field, Term::Literal& node) {
  auto& [value] = node;
  field("value", value);
}

void fields(auto& field, Term::String& node) {
  auto& [text] = node;
  field("text", text);
}

void fields(auto& field, Term::Variable& node) {
  auto& [name] = node;
  field("name", name);
}

/// Its domain is that of the definition that it is in.
void fields(auto& field, Term::ReductionVariable& node) {
  auto& [domain, dimension] = node;
  field("dimension", dimension);
}

void fields(auto& field, Term::ParameterValue& node) {
  auto& [parameter] = node;
  field("parameter", parameter);
}

void fields(auto& field, Term::BufferField& node) {
  auto& [buffer, which, dimension] = node;
  field("buffer", buffer)("field", which)("dimension", dimension);
}

void fields(auto& field, Term::ImageCall& node) {
  auto& [buffer] = node;
  field("buffer", buffer);
}

void fields(auto& field, Term::FuncCall& node) {
  auto& [function, component] = node;
  field("func", function)("component", component);
}

void fields(auto& field, Term::ExternCall& node) {
  auto& [name, is_pure] = node;
  field("name", name)("pure", is_pure);
}

void fields(auto& field, Term::TargetQuery& node) {
  using enum Term::TargetQuery::Kind;
  auto& [kind, subject] = node;
  field("query", kind);
  if (kind == Arch) field.template as<Target::Arch>("subject", subject);
  if (kind == System) field.template as<Target::OS>("subject", subject);
  if (kind == Feature) field.template as<Target::Feature>("subject", subject);
  if (kind == VectorSize) field.template as<halide_type_t>("subject", subject);
}

// Parameters.

void fields(auto& field, pipeline::Range& range) {
  auto& [min, extent] = range;
  field("min", min)("extent", extent);
}

void fields(auto& field, Parameter::Dimension& dimension) {
  auto& [min, extent, stride, estimate] = dimension;
  field("min", min)("extent", extent)("stride", stride)("estimate", estimate);
}

/// An image that is bound belongs to a call, not to the pipeline, and an address to one process.
void fields(auto& field, Parameter& parameter) {
  auto& [name, kind, type, location, min, max, estimate, value, dimensions, host_alignment, bound,
         bound_contents, trace_loads, revision, group] = parameter;
  field("name", name)("kind", kind)("type", type)("at", location);
  field("min", min)("max", max)("estimate", estimate);
  if (!type.is_handle()) field("value", value);
  field("dimensions", dimensions)("host_alignment", host_alignment)("trace_loads", trace_loads);
  if (kind == Parameter::Kind::Buffer) field("contents", bound);
}

void fields(auto& field, SavedBuffer& buffer) {
  auto& [type, shape, elements] = buffer;
  field("type", type)("shape", shape)("elements", elements);
}

void fields(auto& field, halide_dimension_t& dimension) {
  auto& [min, extent, stride, flags] = dimension;
  field("min", min)("extent", extent)("stride", stride);
}

// The schedule of a stage.

void fields(auto& field, Level& level) {
  auto& [kind, function, function_name, loop, stage, is_reduction, revision] = level;
  field("kind", kind)("func", function)("func_name", function_name);
  field("loop", loop)("stage", stage)("reduction", is_reduction);
}

void fields(auto& field, Placement& placement) {
  auto& [level, location] = placement;
  field("level", level)("at", location);
}

void fields(auto& field, Split& split) {
  auto& [old, outer, inner, factor, align, tail, location] = split;
  field("old", old)("outer", outer)("inner", inner);
  field("factor", factor)("align", align)("tail", tail)("at", location);
}

void fields(auto& field, Fuse& fuse) {
  auto& [inner, outer, fused] = fuse;
  field("inner", inner)("outer", outer)("fused", fused);
}

void fields(auto& field, Rename& rename) {
  auto& [old, name] = rename;
  field("old", old)("name", name);
}

void fields(auto& field, Loop& loop) {
  auto& [name, kind, partitioning, is_reduction, location] = loop;
  field("name", name)("kind", kind)("partition", partitioning);
  field("reduction", is_reduction)("at", location);
}

void fields(auto& field, Prefetch& prefetch) {
  auto& [source, at, from, offset, strategy, location] = prefetch;
  field("source", source)("loop", at)("from", from);
  field("offset", offset)("strategy", strategy)("at", location);
}

void fields(auto& field, StageSchedule& schedule) {
  auto& [transforms, loops, prefetches, compute_with, compute_with_alignment, atomic,
         assume_associative, allow_race_conditions] = schedule;
  field("transforms", transforms)("loops", loops)("prefetches", prefetches);
  field("compute_with", compute_with)("compute_with_alignment", compute_with_alignment);
  field("atomic", atomic)("assume_associative", assume_associative);
  field("allow_race_conditions", allow_race_conditions);
}

void fields(auto& field, ScheduleTree& tree) {
  auto& [schedule, specializations] = tree;
  field("schedule", schedule)("specializations", specializations);
}

void fields(auto& field, Specialization& specialization) {
  auto& [condition, tree, failure, location, definition] = specialization;
  field("condition", condition)("tree", tree)("failure", failure);
  field("at", location)("definition", definition);
}

// Definitions.

void fields(auto& field, ReductionDomain::Dimension& dimension) {
  auto& [name, min, extent] = dimension;
  field("name", name)("min", min)("extent", extent);
}

/// Its predicates are those of its definition.
void fields(auto& field, ReductionDomain& domain) {
  auto& [dimensions, predicates, location, is_used] = domain;
  field("dimensions", dimensions)("at", location);
}

void fields(auto& field, Definition& definition) {
  auto& [args, values, domain, predicates, tree, location] = definition;
  field("args", args)("values", values)("domain", domain)("predicates", predicates);
  field("tree", tree)("at", location);
}

void fields(auto& field, ExternDefinition& external) {
  auto& [name, arguments, is_mangled] = external;
  field("name", name)("arguments", arguments)("mangled", is_mangled);
}

// Funcs.

void fields(auto& field, DimensionSchedule& dimension) {
  auto& [min, extent, modulus, remainder, bound_location, storage_alignment, storage_extent, fold,
         fold_forward, storage_location] = dimension;
  field("min", min)("extent", extent)("modulus", modulus)("remainder", remainder);
  field("bound_at", bound_location);
  field("storage_alignment", storage_alignment)("storage_extent", storage_extent);
  field("fold", fold)("fold_forward", fold_forward)("storage_at", storage_location);
}

void fields(auto& field, FuncSchedule& schedule) {
  auto& [compute, store, hoist, memory, dimensions, storage_order, memoize, eviction_key, async,
         ring_buffer, trace_loads, trace_stores, trace_realizations, trace_tags, no_profiling,
         debug_file] = schedule;
  field("compute", compute)("store", store)("hoist", hoist)("memory", memory);
  field("dimensions", dimensions)("storage_order", storage_order);
  field("memoize", memoize)("eviction_key", eviction_key);
  field("async", async)("ring_buffer", ring_buffer);
  field("trace_loads", trace_loads)("trace_stores", trace_stores);
  field("trace_realizations", trace_realizations)("trace_tags", trace_tags);
  field("no_profiling", no_profiling)("debug_file", debug_file);
}

void fields(auto& field, Function::Wrapper& wrapper) {
  auto& [consumer, replacement, location] = wrapper;
  field("consumer", consumer)("replacement", replacement)("at", location);
}

/// Random numbers are already part of its terms, so it does not need its serial number. Its
/// definition has met what was required of it.
void fields(auto& field, Function& function) {
  auto& [name, location, args, types, required_types, required_dimensions, definitions, external,
         schedule, wrappers, output_buffers, requirements, changed_rounding, retired_domains,
         serial, revision, is_frozen] = function;
  field("name", name)("at", location)("args", args)("types", types);
  field("definitions", definitions)("extern", external)("schedule", schedule);
  field("wrappers", wrappers)("output_buffers", output_buffers);
  field("requirements", requirements)("changed_rounding", changed_rounding);
}

} // namespace sylvite::frontend::serialization
