// Binds the inputs of a pipeline: Param, ImageParam and the classes that describe them.
#include "frontend/python/bindings.h"
#include "frontend/python/numbers.h"

#include <cstring>

namespace sylvite::python {
namespace {

using Internal::Dimension;
using Name = const std::string&;

void set_value(Param<> param, nb::handle value) {
  const uint64_t bits = bits_of(value, param.type(), param.name());
  if (param.type().is_handle()) return param.set(reinterpret_cast<void*>(bits));
  visit_type(param.type(), [&]<typename T>(T typed) {
    std::memcpy(static_cast<void*>(&typed), &bits, sizeof typed);
    param.set(typed);
  });
}

Any value_of(const Param<>& param) {
  if (param.type().is_handle()) return nb::cast(reinterpret_cast<uintptr_t>(param.get<void*>()));
  return visit_type(param.type(), [&]<typename T>(T) {
    const T value = param.get<T>();
    return number_at(&value, param.type());
  });
}

void make_param(Param<>* self, Type type, Name name, nb::handle value) {
  const Param<> param(type, name);
  if (!value.is_none()) set_value(param, value);
  new (self) Param<>(param);
}

void bind_param(nb::module_& module) {
  using Number = nb::typed<nb::handle, double>;
  nb::class_<Param<>>(module, "Param", nb::type<Operand>(), "A scalar input.")
      .def(
          "__init__",
          [](Param<>* self, Type type, Name name, Number value) {
            make_param(self, type, name, value);
          },
          "type"_a, "name"_a = "", "value"_a.none() = nb::none())
      .def(
          "__init__",
          [](Param<>* self, Type type, Number value) { make_param(self, type, "", value); },
          "type"_a, "value"_a)
      .def("name", &Param<>::name)
      .def("type", &Param<>::type)
      .def(
          "set", [](const Param<>& p, Number value) { set_value(p, value); }, "value"_a)
      .def("get", value_of)
      .def(
          "set_estimate",
          [](Param<>& p, Number value) {
            if (!is_number(value)) throw nb::next_overload();
            p.set_estimate(exact_literal_of(value));
          },
          "value"_a)
      .def("set_range", sited<Param<>>(&Param<>::set_range), "min"_a.none(), "max"_a.none())
      .def("set_min_value", sited<Param<>>(&Param<>::set_min_value), "min"_a.none())
      .def("set_max_value", sited<Param<>>(&Param<>::set_max_value), "max"_a.none())
      .def("min_value", &Param<>::min_value)
      .def("max_value", &Param<>::max_value)
      .def("parameter", [](const Param<>& p) { return p.parameter(); })
      .def("__repr__", [](const Param<>& p) {
        return repr("Param '", p.name(), "' type ", to_string(p.type()));
      });
}

void bind_dimension(nb::module_& module) {
  nb::class_<Dimension>(module, "Dimension",
                        "One dimension of an input or an output. None removes a constraint.")
      .def("min", &Dimension::min)
      .def("max", &Dimension::max)
      .def("extent", &Dimension::extent)
      .def("stride", &Dimension::stride)
      .def("set_min", sited(&Dimension::set_min), "min"_a.none())
      .def("set_extent", sited(&Dimension::set_extent), "extent"_a.none())
      .def("set_stride", sited(&Dimension::set_stride), "stride"_a.none())
      .def("set_bounds", sited(&Dimension::set_bounds), "min"_a.none(), "extent"_a.none())
      .def("set_estimate", sited(&Dimension::set_estimate), "min"_a, "extent"_a)
      .def("dim", sited(&Dimension::dim), "dimension"_a);
}

std::string describe_image(const char* kind, const OutputImageParam& image) {
  if (!image.defined()) return repr(kind, " ", kind, "()");
  return repr(kind, " '", image.name(), "', dims: ", image.dimensions(),
              ", type: ", to_string(image.type()));
}

void bind_images(nb::module_& module) {
  using Image = OutputImageParam;
  nb::class_<Image>(module, "OutputImageParam", "A buffer whose shape is known only at run time.")
      .def(nb::init<>())
      .def("defined", &Image::defined)
      .def("name", sited(&Image::name))
      .def("type", sited(&Image::type))
      .def("dimensions", sited(&Image::dimensions))
      .def("dim", sited(&Image::dim), "dimension"_a)
      .def("left", sited(&Image::left))
      .def("right", sited(&Image::right))
      .def("top", sited(&Image::top))
      .def("bottom", sited(&Image::bottom))
      .def("width", sited(&Image::width))
      .def("height", sited(&Image::height))
      .def("channels", sited(&Image::channels))
      .def("host_alignment", sited(&Image::host_alignment))
      .def("set_host_alignment", sited(&Image::set_host_alignment), "bytes"_a, chained)
      .def("set_estimates", sited(&Image::set_estimates), "estimates"_a, chained)
      .def("store_in", sited(&Image::store_in), "memory_type"_a, chained)
      .def("parameter", [](const Image& image) { return image.parameter(); })
      .def("__repr__",
           [](const Image& image) { return describe_image("OutputImageParam", image); });

  nb::class_<ImageParam, Image> input(module, "ImageParam", "An input image.");
  bind_wrappers(input);
  input.def(nb::init<>())
      .def(nb::init<Type, int, Name>(), "type"_a, "dimensions"_a, "name"_a = "")
      .def("set", sited(&ImageParam::set), "buffer"_a)
      .def("get", sited(&ImageParam::get))
      .def("reset", sited(&ImageParam::reset))
      .def("trace_loads", sited(&ImageParam::trace_loads))
      .def("add_trace_tag", sited(&ImageParam::add_trace_tag), "trace_tag"_a, chained)
      .def("__getitem__",
           [](const ImageParam& image, const Coordinates& at) { return image(at.values); })
      .def("__repr__", [](const ImageParam& image) { return describe_image("ImageParam", image); });
}

/// Halide's spelling of what `as_param` and `as_image` offer.
void bind_constraints(nb::class_<Parameter>& type) {
  using Self = const Parameter&;
  using Constrain = Dimension (Dimension::*)(const Expr&, CallSite);
  for (const auto& [name, method] :
       {std::pair<const char*, Constrain>{"set_min_constraint", &Dimension::set_min},
        {"set_extent_constraint", &Dimension::set_extent},
        {"set_stride_constraint", &Dimension::set_stride}}) {
    type.def(
        name, [set = method](Self p, int d, Expr e) { (p.as_image().dim(d).*set)(e, {}); }, "dim"_a,
        "expr"_a.none());
  }
  type.def("min_value", [](Self p) { return p.as_param().min_value(); })
      .def("max_value", [](Self p) { return p.as_param().max_value(); })
      .def(
          "set_min_value", [](Self p, Expr e) { p.as_param().set_min_value(e); }, "expr"_a)
      .def(
          "set_max_value", [](Self p, Expr e) { p.as_param().set_max_value(e); }, "expr"_a)
      .def(
          "set_estimate", [](Self p, Expr e) { p.as_param().set_estimate(e); }, "expr"_a)
      .def("host_alignment", [](Self p) { return p.as_image().host_alignment(); })
      .def(
          "set_host_alignment", [](Self p, int n) { p.as_image().set_host_alignment(n); },
          "bytes"_a);
}

void bind_parameter(nb::module_& module) {
  nb::class_<Parameter> type(module, "Parameter", "A Param or an ImageParam, of either kind.");
  bind_constraints(type);
  type.def(nb::init<>())
      .def(nb::init<const Parameter&>(), "p"_a)
      .def(nb::init<Type, bool, int, Name>(), "type"_a, "is_buffer"_a, "dimensions"_a,
           "name"_a = "")
      .def("defined", &Parameter::defined)
      .def("same_as", &Parameter::same_as, "other"_a)
      .def("name", sited(&Parameter::name))
      .def("type", sited(&Parameter::type))
      .def("dimensions", sited(&Parameter::dimensions))
      .def("is_buffer", sited(&Parameter::is_buffer))
      .def("buffer", sited(&Parameter::buffer))
      .def("set_buffer", sited(&Parameter::set_buffer), "buffer"_a)
      .def("scalar", [](const Parameter& p) { return value_of(p.as_param()); })
      .def(
          "set_scalar",
          [](const Parameter& p, nb::typed<nb::handle, double> value) {
            set_value(p.as_param(), value);
          },
          "value"_a)
      .def("as_param", sited(&Parameter::as_param))
      .def("as_image", sited(&Parameter::as_image))
      .def("__repr__", [](const Parameter& p) {
        return p.defined() ? repr("Parameter '", p.name(), "' type ", to_string(p.type()))
                           : repr("Parameter");
      });
}

void bind_arguments(nb::module_& module) {
  nb::class_<ArgumentEstimates>(module, "ArgumentEstimates")
      .def(nb::init<>())
      .def_rw("scalar_def", &ArgumentEstimates::scalar_def)
      .def_rw("scalar_min", &ArgumentEstimates::scalar_min)
      .def_rw("scalar_max", &ArgumentEstimates::scalar_max)
      .def_rw("scalar_estimate", &ArgumentEstimates::scalar_estimate)
      .def_rw("buffer_estimates", &ArgumentEstimates::buffer_estimates);

  nb::class_<Argument>(module, "Argument", "An input or an output of a compiled pipeline.")
      .def(nb::init<>())
      .def(nb::init<const Argument&>(), "input"_a)
      .def_rw("name", &Argument::name)
      .def_rw("kind", &Argument::kind)
      .def_rw("type", &Argument::type)
      .def_rw("dimensions", &Argument::dimensions)
      .def_rw("argument_estimates", &Argument::argument_estimates);

  nb::class_<ExternFuncArgument>(module, "ExternFuncArgument")
      .def(nb::init<>())
      .def(nb::init<const ExternFuncArgument&>(), "value"_a)
      .def("defined", &ExternFuncArgument::defined)
      .def("is_expr", &ExternFuncArgument::is_expr)
      .def("is_func", &ExternFuncArgument::is_func)
      .def("is_buffer", &ExternFuncArgument::is_buffer)
      .def("is_image_param", &ExternFuncArgument::is_image_param);
}

} // namespace

void bind_parameters(nb::module_& module) {
  bind_param(module);
  bind_dimension(module);
  bind_images(module);
  bind_parameter(module);
  bind_arguments(module);
}

} // namespace sylvite::python
