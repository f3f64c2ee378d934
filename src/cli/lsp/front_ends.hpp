// The languages that pleach itself reads, behind one interface. No other file of the server knows any of them.
#pragma once

#include <span>

#include "cli/lsp/settings.hpp"
#include "support/diagnostic.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::lsp {

/// What a file says of its place among others. It is read from that file alone.
struct Header {
  struct Import {
    std::string name;                     // A path from one of the folders that are searched.
    std::vector<std::string> extensions;  // Those that may follow `name`, in the order in which they are tried.
    bool is_folder = false;               // It stands for all such files in the folder `name`.
    Span span = {};

    /// An import that has only moved within its file is the same.
    bool operator==(const Import& other) const {
      return name == other.name && extensions == other.extensions && is_folder == other.is_folder;
    }
  };

  std::string module = {};  // Its name, such as `a/b/c`, which tells where the root of its project is.
  std::vector<Import> imports = {};
  std::vector<std::string> source_languages = {};  // What a Stratego module's `language` line names.
  bool defines_main = false;

  bool operator==(const Header&) const = default;
};

/// What a front end is given.
struct Input {
  Source main;
  std::vector<std::string> source_languages;  // As in the Header of `main`.
  api::ProgramOptions options;
  ag::Options dialect;
  std::vector<Source> unsaved;
};

struct FrontEnd {
  /// The names by which editors know the language. The first one marks a block of code in Markdown.
  std::vector<std::string_view> language_ids;
  std::vector<std::string_view> extensions;
  std::string_view comment_mark;     // It starts a comment that runs to the end of the line.
  std::string_view name_characters;  // Besides letters and digits.
  std::string_view keywords;         // Separated by spaces.

  /// Throws Error or Rejected if a mistake keeps it from reading the file.
  Header (*read_header)(const Source&, const Settings&);

  /// Reports mistakes as `pleach check` does, and may throw Error or Rejected.
  void (*check)(const Input&, Diagnostics&);
  NameIndex (*index)(const Input&);

  [[nodiscard]] bool is_in_name(char c) const {
    return is_letter(c) || is_digit(c) || name_characters.find(c) != std::string_view::npos;
  }
};

[[nodiscard]] std::span<const FrontEnd> front_ends();

/// Returns null if the file is in none of these languages.
[[nodiscard]] const FrontEnd* front_end_for(std::string_view path);

/// The extension for a document that has only a language id, such as an untitled one. Empty for any other language.
[[nodiscard]] std::string_view extension_for(std::string_view language_id);

/// The folders in which to look for an import of the file `importer`, in order, in the program that starts at `main`.
[[nodiscard]] std::vector<std::string> search_path(const Header::Import& import, const std::string& importer,
                                                   const std::string& main, const Header& main_header,
                                                   const api::ProgramOptions& options);

/// Runs a front end, and returns all that it reports or throws.
[[nodiscard]] std::vector<Diagnostic> diagnostics_of(const std::function<void(Diagnostics&)>& work);

}  // namespace pleach::internal::lsp
