#include "codegen/jit.h"

#include "codegen/entry_points.h"
#include "codegen/jit_cache.h"
#include "codegen/jit_closures.h"
#include "codegen/jit_runtime.h"
#include "codegen/runtime/hooks.h"
#include "ir/core/large_stack.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <llvm-c/LLJIT.h>

namespace sylvite::codegen {
namespace {

using Symbols = std::map<std::string, void*>;
using Entry = int (*)(JITUserContext* context, const void* const* arguments);

/// No C function has a name with a dot in it.
constexpr const char* entry_name = "sylvite.pipeline";

void dispose(LLVMOrcLLJITRef jit) {
  LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
}

void require_host_runs(const Machine& machine, SourceLocation site) {
  static const Target host = get_host_target().with_implied_features();
  if (machine.runs_on(host)) return;
  ir::fail({.location = site,
            .message = fmt::format("this machine cannot run code for the target `{}`",
                                   machine.target().to_string()),
            .notes = {fmt::format("this machine is `{}`", host.to_string())},
            .help = "use `get_jit_target_from_environment()`, or compile ahead of time"});
}

/// The address of each C function that the module declares.
Symbols resolve(LLVMModuleRef module, const Symbols& externs, SourceLocation site) {
  Symbols symbols;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) == 0 || LLVMGetIntrinsicID(function) != 0) continue;
    size_t length = 0;
    const std::string name = LLVMGetValueName2(function, &length);
    void*& address = symbols[name] = find_runtime_function(name);
    if (const auto given = externs.find(name); given != externs.end()) address = given->second;
    if (address == nullptr) address = dlsym(RTLD_DEFAULT, name.c_str());
    if (address != nullptr) continue;
    ir::fail({.location = site,
              .message = fmt::format("cannot find the extern function `{}`", name),
              .help = "declare it `extern \"C\"` and link with -rdynamic, or give its address to "
                      "`set_jit_externs`"});
  }
  return symbols;
}

void define(LLVMOrcLLJITRef jit, const Symbols& symbols) {
  if (symbols.empty()) return;
  std::vector<LLVMOrcCSymbolMapPair> pairs;
  for (const auto& [name, address] : symbols) {
    pairs.push_back({LLVMOrcLLJITMangleAndIntern(jit, name.c_str()),
                     {reinterpret_cast<uintptr_t>(address), {LLVMJITSymbolGenericFlagsExported}}});
  }
  check(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit),
                              LLVMOrcAbsoluteSymbols(pairs.data(), pairs.size())));
}

} // namespace

struct JitFunction::State {
  Owned<LLVMOrcLLJITRef, dispose> jit;
  Closures closures;
  Entry entry = nullptr;
  bool uses_cache = false;

  void load(OwnedBuffer object, const Symbols& symbols) {
    LLVMOrcLLJITRef created = nullptr;
    check(LLVMOrcCreateLLJIT(&created, nullptr));
    jit.reset(created);
    define(created, symbols);
    check(
        LLVMOrcLLJITAddObjectFile(created, LLVMOrcLLJITGetMainJITDylib(created), object.release()));
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(created, &address, entry_name));
    entry = std::bit_cast<Entry>(address);
    uses_cache = symbols.contains("sylvite_cache_store");
  }
};

JitFunction::JitFunction(lowering::Module& module, const Target& target, const Symbols& externs,
                         Closures closures, SourceLocation site)
    : state_(std::make_unique<State>()) {
  state_->closures = std::move(closures);
  const Machine machine(target);
  require_host_runs(machine, site);
  ir::run_on_large_stack([&] {
    Unit unit(module.name, *module.arena, machine);
    write_jit_entry(unit, module, entry_name);
    Symbols given = externs;
    define_closures(unit, state_->closures, given);
    const Symbols symbols = resolve(unit.module(), given, site);
    const auto compile = [&] {
      machine.optimize(unit.module());
      return machine.emit(unit.module(), LLVMObjectFile);
    };
    state_->load(compile_or_reuse(unit.module(), machine.settings(), compile), symbols);
  });
}

JitFunction::~JitFunction() {
  // The cache's keys hold addresses in this code, which later code may be given again.
  if (state_->uses_cache) runtime::cache_clear();
}

int JitFunction::run(JITUserContext& context, std::span<const void* const> arguments) const {
  return state_->entry(&context, arguments.data());
}

} // namespace sylvite::codegen
