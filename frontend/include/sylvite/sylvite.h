// The whole of Sylvite's language and compiler.
#pragma once

#if __cplusplus < 202002L
#error "Sylvite needs C++20: compile with -std=c++20"
#endif

#include <sylvite/boundary_conditions.h>
#include <sylvite/buffer.h>
#include <sylvite/concise_casts.h>
#include <sylvite/error.h>
#include <sylvite/error_reporter.h>
#include <sylvite/extern.h>
#include <sylvite/fixed_point.h>
#include <sylvite/func.h>
#include <sylvite/generator.h>
#include <sylvite/intrinsics.h>
#include <sylvite/jit_extern.h>
#include <sylvite/maths.h>
#include <sylvite/operators.h>
#include <sylvite/param.h>
#include <sylvite/pipeline.h>
#include <sylvite/reductions.h>
#include <sylvite/serialization.h>
#include <sylvite/target.h>
#include <sylvite/target_queries.h>
