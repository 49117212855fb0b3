// Fuzzes saved pipelines. One is refused, or else it can be saved again, and lowering it raises at
// most a CompileError. An input is a document, which is given a true header.
#include "parsers/document_mutator.h"
#include "parsers/entry.h"
#include "serialization/samples.h"

namespace sylvite::testing {
namespace {

/// Small ones run faster than the samples, and a mutation is likelier to meet each of their parts.
std::vector<Pipeline> small_pipelines() {
  const Var x("x"), y("y"), inner("inner");
  const ImageParam input(UInt(8), 1, "input");
  const RDom r(0, 8, "r");
  Func scale("scale"), window("window"), first("first"), second("second"), counts("counts");
  scale(x) = input(x) * Param<uint8_t>("gain");
  window(x) = scale(x - 1) + scale(x + 1);
  scale.store_root().compute_at(window, x);
  window.split(x, x, inner, 4).vectorize(inner);
  first(x, y) = x + y;
  second(x, y) = {x * 0.5F, x < y};
  second.compute_with(first, y);
  counts(x) = 0;
  counts(input(r)) += 1;
  counts.update().atomic().parallel(r);
  return {window, Pipeline({first, second}), counts};
}

std::string text_of(const Bytes& bytes) {
  return {bytes.begin(), bytes.end()};
}

} // namespace

nlohmann::json decode(const std::string& input) {
  return nlohmann::json::from_msgpack(input);
}

std::string encode(const nlohmann::json& document) {
  return text_of(nlohmann::json::to_msgpack(document));
}

std::vector<std::string> seeds() {
  std::vector<Pipeline> pipelines = small_pipelines();
  pipelines.insert(pipelines.end(),
                   {scheduled_stencil(), retyped_reduction(), rare_features(), rare_directives()});
  std::vector<std::string> documents;
  for (const Pipeline& one : pipelines)
    documents.push_back(text_of(saved(one)).substr(header_size));
  return documents;
}

void try_input(const std::string& input) {
  Pipeline loaded;
  try {
    loaded = deserialize_pipeline(sealed({input.begin(), input.end()}));
  } catch (const CompileError&) {
    return;
  }
  try {
    lowered(loaded);
  } catch (const CompileError&) {
    return;
  }
  const Bytes bytes = saved(loaded);
  require(saved(deserialize_pipeline(bytes)) == bytes, "a saved pipeline loads as it was");
}

} // namespace sylvite::testing
