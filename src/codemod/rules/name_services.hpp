// The strategies of the module `pleach/names`.
#pragma once

#include "codemod/check/checked_print.hpp"
#include "codemod/rules/services.hpp"
#include "platform/regex.hpp"

namespace pleach::internal::codemod {

/// What those strategies keep from one file to the next. Each session needs its own.
struct NameResources {
  std::function<Word()> gathered = {};  // Returns a borrowed reference. Unset while `gather` itself runs.
  std::map<std::string, Regex, std::less<>> regexes = {};
};

/// Returns the service behind a strategy of the module, if it has one.
[[nodiscard]] std::optional<Service::Kind> name_service(std::string_view strategy);

/// `arguments` are the current term and any term argument. Returns an owned reference, or no_term for failure.
[[nodiscard]] Word serve_names(Service::Kind kind, std::span<const Word> arguments, Document& document,
                               PrintingStack& stack, NameResources& resources);

}  // namespace pleach::internal::codemod
