// The analyses of rewrite rules that `pleach check` runs. Each throws Error for a Stratego program.
//
// Confluence and termination are about the relation in which any rule may apply at any place; docs/checking.md defines
// it. The work is bounded. YES and NO are proved, and all else is MAYBE.
#pragma once

#include "api.hpp"

namespace pleach::api {

struct Verdict {
  enum class Answer : std::uint8_t { yes, no, maybe };

  Answer answer;
  std::string text;  // As the command line prints it: the answer on a line of its own, and then the reason.

  /// For NO: the terms of a loop, or a term and two of its reducts that cannot be joined.
  std::vector<std::string> witness;
};

/// Returns a warning for each rule that can never fire, and for each call that no rule matches.
[[nodiscard]] std::vector<Message> check_cases(const Program& program);

[[nodiscard]] Verdict check_confluence(const Program& program);
[[nodiscard]] Verdict check_termination(const Program& program);

/// Asks whether the rules in the file at `path` are confluent, or terminate. Unlike for a Program, an ARI file may have
/// rules that cannot run, such as one whose right side has a variable that its left side lacks.
struct AnalysisJob {
  std::string path = {};
  bool confluence = false;
  bool termination = false;
  Order order = Order::textual;
  std::function<void(const Message&)> on_warning = {};
};

/// Returns a verdict for each question that was asked, with confluence first.
std::vector<Verdict> perform(const AnalysisJob& job);

}  // namespace pleach::api
