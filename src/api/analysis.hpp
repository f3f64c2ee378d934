// The answers of `check`, for rules that need not be fit to run.
#pragma once

#include <pleach/engine/analysis.hpp>

#include "api/errors.hpp"
#include "trs/analysis/analysis.hpp"

namespace pleach::api::detail {

[[nodiscard]] Verdict verdict_of(const trs::Spec& spec, trs::analysis::Verdict (*analyse)(const trs::Spec&));

}  // namespace pleach::api::detail
