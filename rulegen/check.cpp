#include "rulegen/check.h"

#include "rulegen/parallel.h"
#include "rulegen/verdict_cache.h"
#include "verifier/fingerprint.h"
#include "verifier/order.h"
#include "verifier/shadow.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace sylvite::rulegen {

using namespace verifier;

namespace {

/// A type at which the rule is refuted says more than one at which it is unknown.
void judge_soundness(Prover& prover, Judgement& judgement) {
  for (const Instance& instance : judgement.rule->instances) {
    const Effort effort = judgement.culprit ? Effort::Quick : Effort::Full;
    Finding finding = check_soundness(prover, *judgement.file, instance, effort);
    if (finding.soundness == Soundness::Proved) continue;
    if (finding.soundness == Soundness::Unknown && judgement.culprit) continue;
    judgement.finding = std::move(finding);
    judgement.culprit = &instance;
    if (judgement.finding.soundness == Soundness::Refuted) return;
  }
}

void judge(Judgement& judgement, const VerdictCache& cache) {
  const RuleFile& file = *judgement.file;
  const Rule& rule = *judgement.rule;
  const std::string content = content_of(file, rule);
  // A prover for each rule keeps its verdict independent of the others, and of the threads.
  Prover prover;
  cache.once(soundness_fingerprint, content, [&] {
    judgement.was_cached = false;
    judge_soundness(prover, judgement);
    const auto is_dead = [&](const Instance& each) { return never_fires(prover, file, each); };
    if (judgement.is_proved() && std::ranges::all_of(rule.instances, is_dead)) {
      judgement.errors.emplace_back("never fires: its guard cannot hold, or a fold cannot fit");
    }
    return judgement.passes();
  });
  cache.once(order_fingerprint, content, [&] {
    return std::ranges::none_of(rule.instances, [&](const Instance& each) {
      return (judgement.order_violation = find_order_violation(file.set, each)).has_value();
    });
  });
  if (!judgement.errors.empty()) return;
  if (const Rule* earlier = find_shadowing_rule(prover, file, rule)) {
    judgement.errors.push_back(
        fmt::format("is shadowed: the rule on line {} always fires first", earlier->position.line));
  }
}

} // namespace

std::vector<Judgement> check(std::span<const RuleFile> files, const CheckOptions& options) {
  std::vector<Judgement> judgements;
  int number = 0;
  for (const RuleFile& file : files) {
    for (const Rule& rule : file.rules) {
      if (number++ % options.shard_count + 1 == options.shard) judgements.push_back({&file, &rule});
    }
  }
  const VerdictCache cache(options.cache);
  std::mutex progress;
  size_t done = 0;
  in_parallel(judgements.size(), options.jobs, [&](size_t index) {
    judge(judgements[index], cache);
    const std::scoped_lock lock(progress);
    if (options.on_progress) options.on_progress(++done, judgements.size());
  });
  return judgements;
}

} // namespace sylvite::rulegen
