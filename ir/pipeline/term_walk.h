// Walks over terms as graphs, without recursion: they may be deep, and may share heavily.
#pragma once

#include "ir/pipeline/term.h"

#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace sylvite::pipeline {

/// Visits each term once, after its operands, however many roots it is given. It does not enter
/// the Funcs, parameters or domains that a term refers to. The roots outlive it.
class TermWalk {
public:
  explicit TermWalk(std::function<void(const TermPtr&)> visit) : visit_(std::move(visit)) {}

  /// A null root has nothing to visit.
  void operator()(const TermPtr& root);
  void operator()(const std::vector<TermPtr>& roots);

private:
  std::function<void(const TermPtr&)> visit_;
  std::unordered_set<const Term*> seen_;
};

/// Rebuilds terms from the leaves up, and keeps their sharing. The roots outlive it.
class TermRewrite {
public:
  /// `change` is given each term with its operands already rewritten, and returns what replaces it.
  explicit TermRewrite(std::function<TermPtr(const TermPtr&)> change);
  TermRewrite(const TermRewrite&) = delete;
  TermRewrite& operator=(const TermRewrite&) = delete;
  ~TermRewrite() = default;

  TermPtr operator()(const TermPtr& root);
  std::vector<TermPtr> operator()(const std::vector<TermPtr>& roots);

private:
  TermPtr with_new_operands(const TermPtr& term) const;

  std::unordered_map<const Term*, TermPtr> results_;
  TermWalk walk_;
};

/// Whether two terms were written alike.
bool same_structure(const TermPtr& a, const TermPtr& b);

} // namespace sylvite::pipeline
