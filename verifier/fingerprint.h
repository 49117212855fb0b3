// Names this build of the verifier, so that verdicts of another are not trusted.
#pragma once

#include <string_view>

namespace sylvite::verifier {

/// Hashes of Z3's version and of the sources that decide soundness, and the order. The build
/// writes their definitions.
extern const std::string_view soundness_fingerprint;
extern const std::string_view order_fingerprint;

} // namespace sylvite::verifier
