#include "fuzz/emulator.h"

#include <fmt/format.h>

#include <sys/wait.h>

#include <csignal>

namespace sylvite::fuzz {

void Answers::read(std::vector<Buffer<>>& outputs) {
  std::string error;
  std::getline(stream_, error, '\0');
  if (!error.empty()) throw RuntimeError(error);
  for (Buffer<>& output : outputs) {
    stream_.read(static_cast<char*>(output.data()),
                 static_cast<std::streamsize>(output.size_in_bytes()));
  }
  if (!stream_) throw std::runtime_error("the guest's answer is cut short");
}

Emulator::Emulator(const Target& target)
    : target_(target), machine_(target.arch == Target::ARM ? "aarch64" : "x86_64") {
  compile_standalone_runtime(folder_ / "runtime.o", target);
  shell(fmt::format(
      "{0}-linux-gnu-g++ -std=c++20 -I'{1}/tests' -I'{1}/frontend/include' "
      "-I'{1}/codegen/include' -I'{1}/ir/core/include' -I'{1}/ir/pipeline/include' "
      "'{1}/tests/fuzz/guest/main.cpp' "
      "'{1}/tests/fuzz/guarded_memory.cpp' '{1}/tests/fuzz/xor_with_neighbour.cpp' "
      "runtime.o -rdynamic -static-libstdc++ -static-libgcc -Wl,--no-as-needed -o guest",
      machine_, SOURCE_FOLDER));
}

void Emulator::compile(Pipeline& pipeline, const Objects& objects) const {
  pipeline.compile_to_object(folder_ / "case.o",
                             {objects.input, objects.tile, objects.p, objects.q}, "fuzz",
                             target_.with_feature(Target::NoRuntime));
  shell(machine_ + "-linux-gnu-ld -shared case.o -o case.so");
}

Answers Emulator::run(std::span<const Run> runs) const {
  std::string lines;
  for (const Run& run : runs) {
    lines += fmt::format("{} {} {}", run.p, run.q, run.mins.size());
    for (size_t d = 0; d < run.mins.size(); ++d)
      lines += fmt::format(" {} {}", run.mins[d], run.extents[d]);
    lines += '\n';
  }
  folder_.write("runs", lines);
  shell(fmt::format("qemu-{0} -cpu max{1} -L /usr/{0}-linux-gnu guest ./case.so <runs >answers",
                    machine_, target_.arch == Target::ARM ? ",pauth=off" : ""));
  return Answers(folder_.read("answers"));
}

void Emulator::shell(const std::string& command) const {
  const int status =
      std::system(fmt::format("cd '{}' && exec {}", folder_.path(), command).c_str());
  if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
  if (status != 0) throw std::runtime_error(fmt::format("`{}` failed", command));
}

} // namespace sylvite::fuzz
