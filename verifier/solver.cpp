#include "verifier/solver.h"

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <thread>
#include <utility>

namespace sylvite::verifier {

using namespace ir;

/// Parts of Z3 do not count their work. This interrupts a query that has had a lot of processor
/// time, which unlike the time on the wall does not grow when the machine is busy.
class Solver::Watchdog {
public:
  explicit Watchdog(z3::context& context) {
    pthread_getcpuclockid(pthread_self(), &clock_);
    thread_ = std::jthread([this, &context](const std::stop_token& stop) { watch(context, stop); });
  }

  void start() { deadline_ = seconds() + patience_in_seconds; }
  /// Returns whether the query was interrupted.
  bool finish() { return deadline_.exchange(never) < seconds(); }

private:
  static constexpr time_t patience_in_seconds = 60;
  static constexpr time_t never = std::numeric_limits<time_t>::max();

  time_t seconds() const {
    timespec now{};
    clock_gettime(clock_, &now);
    return now.tv_sec;
  }

  void watch(z3::context& context, const std::stop_token& stop) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (!sleep.wait_for(lock, stop, std::chrono::seconds(1),
                           [&] { return stop.stop_requested(); })) {
      if (deadline_ < seconds()) context.interrupt();
    }
  }

  clockid_t clock_{};
  std::atomic<time_t> deadline_ = never;
  std::jthread thread_;
};

namespace {

z3::tactic tactic_of(z3::context& context, Procedure procedure) {
  const auto named = [&](const char* name) { return z3::tactic(context, name); };
  switch (procedure) {
  case Procedure::Simplex:
  case Procedure::NewSimplex: return named("smt");
  case Procedure::RealAlgebra: return named("qfnra-nlsat");
  case Procedure::BitBlasting: return named("qfbv");
  case Procedure::FloatBlasting: return named("qffp");
  }
  throw Unsupported{};
}

/// Of the whole context. It may wrap.
unsigned work_in(const z3::stats& statistics) {
  for (unsigned i = 0; i < statistics.size(); ++i) {
    if (statistics.key(i) != "rlimit count") continue;
    return statistics.is_uint(i) ? statistics.uint_value(i)
                                 : static_cast<uint64_t>(statistics.double_value(i));
  }
  return 0;
}

Integer integer_of(const std::string& digits) {
  unsigned __int128 magnitude = 0;
  for (const char digit : digits) magnitude = digit == '-' ? 0 : 10 * magnitude + (digit - '0');
  return static_cast<Integer>(digits.starts_with('-') ? -magnitude : magnitude);
}

Scalar scalar_of(const z3::expr& value, Type type) {
  constexpr int decimal_places = 20;
  if (value.is_bool()) return Scalar::of(type, value.is_true());
  if (value.is_real()) {
    return Scalar::of_float(type,
                            std::strtod(value.get_decimal_string(decimal_places).c_str(), nullptr));
  }
  std::string digits;
  value.is_numeral(digits);
  const Integer number = integer_of(digits);
  if (value.is_int()) return Scalar::of(type, number);
  if (!type.is_exact()) return Scalar::of_bits(type, static_cast<uint64_t>(number));
  const unsigned spare_bits = 128 - value.get_sort().bv_size();
  return Scalar::of(type, number << spare_bits >> spare_bits);
}

} // namespace

Solver::Solver() = default;
Solver::~Solver() = default;

Answer Solver::solve(const Problem& problem, const Encoding& encoding, Procedure procedure,
                     unsigned work) {
  for (const z3::expr constraint : encoding.constraints) {
    if (constraint.is_false()) return {z3::unsat};
  }
  z3::params settings(context_);
  settings.set("rlimit", work);
  settings.set("ctrl_c", false);
  if (procedure == Procedure::Simplex) settings.set("arith.solver", 2U);
  z3::solver solver = tactic_of(context_, procedure).mk_solver();
  solver.set(settings);
  solver.add(encoding.constraints);

  if (!watchdog_) watchdog_ = std::make_unique<Watchdog>(context_);
  watchdog_->start();
  const Z3_lbool outcome = Z3_solver_check(context_, solver);
  if (watchdog_->finish()) throw Stalled{};
  const unsigned work_before = std::exchange(work_so_far_, work_in(solver.statistics()));
  Answer answer{z3::to_check_result(outcome), work_so_far_ - work_before};
  if (answer.result != z3::sat) return answer;

  const z3::model model = solver.get_model();
  for (const z3::expr variable : encoding.variables) {
    const Type type = problem.variables[answer.model.size()]->type;
    answer.model.push_back(scalar_of(model.eval(variable, true), type));
  }
  return answer;
}

} // namespace sylvite::verifier
