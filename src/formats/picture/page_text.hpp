// The files of page/ as one page, which the build puts into pleach.
#pragma once

#include <string_view>

namespace pleach::internal::picture {

/// The tables go in the place of this.
constexpr std::string_view tables_mark = "{tables}";

extern const std::string_view page_text;

}  // namespace pleach::internal::picture
