// The demo's two pipelines, each an algorithm and then its schedule.
#pragma once

#include <sylvite/sylvite.h>

namespace sylvite::apps {

/// An unsharp mask: each sample moves away from a 5x5 binomial blur by twice its distance from it.
/// The photo is of uint8 or uint16, indexed by x, y and channel.
Func sharpen(const ImageParam& photo, const Target& target);

/// The int32 product of a square int8 matrix, indexed by column and row, and an int8 vector.
Func matrix_times_vector(const ImageParam& matrix, const ImageParam& vector, int size,
                         const Target& target);

} // namespace sylvite::apps
