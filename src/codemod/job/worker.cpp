#include "codemod/job/worker.hpp"

#include "codemod/job/diff.hpp"
#include "codemod/job/grammar_file.hpp"
#include "codemod/job/listing.hpp"
#include "exec/session.hpp"

namespace pleach::internal::codemod {

/// A session for the rules of one language. Creating one takes longer than rewriting most files, so it is reused.
struct Worker::LanguageSession {
  LanguageSession(const Rules& rules, const exec::Limits& limits, const Deadline& deadline)
      : session(rules.program, limits,
                {.on_progress = [&deadline](const api::Progress& /*unused*/) { deadline.check(); },
                 .call_external =
                     [this](std::size_t index, Word terms) {
                       return server != nullptr ? server->serve(index, terms) : detail::no_term;
                     },
                 .outputs = {&output, &errors}}) {
    if (rules.language != nullptr) vocabulary.emplace(*rules.language, session.context().symbols());
  }

  /// Clears what the previous file left, so that a result does not depend on which thread got the file.
  void reset() {
    session.context().drop_grounds();
    session.context().heap().name_counters() = {};
    session.restart_limits();
  }

  // What the rules write is kept here, to be printed in the order of the files.
  std::string output;
  std::string errors;
  ServiceHandler* server = nullptr;
  exec::Session session;
  std::optional<ConstructorSymbols> vocabulary;
};

Worker::Worker(const Job& job, const std::atomic<bool>& is_cancelled) : job_(job), is_cancelled_(is_cancelled) {}
Worker::~Worker() = default;

Outcome Worker::process(const SourcePath& path, const std::optional<SourceText>& input, const Rules& rules) {
  Outcome outcome;
  try {
    const SourceText file = input ? *input : SourceText(path.path);
    deadline_ = Deadline(job_.timeout, job_.limits.max_memory, is_cancelled_);
    if (file.is_binary() && !job_.reads_stdin) {
      outcome.skip_reason = warning(Code::encoding, {}, "it is a binary file");
    } else if (rules.prefilter.may_matter(file.text())) {
      outcome.was_parsed = true;
      apply(file, rules, outcome);
    } else if (!job_.rules.purpose.is_search) {
      deliver(file, {}, outcome);
    }
  } catch (const Error& failure) {
    outcome.skip_reason = failure.diagnostic();
    if (path.may_be_other_language && outcome.skip_reason->code == Code::syntax)
      outcome.skip_reason = warning(Code::syntax, {}, "it does not parse by the grammar");
  } catch (const primitives::Exit& exit) {
    outcome.skip_reason = error(Code::failed, {}, "the rules called `exit` with status {}", exit.status);
  } catch (const std::bad_alloc&) {
    outcome.skip_reason = error(Code::memory_limit, {}, "the system has no more memory");
  } catch (const std::system_error& failure) {
    outcome.skip_reason = error(Code::io, {}, "{}", failure.what());
  }
  if (std::unique_ptr<LanguageSession>& current = sessions_[&rules]; current && outcome.was_parsed) {
    outcome.output.insert(0, std::exchange(current->output, {}));
    outcome.error_output = std::exchange(current->errors, {});
    outcome.memory = current->session.context().budget().used();
    // The session is dropped after a failure, whose terms are still in the heap, and after a large file, whose memory
    // would count against the next one. Freeing a large term node by node also takes longer than a new session does.
    constexpr std::size_t max_reused_bytes = std::size_t{512} << 10;
    if (outcome.skip_reason || outcome.memory > std::min(job_.limits.max_memory / 64, max_reused_bytes))
      current.reset();
  }
  return outcome;
}

Worker::LanguageSession& Worker::session_for(const Rules& rules) {
  std::unique_ptr<LanguageSession>& current = sessions_[&rules];
  if (!current) current = std::make_unique<LanguageSession>(rules, job_.limits, deadline_);
  current->reset();
  return *current;
}

Term Worker::run(LanguageSession& current, const Rules& rules, Word term, Outcome& outcome) {
  const exec::Seconds before = current.session.running_time();
  Term result =
      current.session.run(rules.entry, [&](primitives::Host& host) { return Term(host.heap(), detail::retain(term)); });
  outcome.running = current.session.running_time() - before;
  (current.session.is_on_vm() ? outcome.ran_on_vm : outcome.ran_natively) = true;
  return result;
}

void Worker::apply(const SourceText& file, const Rules& rules, Outcome& outcome) {
  if (rules.language == nullptr) return apply_by_grammar(file, rules, outcome);
  const Parse parse(*rules.language, file.text(), deadline_);
  const Tree tree = parse.tree();
  if (!tree.errors.empty()) outcome.syntax_error = place_of({file.source(), tree.errors[0].begin});
  if (!stack_) stack_.emplace();
  LanguageSession& current = session_for(rules);
  Context& context = current.session.context();
  Document document(file.source(), tree, *current.vocabulary, context.heap(), context.budget(), deadline_);
  ServiceHandler server(rules.services, document, *stack_);
  current.server = &server;
  const Term result = run(current, rules, document.term_of(0), outcome);
  if (job_.rules.purpose.is_search) return list(file, server.take_matches(), outcome);
  const Printed printed = print_file(result.word(), document, parse, *stack_);
  if (job_.checker && !printed.edits.empty()) verify(file, rules.language->table().extensions[0], printed.text);
  deliver(file, printed, outcome);
}

void Worker::apply_by_grammar(const SourceText& file, const Rules& rules, Outcome& outcome) {
  LanguageSession& current = session_for(rules);
  Context& context = current.session.context();
  const GrammarFile parsed(file.source(), context, deadline_);
  const Term result = run(current, rules, parsed.term(), outcome);
  if (job_.rules.purpose.is_search) return list(file, parsed.matches_of(result.word()), outcome);
  const Printed printed = parsed.print(result.word());
  if (job_.checker && !printed.edits.empty()) verify(file, "txt", printed.text);
  deliver(file, printed, outcome);
}

void Worker::list(const SourceText& file, const std::vector<Match>& matches, Outcome& outcome) const {
  outcome.matches = matches.size();
  outcome.is_affected = !matches.empty();
  if (outcome.is_affected) outcome.output = job_.is_json ? matches_as_json(file, matches) : list_matches(file, matches);
}

void Worker::verify(const SourceText& file, std::string_view extension, std::string_view result) {
  if (!checker_) checker_.emplace(*job_.checker, job_.timeout, is_cancelled_);
  checker_->verify(file, job_.reads_stdin ? formatted("stdin.{}", extension) : file.source()->path, result);
}

void Worker::deliver(const SourceText& file, const Printed& result, Outcome& outcome) const {
  const bool has_changed = !result.edits.empty();
  if (job_.reads_stdin && job_.writes && !job_.is_json) {
    outcome.output = std::string(file.byte_order_mark()).append(has_changed ? result.text : file.text());
  } else if (has_changed) {
    if (job_.writes && !job_.reads_stdin) {
      // The `--verify` command may read other files of the job, so none is written until it has judged them all.
      if (job_.checker) {
        outcome.pending = {file, result.text};
      } else {
        file.replace(result.text);
      }
    }
    outcome.output = job_.is_json ? edits_as_json(file, result) : job_.writes ? "" : unified_diff(file, result);
  }
  outcome.is_affected = has_changed;
  if (job_.is_json && !result.left.empty()) outcome.output += left_sites_as_json(file, result.left);
  for (const auto& [range, cause] : result.left) {
    outcome.left_sites.push_back(
        warning(Code::misplaced, {file.source(), range.begin, range.size()}, "left as it is: {}", cause));
  }
}

}  // namespace pleach::internal::codemod
