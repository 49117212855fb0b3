// The events that `trace_loads`, `trace_stores` and `trace_realizations` ask for.
#pragma once

#include "lowering/plan/plan.h"

#include <sylvite/abi.h>

#include <map>

namespace sylvite::lowering {

/// An event that opens a span has an id, which the events inside it name as their parent.
class Tracer {
public:
  explicit Tracer(Context& context);

  /// What reports the start and the end of something. Both are empty if it is not traced.
  struct Span {
    Block begin;
    Block end;
  };

  Span pipeline();
  Span realization(const Storage& storage);
  Span production(const Instance& instance);
  Span consumption(const Instance& instance);

  /// Adds events for the loads and stores in the innermost statements of a nest.
  void trace_accesses(const Nest& nest, Block& block);

private:
  struct Event {
    std::string func;
    halide_trace_event_code_t code;
    Expr parent;
    std::vector<Expr> coordinates;
    Expr value;
    int component = 0;
    Expr tag;
  };

  /// One component of something that is traced when it is accessed.
  struct Subject {
    const Source* source;
    int component;
    Expr parent;
  };
  using Subjects = std::map<const Symbol*, Subject>;

  Expr id(const void* subject, halide_trace_event_code_t code);
  Expr parent_id(const Func& func, const void* subject, halide_trace_event_code_t code);
  Span span(const void* subject, Event begin, halide_trace_event_code_t end);
  Expr report(const Event& event);
  void add_tag(Block& block, const std::string& name, Expr text, std::vector<Expr> numbers = {});
  void describe_subjects(Block& block);
  Subjects traced_loads(const Nest& nest);
  void report_loads(Block& block, Expr e, const Subjects& subjects, ir::Visited& visited);

  Context& context_;
  Builder& builder_;
  bool is_on_;
  std::map<std::pair<const void*, int>, const Symbol*> ids_;
};

} // namespace sylvite::lowering
