#include "fuzz/judge.h"

#include "frontend/access.h"
#include "fuzz/emulator.h"
#include "fuzz/images.h"
#include "ir/pipeline/interpreter.h"

#include <sylvite/serialization.h>

#include <fmt/format.h>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <iostream>
#include <sstream>
#include <system_error>

namespace sylvite::fuzz {
namespace {

using Kind = Verdict::Kind;

// The instrumented compiler is mostly unoptimised.
#ifdef __SANITIZE_ADDRESS__
constexpr int slowdown = 20;
#else
constexpr int slowdown = 1;
#endif

constexpr int seconds_to_interpret = 1;
constexpr int seconds_to_compile = 20 * slowdown;
constexpr int seconds_to_run = 2;
constexpr int seconds_to_deadlock = 120 * slowdown;

/// What a child tells its parent, in memory that they share.
struct Report {
  enum class Phase : uint8_t { Interpreting, Compiling, Running, Finished };

  Phase phase = Phase::Interpreting;
  Kind kind = Kind::Agrees;
  std::array<char, 2000> detail{};
};

/// More than the interpreter reads in nearly every case.
const Buffer<uint8_t>& whole_input() {
  static const Buffer<uint8_t> input(image<uint8_t>({-256, -256}, {512, 512}, WatchedEnd::End));
  return input;
}

/// A case, built through the public API.
struct Built {
  Built(const Case& trial, Purpose purpose) {
    define(trial, objects, purpose);
    for (const std::string& name : trial.outputs) outputs.push_back(objects.func(name));
  }

  Pipeline scheduled(const Case& trial) {
    for (const Directive& directive : trial.directives) directive.apply(objects);
    return outputs;
  }

  /// Sets the parameters, and makes a buffer for each component of each output.
  std::vector<Buffer<>> prepare(const Run& run, WatchedEnd end) {
    objects.p.set(run.p);
    objects.q.set(run.q);
    objects.tile.set(Buffer<int16_t>(tile_image(end)));
    std::vector<Buffer<>> buffers;
    for (const Func& output : outputs) {
      for (const Type type : output.types()) {
        buffers.emplace_back(guarded_buffer(type, run.mins, run.extents, end));
      }
    }
    return buffers;
  }

  Objects objects;
  std::vector<Func> outputs;
};

/// Empty if the algorithm has no one right result.
std::vector<Buffer<>> interpret(Built& built, const Run& run) {
  std::vector<Buffer<>> buffers = built.prepare(run, WatchedEnd::End);
  built.objects.input.set(whole_input());
  pipeline::Program program;
  for (const Func& output : built.outputs) {
    program.outputs.push_back(Internal::Access::function(output));
  }
  std::vector<halide_buffer_t*> raw;
  for (Buffer<>& buffer : buffers) raw.push_back(buffer.raw_buffer());
  if (pipeline::interpret(program, raw)) buffers.clear();
  return buffers;
}

template <WatchedEnd End>
void* guarded_malloc(JITUserContext*, size_t bytes) {
  return allocate_guarded(bytes, heap_alignment, End);
}

void realize(Pipeline& pipeline, ImageParam& input, std::vector<Buffer<>>& buffers, WatchedEnd end,
             const Target& target) {
  input.reset();
  pipeline.infer_input_bounds(Realization(buffers), target);
  if (const Buffer<> needed = input.get(); needed.defined()) {
    input.set(Buffer<uint8_t>(input_image(*needed.raw_buffer(), end)));
  }
  JITHandlers& handlers = pipeline.jit_handlers();
  handlers.custom_malloc =
      end == WatchedEnd::End ? guarded_malloc<WatchedEnd::End> : guarded_malloc<WatchedEnd::Start>;
  handlers.custom_free = [](JITUserContext*, void* block) { free_guarded(block); };
  pipeline.realize(Realization(buffers), target);
}

ir::Scalar element(const Buffer<>& buffer, size_t index) {
  const Type type = buffer.type();
  uint64_t bits = 0;
  std::memcpy(&bits, buffer.raw_buffer()->host + index * type.bytes(), type.bytes());
  const ir::Kind kind = type.is_float() ? ir::Kind::Float
                        : type.is_int() ? ir::Kind::Int
                                        : ir::Kind::UInt;
  return ir::Scalar::of_bits({kind, static_cast<uint8_t>(type.bits())}, bits);
}

/// The two zeros of a float count as one value.
std::optional<std::string> first_difference(const Buffer<>& actual, const Buffer<>& expected) {
  for (size_t index = 0; index < actual.number_of_elements(); ++index) {
    const ir::Scalar a = element(actual, index);
    const ir::Scalar b = element(expected, index);
    if (a.integer == b.integer && a.floating == b.floating) continue;
    std::vector<int> point;
    for (int at = 0, rest = static_cast<int>(index); at < actual.dimensions(); ++at) {
      point.push_back(actual.dim(at).min() + rest % actual.dim(at).extent());
      rest /= actual.dim(at).extent();
    }
    return fmt::format("({}) is {}, not {}", fmt::join(point, ", "), to_string(a), to_string(b));
  }
  return std::nullopt;
}

/// Counts from now, to within a second.
void limit_processor_time(int seconds) {
  const rlimit limit{static_cast<rlim_t>(std::clock() / CLOCKS_PER_SEC + seconds), RLIM_INFINITY};
  setrlimit(RLIMIT_CPU, &limit);
}

std::string lowered_text(Pipeline pipeline, const Target& target) {
  std::ostringstream text;
  text << pipeline.compile_to_module(pipeline.infer_arguments(), "fuzz", target);
  return text.str();
}

/// What goes wrong, if anything, when a pipeline that compiles is saved and loaded.
std::optional<std::string> round_trip_fault(const Pipeline& pipeline, const Target& target) {
  try {
    std::vector<uint8_t> bytes;
    serialize_pipeline(pipeline, bytes);
    if (lowered_text(deserialize_pipeline(bytes), target) == lowered_text(pipeline, target))
      return std::nullopt;
    return "once it is saved and loaded, it lowers differently";
  } catch (const CompileError& error) {
    return error.what();
  }
}

/// The reports must cope with whatever compiles. The page costs a second compilation, and so only
/// some cases get one.
void write_reports(const Case& trial, Pipeline& pipeline, const Target& target) {
  const bool has_page = trial.definitions.size() % 4 == 0;
  pipeline.compile_to(
      {{has_page ? OutputFileType::stmt_html : OutputFileType::remarks, "/dev/null"}},
      pipeline.infer_arguments(), "fuzz", target);
}

Verdict compare(const Case& trial, const Target& target, const Emulator* emulator,
                Judge::Scope scope, Report& report) {
  limit_processor_time(seconds_to_interpret);
  Built reference(trial, Purpose::Interpreting);
  std::vector<std::vector<Buffer<>>> expected;
  for (const Run& run : trial.runs) {
    expected.push_back(interpret(reference, run));
    if (expected.back().empty()) return {Kind::Discarded};
  }

  limit_processor_time(seconds_to_compile);
  report.phase = Report::Phase::Compiling;
  Built built(trial, Purpose::Compiling);
  Pipeline pipeline = built.scheduled(trial);
  emulator ? emulator->compile(pipeline, built.objects) : pipeline.compile_jit(target);
  if (scope == Judge::Scope::Everything) {
    if (const auto fault = round_trip_fault(pipeline, target))
      return {Kind::UnexpectedError, *fault};
    write_reports(trial, pipeline, target);
  }

  limit_processor_time(seconds_to_run);
  report.phase = Report::Phase::Running;
  const bool may_fail = std::any_of(trial.directives.begin(), trial.directives.end(),
                                    [](const Directive& directive) { return directive.may_fail; });
  std::optional<Answers> answers;
  if (emulator) answers = emulator->run(trial.runs);
  Verdict verdict{Kind::Refused};
  for (size_t at = 0; at < trial.runs.size(); ++at) {
    for (const WatchedEnd end : watched_ends) try {
        std::vector<Buffer<>> actual = built.prepare(trial.runs[at], end);
        answers ? answers->read(actual)
                : realize(pipeline, built.objects.input, actual, end, target);
        for (size_t output = 0; output < actual.size(); ++output) {
          if (const auto difference = first_difference(actual[output], expected[at][output])) {
            return {Kind::WrongValue, fmt::format("output {} at {}", output, *difference)};
          }
        }
        verdict.kind = Kind::Agrees;
      } catch (const RuntimeError& error) {
        if (!may_fail) throw;
        verdict.detail = error.what();
      }
  }
  return verdict;
}

[[noreturn]] void be_child(const std::function<Verdict()>& work, Report& report) {
  alarm(seconds_to_deadlock);
  close(STDERR_FILENO); // Shrinking makes many programs that deserve a warning.
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  Verdict verdict;
  try {
    verdict = work();
  } catch (const CompileError& error) {
    verdict = {Kind::Refused, error.what()};
  } catch (const std::exception& error) {
    verdict = {Kind::UnexpectedError, error.what()};
  }
  report.kind = verdict.kind;
  verdict.detail.copy(report.detail.data(), report.detail.size() - 1);
  report.phase = Report::Phase::Finished;
  _exit(0);
}

Verdict verdict_of(const Report& report, int status) {
  if (report.phase == Report::Phase::Finished) return {report.kind, report.detail.data()};
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const bool timed_out = signal == SIGXCPU || signal == SIGALRM;
  if (timed_out && report.phase == Report::Phase::Interpreting) return {Kind::Discarded};
  if (signal == SIGXCPU && report.phase == Report::Phase::Running) return {Kind::TooSlow};
  constexpr std::array phases{"interpreting", "compiling", "running"};
  return {timed_out ? Kind::Hang : Kind::Crash,
          fmt::format("signal {} while {}", signal, phases.at(static_cast<size_t>(report.phase)))};
}

} // namespace

const char* name_of(Kind kind) {
  constexpr std::array names{"agree",       "discarded",        "too slow", "refused",
                             "wrong value", "unexpected error", "crash",    "hang"};
  return names.at(static_cast<size_t>(kind));
}

Judge::Judge(const Target& target, bool optimizes, Scope scope) : target_(target), scope_(scope) {
  setenv("SYLVITE_DEBUG", optimizes ? "validate" : "validate,unoptimized", 0);
  whole_input();
  const Var x;
  lambda(x, x).realize({1});
  if (target.arch != get_host_target().arch) emulator_ = std::make_shared<Emulator>(target);
}

Verdict Judge::operator()(const Case& trial) const {
  void* const shared =
      mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  Report& report = *new (shared) Report;
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0)
    be_child([&] { return compare(trial, target_, emulator_.get(), scope_, report); }, report);
  int status = 0;
  waitpid(child, &status, 0);
  Verdict verdict = verdict_of(report, status);
  munmap(shared, sizeof(Report));
  return verdict;
}

void Judge::print_lowered(const Case& trial) const {
  std::cout << lowered_text(Built(trial, Purpose::Compiling).scheduled(trial), target_)
            << std::flush;
}

} // namespace sylvite::fuzz
