#include "frontend/support.h"
#include "samples.h"
#include "scratch_folder.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

using namespace sylvite;
using namespace sylvite::testing;
using doctest::Contains;
using Json = nlohmann::json;

namespace {

// The header, as docs/serialization.md gives it.
constexpr size_t version_at = 8, checksum_at = 12, length_at = 16, header_size = 24;

std::string complaint(const Bytes& bytes) {
  return message_of([&] { deserialize_pipeline(bytes); });
}

/// A file with a true header, whatever the body is.
Bytes sealed(const Bytes& body) {
  static const Bytes model = saved(lambda(Expr(0)));
  Bytes bytes(model.begin(), model.begin() + header_size);
  const uint32_t checksum = crc32_z(0, body.data(), body.size());
  const uint64_t length = body.size();
  std::memcpy(&bytes[checksum_at], &checksum, sizeof checksum);
  std::memcpy(&bytes[length_at], &length, sizeof length);
  bytes.insert(bytes.end(), body.begin(), body.end());
  return bytes;
}

Json document_of(const Pipeline& pipeline) {
  const Bytes bytes = saved(pipeline);
  return Json::from_msgpack(bytes.begin() + header_size, bytes.end());
}

/// Each value of the document, with the name of the field that it is in.
void list_values(Json& value, const std::string& name,
                 std::vector<std::pair<std::string, Json*>>& all) {
  all.emplace_back(name, &value);
  if (!value.is_structured() || name == "at" || name == "files") return;
  for (const auto& part : value.items()) {
    list_values(part.value(), value.is_object() ? part.key() : name + "[]", all);
  }
}

/// Removes a value, nudges it, or replaces it with another that is at home in such a field.
Json mutated(Json document, std::mt19937& random) {
  std::vector<std::pair<std::string, Json*>> values;
  list_values(document, "", values);
  const auto [name, value] = values[1 + random() % (values.size() - 1)];
  std::erase_if(values, [name = name](const auto& other) { return other.first != name; });
  switch (random() % 6) {
  case 0: *value = nullptr; break;
  case 1:
    if (value->is_number()) *value = value->get<int64_t>() + (random() % 2 ? 1 : -1);
    if (value->is_array()) value->erase(random() % value->size());
    break;
  default: *value = Json(*values[random() % values.size()].second);
  }
  return document;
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

TEST_CASE("a document with a true checksum and a false part is refused, or else it lowers") {
  const char* const many = std::getenv("SYLVITE_MUTATIONS");
  std::mt19937 random(1);
  int refused = 0, lowered_whole = 0;
  for (const auto make : {scheduled_stencil, retyped_reduction, rare_features}) {
    const Json document = document_of(make());
    for (int i = 0; i < (many ? std::atoi(many) : 40); ++i) {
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
