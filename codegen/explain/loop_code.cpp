#include "codegen/explain/loop_code.h"

#include "codegen/entry_points.h"
#include "codegen/explain/line_table.h"
#include "ir/core/large_stack.h"

#include <algorithm>
#include <array>
#include <sstream>

namespace sylvite::codegen {
namespace {

/// A basic block of machine code.
struct Stretch {
  std::string name;
  std::string header; ///< The name of the block that begins the innermost loop round it.
  bool begins_inner_loop = false;
  std::vector<AssemblyLine> lines;
  std::vector<unsigned> statements; ///< The line of each instruction that has one.
};

/// Directives are indented too, and so are the comments that stand for fences.
bool is_instruction(std::string_view line) {
  return line.size() > 1 && line[0] == '\t' && 'a' <= line[1] && line[1] <= 'z';
}

/// LLVM adds these without a location, so they seem to have that of the instruction before them.
bool is_move(std::string_view instruction) {
  constexpr std::array mnemonics{"mov", "vmov", "ldr", "ldp", "ldur", "str", "stp", "stur"};
  return std::ranges::any_of(mnemonics, [&](const char* m) { return instruction.starts_with(m); });
}

/// Reads LLVM's assembly, whose comments name each block and the loop that it is in.
class Reader {
public:
  Reader(const LineTable& table, bool is_arm) : table_(table), comment_(is_arm ? "// " : "# ") {}

  std::vector<Stretch> read(const std::string& assembly) {
    std::istringstream lines(assembly);
    for (std::string line; std::getline(lines, line);) {
      const size_t split = std::min(line.find(comment_), line.size());
      std::string code = line.substr(0, split);
      code.erase(code.find_last_not_of(" \t") + 1);
      read(code, std::string_view(line).substr(split));
    }
    return std::move(stretches_);
  }

private:
  void read(std::string code, std::string_view comment) {
    if (code.starts_with(".LBB")) {
      stretches_.push_back({.name = code.substr(2, code.size() - 3), .lines = {{code, true}}});
    } else if (code.empty() && comment.find("%bb.") == comment_.size()) {
      stretches_.emplace_back();
    } else if (code.starts_with("\t.loc\t")) {
      std::istringstream fields(code);
      std::string directive;
      std::string file;
      fields >> directive >> file >> line_ >> column_;
    } else if (is_instruction(code)) {
      code.erase(0, 1);
      std::ranges::replace(code, '\t', ' ');
      Stretch& stretch = stretches_.back();
      stretch.lines.push_back({code, false, table_.rules_at(is_move(code) ? 0 : column_)});
      if (line_ > 0) stretch.statements.push_back(line_);
      return;
    }
    read_loop(comment);
  }

  void read_loop(std::string_view comment) {
    constexpr std::string_view member = "in Loop: Header=";
    Stretch& stretch = stretches_.back();
    if (const size_t at = comment.find(member); at != std::string_view::npos) {
      comment.remove_prefix(at + member.size());
      stretch.header = comment.substr(0, comment.find(' '));
    } else if (comment.find("This Inner Loop Header") != std::string_view::npos) {
      stretch.header = stretch.name;
      stretch.begins_inner_loop = true;
    }
  }

  const LineTable& table_;
  std::string_view comment_;
  std::vector<Stretch> stretches_{1};
  unsigned line_ = 0;
  unsigned column_ = 0;
};

/// For each line of the table, that of the loop which its statement is or is in, or else 0.
void find_loops(const ir::Block& block, unsigned outer, std::vector<unsigned>& loops) {
  for (const ir::Stmt& stmt : block) {
    const unsigned loop = stmt.as<ir::For>() ? static_cast<unsigned>(loops.size()) : outer;
    loops.push_back(loop);
    for_each_block(stmt, [&](const ir::Block& inner) { find_loops(inner, loop, loops); });
  }
}

/// LLVM moves instructions between blocks. So a block, or all the blocks of an inner loop, go to
/// the loop that most of their instructions come from.
std::map<const ir::Stmt*, LoopCode> share_out(std::vector<Stretch> stretches,
                                              const ir::Block& body) {
  std::vector<unsigned> loops{0};
  find_loops(body, 0, loops);
  std::map<std::string, size_t> inner_loops;
  for (size_t i = 0; i < stretches.size(); ++i) {
    if (stretches[i].begins_inner_loop) inner_loops[stretches[i].header] = i;
  }
  const auto leader = [&](size_t i) {
    const auto loop = inner_loops.find(stretches[i].header);
    return loop == inner_loops.end() ? i : loop->second;
  };
  std::vector<std::map<unsigned, int>> votes(stretches.size());
  for (size_t i = 0; i < stretches.size(); ++i) {
    for (const unsigned line : stretches[i].statements) ++votes[leader(i)][loops.at(line)];
  }

  const std::vector<const ir::Stmt*> statements = statements_of(body);
  std::map<const ir::Stmt*, LoopCode> code;
  unsigned loop = 0;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const auto& cast = votes[leader(i)];
    if (!cast.empty()) {
      loop = std::ranges::max_element(cast, {}, [](const auto& x) { return x.second; })->first;
    }
    LoopCode& own = code[loop == 0 ? nullptr : statements[loop - 1]];
    auto& lines = stretches[leader(i)].begins_inner_loop ? own.repeated : own.other;
    std::ranges::move(stretches[i].lines, std::back_inserter(lines));
  }
  return code;
}

} // namespace

std::map<const ir::Stmt*, LoopCode> code_by_loop(lowering::Module& module, Signature signature,
                                                 const Target& target) {
  signature.has_argv = signature.has_metadata = false;
  const Machine machine(target);
  std::map<const ir::Stmt*, LoopCode> code;
  ir::run_on_large_stack([&] {
    Unit unit(module.name, *module.arena, machine);
    LineTable table(unit);
    unit.mark_lines_in(&table);
    write_c_entries(unit, module, signature);
    table.finish();
    machine.optimize(unit.module());
    table.recover();
    const std::string assembly = bytes_of(machine.emit(unit.module(), LLVMAssemblyFile));
    code = share_out(Reader(table, machine.is_arm()).read(assembly), module.body);
  });
  return code;
}

} // namespace sylvite::codegen
