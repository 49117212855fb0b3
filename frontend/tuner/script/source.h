// Lays out the C++ text of a schedule, and chooses its identifiers.
#pragma once

#include <map>
#include <set>
#include <string>

namespace sylvite::tuner {

/// The name, with underscores for whatever may not be in an identifier.
std::string as_identifier(const std::string& name);

class SourceWriter {
public:
  /// The identifier for `key`. The first time, it is declared as `type identifier<initializer>`.
  const std::string& declare(const std::string& key, const std::string& name,
                             const std::string& type, const std::string& initializer);
  /// Calls on one receiver are chained into one statement.
  void call(const std::string& receiver, const std::string& text);
  /// A call that changes the Funcs, so that what follows must look up its own.
  void rewrite(const std::string& receiver, const std::string& text);
  std::string finish();

private:
  void end_statement();
  void end_section();

  std::map<std::string, std::string> identifiers_;
  std::set<std::string> taken_{"pipeline", "target"};
  std::string text_, declarations_, statements_, receiver_;
};

} // namespace sylvite::tuner
