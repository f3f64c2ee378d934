#include "codemod/job/worker.hpp"

#include "codemod/imports/print_with_names.hpp"
#include "codemod/job/diff.hpp"
#include "codemod/job/findings.hpp"
#include "codemod/job/grammar_file.hpp"
#include "codemod/job/interactive.hpp"
#include "codemod/job/listing.hpp"

namespace pleach::internal::codemod {

Outcome Worker::process(const SourcePath& path, const std::optional<SourceText>& input,
                        const std::deque<Rules>& modules) {
  Outcome result = attempt([&](Outcome& outcome) {
    const SourceText file = input ? *input : SourceText(path.path());
    if (file.is_binary() && !job_.reads_stdin) {
      outcome.skip_reason = warning(Code::encoding, {}, "it is a binary file");
    } else if (gathered_ == nullptr) {
      gather(file, modules, outcome);
    } else if (job_.mode() == Purpose::Mode::lint) {
      lint(file, modules, outcome);
    } else if (modules[0].prefilter.may_matter(file.text())) {
      outcome.was_parsed = true;
      apply(file, modules[0], outcome);
    } else if (job_.mode() == Purpose::Mode::rewrite) {
      deliver(file, {}, outcome);
    }
  });
  if (path.may_be_other_language && result.skip_reason && result.skip_reason->code == Code::syntax)
    result.skip_reason = warning(Code::syntax, {}, "it does not parse by the grammar");
  return result;
}

Outcome Worker::attempt(const std::function<void(Outcome&)>& work) {
  Outcome outcome;
  try {
    deadline_ = Deadline(job_.timeout, job_.limits.max_memory, is_cancelled_);
    work(outcome);
  } catch (const Error& failure) {
    outcome.skip_reason = failure.diagnostic();
  } catch (const primitives::Exit& exit) {
    outcome.skip_reason = error(Code::failed, {}, "the rules called `exit` with status {}", exit.status);
  } catch (const std::bad_alloc&) {
    outcome.skip_reason = error(Code::memory_limit, {}, "the system has no more memory");
  } catch (const std::system_error& failure) {
    outcome.skip_reason = error(Code::io, {}, "{}", failure.what());
  }
  // After a failure, the terms of the run are still in the heap.
  for (auto each = sessions_.begin(); each != sessions_.end();)
    each = outcome.skip_reason || each->second.is_bloated() ? sessions_.erase(each) : std::next(each);
  return outcome;
}

RuleSession& Worker::session_for(const Rules& rules) {
  RuleSession& session = sessions_.try_emplace(&rules, rules, job_, deadline_, gathered_).first->second;
  session.reset();
  return session;
}

void Worker::gather(const SourceText& file, const std::deque<Rules>& modules, Outcome& outcome) {
  if (std::ranges::none_of(modules, [](const Rules& each) { return each.services.has_gather; })) return;
  const Tree tree = Parse(*modules[0].language, file.text(), deadline_).tree();
  const LazyScopes scopes(tree);
  if (!tree.errors.empty()) outcome.syntax_error = place_of({file.source(), tree.errors[0].begin});
  outcome.was_parsed = true;
  for (const Rules& rules : modules) {
    if (!rules.services.has_gather) continue;
    RuleSession& session = session_for(rules);
    FileRun run(session, file.source(), scopes, stack());
    const Term result =
        run.run(*stratego::entry_symbol(session.context().program(), gather_entry), run.document.term_of(0), outcome);
    if (is_cons(result.word()))
      outcome.gathered.emplace_back(rules.name,
                                    aterm_text(detail::field(result.word(), 0), session.context().symbols()));
  }
}

LintTools Worker::lint_tools() {
  return {[this](const Rules& rules) -> RuleSession& { return session_for(rules); }, stack(), deadline_};
}

void Worker::lint(const SourceText& file, const std::deque<Rules>& modules, Outcome& outcome) {
  const Linted result = lint_file(file.source(), modules, job_.writes, lint_tools(), outcome);
  if (result.source != file.source()) file.replace(result.source->text);
  outcome.is_affected = !result.findings.empty();
  // What the rules print would spoil a report that a program reads.
  outcome.error_output += std::exchange(
      outcome.output, findings_text(job_.format, result.findings, result.source, file.byte_order_mark().size()));
}

void Worker::apply(const SourceText& file, const Rules& rules, Outcome& outcome) {
  if (rules.language == nullptr) return apply_by_grammar(file, rules, outcome);
  const Parse parse(*rules.language, file.text(), deadline_);
  const Tree tree = parse.tree();
  const LazyScopes scopes(tree);
  if (!tree.errors.empty()) outcome.syntax_error = place_of({file.source(), tree.errors[0].begin});
  FileRun run(session_for(rules), file.source(), scopes, stack());
  const Term result = run.run(rules.entry, run.document.term_of(0), outcome);
  if (job_.mode() == Purpose::Mode::search) return list(file, run.handler.take_matches(), outcome);
  const Printing print = [&](const std::function<bool(const Site&)>& wants) {
    return print_with_names(result.word(), rules.services.usings, run.document, parse, stack(), wants);
  };
  const Printed printed =
      job_.ask ? print_by_asking(file, print, run.document.renames(), job_.ask, has_quit_) : print({});
  if (job_.checker && !printed.edits.empty()) verify(file, rules.language->table().extensions[0], printed.text);
  deliver(file, printed, outcome);
}

void Worker::apply_by_grammar(const SourceText& file, const Rules& rules, Outcome& outcome) {
  RuleSession& session = session_for(rules);
  const GrammarFile parsed(file.source(), session.context(), deadline_);
  const Term result = session.run(rules.entry, parsed.term(), outcome);
  if (job_.mode() == Purpose::Mode::search) return list(file, parsed.matches_of(result.word()), outcome);
  const Printed printed = parsed.print(result.word());
  if (job_.checker && !printed.edits.empty()) verify(file, "txt", printed.text);
  deliver(file, printed, outcome);
}

void Worker::list(const SourceText& file, const std::vector<Match>& matches, Outcome& outcome) const {
  outcome.matches = matches.size();
  outcome.is_affected = !matches.empty();
  if (outcome.is_affected)
    outcome.output += job_.is_json ? matches_as_json(file, matches) : list_matches(file, matches);
}

void Worker::verify(const SourceText& file, std::string_view extension, std::string_view result) {
  if (!checker_) checker_.emplace(*job_.checker, job_.timeout, is_cancelled_);
  checker_->verify(file, job_.reads_stdin ? formatted("stdin.{}", extension) : file.source()->path, result);
}

void Worker::deliver(const SourceText& file, const Printed& result, Outcome& outcome) const {
  const bool has_changed = !result.edits.empty();
  if (job_.reads_stdin && job_.writes && !job_.is_json) {
    outcome.output += std::string(file.byte_order_mark()).append(has_changed ? result.text : file.text());
  } else if (has_changed) {
    if (job_.writes && !job_.reads_stdin) {
      // The `--verify` command may read other files of the job, so none is written until it has judged them all.
      if (job_.checker) {
        outcome.pending = {file, result.text};
      } else {
        file.replace(result.text);
      }
    }
    outcome.output += job_.is_json ? edits_as_json(file, result) : job_.writes ? "" : unified_diff(file, result);
  }
  outcome.is_affected = has_changed;
  if (job_.is_json && !result.left.empty()) outcome.output += left_sites_as_json(file, result.left);
  outcome.left_sites = left_site_warnings(file.source(), result.left);
}

}  // namespace pleach::internal::codemod
