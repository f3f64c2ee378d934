#pragma once

#include "cli/flags.hpp"
#include "codemod/syntax/language.hpp"

namespace pleach::internal::cli {

inline Flag add_language_flag(Flags& flags, const std::string& help, const codemod::Table*& language) {
  const Flag flag = flags.value("-l,--lang", "LANGUAGE", help,
                                [&](const std::string& value) { language = &codemod::table_named(value); });
  std::vector<std::string_view> names;
  for (const codemod::Table& table : codemod::tables()) names.emplace_back(table.name);
  flags.offer(flag, names);
  return flag;
}

}  // namespace pleach::internal::cli
