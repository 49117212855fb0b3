#include "frontend/support.h"
#include "mutated.h"
#include "samples.h"
#include "scale.h"
#include "scratch_folder.h"

using namespace sylvite;
using namespace sylvite::testing;
using doctest::Contains;
using Json = nlohmann::json;

namespace {

std::string complaint(const Bytes& bytes) {
  return message_of([&] { deserialize_pipeline(bytes); });
}

Json document_of(const Pipeline& pipeline) {
  const Bytes bytes = saved(pipeline);
  return Json::from_msgpack(bytes.begin() + header_size, bytes.end());
}

} // namespace

TEST_CASE("a file that is cut anywhere, or has any byte changed, is refused") {
  const Bytes whole = saved(retyped_reduction());
  for (size_t at = 1; at < whole.size(); at += at < 64 ? 1 : 37) {
    CHECK(complaint({whole.begin(), whole.begin() + at}).c_str() == Contains("cut short"));
    Bytes changed = whole;
    changed[at] ^= 1 << at % 8;
    CHECK(complaint(changed).c_str() == Contains("cannot load"));
  }
  Bytes longer = whole;
  longer.push_back('\n');
  CHECK(complaint(longer).c_str() == Contains("more bytes after its end"));
}

TEST_CASE("a newer file says so") {
  Bytes bytes = saved(scheduled_stencil());
  bytes[version_at] = 2;
  CHECK(complaint(bytes).c_str() == Contains("version 2 of the format, which is newer"));

  Json document = document_of(scheduled_stencil());
  document["funcs"][0]["schedule"]["teleport"] = true;
  CHECK(complaint(sealed(Json::to_msgpack(document))).c_str() == Contains("uses `teleport`"));
}

TEST_CASE("an error names the file, the cause and the caller's line") {
  ScratchFolder folder;
  const std::string text = folder.write("notes.txt", "These are not the bytes of any pipeline.");
  check_refused([&] { deserialize_pipeline(text); }, "notes.txt`: it is not a pipeline");
  check_refused([&] { deserialize_pipeline(folder / "absent"); }, "No such file");
  check_refused([&] { deserialize_pipeline(folder.path()); }, "cannot be read");
  check_refused([&] { deserialize_parameters(folder.write("empty", "")); }, "it is empty");
  check_refused([&] { serialize_pipeline(lambda(Expr(0)), folder / "no/such"); }, "cannot write");
  check_refused([&] { serialize_pipeline(Pipeline(), text); }, "not defined");
}

TEST_CASE("a file past a limit is refused before it costs stack or memory") {
  constexpr uint8_t array_of_one = 0x91;
  CHECK(complaint(sealed(Bytes(1'000'000, array_of_one))).c_str() == Contains("levels of nesting"));

  Bytes boastful = sealed({});
  boastful[length_at + 5] = 1;
  CHECK(complaint(boastful).c_str() == Contains("over the limit"));

  Json document = document_of(scheduled_stencil());
  for (Json& parameter : document["parameters"]) {
    if (parameter.contains("contents")) parameter["contents"]["shape"][0]["stride"] = INT32_MAX;
  }
  CHECK(complaint(sealed(Json::to_msgpack(document))).c_str() ==
        Contains("Buffers are over the limit"));
}

TEST_CASE("an expression that is too deep is refused as a fault of the file") {
  Json document = document_of(lambda(Expr(0.5F)));
  Json& terms = document["terms"];
  Json link = {{"node", {{"strict_float", Json::object()}}}, {"type", "f32"}};
  for (int depth = 0; depth <= 100'000; ++depth) {
    link["operands"] = Json::array({terms.size() - 1});
    terms.push_back(link);
  }
  const Bytes bytes = sealed(Json::to_msgpack(document));
  check_refused([&] { deserialize_pipeline(bytes); }, "cannot load the pipeline: an expression is");
}

TEST_CASE("a stride that cannot be negated is refused") {
  Json document = document_of(scheduled_stencil());
  for (Json& parameter : document["parameters"]) {
    if (!parameter.contains("contents")) continue;
    parameter["contents"]["shape"][0] = {{"extent", 1}, {"stride", INT32_MIN}};
  }
  CHECK(complaint(sealed(Json::to_msgpack(document))).c_str() == Contains("a Buffer's stride"));
}

TEST_CASE("Funcs that stand in for each other are refused") {
  const Var x("x");
  Func original("original"), consumer("consumer");
  original(x) = x;
  consumer(x) = original(x);
  original.in();
  Json document = document_of(consumer);
  Json& funcs = document["funcs"];
  for (size_t i = 0; i < funcs.size(); ++i) {
    if (funcs[i]["name"] != "original") continue;
    const auto stand_in = funcs[i]["wrappers"][0]["replacement"].get<size_t>();
    funcs[stand_in]["wrappers"][0]["replacement"] = i;
  }
  CHECK(complaint(sealed(Json::to_msgpack(document))).c_str() == Contains("stands in for itself"));
}

TEST_CASE("a document with a true checksum and a false part is refused, or else it lowers") {
  std::mt19937 random(1);
  int refused = 0, lowered_whole = 0;
  for (const auto make : {scheduled_stencil, retyped_reduction, rare_features, rare_directives}) {
    const Json document = document_of(make());
    for (int i = 0; i < 40 * scale(); ++i) {
      const Json changed = mutated(document, random);
      INFO(Json::diff(document, changed).dump(-1, ' ', true, Json::error_handler_t::replace));
      try {
        lowered_whole += !lowered(deserialize_pipeline(sealed(Json::to_msgpack(changed)))).empty();
      } catch (const CompileError&) {
        ++refused;
      } catch (const std::exception& error) {
        FAIL_CHECK(std::string(error.what()));
      }
    }
  }
  CHECK(refused > 10);
  CHECK(lowered_whole > 10);
}
