// Judges rules: whether each is true, whether it obeys its order, and whether it can ever fire.
#pragma once

#include "verifier/soundness.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sylvite::rulegen {

struct CheckOptions {
  std::string cache; ///< A folder, or empty for none.
  int shard = 1;     ///< From 1 to `shard_count`.
  int shard_count = 1;
  unsigned jobs = 0; ///< 0 for one on each processor.
  /// Called as each rule is finished, by one thread at a time.
  std::function<void(size_t done, size_t total)> on_progress;
};

struct Judgement {
  const verifier::RuleFile* file = nullptr;
  const verifier::Rule* rule = nullptr;
  verifier::Finding finding{verifier::Soundness::Proved};
  const verifier::Instance* culprit =
      nullptr; ///< The one that the finding is about, unless proved.
  std::optional<std::string> order_violation;
  std::vector<std::string> errors;
  bool was_cached = true; ///< Whether its proof was.

  bool is_proved() const { return finding.soundness == verifier::Soundness::Proved; }
  bool passes() const { return is_proved() && !order_violation && errors.empty(); }
};

/// One judgement for each rule of the shard, in order. They point into the files.
std::vector<Judgement> check(std::span<const verifier::RuleFile> files,
                             const CheckOptions& options = {});

} // namespace sylvite::rulegen
