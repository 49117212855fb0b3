// What `Pipeline::apply_autoscheduler` is asked, and what it answers.
#pragma once

#include <sylvite/expr.h>
#include <sylvite/target.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace sylvite {

/// Which autoscheduler to use, if any, and its options, as in `{"Sylvite", {{"seed", "7"}}}`.
struct AutoschedulerParams {
  AutoschedulerParams() = default;
  AutoschedulerParams(std::string name, std::map<std::string, std::string> extra = {})
      : name(std::move(name)), extra(std::move(extra)) {}

  /// As on a generator's command line.
  std::string to_string() const;

  std::string name;
  std::map<std::string, std::string> extra;
};

struct AutoSchedulerResults {
  Target target;
  AutoschedulerParams autoscheduler_params;
  std::string schedule_source;        ///< C++ statements that give `pipeline` the same schedule.
  std::vector<uint8_t> featurization; ///< Always empty.
};

/// Accepts the libraries of Halide's autoschedulers, which need no loading here, and no others.
void load_plugin(const std::string& library, Internal::CallSite site = {});

} // namespace sylvite
