// The JSON form of a judgement, which report.h declares.
#include "rulegen/report.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace sylvite::rulegen {

using namespace verifier;
using Json = nlohmann::ordered_json;

namespace {

Json json_of(const ir::Scalar& value) {
  if (value.type.is_bool()) return value.integer != 0;
  if (value.type.is_floating()) {
    return std::isfinite(value.floating) ? Json(value.floating) : Json(ir::to_string(value));
  }
  if (ir::types::i64.can_store(value.integer)) return static_cast<int64_t>(value.integer);
  if (ir::types::u64.can_store(value.integer)) return static_cast<uint64_t>(value.integer);
  return ir::to_string(value);
}

Json json_of(std::span<const Shown> values) {
  Json object = Json::object();
  for (const auto& [label, value] : values) {
    Json lanes = Json::array();
    for (const ir::Scalar& lane : value.value_or(ir::Value{})) lanes.push_back(json_of(lane));
    object[label] = !value ? Json("unspecified") : lanes.size() == 1 ? lanes[0] : lanes;
  }
  return object;
}

} // namespace

std::string to_json(const Judgement& judgement) {
  const Rule& rule = *judgement.rule;
  const bool is_refuted = judgement.finding.soundness == Soundness::Refuted;
  Json object{{"file", judgement.file->path},
              {"line", rule.position.line},
              {"name", rule.name.empty() ? Json() : Json(rule.name)},
              {"soundness", judgement.is_proved() ? "proved"
                            : is_refuted          ? "refuted"
                                                  : "unknown"},
              {"order", judgement.order_violation ? "violates" : "decreases"}};
  if (judgement.culprit) object["type"] = ir::to_string(judgement.culprit->type);
  if (is_refuted) {
    object["counterexample"] = json_of(judgement.finding.counterexample.inputs);
    object["values"] = json_of(judgement.finding.counterexample.sides);
  }
  if (judgement.order_violation) object["measure"] = *judgement.order_violation;
  if (!judgement.errors.empty()) object["errors"] = judgement.errors;
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace sylvite::rulegen
