// The test edits this, to see that the libraries are made again.
#pragma once

inline constexpr int offset = 0;
