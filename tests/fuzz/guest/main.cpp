// Runs one compiled case on the emulated machine: `guest LIBRARY`.
//
// Each line of input is a run: p, q, the rank, and each min and extent. It is made with each end
// watched in turn. The answer is an error's text and a zero, or a zero and the outputs' bytes.
#include "fuzz/images.h"

#include <sylvite/metadata.h>
#include <sylvite/runtime.h>

#include <dlfcn.h>

#include <iostream>
#include <mutex>

namespace {

using namespace sylvite::fuzz;
using sylvite::Runtime::Buffer;

WatchedEnd watched_end;
std::mutex error_mutex;
std::string error_text;

struct Library {
  explicit Library(void* handle)
      : call(reinterpret_cast<decltype(call)>(dlsym(handle, "fuzz_argv"))),
        metadata(reinterpret_cast<decltype(metadata)>(dlsym(handle, "fuzz_metadata"))) {}

  int (*call)(void** arguments);
  const halide_filter_metadata_t* (*metadata)();
};

void run(const Library& library, int p, int q, const std::vector<int>& mins,
         const std::vector<int>& extents) {
  Buffer<uint8_t> input(nullptr, 0, 0);
  Buffer<int16_t> tile = tile_image(watched_end);
  std::vector<void*> arguments{input.raw_buffer(), tile.raw_buffer(), &p, &q};
  const halide_filter_metadata_t& metadata = *library.metadata();
  std::vector<Buffer<>> outputs;
  for (int at = static_cast<int>(arguments.size()); at < metadata.num_arguments; ++at) {
    outputs.push_back(guarded_buffer(metadata.arguments[at].type, mins, extents, watched_end));
  }
  for (Buffer<>& output : outputs) arguments.push_back(output.raw_buffer());

  error_text.clear();
  int code = library.call(arguments.data());
  if (code == 0) {
    input = input_image(*input.raw_buffer(), watched_end);
    code = library.call(arguments.data());
  }
  if (code != 0) {
    std::cout << "code " << code << ": " << error_text << '\0';
    return;
  }
  std::cout << '\0';
  for (const Buffer<>& output : outputs) {
    std::cout.write(static_cast<const char*>(output.data()),
                    static_cast<std::streamsize>(output.size_in_bytes()));
  }
}

} // namespace

int main(int /*count*/, char** arguments) {
  void* const handle = dlopen(arguments[1], RTLD_NOW);
  if (!handle) return 1;
  halide_set_custom_malloc(
      [](void*, size_t bytes) { return allocate_guarded(bytes, heap_alignment, watched_end); });
  halide_set_custom_free([](void*, void* block) { free_guarded(block); });
  halide_set_error_handler([](void*, const char* text) {
    const std::scoped_lock lock(error_mutex);
    error_text = text;
  });

  for (int p = 0, q = 0, rank = 0; std::cin >> p >> q >> rank;) {
    std::vector<int> mins(rank), extents(rank);
    for (int d = 0; d < rank; ++d) std::cin >> mins[d] >> extents[d];
    for (const WatchedEnd end : watched_ends) {
      watched_end = end;
      run(Library(handle), p, q, mins, extents);
    }
  }
}
