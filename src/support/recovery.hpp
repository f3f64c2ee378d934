// What parsers leave behind when they resume after a syntax error: the errors, and the text that they skipped.
//
// The later checks run on the rest. They ask here before they call a name undefined, so that an error has no
// follow-on errors.
#pragma once

#include <set>

#include "support/diagnostic.hpp"
#include "support/name_index.hpp"

namespace pleach::internal {

/// The names that some texts may contain, in any language. A text is cut into runs of letters and digits, and single
/// other characters. It mentions a name if it has all of the name's parts, so `Tree_Leaf` mentions `Leaf`.
class Mentions {
 public:
  void add(std::string_view text);
  [[nodiscard]] bool contains(std::string_view name) const;

 private:
  std::set<std::string, std::less<>> parts_;
};

class Recovery {
 public:
  /// Keeps `mistake`, unless it is known or is_full().
  void add(Diagnostic mistake);

  /// Whether there are as many errors as can be shown. A parser then skips the rest of its file.
  [[nodiscard]] bool is_full() const { return errors_.size() == Diagnostics::max_reported; }
  [[nodiscard]] bool has_errors() const { return !errors_.empty(); }
  void report(Diagnostics& diagnostics) const;

  /// Notes that `text` was not understood. `may_declare` is false if it can only use names, as a rewrite rule does.
  void skip(const Span& text, bool may_declare = true);

  /// Notes that a file could not be read. It may define and use any name.
  void skip_file() { lacks_file_ = true; }

  /// Notes that the skipped text may define `name` without mentioning it.
  void doubt(std::string_view name) { declared_.add(name); }

  [[nodiscard]] bool may_define(std::string_view name) const { return lacks_file_ || declared_.contains(name); }
  [[nodiscard]] const std::vector<Span>& skipped() const { return skipped_; }

  /// Forbids renaming the names that may occur in what was skipped.
  void protect(NameIndex& index) const;

 private:
  std::vector<Diagnostic> errors_;
  std::vector<Span> skipped_;
  Mentions declared_;
  bool lacks_file_ = false;
};

/// The number of bytes before `offset` on its line. Parsers compare these to tell a new item from a continuation line.
[[nodiscard]] std::size_t bytes_before_on_line(std::string_view text, std::size_t offset);

}  // namespace pleach::internal
