#include "codegen/explain/line_table.h"

#include "codegen/unit.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace sylvite::codegen {

LineTable::LineTable(const Unit& unit)
    : unit_(unit), describer_(LLVMCreateDIBuilder(unit.module())),
      file_(LLVMDIBuilderCreateFile(describer_.get(), "stmt", 4, "", 0)) {
  LLVMDIBuilderCreateCompileUnit(describer_.get(), LLVMDWARFSourceLanguageC, file_, "", 0, 1, "", 0,
                                 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, 0, 0, "", 0, "", 0);
  constexpr std::string_view key = "Debug Info Version";
  const Value version = unit.integer(ir::types::i32, LLVMDebugMetadataVersion());
  LLVMAddModuleFlag(unit.module(), LLVMModuleFlagBehaviorWarning, key.data(), key.size(),
                    LLVMValueAsMetadata(version.ref()));
  any_function_ = new_scope();
}

LLVMMetadataRef LineTable::new_scope() const {
  LLVMMetadataRef type =
      LLVMDIBuilderCreateSubroutineType(describer_.get(), file_, nullptr, 0, LLVMDIFlagZero);
  return LLVMDIBuilderCreateFunction(describer_.get(), file_, "f", 1, "", 0, file_, 0, type, 1, 1,
                                     0, LLVMDIFlagZero, 1);
}

LLVMMetadataRef LineTable::location(Position position, LLVMMetadataRef scope) const {
  return LLVMDIBuilderCreateDebugLocation(unit_.context(), position.first, position.second, scope,
                                          nullptr);
}

LineTable::Position LineTable::move_to(Position position) {
  LLVMSetCurrentDebugLocation2(unit_.builder(), location(position, any_function_));
  return std::exchange(position_, position);
}

unsigned LineTable::column_of(ir::Expr e) {
  const Rules* const rules = trail_.rules_of(e);
  if (rules == nullptr) return 0;
  const auto column = static_cast<unsigned>(std::ranges::find(columns_, *rules) - columns_.begin());
  if (column == columns_.size()) columns_.push_back(*rules);
  return column;
}

void LineTable::for_each_instruction(const auto& visit) const {
  for (LLVMValueRef function = LLVMGetFirstFunction(unit_.module()); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block != nullptr;
         block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef at = LLVMGetFirstInstruction(block); at != nullptr;
           at = LLVMGetNextInstruction(at)) {
        visit(function, at);
      }
    }
  }
}

/// The writers move between functions as they please, so the scopes are settled afterwards.
void LineTable::finish() {
  for_each_instruction([&](LLVMValueRef function, LLVMValueRef instruction) {
    if (LLVMGetSubprogram(function) == nullptr) LLVMSetSubprogram(function, new_scope());
    const Position position{LLVMGetDebugLocLine(instruction), LLVMGetDebugLocColumn(instruction)};
    LLVMInstructionSetDebugLoc(instruction, location(position, LLVMGetSubprogram(function)));
    // What is hoisted loses its location, and keeps its name.
    if (position.second == 0 || LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind)
      return;
    const std::string name = fmt::format("{} {} ", position.first, position.second);
    LLVMSetValueName2(instruction, name.data(), name.size());
  });
  LLVMDIBuilderFinalize(describer_.get());
}

void LineTable::recover() {
  for_each_instruction([&](LLVMValueRef function, LLVMValueRef instruction) {
    size_t length = 0;
    std::istringstream name(LLVMGetValueName2(instruction, &length));
    Position position;
    if (LLVMGetDebugLocLine(instruction) == 0 && name >> position.first >> position.second) {
      LLVMInstructionSetDebugLoc(instruction, location(position, LLVMGetSubprogram(function)));
    }
  });
}

} // namespace sylvite::codegen
