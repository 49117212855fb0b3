// The symbols that stand for a pipeline's parameters, made when each is first used.
#pragma once

#include "ir/pipeline/import.h"
#include "lowering/context.h"
#include "lowering/stages/descriptor.h"

#include <deque>
#include <map>
#include <memory>

namespace sylvite::lowering {

/// An input or output buffer.
struct ExternalBuffer {
  std::shared_ptr<pipeline::Parameter> parameter;
  Descriptor descriptor;
  const Symbol* host = nullptr;
  Shape given; ///< As the caller passed it.
  Shape shape; ///< With the user's constraints in place of the fields that they fix.
};

/// "input `name`" or "output `name`".
std::string describe(const pipeline::Parameter& buffer);

class Parameters {
public:
  explicit Parameters(Context& context);

  ExternalBuffer& buffer(const std::shared_ptr<pipeline::Parameter>& parameter);
  const std::deque<ExternalBuffer>& buffers() const { return buffers_; }

  /// The value of a term that is a parameter, a field of a buffer, or the context.
  Expr resolve(const pipeline::Term& term);

  /// Import a term that uses only parameters, such as a split factor. A null term gives null.
  Expr coordinate(const pipeline::TermPtr& term);
  Expr value(const pipeline::TermPtr& term);

  /// Fills in the module's arguments. Returns the statements that unpack them and check the
  /// scalars, which must come before any use of a parameter.
  Block finish();

private:
  struct Scalar {
    std::shared_ptr<pipeline::Parameter> parameter;
    const Symbol* argument = nullptr;
    Expr value;
  };

  Scalar& scalar(const std::shared_ptr<pipeline::Parameter>& parameter);
  Expr read_element(const ExternalBuffer& image, std::span<const Expr> point);
  void constrain(ExternalBuffer& buffer);
  void list_arguments();
  Argument argument_for(const std::shared_ptr<pipeline::Parameter>& parameter);

  Context& context_;
  Builder& builder_;
  pipeline::Importer importer_;
  Block unpacking_;
  std::deque<Scalar> scalars_;
  std::deque<ExternalBuffer> buffers_;
  std::map<const pipeline::Parameter*, size_t> positions_; ///< In `scalars_` or `buffers_`.
};

} // namespace sylvite::lowering
