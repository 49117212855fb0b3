#include "frontend/serialization/container.h"

#include "frontend/serialization/damage.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <istream>

namespace sylvite::frontend::serialization {
namespace {

using fmt::format;
using Magic = std::array<uint8_t, 8>;

/// Like PNG's, it does not survive being handled as text.
constexpr Magic magic{0x89, 'S', 'Y', 'L', '\r', '\n', 0x1a, '\n'};

struct Header {
  Magic mark = magic;
  uint32_t version = format_version;
  uint32_t checksum = 0; ///< The CRC-32 of the document.
  uint64_t length = 0;   ///< Of the document, in bytes.
};
static_assert(sizeof(Header) == 24 && std::endian::native == std::endian::little);

uint32_t checksum_of(std::span<const uint8_t> bytes) {
  return crc32_z(0, bytes.data(), bytes.size());
}

void check_length(uint64_t length) {
  if (length > max_bytes) throw LoadError(format("it is over the limit of {} bytes", max_bytes));
}

Header header_of(std::span<const uint8_t> bytes) {
  if (bytes.empty()) throw LoadError("it is empty");
  const auto mark = bytes.first(std::min(bytes.size(), magic.size()));
  if (!std::equal(mark.begin(), mark.end(), magic.begin())) {
    throw LoadError("it is not a pipeline that Sylvite saved",
                    "Halide's files have another format, and none survives being edited as text");
  }
  if (bytes.size() < sizeof(Header)) throw LoadError("it is cut short, within its header");
  Header header;
  std::memcpy(&header, bytes.data(), sizeof(Header));
  if (header.version > format_version) {
    throw LoadError(format("it has version {} of the format, which is newer than version {}",
                           header.version, format_version),
                    "load it with a newer Sylvite");
  }
  if (header.version == 0) corrupt("its version is 0");
  check_length(header.length);
  return header;
}

/// Receives the parser's events, and stops it before it could exhaust the stack or the memory.
class LimitCheck {
public:
  bool null() { return count(); }
  bool boolean(bool) { return count(); }
  bool number_integer(int64_t) { return count(); }
  bool number_unsigned(uint64_t) { return count(); }
  bool number_float(double, const std::string&) { return count(); }
  bool string(const std::string&) { return count(); }
  bool binary(const Json::binary_t&) { return count(); }
  bool key(const std::string&) { return count(); }
  bool start_object(size_t) { return enter(); }
  bool start_array(size_t) { return enter(); }
  bool end_object() { return leave(); }
  bool end_array() { return leave(); }
  static bool parse_error(size_t position, const std::string&, const Json::exception&) {
    corrupt(format("byte {} is not valid MessagePack", sizeof(Header) + position));
  }

private:
  bool count() {
    if (++values_ <= max_values) return true;
    throw LoadError(format("it is over the limit of {} values", max_values));
  }
  bool enter() {
    if (++depth_ <= max_depth) return count();
    throw LoadError(format("it is over the limit of {} levels of nesting", max_depth));
  }
  bool leave() {
    --depth_;
    return true;
  }

  size_t values_ = 0;
  size_t depth_ = 0;
};

void check_limits(std::span<const uint8_t> document) {
  check_length(document.size());
  LimitCheck check;
  Json::sax_parse(document.data(), document.data() + document.size(), &check,
                  Json::input_format_t::msgpack);
}

/// A false length in a header costs no more memory than the stream really holds.
void append(std::istream& stream, Bytes& bytes, uint64_t count) {
  constexpr uint64_t chunk = 1 << 20;
  while (count > 0 && stream) {
    const size_t had = bytes.size();
    bytes.resize(had + std::min(count, chunk));
    stream.read(reinterpret_cast<char*>(&bytes[had]), std::ssize(bytes) - had);
    bytes.resize(had + stream.gcount());
    count -= stream.gcount();
  }
  if (stream.bad()) throw LoadError("it cannot be read");
}

} // namespace

Bytes pack(const Json& document) {
  Bytes bytes(sizeof(Header));
  Json::to_msgpack(document, bytes);
  const auto body = std::span(bytes).subspan(sizeof(Header));
  check_limits(body);
  const Header header{.checksum = checksum_of(body), .length = body.size()};
  std::memcpy(bytes.data(), &header, sizeof(Header));
  return bytes;
}

Json unpack(std::span<const uint8_t> bytes) {
  const Header header = header_of(bytes);
  const auto body = bytes.subspan(sizeof(Header));
  if (body.size() < header.length) {
    throw LoadError(
        format("it is cut short, at {} of {} bytes", bytes.size(), sizeof(Header) + header.length));
  }
  if (body.size() > header.length) corrupt("there are more bytes after its end");
  if (checksum_of(body) != header.checksum) corrupt("its checksum is wrong");
  check_limits(body);
  return Json::from_msgpack(body.data(), body.data() + body.size());
}

Bytes read_one(std::istream& stream) {
  Bytes bytes;
  append(stream, bytes, sizeof(Header));
  append(stream, bytes, header_of(bytes).length);
  return bytes;
}

} // namespace sylvite::frontend::serialization
