// Binds Expr, the classes that stand for one, and their operators.
#include "frontend/python/bindings.h"

namespace sylvite::python {
namespace {

using Internal::apply_operator;
using Internal::literal_beside;
using Internal::Operator;
using Operands = nb::class_<Operand>;

/// An operator of Python's: which of the library's it is, and what is then done to the result.
struct Arithmetic {
  const char* name;
  Operator op;
  Expr (*finish)(Expr) = [](Expr e) { return e; };

  Expr operator()(Expr a, Expr b) const { return finish(apply_operator(op, a, b)); }
  /// An int takes the type of the other operand.
  Expr operator()(Expr a, int b) const { return (*this)(a, literal_beside(op, a, b)); }
  Expr operator()(int a, Expr b) const { return (*this)(literal_beside(op, b, a), b); }
};

Expr rounded_down(Expr quotient) {
  return quotient.type().is_float() ? floor(quotient) : quotient;
}

const Arithmetic updating[] = {{"add", Operator::Add},
                               {"sub", Operator::Sub},
                               {"mul", Operator::Mul},
                               {"truediv", Operator::Div}};
const Arithmetic others[] = {{"floordiv", Operator::Div, rounded_down},
                             {"mod", Operator::Mod},
                             {"and", Operator::BitAnd},
                             {"or", Operator::BitOr},
                             {"xor", Operator::BitXor}};
const Arithmetic comparisons[] = {{"eq", Operator::Eq}, {"ne", Operator::Ne}, {"lt", Operator::Lt},
                                  {"le", Operator::Le}, {"gt", Operator::Gt}, {"ge", Operator::Ge}};

std::string special(const char* name, const char* prefix = "") {
  return std::string("__") + prefix + name + "__";
}

void bind_operator(Operands& operand, const Arithmetic& apply, bool is_reflected) {
  const std::string name = special(apply.name, is_reflected ? "r" : "");
  const auto method = [=]<typename Other>(const Expr& self, const Other& other) {
    return is_reflected ? apply(other, self) : apply(self, other);
  };
  operand.def(
             name.c_str(), [=](Expr a, int b) { return method(a, b); }, nb::is_operator())
      .def(name.c_str(), [=](Expr a, Expr b) { return method(a, b); }, nb::is_operator());
}

void bind_operand(nb::module_& module) {
  Operands operand(module, "Operand", "The base of the classes that stand for an Expr.");
  for (const bool is_reflected : {false, true}) {
    for (const Arithmetic& apply : updating) bind_operator(operand, apply, is_reflected);
    for (const Arithmetic& apply : others) bind_operator(operand, apply, is_reflected);
  }
  for (const Arithmetic& apply : comparisons) bind_operator(operand, apply, false);
  const nb::is_operator binary;
  operand.def(
             "__lshift__", [](Expr a, int b) { return a << b; }, binary)
      .def(
          "__lshift__", [](Expr a, Expr b) { return a << b; }, binary)
      .def(
          "__rlshift__", [](Expr b, Expr a) { return a << b; }, binary)
      .def(
          "__rshift__", [](Expr a, int b) { return a >> b; }, binary)
      .def(
          "__rshift__", [](Expr a, Expr b) { return a >> b; }, binary)
      .def(
          "__rrshift__", [](Expr b, Expr a) { return a >> b; }, binary)
      .def(
          "__pow__", [](Expr a, Expr b) { return pow(a, b); }, binary)
      .def(
          "__rpow__", [](Expr b, Expr a) { return pow(a, b); }, binary)
      .def("__neg__", [](Expr a) { return -a; })
      .def("__invert__", [](Expr a) { return ~a; })
      .def("logical_not", [](Expr a) { return !a; });
}

/// NumPy would take an object that has a length for a sequence, in `np.float32(2) * f[x]`.
void hide_from_numpy(nb::handle type) {
  type.attr("__array_ufunc__") = nb::none();
}

bool refuse_truth(const Expr& e) {
  const std::string problem = repr("Expr ", e) + " cannot be converted to a bool: its value is " +
                              "known only when a pipeline runs. Use `&`, `|`, `~` and `select` " +
                              "in place of `and`, `or`, `not` and `if`.";
  throw nb::value_error(problem.c_str());
}

std::string describe(const Expr& e) {
  return e.defined() ? repr("Expr of type ", to_string(e.type()), ": ", e)
                     : "<undefined halide.Expr>";
}

void bind_values(nb::module_& module) {
  nb::class_<Expr>(module, "Expr", nb::type<Operand>(), "An immutable expression.")
      .def(nb::init<>())
      .def(nb::init<const std::string&>(), "text"_a)
      .def(nb::init<const Expr&>(), "value"_a)
      .def("defined", &Expr::defined)
      .def("type", sited(&Expr::type))
      .def("same_as", &Expr::same_as, "other"_a)
      .def("__bool__", refuse_truth)
      .def("__repr__", describe);

  nb::class_<Tuple>(module, "Tuple", "Several values. A tuple of Python's does as well.")
      .def(nb::init<const Tuple&>(), "values"_a)
      .def("__len__", &Tuple::size)
      .def("__getitem__", [](const Tuple& t, size_t index) { return t[index]; })
      .def("__iter__",
           [](const Tuple& t) -> nb::typed<nb::iterator, Expr> {
             return nb::iter(nb::cast(t.as_vector()));
           })
      .def("__repr__", [](const Tuple& t) { return repr("Tuple of size ", t.size()); });

  nb::class_<Range>(module, "Range", "A min and an extent. A pair of them does as well.")
      .def(nb::init<>())
      .def(nb::init<const Expr&, const Expr&>(), "min"_a, "extent"_a)
      .def(nb::init<const Range&>(), "pair"_a)
      .def_rw("min", &Range::min)
      .def_rw("extent", &Range::extent);
}

std::vector<RVar> variables_of(const RDom& domain) {
  std::vector<RVar> variables;
  for (int d = 0; d < domain.dimensions(); ++d) variables.push_back(domain[d]);
  return variables;
}

void bind_variables(nb::module_& module) {
  nb::class_<Var>(module, "Var", nb::type<Operand>(), "A coordinate that takes every value needed.")
      .def(nb::init<>())
      .def(nb::init<const std::string&>(), "name"_a)
      .def("name", &Var::name)
      .def("same_as", &Var::same_as, "other"_a)
      .def("is_implicit", [](const Var& v) { return v.is_implicit(); })
      .def("implicit_index", [](const Var& v) { return v.implicit_index(); })
      .def("is_placeholder", [](const Var& v) { return v.is_placeholder(); })
      .def_static("implicit", &Var::implicit, "n"_a)
      .def_static("outermost", &Var::outermost)
      .def("__str__", &Var::name)
      .def("__repr__", [](const Var& v) { return repr("Var '", v.name(), "'"); });

  nb::class_<RVar>(module, "RVar", nb::type<Operand>(), "One dimension of an RDom.")
      .def(nb::init<>())
      .def(nb::init<std::string>(), "name"_a)
      .def(nb::init<const RVar&>(), "domain"_a)
      .def("name", &RVar::name)
      .def("min", &RVar::min)
      .def("extent", &RVar::extent)
      .def("__repr__", [](const RVar& r) { return repr("RVar ", r); });

  hide_from_numpy(
      nb::class_<RDom>(module, "RDom", nb::type<Operand>(), "The points that an update visits.")
          .def(nb::init<>())
          .def(nb::init<const Region&, const std::string&>(), "region"_a, "name"_a = "")
          .def(nb::init<const OutputImageParam&>(), "image_param"_a)
          .def(nb::init<const Buffer<>&>(), "buffer"_a)
          .def_ro("x", &RDom::x)
          .def_ro("y", &RDom::y)
          .def_ro("z", &RDom::z)
          .def_ro("w", &RDom::w)
          .def("defined", &RDom::defined)
          .def("same_as", &RDom::same_as, "other"_a)
          .def("dimensions", &RDom::dimensions)
          .def("where", &RDom::where, "predicate"_a)
          .def("__len__", &RDom::dimensions)
          .def("__getitem__",
               [](const RDom& r, int d) {
                 if (d < 0 || d >= r.dimensions())
                   throw nb::key_error("the RDom has no such dimension");
                 return r[d];
               })
          .def("__iter__",
               [](const RDom& r) -> nb::typed<nb::iterator, RVar> {
                 return nb::iter(nb::cast(variables_of(r)));
               })
          .def("__repr__", [](const RDom& r) { return repr("RDom ", r); }));

  nb::class_<VarOrRVar>(module, "VarOrRVar", "The name of a loop.")
      .def(nb::init<const std::string&, bool>(), "name"_a, "is_rvar"_a)
      .def(nb::init<const VarOrRVar&>(), "var"_a)
      .def_ro("var", &VarOrRVar::var)
      .def_ro("rvar", &VarOrRVar::rvar)
      .def_ro("is_rvar", &VarOrRVar::is_rvar)
      .def("name", &VarOrRVar::name);
}

bool has_one_value(const FuncRef& call) {
  try {
    return call.size() == 1;
  } catch (const CompileError&) {
    return false; // It is not defined yet.
  }
}

/// `f[x] += e` is `f[x] = f[x] + e` to Python, which must work where `f[x]` has no one value.
void bind_updating_operator(nb::class_<FuncRef>& type, const Arithmetic& apply) {
  using Result = nb::typed<nb::object, Expr>;
  const auto method = [=]<typename Other>(const FuncRef& self, const Other& other) -> Result {
    if (has_one_value(self)) return nb::cast(apply(self, other));
    return nb::cast(Accumulation{self, apply.op, Tuple(Expr(other))});
  };
  const auto of_tuples = [=](const FuncRef& self, const Tuple& other) -> Result {
    if (other.size() == 1) return method(self, other[0]);
    return nb::cast(Accumulation{self, apply.op, other});
  };
  const std::string name = special(apply.name);
  type.def(
          name.c_str(), [=](const FuncRef& a, int b) { return method(a, b); }, nb::is_operator())
      .def(name.c_str(), of_tuples, nb::is_operator())
      .def(name.c_str(), [=](const FuncRef& a, Expr b) { return method(a, b); }, nb::is_operator());
}

void bind_calls(nb::module_& module) {
  const nb::class_<Accumulation> pending(module, "_Accumulation", nb::type<Operand>());
  nb::class_<FuncTupleElementRef>(module, "FuncTupleElementRef", nb::type<Operand>(),
                                  "One value of a Func that has several.")
      .def("index", &FuncTupleElementRef::index);

  nb::class_<FuncRef> call(module, "FuncRef", nb::type<Operand>(), "A Func with its arguments.");
  hide_from_numpy(call);
  for (const Arithmetic& apply : updating) bind_updating_operator(call, apply);
  call.def("size", &FuncRef::size)
      .def("__len__", &FuncRef::size)
      .def("__getitem__", &FuncRef::operator[])
      .def("__setitem__", [](const FuncRef& f, int index, const Expr& value) { f[index] = value; })
      .def("__iter__", [](const FuncRef& f) -> nb::typed<nb::iterator, Expr> {
        return nb::iter(nb::cast(Tuple(f).as_vector()));
      });
}

} // namespace

void bind_expressions(nb::module_& module) {
  bind_operand(module);
  bind_values(module);
  bind_variables(module);
  bind_calls(module);
}

} // namespace sylvite::python
