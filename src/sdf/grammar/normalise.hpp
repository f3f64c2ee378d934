// Turns the modules of a grammar into its normal form.
#pragma once

#include "sdf/grammar/grammar.hpp"
#include "sdf/grammar/modules.hpp"

namespace pleach::internal::sdf {

/// In a grammar for quotations, these characters stand for a variable and for a sequence of them, such as `$e` and
/// `$es...`. Unicode reserves them for such internal uses.
constexpr std::string_view single_hole = "\uFDD0";
constexpr std::string_view sequence_hole = "\uFDD1";

/// The constructor of such a variable in a term. Messages show `$_` in its place.
constexpr std::string_view hole_constructor = "QuotationVariable";

enum class WithHoles : bool { no, yes };

/// Reports the mistakes in the grammar. After an error, the result is fit only for the checks in sorts.hpp. With holes,
/// `single_hole` is a phrase of every sort that context-free syntax uses, and `sequence_hole` is an element of every
/// list.
[[nodiscard]] Grammar normalise(const Modules& modules, Diagnostics& diagnostics, WithHoles holes = WithHoles::no);

}  // namespace pleach::internal::sdf
