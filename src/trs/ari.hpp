// ARI, the format of the termination and confluence competitions: (format TRS) and (format CTRS oriented).
//
// An oriented condition (= s t) holds when the normal form of s matches t, which may bind new variables.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs {

[[nodiscard]] Spec load_ari(const Source& source, Purpose purpose, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
