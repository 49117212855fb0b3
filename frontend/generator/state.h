// The state behind a Generator, and how it comes to know its members.
#pragma once

#include <sylvite/generator.h>

#include <memory>
#include <string>
#include <vector>

namespace sylvite::frontend {

/// While one exists, it lists the parameters and ports that this thread constructs. C++ has no
/// other way for an object to find its members.
class Construction {
public:
  Construction();
  Construction(const Construction&) = delete;
  Construction& operator=(const Construction&) = delete;
  ~Construction();

  /// Each returns whether there is a construction to take note.
  static bool note(Internal::GeneratorParamBase* param);
  static bool note(Internal::Port* port);

  std::vector<Internal::GeneratorParamBase*> params;
  std::vector<Internal::Port*> ports;

private:
  Construction* enclosing_;
};

} // namespace sylvite::frontend

namespace sylvite::Internal {

struct GeneratorState {
  enum class Phase { Uncreated, Created, Configuring, Configured, Generating, Built };

  struct Requirement {
    Expr condition;
    std::vector<Expr> message;
    SourceLocation site;
  };

  explicit GeneratorState(GeneratorBase& generator) : generator(generator) {}

  /// Takes those that lie in the `size` bytes of the generator.
  void claim_members(const frontend::Construction& construction, size_t size);
  void add_port(std::unique_ptr<Port> port);
  void set(const std::string& key, const std::string& value);
  GeneratorDescription describe() const;

  void configure();
  /// With no values, the inputs become arguments.
  void run(const std::vector<InputValue>* values);
  std::vector<PortState*> inputs() const { return ports_where(false); }
  std::vector<PortState*> outputs() const { return ports_where(true); }

  GeneratorBase& generator;
  std::string name;
  AutoschedulerParams autoscheduler;
  Phase phase = Phase::Uncreated;

  Pipeline pipeline;
  /// What the pipeline is to be told, once there is one.
  std::vector<Requirement> requirements;
  bool is_traced = false;

private:
  std::string title() const;
  std::vector<PortState*> ports_where(bool is_output) const;
  void claim_name(const std::string& member, SourceLocation site);

  std::vector<GeneratorParamBase*> params_;
  std::vector<Port*> ports_;
  std::vector<std::unique_ptr<Port>> added_ports_;
  std::vector<std::string> names_;
};

} // namespace sylvite::Internal
