// Errors and warnings as data. render.hpp turns them into text.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "support/format.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

/// The kind of a diagnostic. A message ends in its code's name, such as `[syntax]`. The codes form three groups, marked
/// below, and the group decides the exit status.
enum class Code {
  // The input is rejected.
  usage,
  io,
  encoding,
  syntax,
  unbalanced_bracket,
  unsupported_format,
  missing_import,
  cyclic_import,
  undeclared,
  redeclared,
  wrong_arity,
  wrong_sort,
  unbound_variable,
  left_side,
  reducible_pattern,
  too_large,
  compiler,
  misplaced,
  overlapping_rules,
  unsupported,
  cycle,
  missing_rule,
  in_place,
  unreachable_rule,
  missing_case,
  ambiguous,
  layout,
  unused,
  unprintable,
  wrong_type,
  never_matches,
  shared_variable,
  // The program failed.
  failed,
  overflow,
  reported,  // The user's program reported an error in its input.
  // A limit was reached.
  step_limit,
  time_limit,
  memory_limit,
  numeral_limit,
};

[[nodiscard]] std::string_view name_of(Code code);
[[nodiscard]] constexpr bool is_failure(Code code) { return code >= Code::failed && code < Code::step_limit; }
[[nodiscard]] constexpr bool is_limit(Code code) { return code >= Code::step_limit; }

enum class Severity { error, warning };

/// A second place that a diagnostic is about, such as the declaration that a use contradicts.
struct RelatedPlace {
  Span span;
  std::string message;
};

/// An edit that mends a mistake, which an editor can offer.
struct Replacement {
  Span span;  // Has no file if there is no such edit.
  std::string text;
};

struct Diagnostic {
  Severity severity;
  Code code;
  Span span;
  std::string message;
  std::vector<std::string> notes = {};
  std::string advice = {};
  std::vector<RelatedPlace> related = {};
  Replacement replacement = {};

  [[nodiscard]] Diagnostic note(std::string text) &&;
  [[nodiscard]] Diagnostic help(std::string text) &&;

  /// Adds a note that points at `place`. Does nothing if that has no file.
  [[nodiscard]] Diagnostic see(const Span& place, std::string text) &&;

  /// Adds "did you mean" advice with the candidate that is closest in spelling to `name`, if any is close. If `name`
  /// stands in the diagnostic's span, it also sets `replacement`.
  [[nodiscard]] Diagnostic suggest(std::string_view name, const std::vector<std::string_view>& candidates) &&;
};

/// The number of insertions, deletions, replacements and swaps of adjacent characters that turn `a` into `b`.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

/// Returns the candidate that is closest in spelling to `name`, or an empty view if none is close.
[[nodiscard]] std::string_view closest_name(std::string_view name, const std::vector<std::string_view>& candidates);

template <typename... Values>
[[nodiscard]] Diagnostic error(Code code, const Span& span, fmt::format_string<const Values&...> pattern,
                               const Values&... values) {
  return {Severity::error, code, span, formatted(pattern, values...)};
}

template <typename... Values>
[[nodiscard]] Diagnostic warning(Code code, const Span& span, fmt::format_string<const Values&...> pattern,
                                 const Values&... values) {
  return {Severity::warning, code, span, formatted(pattern, values...)};
}

/// An error that ends the current operation and has not been reported yet.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }
  [[nodiscard]] const char* what() const noexcept override { return diagnostic_.message.c_str(); }

 private:
  Diagnostic diagnostic_;
};

/// Thrown to stop work on an input whose errors have already been reported.
struct Rejected : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the input has errors"; }
};

/// Passes each diagnostic to a sink and lets the work continue, so that one run shows every mistake.
class Diagnostics {
 public:
  static constexpr std::size_t max_reported = 50;

  explicit Diagnostics(std::function<void(const Diagnostic&)> sink, std::size_t limit = max_reported)
      : sink_(std::move(sink)), limit_(limit) {}

  /// Returns one that only counts errors, and never throws for their number.
  [[nodiscard]] static Diagnostics ignoring() { return Diagnostics(nullptr); }

  /// Passes `diagnostic` to the sink, unless one with the same place and message came before. Throws Rejected once
  /// `limit` errors have been reported. Warnings past that number are dropped.
  void report(Diagnostic diagnostic);

  /// Warns if `source` is blank. Use it for a language in which an empty file is valid but probably a mistake.
  void warn_if_empty(const Source& source);

  [[nodiscard]] std::size_t errors() const { return errors_; }

  /// Throws Rejected if an error was reported.
  void stop_on_errors() const;

 private:
  std::function<void(const Diagnostic&)> sink_;
  std::size_t limit_;
  std::vector<Diagnostic> reported_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace pleach::internal
