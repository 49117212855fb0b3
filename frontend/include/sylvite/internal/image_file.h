// What the image formats share: whole files, and pixels in the order that files keep them.
#pragma once

#include <sylvite/runtime_buffer.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include <sys/stat.h>
#include <unistd.h>

namespace sylvite::Internal {

/// Carries the cause alone. The caller adds the name of the file.
struct ImageError : Error {
  using Error::Error;
};

/// Pixels as files hold them: x, y and channel, interleaved, of uint8 or of native uint16.
using Pixels = Runtime::Buffer<void, 3>;

inline Pixels allocate_pixels(int bits, int64_t width, int64_t height, int channels) {
  const halide_type_t type(halide_type_uint, static_cast<uint8_t>(bits));
  if (width <= 0 || height <= 0) throw ImageError("it has no pixels");
  if (width > INT32_MAX / height / channels / type.bytes())
    throw ImageError("its " + std::to_string(width) + "x" + std::to_string(height) +
                     " pixels take more than the limit of 2 GiB");
  return Pixels::make_interleaved(type, static_cast<int>(width), static_cast<int>(height),
                                  channels);
}

inline uint8_t* row_of(const Pixels& pixels, int y) {
  return pixels.raw_buffer()->host + ptrdiff_t{y} * pixels.stride(1) * pixels.type().bytes();
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

inline File open_file(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (!file) throw ImageError(std::strerror(errno));
  return file;
}

inline void read_bytes(std::FILE* file, void* bytes, size_t count) {
  if (std::fread(bytes, 1, count, file) != count)
    throw ImageError(std::ferror(file) ? std::strerror(errno) : "the file ends too soon");
}

inline void write_bytes(std::FILE* file, const void* bytes, size_t count) {
  if (std::fwrite(bytes, 1, count, file) != count) throw ImageError(std::strerror(errno));
}

/// Calls `write(FILE*)`. The file appears whole, or whatever had its name is left as it was.
/// A link is followed, and a device or a pipe is written through.
template <typename Write>
void replace_file(std::string path, Write write) {
  const auto fill = [&](File file) {
    write(file.get());
    if (std::fclose(file.release()) != 0) throw ImageError(std::strerror(errno));
  };
  if (struct stat old = {}; stat(path.c_str(), &old) == 0 && !S_ISREG(old.st_mode))
    return fill(open_file(path, "wb"));
  if (char real[PATH_MAX]; realpath(path.c_str(), real)) path = real;

  static std::atomic<int> count = 0;
  const std::string draft = path + "." + std::to_string(getpid()) + "." + std::to_string(count++);
  File file = open_file(draft, "wbx");
  try {
    fill(std::move(file));
    if (std::rename(draft.c_str(), path.c_str()) != 0) throw ImageError(std::strerror(errno));
  } catch (...) {
    std::remove(draft.c_str());
    throw;
  }
}

} // namespace sylvite::Internal
