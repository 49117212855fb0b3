#include "rulegen/report.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::rulegen {

using namespace verifier;

namespace {

std::string_view line_of(std::string_view source, int number) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  for (; number > 1; --number) {
    source.remove_prefix(std::min(source.find_first_of("\r\n"), source.size()));
    source.remove_prefix(source.starts_with("\r\n") ? 2 : std::min<size_t>(source.size(), 1));
  }
  return source.substr(0, source.find_first_of("\r\n"));
}

std::string to_string(const std::optional<ir::Value>& value) {
  if (!value) return "unspecified";
  std::string text;
  for (const ir::Scalar& lane : *value) text += (text.empty() ? "" : ", ") + ir::to_string(lane);
  return value->size() == 1 ? text : "[" + text + "]";
}

std::string to_string(std::span<const Shown> values) {
  std::string text;
  for (const auto& [label, value] : values) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", label, to_string(value));
  }
  return text;
}

/// As in `i8`, or `i8 with min, max`.
std::string to_string(const Instance& instance) {
  std::string text = ir::to_string(instance.type);
  std::string_view separator = " with ";
  for (const ir::Op op : instance.operators) {
    if (op == ir::Op::Query || op == ir::Op::Call) continue;
    text += fmt::format("{}{}", std::exchange(separator, ", "), ir::info(op).name);
  }
  return text;
}

std::string complaint(const Judgement& judgement, const std::string& predicate) {
  return diagnostic(*judgement.file, judgement.rule->position, "error",
                    title_of(*judgement.rule) + " " + predicate);
}

} // namespace

std::string diagnostic(const RuleFile& file, ir::TextPosition position, std::string_view severity,
                       std::string_view message) {
  constexpr size_t longest_line_shown = 1000;
  std::string heading = fmt::format("{}:{}:{}: {}: {}\n", file.path, position.line, position.column,
                                    severity, message);
  const std::string_view line = line_of(file.source, position.line);
  if (line.size() > longest_line_shown) return heading;
  std::string indent(line.substr(0, std::max(position.column, 1) - 1));
  std::ranges::replace_if(indent, [](char letter) { return letter != '\t'; }, ' ');
  return fmt::format("{}{}\n{}^\n", heading, line, indent);
}

std::string describe_faults(const RuleFile& file) {
  constexpr size_t most_shown = 1000;
  std::string text;
  for (size_t shown = 0; const Fault& fault : file.faults) {
    if (shown++ == most_shown) {
      return text +
             fmt::format("{}: and {} more errors\n", file.path, file.faults.size() - most_shown);
    }
    text += diagnostic(file, fault.position, "error", fault.message);
  }
  return text;
}

std::string title_of(const Rule& rule) {
  return rule.name.empty() ? "the rule" : fmt::format("rule `{}`", rule.name);
}

std::string describe_soundness(const Judgement& judgement) {
  if (judgement.is_proved()) return {};
  const std::string instance = to_string(*judgement.culprit);
  if (judgement.finding.soundness == Soundness::Unknown) {
    return complaint(judgement, "is neither proved nor refuted for " + instance) +
           "  help: state it for fewer types, with a stronger guard, or as simpler rules\n";
  }
  const Counterexample& example = judgement.finding.counterexample;
  std::string text = complaint(judgement, "is false for " + instance);
  if (!example.inputs.empty()) text += "  counterexample: " + to_string(example.inputs) + "\n";
  return text + "  gives: " + to_string(example.sides) + "\n";
}

std::string describe(const Judgement& judgement) {
  std::string text = describe_soundness(judgement);
  if (judgement.order_violation) {
    text += complaint(judgement, "violates the order: " + *judgement.order_violation);
  }
  for (const std::string& error : judgement.errors) text += complaint(judgement, error);
  return text;
}

std::string summarize(std::span<const Judgement> judgements, size_t fault_count) {
  const auto count = [&](auto test) { return std::ranges::count_if(judgements, test); };
  const auto count_of = [&](Soundness soundness) {
    return count([&](const Judgement& each) { return each.finding.soundness == soundness; });
  };
  std::string text =
      fmt::format("{} of {} rules proved", count_of(Soundness::Proved), judgements.size());
  const auto mention = [&](auto number, std::string_view what) {
    if (number != 0) text += fmt::format(", {} {}", number, what);
  };
  if (const auto cached = count(&Judgement::was_cached))
    text += fmt::format(" ({} cached)", cached);
  mention(count_of(Soundness::Refuted), "refuted");
  mention(count_of(Soundness::Unknown), "unknown");
  mention(count([](const Judgement& each) { return each.order_violation.has_value(); }),
          "against the order");
  mention(count([](const Judgement& each) { return !each.errors.empty(); }), "unable to fire");
  mention(fault_count, "not understood");
  return text;
}

} // namespace sylvite::rulegen
