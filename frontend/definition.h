// Adds definitions to a Func, after checking them against the rules of the language.
#pragma once

#include "frontend/access.h"

#include <string>
#include <vector>

namespace sylvite::frontend {

std::shared_ptr<Function> make_function(const std::string& name, SourceLocation site);

/// Refuses a number of dimensions that no Func can have.
size_t dimension_count(int dimensions, SourceLocation site);
/// Fixes the types and the number of dimensions, which a later definition must then have.
void declare(Function& function, const std::vector<ir::Type>& types, size_t dimensions);
/// Refuses a Func with no definition. The action is as in "call" or "schedule".
void require_definition(const Function& function, std::string_view action, SourceLocation site);

/// Adds the pure definition, or an update if there already is one. The arguments are Int(32).
void define(const std::shared_ptr<Function>& function, const std::vector<TermPtr>& args,
            const std::vector<TermPtr>& values, SourceLocation site);

void define_extern(Function& function, pipeline::ExternDefinition external,
                   const std::vector<ir::Type>& types, const std::vector<TermPtr>& args,
                   SourceLocation site);

/// Adds an update that a directive made. If it has no loops, it gets the default ones.
void append_update(const std::shared_ptr<Function>& function, pipeline::Definition update);
/// Puts one in the place of a stage, or of one specialization. Those within keep the old update.
void replace_update(const StageParts& stage, pipeline::Definition update);

/// Its values, its arguments and its predicates.
std::vector<TermPtr> terms_in(const pipeline::Definition& definition);

/// Makes the Func refuse further updates.
void freeze(Function& function);

/// `copy`, which is new, gets the definitions and the schedule of `original`.
void copy_definitions(const Function& original, const std::shared_ptr<Function>& copy);

/// As in "f" or "f.update(0)".
std::string stage_name(const Function& function, size_t index);
StageParts stage_of(const std::shared_ptr<Function>& function, size_t index);
/// Refuses a Stage whose definition has moved to another Func.
StageParts stage_of(const Stage& stage, SourceLocation site);

TermPtr variable_named(const std::string& name);

} // namespace sylvite::frontend
