// A grammar that is ready for use: the one class that the rest of pleach needs to parse and print by SDF3.
//
// Threads may share it. Each borrows a set of tables for as long as it parses or prints, and the tables keep what they
// have learnt for the next user.
#pragma once

#include <mutex>

#include "sdf/grammar/modules.hpp"
#include "sdf/print/unparse.hpp"
#include "support/archive.hpp"

namespace pleach::internal::sdf {

class Language {
 public:
  using Ptr = std::shared_ptr<const Language>;

  /// Loads `main` and its imports, as parse_modules() does. If the grammar has errors, reports them with its warnings,
  /// and throws Rejected. Warnings alone are left to check_grammar().
  Language(const Source& main, std::vector<std::string> include_folders, Diagnostics& diagnostics,
           const FileFinder& find = {});

  [[nodiscard]] const Modules& modules() const { return modules_; }
  [[nodiscard]] const Grammar& grammar() const { return grammar_; }

  // In the next three, an empty `sort` means the start symbols. They throw Error.

  struct ParseOptions {
    std::string_view sort = {};
    bool has_origins = true;
    Ambiguities ambiguities = Ambiguities::refuse;
  };
  [[nodiscard]] Term parse(const Source& source, const ParseOptions& options, Heap& heap, SymbolTable& symbols,
                           const Limits& limits) const;

  /// With an empty `sort`, a term that fits no start symbol is printed as whatever it fits.
  [[nodiscard]] std::string print(TermView view, std::string_view sort, const Limits& limits, bool ends_line) const;

  [[nodiscard]] std::string format(const Source& source, std::string_view sort, const Limits& limits) const;

  class Tables {
   public:
    explicit Tables(const Grammar& grammar) : parser(grammar) {}

    Parser parser;
    [[nodiscard]] UnparseTables& for_printing() {
      return for_printing_ ? *for_printing_ : for_printing_.emplace(parser.grammar());
    }

   private:
    std::optional<UnparseTables> for_printing_;
  };

  /// The tables return to the language when the pointer is destroyed, which must be before the language is.
  [[nodiscard]] std::shared_ptr<Tables> borrow_tables() const;

  /// Writes the texts of the modules, or reads them and loads the language again.
  friend void transfer(Archive& archive, Ptr& language);

 private:
  std::vector<std::string> include_folders_;
  std::vector<Source> files_;  // All that were found, even those that are copies of another.
  Modules modules_;
  Grammar grammar_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Tables>> idle_;
};

/// Reports the errors and warnings of the grammar whose main module is at `path`. Throws Rejected after an error.
void check_grammar(const std::string& path, const std::vector<std::string>& include_folders, Diagnostics& diagnostics);
void check_modules(const Modules& modules, Diagnostics& diagnostics);

}  // namespace pleach::internal::sdf
