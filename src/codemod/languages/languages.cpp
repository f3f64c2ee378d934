#include "codemod/languages/languages.hpp"

#include <map>
#include <mutex>

namespace pleach::internal::codemod {
namespace {

Repairs repairs_for(std::string_view language) {
  if (language == "c") return c_repairs();
  if (language == "cpp") return cpp_repairs();
  if (language == "go") return go_repairs();
  if (language == "java") return java_repairs();
  if (language == "javascript") return javascript_repairs();
  if (language == "json") return json_repairs();
  if (language == "python") return python_repairs();
  if (language == "rust") return rust_repairs();
  if (language == "typescript" || language == "tsx") return typescript_repairs();
  return {};
}

}  // namespace

const Language& language_of(const Table& table) {
  static std::mutex mutex;
  static std::map<const Table*, Language> made;
  const std::scoped_lock lock(mutex);
  return made.try_emplace(&table, table, repairs_for(table.name)).first->second;
}

}  // namespace pleach::internal::codemod
