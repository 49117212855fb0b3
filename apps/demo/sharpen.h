// The demo's unsharp mask: an algorithm, and then its schedule.
#pragma once

#include <sylvite/sylvite.h>

namespace sylvite::apps {

/// An unsharp mask: each sample moves away from a 5x5 binomial blur by twice its distance from it.
/// The photo is of uint8 or uint16, indexed by x, y and channel.
Func sharpen(const ImageParam& photo, const Target& target);

} // namespace sylvite::apps
