// Marks LLVM instructions with the statement and the rules that they come from.
//
// The marks are debug locations, which LLVM carries to the assembly and which change no code. The
// line counts statements from 1, and the column counts sets of rules likewise.
#pragma once

#include "codegen/explain/rule_trail.h"
#include "codegen/owned.h"

#include <llvm-c/DebugInfo.h>

namespace sylvite::codegen {

class Unit;

class LineTable {
public:
  explicit LineTable(const Unit& unit);

  RuleTrail& trail() { return trail_; }
  const Rules& rules_at(unsigned column) const { return columns_.at(column); }

  /// Applies to what is written while it lives. With no table, it does nothing.
  class Mark {
  public:
    /// For the next statement, in the order of `statements_of`.
    explicit Mark(LineTable* table) : table_(table) {
      if (table_) outer_ = table_->move_to({++table_->statements_, 0});
    }
    /// For one node of the current statement.
    Mark(LineTable* table, ir::Expr e) : table_(table) {
      if (table_) outer_ = table_->move_to({table_->position_.first, table_->column_of(e)});
    }
    Mark(const Mark&) = delete;
    Mark& operator=(const Mark&) = delete;
    ~Mark() {
      if (table_) table_->move_to(outer_);
    }

  private:
    LineTable* table_;
    std::pair<unsigned, unsigned> outer_;
  };

  /// Makes the marks valid debug information, once every function is written.
  void finish();
  /// After LLVM's passes, gives their rules back to the instructions that those have hoisted.
  void recover();

private:
  using Position = std::pair<unsigned, unsigned>;

  /// Returns the position that it leaves.
  Position move_to(Position position);
  unsigned column_of(ir::Expr e);
  void for_each_instruction(const auto& visit) const;
  LLVMMetadataRef new_scope() const;
  LLVMMetadataRef location(Position position, LLVMMetadataRef scope) const;

  const Unit& unit_;
  Owned<LLVMDIBuilderRef, LLVMDisposeDIBuilder> describer_;
  LLVMMetadataRef file_;
  LLVMMetadataRef any_function_ = nullptr; ///< The scope of every mark, until `finish`.
  RuleTrail trail_;
  std::vector<Rules> columns_{Rules()};
  Position position_;
  unsigned statements_ = 0;
};

} // namespace sylvite::codegen
