// What a program for source code asks of pleach while it runs, through the primitive `call_external`.
#pragma once

#include <deque>

#include "codemod/print/print.hpp"
#include "codemod/quote/build.hpp"

namespace pleach::internal::codemod {

struct Service {
  enum class Kind : std::uint8_t {
    match,  // [term, earlier solution?] gives the solution [choices, [groups, matched neighbours...], values...].
    build,  // [redex, [groups, matched neighbours...], values...]
    source_text,
    is_expression,
    is_statement,
    report,  // [term] is what a search has found.
  };

  Kind kind;
  Template quoted = {};
  bool is_window = false;
  bool reports = false;  // Each solution is what a search has found.
};

struct Services {
  std::deque<Quotation> quotations;
  std::vector<Service> all;
};

struct Match {
  Range range;
  std::vector<std::pair<std::string_view, std::string>> captures = {};
};

/// Serves the run on one file.
class Server {
 public:
  Server(const Services& services, Document& document, PrintingStack& stack)
      : services_(services), document_(document), stack_(stack) {}

  /// Gives a reference, or no_term. A program may call the primitive itself, so any arguments may come.
  [[nodiscard]] Word serve(std::size_t index, Word list);

  /// In source order, the outer before the inner.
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
