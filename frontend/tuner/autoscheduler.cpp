// `Pipeline::apply_autoscheduler`: finds a script or loads one, and applies it.
#include "codegen/target_support.h"
#include "frontend/definition.h"
#include "frontend/errors.h"
#include "frontend/lower_program.h"
#include "frontend/pipeline_contents.h"
#include "frontend/tuner/options.h"
#include "frontend/tuner/script/schedule_file.h"
#include "frontend/tuner/search/beam.h"
#include "frontend/tuner/search/descent.h"
#include "ir/core/large_stack.h"

#include <filesystem>

#include <unistd.h>

namespace sylvite {

using namespace tuner;

namespace {

constexpr int cores_of_another_machine = 8;

bool has_default_loops(const Function& function, const pipeline::Definition& definition) {
  const pipeline::StageSchedule& schedule = definition.tree.schedule;
  std::vector<std::string> order;
  for (size_t d = 0; definition.domain && d < definition.domain->dimensions.size(); ++d) {
    order.push_back(definition.domain->dimensions[d].name);
  }
  order.insert(order.end(), function.args.begin(), function.args.end());
  order.emplace_back(pipeline::outermost_loop);
  const auto position = [&](const pipeline::Loop& loop) {
    return std::ranges::find(order, loop.name);
  };
  const auto is_serial = [](const pipeline::Loop& loop) {
    return loop.kind == ir::LoopKind::Serial;
  };
  return schedule.transforms.empty() && schedule.prefetches.empty() &&
         !schedule.compute_with.level && definition.tree.specializations.empty() &&
         std::ranges::all_of(schedule.loops, is_serial) &&
         std::ranges::is_sorted(schedule.loops, {}, position);
}

void require_no_schedule(const pipeline::Program& program, SourceLocation site) {
  const Reach reach(program);
  for (const auto& function : reach.functions()) {
    const pipeline::FuncSchedule& schedule = function->schedule;
    const auto is_default = [&](const auto& definition) {
      return has_default_loops(*function, definition);
    };
    const auto is_folded = [](const auto& dimension) {
      return dimension.fold || dimension.storage_extent;
    };
    const bool is_in_loop =
        schedule.compute.level && schedule.compute.level->kind == pipeline::Level::Kind::Loop;
    if (std::ranges::all_of(function->definitions, is_default) && !is_in_loop &&
        !schedule.store.level && !schedule.hoist.level && !schedule.async &&
        std::ranges::is_sorted(schedule.storage_order) &&
        std::ranges::none_of(schedule.dimensions, is_folded)) {
      continue;
    }
    refuse(
        site, format("cannot schedule the pipeline: `{}` has a schedule already", function->name),
        "leave its directives out; in a generator, put them under `if (!using_autoscheduler())`");
  }
}

/// A search is too long to be lost at its end.
void require_folder(const std::string& path, SourceLocation site) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  if (std::error_code error; folder.empty() || is_directory(folder, error)) return;
  refuse(site,
         format("cannot save the schedule `{}`: there is no folder `{}`", path, folder.string()));
}

/// Raises the error, if there is one, that compiling the pipeline under the script would.
void check(const Script& script, const Original& original) {
  const Pipeline copy = original.copy();
  apply(script, copy, original.site);
  const pipeline::Program& program = Access::contents(copy)->program;
  lowering::lower(program, options_for(original.target));
}

Script replayed(const Original& original, const Fingerprint& fingerprint, const std::string& path) {
  Script script = load_schedule(path, fingerprint, original.site);
  try {
    check(script, original);
  } catch (const CompileError& error) {
    ir::fail({original.site,
              format("cannot load the schedule `{}`: it does not fit the pipeline", path),
              {error.what()},
              "tune the pipeline again, with `save_schedule`"});
  }
  return script;
}

/// The model's choices that the compiler accepts. It must accept the plain one.
std::vector<Candidate> predicted(const Candidate& plain, bool wants_all) {
  const Original& original = plain.algorithm().original;
  std::vector<Candidate> accepted;
  std::string refusal;
  for (Candidate& candidate :
       Descent(original.machine, InterruptScope::is_interrupted).explore(plain)) {
    try {
      if (accepted.empty()) check(candidate.script(), original);
      if (accepted.empty() || wants_all) accepted.push_back(std::move(candidate));
    } catch (const Error& error) {
      refusal = error.what();
    }
  }
  if (!accepted.empty()) return accepted;
  check(plain.script(), original);
  ir::warn({original.site,
            "the compiler refused the cost model's schedule, so a plain one stands in",
            {refusal}});
  return {plain};
}

bool is_this_machine(const Target& target) {
  const Target host = get_host_target();
  return target.arch == host.arch && target.os == host.os;
}

/// The inputs and outputs, and a copy of what is expected, leave room for the Funcs.
bool fits_in_memory(const Candidate& plain) {
  double bytes = 0;
  for (const Node& node : plain.graph().nodes) bytes += node.shape ? node.bytes * node.points() : 0;
  return 4 * bytes <
         static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Script tuned(const Original& original, const Options& options) {
  const Candidate plain(std::make_shared<Algorithm>(original, original.pipeline, Script()));
  if (options.budget_seconds == 0) return predicted(plain, false).front().script();

  Progress progress(original.pipeline.outputs()[0].name(), options.budget_seconds, options.quiet);
  const std::vector<Candidate> starts = predicted(plain, true);
  if (!is_this_machine(original.target)) {
    progress.say(format("code for `{}` cannot run here, so the cost model's choice stands",
                        original.target.to_string()));
  } else if (!fits_in_memory(plain)) {
    progress.say("the estimates are too large to run here, so the cost model's choice stands");
  } else {
    return search(plain, starts, options.seed, progress);
  }
  return starts.front().script();
}

} // namespace

AutoSchedulerResults Pipeline::apply_autoscheduler(const Target& target,
                                                   const AutoschedulerParams& params,
                                                   Internal::CallSite site) const {
  const Options options(params, site);
  const pipeline::Program& program = complete_contents_of(*this, site).program;
  codegen::require_support(target, site);
  require_folder(options.save_schedule, site);
  const int cores = options.parallelism > 0   ? options.parallelism
                    : is_this_machine(target) ? Internal::JITSharedRuntime::get_num_threads()
                                              : cores_of_another_machine;
  AutoSchedulerResults results{target, params};
  ir::run_on_large_stack([&] {
    require_no_schedule(program, site);
    const Fingerprint fingerprint(*this, target);
    const Original original(*this, target, cores, site);
    const Script script = options.load_schedule.empty()
                              ? tuned(original, options)
                              : replayed(original, fingerprint, options.load_schedule);
    if (!options.save_schedule.empty())
      save_schedule(options.save_schedule, script, fingerprint, site);
    results.schedule_source = tuner::apply(script, *this, site);
  });
  return results;
}

} // namespace sylvite
