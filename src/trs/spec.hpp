// A rewrite system that has been read and checked, in any of the three languages.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/rules.hpp"
#include "platform/file.hpp"
#include "trs/tokens.hpp"

namespace pleach::internal::trs {

/// A map whose keys point into the text of the Spec's sources.
template <typename Value>
using NameMap = boost::unordered_flat_map<std::string_view, Value>;

/// A sort's name. It is empty in a language without sorts and after an error. An empty sort is compatible with any
/// other.
using Sort = std::string_view;

struct Declaration {
  SymbolId symbol;
  std::vector<Sort> arguments;
  Sort result;
  Span span;
  bool is_constructor = false;  // Whether it is declared in REC's CONS section.
};

struct Spec {
  Language language;
  std::vector<Source> sources = {};  // The main file first.
  ir::RuleSystem system = {};
  NameMap<Declaration> declarations = {};  // Empty in Tram.
  std::vector<FlatTerm> own_terms = {};    // The terms to reduce that the file itself lists, as under REC's EVAL.
};

/// Why a spec is loaded. With `questions`, the spec may be passed only to confluence() and termination(). An ARI file
/// may then have rules that the engines reject: rules of any size, and rules that use a variable that they never bind.
enum class Purpose : std::uint8_t { running, questions };

/// The language that the extension of `path` stands for.
[[nodiscard]] std::optional<Language> language_of(std::string_view path);

/// Reads the file at `path`. Throws Error if it cannot.
using SourceReader = std::function<Source(const std::string& path)>;

// The functions below report each error in the input, and then throw Rejected. They throw Error for a problem that
// prevents further reading, such as a missing file.

/// Loads a REC, Tram or ARI file. The file's extension selects the language.
[[nodiscard]] Spec load_spec(const std::string& path, Diagnostics& diagnostics, const SourceReader& read = read_source,
                             Purpose purpose = Purpose::running);

/// Adds the terms in `source` to `list`, checked against the signature of `spec`.
void read_terms(const Spec& spec, const Source& source, TermList& list, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
