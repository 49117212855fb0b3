// Binds what `apply_autoscheduler` takes and gives.
#include "frontend/python/bindings.h"

#include <nanobind/stl/map.h>

namespace sylvite::python {
namespace {

using Options = nb::typed<nb::dict, std::string, nb::object>;

/// A value may be a number, a bool or a path as well as a string.
void construct(AutoschedulerParams* params, const std::string& name, const Options& extra) {
  std::map<std::string, std::string> texts;
  for (const auto& [key, value] : extra) {
    texts[nb::str(key).c_str()] = nb::isinstance<nb::bool_>(value)
                                      ? std::to_string(nb::cast<bool>(value))
                                      : nb::str(value).c_str();
  }
  new (params) AutoschedulerParams(name, texts);
}

} // namespace

void bind_autoscheduler(nb::module_& module) {
  nb::class_<AutoschedulerParams>(module, "AutoschedulerParams")
      .def("__init__", construct, "name"_a = "", "extra"_a = nb::dict())
      .def_rw("name", &AutoschedulerParams::name)
      .def_rw("extra", &AutoschedulerParams::extra)
      .def("__str__", &AutoschedulerParams::to_string);

  nb::class_<AutoSchedulerResults>(module, "AutoSchedulerResults")
      .def(nb::init<>())
      .def_rw("target", &AutoSchedulerResults::target)
      .def_rw("autoscheduler_params", &AutoSchedulerResults::autoscheduler_params)
      .def_rw("schedule_source", &AutoSchedulerResults::schedule_source)
      .def_rw("featurization", &AutoSchedulerResults::featurization);

  module.def("load_plugin", [](const std::string& library) { load_plugin(library); }, "lib_name"_a);
}

} // namespace sylvite::python
