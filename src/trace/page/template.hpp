// The files of assets/, joined into one HTML page by layer.cmake.
#pragma once

#include <string_view>

namespace pleach::internal::trace::page {

/// The tables replace this text in the template.
constexpr std::string_view tables_mark = "{tables}";

extern const std::string_view html_template;

}  // namespace pleach::internal::trace::page
