// Binds the functions of Exprs. Those that take any number of them are in sylvite/_language.py.
#include "frontend/python/bindings.h"
#include "frontend/python/numbers.h"

namespace sylvite::python {
namespace {

template <typename Signature>
using Table = std::initializer_list<std::pair<const char*, Signature*>>;

// An entry of a Table, whose type picks among the function's overloads.
#define SYLVITE_NAMED(function) {#function, sylvite::function}

// clang-format off
const Table<Expr(Expr)> unary = {
    SYLVITE_NAMED(abs), SYLVITE_NAMED(sqrt), SYLVITE_NAMED(floor), SYLVITE_NAMED(ceil),
    SYLVITE_NAMED(round), SYLVITE_NAMED(trunc), SYLVITE_NAMED(fract), SYLVITE_NAMED(is_nan),
    SYLVITE_NAMED(is_inf), SYLVITE_NAMED(is_finite), SYLVITE_NAMED(exp), SYLVITE_NAMED(log),
    SYLVITE_NAMED(erf), SYLVITE_NAMED(sin), SYLVITE_NAMED(cos), SYLVITE_NAMED(tan),
    SYLVITE_NAMED(asin), SYLVITE_NAMED(acos), SYLVITE_NAMED(atan), SYLVITE_NAMED(sinh),
    SYLVITE_NAMED(cosh), SYLVITE_NAMED(tanh), SYLVITE_NAMED(asinh), SYLVITE_NAMED(acosh),
    SYLVITE_NAMED(atanh), SYLVITE_NAMED(fast_exp), SYLVITE_NAMED(fast_log), SYLVITE_NAMED(fast_sin),
    SYLVITE_NAMED(fast_cos), SYLVITE_NAMED(fast_inverse), SYLVITE_NAMED(fast_inverse_sqrt),
    SYLVITE_NAMED(strict_float), SYLVITE_NAMED(popcount), SYLVITE_NAMED(count_leading_zeros),
    SYLVITE_NAMED(count_trailing_zeros), SYLVITE_NAMED(likely), SYLVITE_NAMED(likely_if_innermost),
    {"logical_not", sylvite::operator!},
};

const Table<Expr(Expr, Expr)> binary = {
    SYLVITE_NAMED(absd), SYLVITE_NAMED(hypot), SYLVITE_NAMED(atan2), SYLVITE_NAMED(pow),
    SYLVITE_NAMED(fast_pow), SYLVITE_NAMED(div_round_to_zero), SYLVITE_NAMED(mod_round_to_zero),
    SYLVITE_NAMED(widening_add), SYLVITE_NAMED(widening_sub), SYLVITE_NAMED(widening_mul),
    SYLVITE_NAMED(widen_right_add), SYLVITE_NAMED(widen_right_sub), SYLVITE_NAMED(widen_right_mul),
    SYLVITE_NAMED(saturating_add), SYLVITE_NAMED(saturating_sub), SYLVITE_NAMED(halving_add),
    SYLVITE_NAMED(halving_sub), SYLVITE_NAMED(rounding_halving_add),
    SYLVITE_NAMED(fast_integer_divide), SYLVITE_NAMED(fast_integer_modulo),
    {"_min", sylvite::min}, {"_max", sylvite::max},
};

const Table<Expr(Type, Expr)> casts = {
    SYLVITE_NAMED(cast), SYLVITE_NAMED(saturating_cast), SYLVITE_NAMED(reinterpret),
};

const Table<Expr(Expr)> randoms = {
    SYLVITE_NAMED(random_float), SYLVITE_NAMED(random_int), SYLVITE_NAMED(random_uint),
};
// clang-format on

template <typename Amount>
void bind_shifts(nb::module_& module) {
  const Table<Expr(Expr, Amount)> shifts = {
      SYLVITE_NAMED(widening_shift_left), SYLVITE_NAMED(widening_shift_right),
      SYLVITE_NAMED(rounding_shift_left), SYLVITE_NAMED(rounding_shift_right)};
  const Table<Expr(Expr, Expr, Amount)> products = {SYLVITE_NAMED(mul_shift_right),
                                                    SYLVITE_NAMED(rounding_mul_shift_right)};
  for (const auto& [name, shift] : shifts) module.def(name, shift, "a"_a, "amount"_a);
  for (const auto& [name, product] : products) module.def(name, product, "a"_a, "b"_a, "amount"_a);
}

Expr returned(const Expr& value) {
  return value;
}

TupleOf<Expr> returned(const Tuple& values) {
  return tuple_of(values.as_vector());
}

/// `name` may instead be an undefined Func, for the reduction to define and the caller to schedule.
template <typename Result>
void bind_reduction(nb::module_& module, const char* name,
                    Result (*over_its_own)(Expr, const Internal::ReductionFunc&),
                    Result (*over_given)(const RDom&, Expr, const Internal::ReductionFunc&)) {
  const auto bind = [&]<typename Name>(const auto& name_parameter, Name*) {
    module.def(
        name, [=](Expr e, const Name& func) { return returned(over_its_own(e, func)); }, "expr"_a,
        name_parameter);
    module.def(
        name,
        [=](const RDom& r, Expr e, const Name& func) { return returned(over_given(r, e, func)); },
        "rdom"_a, "expr"_a, name_parameter);
  };
  bind("name"_a = name, static_cast<std::string*>(nullptr));
  bind("name"_a, static_cast<Func*>(nullptr));
}

void bind_reductions(nb::module_& module) {
  bind_reduction<Expr>(module, "sum", sum, sum);
  bind_reduction<Expr>(module, "saturating_sum", saturating_sum, saturating_sum);
  bind_reduction<Expr>(module, "product", product, product);
  bind_reduction<Expr>(module, "minimum", minimum, minimum);
  bind_reduction<Expr>(module, "maximum", maximum, maximum);
  bind_reduction<Tuple>(module, "argmin", argmin, argmin);
  bind_reduction<Tuple>(module, "argmax", argmax, argmax);
}

/// `u8` to `f64`, which take a number as it is written, and `u8_sat` to `i64_sat`.
void bind_concise_casts(nb::module_& module) {
  for (const Type type : {UInt(8), UInt(16), UInt(32), UInt(64), Int(8), Int(16), Int(32), Int(64),
                          Float(16), Float(32), Float(64)}) {
    const std::string name = to_string(type).substr(0, 1) + std::to_string(type.bits());
    module.def(
        name.c_str(),
        [=](nb::typed<nb::handle, Expr> value) {
          if (is_number(value)) return cast(type, exact_literal_of(value));
          if (!Conversion<Expr>::accepts(value, true)) throw nb::next_overload();
          return cast(type, Conversion<Expr>::convert(value));
        },
        "value"_a);
    if (type.is_float()) continue;
    module.def((name + "_sat").c_str(), [=](Expr e) { return saturating_cast(type, e); },
               "value"_a);
  }
}

using Exprs = const std::vector<Expr>&;

void bind_choices(nb::module_& module) {
  module
      .def(
          "clamp", [](Expr e, Expr low, Expr high) { return clamp(e, low, high); }, "value"_a,
          "low"_a, "high"_a)
      .def("unsafe_promise_clamped", unsafe_promise_clamped, "value"_a, "low"_a, "high"_a)
      .def(
          "lerp", [](Expr a, Expr b, Expr weight) { return lerp(a, b, weight); }, "zero"_a, "one"_a,
          "weight"_a)
      .def("_select", [](Expr condition, Expr a, Expr b) { return select(condition, a, b); })
      .def("_mux", [](Expr index, Exprs values) { return mux(index, values); });
}

void bind_intrinsics(nb::module_& module) {
  for (const auto& [name, random] : randoms) module.def(name, random, "seed"_a.none() = nb::none());
  module.def(
            "undef", [](Type type) { return undef(type); }, "type"_a)
      .def("user_context_value", user_context_value)
      .def(
          "extract_bits",
          [](Type type, Expr e, Expr lowest) { return extract_bits(type, e, lowest); }, "type"_a,
          "value"_a, "lowest"_a)
      .def(
          "concat_bits", [](Exprs parts) { return concat_bits(parts); }, "parts"_a)
      .def(
          "scatter", [](Exprs values) { return scatter(values); }, "values"_a)
      .def(
          "gather", [](Exprs values) { return gather(values); }, "values"_a)
      .def("_print", [](Exprs values) { return print(values); })
      .def("_print_when",
           [](Expr condition, Exprs values) { return print_when(condition, values); })
      .def("_require", [](Expr condition, Exprs values) { return require(condition, values); })
      .def("_memoize_tag", [](Expr value, Exprs keys) { return memoize_tag(value, keys); })
      .def(
          "target_arch_is", [](Target::Arch arch) { return target_arch_is(arch); }, "arch"_a)
      .def(
          "target_os_is", [](Target::OS os) { return target_os_is(os); }, "os"_a)
      .def("target_bits", [] { return target_bits(); })
      .def(
          "target_has_feature", [](Target::Feature feature) { return target_has_feature(feature); },
          "feature"_a)
      .def(
          "target_natural_vector_size", [](Type type) { return target_natural_vector_size(type); },
          "type"_a);
}

/// sylvite/BoundaryConditions.py finds the Func and the bounds of an image.
void bind_boundary_conditions(nb::module_& module) {
  const Table<Func(const Internal::BoundarySource&, const Region&)> extensions = {
      {"_repeat_edge", BoundaryConditions::repeat_edge},
      {"_repeat_image", BoundaryConditions::repeat_image},
      {"_mirror_image", BoundaryConditions::mirror_image},
      {"_mirror_interior", BoundaryConditions::mirror_interior}};
  for (const auto& [name, function] : extensions) {
    module.def(name, [extend = function](const Func& f, const Region& bounds) {
      return extend(f, bounds);
    });
  }
  module.def("_constant_exterior", [](const Func& f, const Tuple& value, const Region& bounds) {
    return BoundaryConditions::constant_exterior(f, value, bounds);
  });
}

} // namespace

void bind_operations(nb::module_& module) {
  for (const auto& [name, function] : unary) module.def(name, function, "a"_a);
  for (const auto& [name, function] : binary) module.def(name, function, "a"_a, "b"_a);
  for (const auto& [name, function] : casts) module.def(name, function, "type"_a, "value"_a);
  bind_shifts<int>(module);
  bind_shifts<Expr>(module);
  bind_reductions(module);
  bind_concise_casts(module);
  bind_choices(module);
  bind_intrinsics(module);
  bind_boundary_conditions(module);
}

} // namespace sylvite::python
