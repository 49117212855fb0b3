#include "lowering/passes.h"
#include "lowering/rewrite.h"

namespace sylvite::lowering {

void simplify(Context& context) {
  Copier copier(context.builder, Copier::Symbols::Kept, &context.tracker);
  context.module.body = copier(context.module.body);
}

} // namespace sylvite::lowering
