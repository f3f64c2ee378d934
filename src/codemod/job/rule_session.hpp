// One thread's use of compiled rules: a session that is reused from file to file, and its run on one file.
#pragma once

#include "codemod/job/gathered.hpp"
#include "codemod/job/job.hpp"
#include "codemod/job/outcome.hpp"
#include "exec/session.hpp"

namespace pleach::internal::codemod {

/// Creating a session takes longer than rewriting most files, so it is reused.
class RuleSession {
 public:
  /// `gathered` is null while `gather` itself runs.
  RuleSession(const Rules& rules, const Job& job, const Deadline& deadline, const GatheredResults* gathered);

  /// Clears what the previous file left, so that a result does not depend on which thread got the file.
  void reset();

  /// Applies a strategy to a borrowed term, and adds what it printed and what it cost to `outcome`.
  [[nodiscard]] Term run(SymbolId strategy, Word term, Outcome& outcome);

  /// Whether it holds so much memory that it should be dropped. That would count against the next file, and freeing a
  /// large term node by node takes longer than making a new session.
  [[nodiscard]] bool is_bloated();

  [[nodiscard]] Context& context() { return session_.context(); }

 private:
  friend class FileRun;

  const Rules& rules_;
  const Job& job_;
  const Deadline& deadline_;
  std::string output_;
  std::string errors_;
  ServiceHandler* handler_ = nullptr;
  exec::Session session_;
  std::optional<ConstructorSymbols> constructors_;
  NameResources resources_;
  std::optional<Term> gathered_;
  std::size_t gathered_bytes_ = 0;
};

/// The document of one file in one session, with the handler of the rules' services.
class FileRun {
 public:
  FileRun(RuleSession& session, const Source& source, const LazyScopes& scopes, PrintingStack& stack);

  /// Like RuleSession::run(), and watches the rules if the job asks for that.
  [[nodiscard]] Term run(SymbolId strategy, Word term, Outcome& outcome);

  Document document;
  ServiceHandler handler;

 private:
  RuleSession& session_;
  PrintingStack& stack_;
};

}  // namespace pleach::internal::codemod
