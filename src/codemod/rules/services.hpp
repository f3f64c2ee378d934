// The operations that a lowered program calls at run time, through the primitive `call_external`: matching and building
// quotations, and the built-in strategies for source code.
#pragma once

#include <deque>

#include "codemod/check/checked_print.hpp"
#include "codemod/quote/build.hpp"

namespace pleach::internal::codemod {

struct Service {
  enum class Kind : std::uint8_t {
    /// Matches a quotation. Takes [term, previous result if any], and returns [choices, [groups, run...], values...],
    /// whose parts are the members of Solution in quote/match.hpp.
    match,
    build,  // Takes [redex, [groups, run...], values...] (see BuildInputs), and returns the built term.
    source_text,
    is_expression,
    is_statement,
    report,  // Takes [term], and records it as a result of the search.
  };

  Kind kind;
  Template quoted = {};
  bool is_window = false;
  bool reports = false;  // Whether each match is recorded as a result of the search.
};

struct Services {
  std::deque<Quotation> quotations;
  std::vector<Service> all;
};

struct Match {
  Range range;
  std::vector<std::pair<std::string_view, std::string>> captures = {};
};

/// Carries out the Services, such as matching a quotation, that the rules call while they run on one file.
class ServiceHandler {
 public:
  ServiceHandler(const Services& services, Document& document, PrintingStack& stack)
      : services_(services), document_(document), stack_(stack) {}

  /// Runs `Services::all[index]` on the arguments in `list`. Returns an owned reference, or no_term for failure. The
  /// arguments are not trusted, since a program can call the primitive directly.
  [[nodiscard]] Word serve(std::size_t index, Word list);

  /// Returns the results of the search in source order, with an outer match before those inside it.
  [[nodiscard]] std::vector<Match> take_matches();

 private:
  [[nodiscard]] Word match(const Service& service);
  [[nodiscard]] Word build(const Service& service);
  Match* report(Word first, Word last);

  const Services& services_;
  Document& document_;
  PrintingStack& stack_;
  std::vector<Word> arguments_;
  std::vector<Match> matches_;
};

}  // namespace pleach::internal::codemod
