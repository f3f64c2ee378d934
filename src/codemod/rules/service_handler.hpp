// Carries out the Services that the rules call while they run on one file.
#pragma once

#include "codemod/check/checked_print.hpp"
#include "codemod/quote/match.hpp"
#include "codemod/rules/name_services.hpp"

namespace pleach::internal::codemod {

struct Match {
  Range range;
  std::vector<std::pair<std::string_view, std::string>> captures = {};
};

/// One success of a lint rule.
struct Finding {
  const LintRule* rule;
  Range range;
  std::string message;

  // Its fix: a term for the nodes from `first` to `last`, and renames.
  NodeId first;
  NodeId last;
  std::optional<Term> replacement = {};
  std::map<VariableId, std::string> renames = {};

  [[nodiscard]] bool is_fixable() const { return replacement || !renames.empty(); }
};

class ServiceHandler {
 public:
  ServiceHandler(const Services& services, Document& document, PrintingStack& stack, NameResources& resources)
      : services_(services), document_(document), stack_(stack), resources_(resources) {}

  /// Runs `Services::all[index]` on the arguments in `list`. Returns an owned reference, or no_term for failure. The
  /// arguments are not trusted, since a program can call the primitive directly.
  [[nodiscard]] Word serve(std::size_t index, Word list);

  /// Returns the results of the search in source order, with an outer match before those inside it.
  [[nodiscard]] std::vector<Match> take_matches();
  [[nodiscard]] std::size_t match_count() const { return matches_.size(); }
  [[nodiscard]] std::vector<Finding> take_findings() { return std::exchange(findings_, {}); }

  struct Step {
    std::size_t step;  // It counts from 1.
    Span span;
  };
  /// For each of Services::definitions that is running, the last of its steps that it has reached.
  std::map<std::size_t, Step> reached;

 private:
  [[nodiscard]] Word match(std::size_t index);
  [[nodiscard]] Word build(const Service& service);
  [[nodiscard]] Word carry_over(const Service& service);
  [[nodiscard]] Word add_finding(const Service& service);
  Match* report(Word first, Word last);

  /// For the arguments [redex, [groups, run...], ...], returns the run if there is one, and otherwise the redex.
  [[nodiscard]] Word matched_code() const;
  /// Returns the first and the last node of the file that a node or a list stands for. Either may be no_node.
  [[nodiscard]] std::pair<NodeId, NodeId> extent_of(Word code) const;

  const Services& services_;
  Document& document_;
  PrintingStack& stack_;
  NameResources& resources_;
  std::vector<Word> arguments_;
  std::vector<Match> matches_;
  std::vector<Finding> findings_;
  std::optional<Term> attempt_;  // The node that a lint rule is being tried on.
  /// What each loose match left out, by its service and its place in the file, until its rule has built a result.
  std::map<std::pair<std::size_t, NodeId>, std::vector<Omission>> loose_matches_;
};

}  // namespace pleach::internal::codemod
