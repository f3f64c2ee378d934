// Parsing and printing by an SDF3 grammar, and the jobs that `pleach parse --grammar` and `pleach format` run.
#pragma once

#include "jobs.hpp"

namespace pleach::internal::sdf {
class Language;
}

namespace pleach::api {

struct TextOptions {
  std::string sort = {};          // If empty, the grammar's start symbols.
  std::string path = "<text>";    // What messages and origins call the text.
  bool allows_ambiguity = false;  // An ambiguity is then `amb([...])` in the term, and not an error.
};

/// An immutable handle, which threads may share. Its functions throw Error.
class Grammar {
 public:
  // These two load a grammar. Imports are looked for beside the main module, and then in `include_folders`.
  [[nodiscard]] static Grammar from_file(const std::string& path, const std::vector<std::string>& include_folders = {});
  /// Loads `text` as if it were in a file at `path`.
  [[nodiscard]] static Grammar from_text(const std::string& path, std::string text,
                                         const std::vector<std::string>& include_folders = {});

  /// Returns the term of `text`. Its origins last as long as `context` does, and a Stratego program there can use them.
  [[nodiscard]] Term parse(const Context& context, std::string text, const TextOptions& options = {}) const;

  /// Returns text that parses to `term`, with no final line break. With no `sort`, the term may have any.
  [[nodiscard]] std::string print(const Term& term, std::string_view sort = {}) const;

  /// Lays out `text` by the templates, and keeps its comments.
  [[nodiscard]] std::string format(std::string text, const TextOptions& options = {}) const;

 private:
  friend class detail::LoadedGrammar;
  explicit Grammar(std::shared_ptr<const internal::sdf::Language> language) : language_(std::move(language)) {}

  std::shared_ptr<const internal::sdf::Language> language_;
};

/// Writes the term of a file.
struct ParseTextJob {
  std::string input = "-";
  std::string output = "-";
  Format to = Format::aterm;
  std::string sort = {};
  bool allows_ambiguity = false;
};

/// Lays out one file by the templates.
struct FormatJob {
  enum class Action : std::uint8_t {
    print,    // Writes the result to standard output.
    write,    // Replaces the file, if that changes it.
    compare,  // Writes nothing.
  };

  std::string path = "-";
  Action action = Action::print;
  std::string sort = {};
};

// Of their options, these two use the limits on memory and time, `on_progress` and `start`. They throw Error.
void perform(const Grammar& grammar, const ParseTextJob& job, const JobOptions& options = {});
/// Returns whether the result differs from the file as it was.
bool perform(const Grammar& grammar, const FormatJob& job, const JobOptions& options = {});

}  // namespace pleach::api
