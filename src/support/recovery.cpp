#include "support/recovery.hpp"

#include <algorithm>

namespace pleach::internal {
namespace {

/// Removes the first part of `text`, which must not be empty, and returns it.
std::string_view take_part(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && (is_letter(text[size]) || is_digit(text[size]))) ++size;
  const std::string_view part = text.substr(0, std::max<std::size_t>(size, 1));
  text.remove_prefix(part.size());
  return part;
}

}  // namespace

void Mentions::add(std::string_view text) {
  while (!text.empty()) {
    if (const std::string_view part = take_part(text); !parts_.contains(part)) parts_.emplace(part);
  }
}

bool Mentions::contains(std::string_view name) const {
  while (!name.empty()) {
    if (!parts_.contains(take_part(name))) return false;
  }
  return !parts_.empty();
}

void Recovery::add(Diagnostic mistake) {
  const auto is_same = [&](const Diagnostic& known) {
    return known.span.file == mistake.span.file && known.span.offset == mistake.span.offset &&
           known.message == mistake.message;
  };
  if (!is_full() && std::ranges::none_of(errors_, is_same)) errors_.push_back(std::move(mistake));
}

void Recovery::report(Diagnostics& diagnostics) const {
  for (const Diagnostic& each : errors_) diagnostics.report(each);
}

void Recovery::skip(const Span& text, bool may_declare) {
  if (is_full()) return skip_file();
  skipped_.push_back(text);
  if (may_declare) declared_.add(text.text());
}

void Recovery::protect(NameIndex& index) const {
  Mentions used;
  for (const Span& text : skipped_) used.add(text.text());
  for (NameIndex::Name& name : index.names) {
    if (!name.why_fixed.empty()) continue;
    const Span& scope = name.scope;
    const auto is_in_scope = [&](const Span& text) {
      return !scope.file || (text.file == scope.file && text.offset < scope.offset + scope.length &&
                             scope.offset < text.offset + text.length);
    };
    if (is_full() || (used.contains(name.text) && std::ranges::any_of(skipped_, is_in_scope))) {
      name.why_fixed = "it may occur in text that has a syntax error";
    } else if (lacks_file_ && !scope.file) {
      name.why_fixed = "it may occur in a file that cannot be read";
    }
  }
}

std::size_t bytes_before_on_line(std::string_view text, std::size_t offset) {
  return offset - (text.substr(0, offset).find_last_of("\r\n") + 1);
}

}  // namespace pleach::internal
