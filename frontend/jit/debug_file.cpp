#include "frontend/jit/debug_file.h"

#include "codegen/runtime/hooks.h"

#include <sylvite/internal/mat_format.h>
#include <sylvite/internal/npy_format.h>
#include <sylvite/internal/tiff_format.h>
#include <sylvite/internal/tmp_format.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::frontend {
namespace {

void write_tiff(const Runtime::Buffer<>& values, std::FILE* file) {
  Runtime::Buffer<> image = values;
  if (image.dimensions() > 3) throw Internal::ImageError("the format holds 3 dimensions");
  while (image.dimensions() < 3) image.add_dimension();
  image.set_min(0, 0, 0);
  Internal::write_tiff(image.copy_to_interleaved(), file);
}

struct Format {
  std::string_view extension;
  halide_type_t (*nearest_type)(halide_type_t);
  void (*write)(const Runtime::Buffer<>&, std::FILE*);
};

/// Those that hold raw values, and need no library.
constexpr Format formats[] = {
    {".npy", Internal::nearest_npy_type, Internal::write_npy},
    {".mat", Internal::nearest_plain_type, Internal::MatFile::write},
    {".tmp", Internal::nearest_plain_type, Internal::write_tmp},
    {".tif", Internal::nearest_plain_type, write_tiff},
    {".tiff", Internal::nearest_plain_type, write_tiff},
};

const Format* format_of(std::string_view path) {
  return std::ranges::find_if(formats,
                              [&](const Format& one) { return path.ends_with(one.extension); });
}

} // namespace

bool is_debug_format(std::string_view path) {
  return format_of(path) != std::end(formats);
}

int write_debug_file(void* context, const char* path, const halide_buffer_t* values) try {
  const Format* const format = format_of(path);
  if (format == std::end(formats) || format->nearest_type(values->type) != values->type) {
    throw Internal::ImageError("the format does not hold " + Internal::element_name(values->type));
  }
  const Runtime::Buffer<> array(*values);
  Internal::replace_file(path, [&](std::FILE* file) { format->write(array, file); });
  return 0;
} catch (const Error& error) {
  runtime::hooks::error(context,
                        fmt::format("error: cannot write {}: {}", path, error.what()).c_str());
  return halide_error_code_debug_to_file_failed;
}

} // namespace sylvite::frontend
