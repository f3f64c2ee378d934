// A rewrite system that has been read and checked, in any of the three languages.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ir/rules.hpp"
#include "platform/file.hpp"
#include "trs/tokens.hpp"

namespace pleach::internal::trs {

/// A name that the sources of the Spec keep alive, and what it stands for.
template <typename Value>
using NameMap = boost::unordered_flat_map<std::string_view, Value>;

/// A sort's name. Empty in a language without sorts, and after a mistake; then it fits anywhere.
using Sort = std::string_view;

struct Declaration {
  SymbolId symbol;
  std::vector<Sort> arguments;
  Sort result;
  Span span;
  bool is_constructor = false;  // Under REC's CONS.
};

struct Spec {
  Language language;
  std::vector<Source> sources = {};  // The main file first.
  ir::RuleSystem system = {};
  NameMap<Declaration> declarations = {};  // None in Tram.
  std::vector<FlatTerm> own_terms = {};
};

/// What is read for `questions` serves only confluence() and termination(). In ARI it may then have rules that no
/// engine takes: of any size, or with a variable that is built but never matched, which stands for any term.
enum class Purpose : std::uint8_t { running, questions };

/// Throws Error.
using SourceReader = std::function<Source(const std::string& path)>;

// These report each mistake, and then throw Rejected. They throw Error if they cannot start.

/// The extension tells the language.
[[nodiscard]] Spec load_spec(const std::string& path, Diagnostics& diagnostics, const SourceReader& read = read_source,
                             Purpose purpose = Purpose::running);

/// Adds the terms in `source` to `list`, checked against the signature of `spec`.
void read_terms(const Spec& spec, const Source& source, TermList& list, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
