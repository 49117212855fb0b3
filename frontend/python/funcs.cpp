// Binds Func and Stage: definitions and scheduling directives.
#include "frontend/python/bindings.h"

#include <nanobind/stl/pair.h>

namespace sylvite::python {
namespace {

using Loop = const VarOrRVar&;
using Loops = const std::vector<VarOrRVar>&;
using Value = const Expr&;
using Values = const std::vector<Expr>&;
using Alignments = const std::vector<std::pair<VarOrRVar, LoopAlignStrategy>>&;
using Internal::Operator;

/// Binds a directive that takes a list, or else its elements as arguments.
template <typename Element, typename Class>
void bind_listed(Class& type, const char* name, const char* parameter, auto directive) {
  using Self = typename Class::Type;
  using List = std::vector<Element>;
  type.def(
      name, [=](Self& self, const List& list) -> Self& { return directive(self, list); },
      nb::arg(parameter), chained);
  type.def(
      name,
      [=](Self& self, const nb::args& arguments) -> Self& {
        nb::detail::make_caster<List> list;
        if (!list.from_python(arguments, 0, nullptr)) throw nb::next_overload();
        return directive(self, list);
      },
      chained);
}

template <typename Class, typename Self = typename Class::Type>
void bind_splits(Class& type) {
  const auto tail = "tail"_a = TailStrategy::Auto;
  type.def("split", &Self::split, "old"_a, "outer"_a, "inner"_a, "factor"_a, tail, chained)
      .def("split_aligned", &Self::split_aligned, "old"_a, "outer"_a, "inner"_a, "factor"_a,
           "align"_a, tail, chained)
      .def("fuse", &Self::fuse, "inner"_a, "outer"_a, "fused"_a, chained)
      .def("merge_loops", &Self::merge_loops, "chain"_a, "merged"_a, chained)
      .def("mergeable_loops", [](const Self& self) { return self.mergeable_loops(); })
      .def("rename", &Self::rename, "old_name"_a, "new_name"_a, chained)
      .def("tile",
           nb::overload_cast<Loop, Loop, Loop, Loop, Loop, Loop, Value, Value, TailStrategy>(
               &Self::tile),
           "x"_a, "y"_a, "xo"_a, "yo"_a, "xi"_a, "yi"_a, "xfactor"_a, "yfactor"_a, tail, chained)
      .def("tile",
           nb::overload_cast<Loop, Loop, Loop, Loop, Value, Value, TailStrategy>(&Self::tile),
           "x"_a, "y"_a, "xi"_a, "yi"_a, "xfactor"_a, "yfactor"_a, tail, chained)
      .def("tile",
           sited<Self>(
               nb::overload_cast<Loops, Loops, Loops, Values, TailStrategy, CallSite>(&Self::tile)),
           "previous"_a, "outers"_a, "inners"_a, "factors"_a, tail, chained)
      .def(
          "tile",
          sited<Self>(nb::overload_cast<Loops, Loops, Values, TailStrategy, CallSite>(&Self::tile)),
          "previous"_a, "inners"_a, "factors"_a, tail, chained)
      .def("tile_aligned",
           nb::overload_cast<Loop, Loop, Loop, Loop, Loop, Loop, Value, Value, Value, Value,
                             TailStrategy>(&Self::tile_aligned),
           "x"_a, "y"_a, "xo"_a, "yo"_a, "xi"_a, "yi"_a, "xfactor"_a, "yfactor"_a, "xalign"_a,
           "yalign"_a, tail, chained)
      .def("tile_aligned",
           nb::overload_cast<Loop, Loop, Loop, Loop, Value, Value, Value, Value, TailStrategy>(
               &Self::tile_aligned),
           "x"_a, "y"_a, "xi"_a, "yi"_a, "xfactor"_a, "yfactor"_a, "xalign"_a, "yalign"_a, tail,
           chained);
  bind_listed<VarOrRVar>(type, "reorder", "vars",
                         [](Self& self, Loops loops) -> Self& { return self.reorder(loops); });
}

template <typename Class, typename Self = typename Class::Type>
void bind_loop_kinds(Class& type) {
  using Directives = Internal::LoopDirectives<Self>;
  const auto kind = [&](const char* name, const char* size, Self& (Directives::*whole)(Loop),
                        Self& (Directives::*after_split)(Loop, Value, TailStrategy)) {
    type.def(name, whole, "var"_a, chained)
        .def(name, after_split, "var"_a, nb::arg(size), "tail"_a = TailStrategy::Auto, chained);
  };
  kind("parallel", "task_size", &Self::parallel, &Self::parallel);
  kind("vectorize", "factor", &Self::vectorize, &Self::vectorize);
  kind("unroll", "factor", &Self::unroll, &Self::unroll);
  type.def("serial", &Self::serial, "var"_a, chained)
      .def("atomic", sited<Self>(&Self::atomic), "override_associativity_test"_a = false, chained)
      .def("allow_race_conditions", sited<Self>(&Self::allow_race_conditions), chained)
      .def("partition", &Self::partition, "var"_a, "partition_policy"_a, chained)
      .def("never_partition_all", sited<Self>(&Self::never_partition_all), chained)
      .def("always_partition_all", sited<Self>(&Self::always_partition_all), chained);
  bind_listed<VarOrRVar>(type, "never_partition", "vars", [](Self& self, Loops loops) -> Self& {
    return self.never_partition(loops);
  });
  bind_listed<VarOrRVar>(type, "always_partition", "vars", [](Self& self, Loops loops) -> Self& {
    return self.always_partition(loops);
  });
  bind_unsupported(type, {"gpu", "gpu_blocks", "gpu_threads", "gpu_lanes", "gpu_tile",
                          "gpu_single_thread", "hexagon"});
}

template <typename Alignment, typename Class, typename Self = typename Class::Type>
void bind_compute_with(Class& type, const auto& align) {
  type.def("compute_with", nb::overload_cast<const Stage&, Loop, Alignment>(&Self::compute_with),
           "stage"_a, "var"_a, align, chained)
      .def("compute_with",
           sited<Self>(
               nb::overload_cast<const LoopLevel&, Alignment, CallSite>(&Self::compute_with)),
           "loop_level"_a, align, chained);
}

template <typename Source, typename Class, typename Self = typename Class::Type>
void bind_prefetch(Class& type, const char* source) {
  type.def(
      "prefetch",
      nb::overload_cast<const Source&, Loop, Loop, Value, PrefetchBoundStrategy>(&Self::prefetch),
      nb::arg(source), "at"_a, "from_"_a, "offset"_a = 1,
      "strategy"_a = PrefetchBoundStrategy::GuardWithIf, chained);
}

/// The directives that a Stage has, and that a Func has for its pure definition.
template <typename Class, typename Self = typename Class::Type>
void bind_loop_directives(Class& type) {
  bind_splits(type);
  bind_loop_kinds(type);
  bind_compute_with<LoopAlignStrategy>(type, "align"_a = LoopAlignStrategy::Auto);
  bind_compute_with<Alignments>(type, "align"_a);
  bind_prefetch<OutputImageParam>(type, "image");
  bind_prefetch<Func>(type, "func");
  bind_listed<Func>(
      type, "eager_inline", "funcs",
      [](Self& self, const std::vector<Func>& funcs) -> Self& { return self.eager_inline(funcs); });
  type.def("specialize", &Self::specialize, "condition"_a)
      .def("specialize_fail", sited<Self>(&Self::specialize_fail), "message"_a);
}

void bind_loop_level(nb::module_& module) {
  nb::class_<LoopLevel>(module, "LoopLevel", "A place in the loop nest.")
      .def(nb::init<>())
      .def(nb::init<const Func&, Loop, int>(), "func"_a, "var"_a, "stage_index"_a = -1)
      .def_static("inlined", &LoopLevel::inlined)
      .def_static("root", &LoopLevel::root)
      .def("set", &LoopLevel::set, "other"_a)
      .def("stage_index", &LoopLevel::stage_index)
      .def("__str__", &LoopLevel::to_string)
      .def("__repr__", [](const LoopLevel&) { return repr("LoopLevel"); });
}

Func hoist_and_share(Stage& stage, nb::typed<nb::list, Func> shared) {
  std::vector<Func> sums;
  Func rest = stage.hoist_invariants(sums);
  shared.extend(nb::cast(sums));
  return rest;
}

void bind_stage(nb::module_& module) {
  using Preserved = const std::vector<std::pair<RVar, Var>>&;
  nb::class_<Stage> stage(module, "Stage", "One definition of a Func, or a specialization of it.");
  bind_loop_directives(stage);
  stage.def(nb::init<const Stage&>(), "func"_a)
      .def("name", &Stage::name)
      .def("dump_argument_list", &Stage::dump_argument_list)
      .def("unscheduled", sited(&Stage::unscheduled))
      .def(
          "rfactor", [](Stage& s, Preserved preserved) { return s.rfactor(preserved); },
          "preserved"_a)
      .def(
          "rfactor", [](Stage& s, const RVar& r, const Var& v) { return s.rfactor(r, v); }, "r"_a,
          "v"_a)
      .def("hoist_invariants", [](Stage& s) { return s.hoist_invariants(); })
      .def("hoist_invariants", hoist_and_share, "shared"_a,
           "Also appends to `shared` each further sum that depends on fewer Vars.");
}

using FuncClass = nb::class_<Func, Internal::Compilable>;

void accumulate(const Func& func, const Coordinates& at, const Accumulation& pending) {
  FuncRef target = func(at.values);
  if (!target.equivalent_to(pending.target)) {
    // It is no update of that point, so the library explains why it has no value.
    target = Internal::apply_operator(pending.op, pending.target, pending.operand[0]);
    return;
  }
  switch (pending.op) {
  case Operator::Add: target += pending.operand; break;
  case Operator::Sub: target -= pending.operand; break;
  case Operator::Mul: target *= pending.operand; break;
  default: target /= pending.operand; break;
  }
}

template <typename Types, typename Dimensions>
void bind_extern(FuncClass& func, const char* types, const char* dimensions) {
  using Arguments = const std::vector<ExternFuncArgument>&;
  func.def(
      "define_extern",
      [](Func& f, const std::string& name, Arguments arguments, const Types& types,
         const Dimensions& dimensions, NameMangling mangling, DeviceAPI device) {
        f.define_extern(name, arguments, types, dimensions, mangling, device);
      },
      "function_name"_a, "params"_a, nb::arg(types), nb::arg(dimensions),
      "mangling"_a = NameMangling::Default, "device_api"_a = DeviceAPI::Host);
}

void bind_definitions(FuncClass& func) {
  using At = const Coordinates&;
  using Name = const std::string&;
  func.def(nb::init<>())
      .def(nb::init<Name>(), "name"_a)
      .def(nb::init<Type, int, Name>(), "required_type"_a, "required_dimensions"_a, "name"_a = "")
      .def(nb::init<const std::vector<Type>&, int, Name>(), "required_types"_a,
           "required_dimensions"_a, "name"_a = "")
      .def(nb::init<const Func&>(), "image"_a)
      .def(nb::init<const Buffer<>&>(), "buffer"_a)
      .def(nb::init<const Expr&>(), "value"_a)
      .def("__getitem__", [](const Func& f, At at) { return f(at.values); })
      .def("__setitem__", accumulate)
      .def("__setitem__", [](const Func& f, At at, const Tuple& values) { f(at.values) = values; })
      .def("__setitem__", [](const Func& f, At at, Expr value) { f(at.values) = value; });
  bind_extern<Type, int>(func, "type", "dimensionality");
  bind_extern<Type, std::vector<Var>>(func, "type", "arguments");
  bind_extern<std::vector<Type>, int>(func, "types", "dimensionality");
  bind_extern<std::vector<Type>, std::vector<Var>>(func, "types", "arguments");
}

void bind_queries(FuncClass& func) {
  const auto index = "idx"_a = 0;
  func.def("name", &Func::name)
      .def("defined", &Func::defined)
      .def("dimensions", sited(&Func::dimensions))
      .def("outputs", sited(&Func::outputs))
      .def("type", sited(&Func::type))
      .def("types", sited(&Func::types))
      .def("args", &Func::args)
      .def("value", sited(&Func::value))
      .def("values", [](const Func& f) { return tuple_of(f.values().as_vector()); })
      .def("has_update_definition", &Func::has_update_definition)
      .def("num_update_definitions", &Func::num_update_definitions)
      .def("update", sited(&Func::update), index)
      .def("update_args", sited(&Func::update_args), index)
      .def("update_value", sited(&Func::update_value), index)
      .def(
          "update_values",
          [](const Func& f, int i) { return tuple_of(f.update_values(i).as_vector()); }, index)
      .def("rvars", sited(&Func::rvars), index)
      .def("is_extern", &Func::is_extern)
      .def("extern_function_name", &Func::extern_function_name)
      .def("output_buffer", sited(&Func::output_buffer))
      .def("output_buffers", sited(&Func::output_buffers))
      .def("__repr__", [](const Func& f) { return repr("Func '", f.name(), "'"); });
}

void bind_placement(FuncClass& func) {
  const auto at = [&](const char* name, Func& (Func::*in_loop)(const Func&, Loop),
                      Func& (Func::*at_level)(const LoopLevel&, CallSite)) {
    func.def(name, in_loop, "f"_a, "var"_a, chained)
        .def(name, in_loop, "f"_a, nb::kw_only(), "rvar"_a, chained)
        .def(name, sited(at_level), "loop_level"_a, chained);
  };
  at("compute_at", &Func::compute_at, &Func::compute_at);
  at("store_at", &Func::store_at, &Func::store_at);
  at("hoist_storage", &Func::hoist_storage, &Func::hoist_storage);
  func.def("compute_root", sited(&Func::compute_root), chained)
      .def("compute_inline", sited(&Func::compute_inline), chained)
      .def("store_root", sited(&Func::store_root), chained)
      .def("hoist_storage_root", sited(&Func::hoist_storage_root), chained)
      .def(
          "async_", [](Func& f) -> Func& { return f.async(); }, chained)
      .def("memoize", sited(&Func::memoize), "eviction_key"_a.sig("...") = EvictionKey(), chained)
      .def(
          "clone_in", [](Func& f, const Func& consumer) { return f.clone_in(consumer); }, "f"_a)
      .def(
          "clone_in",
          [](Func& f, const std::vector<Func>& consumers) { return f.clone_in(consumers); }, "fs"_a)
      .def("change_type", sited(&Func::change_type), "type"_a, "unsafe"_a = false);
  bind_wrappers(func);
  bind_unsupported(func, {"copy_to_device", "copy_to_host"});
}

void bind_storage(FuncClass& func) {
  func.def("bound", sited(&Func::bound), "var"_a, "min"_a.none(), "extent"_a.none(), chained)
      .def("bound_extent", sited(&Func::bound_extent), "var"_a, "extent"_a, chained)
      .def("align_bounds", sited(&Func::align_bounds), "var"_a, "modulus"_a, "remainder"_a = 0,
           chained)
      .def("align_extent", sited(&Func::align_extent), "var"_a, "modulus"_a, chained)
      .def("set_estimate", sited(&Func::set_estimate), "var"_a, "min"_a, "extent"_a, chained)
      .def("set_estimates", sited(&Func::set_estimates), "estimates"_a, chained)
      .def("store_in", sited(&Func::store_in), "memory_type"_a, chained)
      .def("ring_buffer", sited(&Func::ring_buffer), "extent"_a, chained)
      .def("fold_storage", sited(&Func::fold_storage), "dim"_a, "extent"_a, "fold_forward"_a = true,
           chained)
      .def("align_storage", sited(&Func::align_storage), "dim"_a, "alignment"_a, chained)
      .def("bound_storage", sited(&Func::bound_storage), "dim"_a, "extent"_a, chained);
  bind_listed<Var>(
      func, "reorder_storage", "dims",
      [](Func& f, const std::vector<Var>& order) -> Func& { return f.reorder_storage(order); });
}

void bind_tracing(FuncClass& func) {
  func.def("trace_loads", &Func::trace_loads, chained)
      .def("trace_stores", &Func::trace_stores, chained)
      .def("trace_realizations", &Func::trace_realizations, chained)
      .def("add_trace_tag", &Func::add_trace_tag, "trace_tag"_a, chained)
      .def("no_profiling", &Func::no_profiling, chained)
      .def("debug_to_file", [](Func& f, const Path& path) { f.debug_to_file(path); }, "filename"_a);
}

} // namespace

void bind_funcs(nb::module_& module) {
  nb::class_<EvictionKey>(module, "EvictionKey").def(nb::init<const Expr&>(), "key"_a);
  bind_loop_level(module);
  bind_stage(module);

  FuncClass func(module, "Func", "A function from coordinates to values, with its schedule.");
  bind_definitions(func);
  bind_queries(func);
  bind_loop_directives(func);
  bind_placement(func);
  bind_storage(func);
  bind_tracing(func);
}

} // namespace sylvite::python
