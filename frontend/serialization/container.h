// The bytes of a saved pipeline: a header with a version and a checksum, and then MessagePack.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sylvite::frontend::serialization {

using Json = nlohmann::json;
using Bytes = std::vector<uint8_t>;

/// It grows when a field changes its meaning. A new field does not need it to: see schema.h.
inline constexpr uint32_t format_version = 1;

/// Of the document, and also of the memory of all its Buffers.
inline constexpr uint64_t max_bytes = uint64_t{1} << 30;
inline constexpr size_t max_values = size_t{1} << 24;
inline constexpr size_t max_depth = 512;

/// Throws a LoadError if it is past a limit, and so could not be loaded.
Bytes pack(const Json& document);
/// Throws a LoadError unless the bytes are exactly one whole pipeline.
Json unpack(std::span<const uint8_t> bytes);

/// Takes the bytes of one pipeline from a stream that may hold more.
Bytes read_one(std::istream& stream);

} // namespace sylvite::frontend::serialization
