#include "frontend/expressions/message.h"

#include "frontend/expressions/print.h"
#include "frontend/terms.h"

namespace sylvite::frontend {

std::vector<TermPtr> message_line(const std::string& opening, const std::vector<Expr>& values,
                                  SourceLocation site) {
  std::vector<TermPtr> parts;
  std::string text = opening;
  const auto end_text = [&] {
    if (!text.empty()) parts.push_back(Access::term(std::exchange(text, {})));
  };
  for (const Expr& value : values) {
    if (&value != values.data()) text += ' ';
    const TermPtr term = term_of(value, "a part of a message", site);
    if (const auto* string = term->as<Term::String>()) {
      text += string->text;
    } else {
      end_text();
      parts.push_back(term);
    }
  }
  text += '\n';
  end_text();
  return parts;
}

std::vector<TermPtr> failed_requirement(const Expr& condition, const std::vector<Expr>& values) {
  const std::string opening = format("Requirement Failed: ({}) ", abridged_text(condition));
  return message_line(opening, values, site_of(condition));
}

} // namespace sylvite::frontend
