#include "codemod/job/worker.hpp"

#include "codemod/job/diff.hpp"
#include "codemod/job/listing.hpp"
#include "exec/runner.hpp"

namespace pleach::internal::codemod {

/// A context takes longer to make than most files take to rewrite, so it serves many, and forgets each.
struct Worker::Machine {
  Machine(const SharedRules& shared, ReduceSettings settings, const Deadline& deadline)
      : code(shared.code),
        runner(shared.rules.module, completed(std::move(settings), deadline),
               [this](std::size_t index, Word terms) { return server->serve(index, terms); }),
        vocabulary(shared.rules.language, runner.context().symbols()) {}

  ReduceSettings completed(ReduceSettings settings, const Deadline& deadline) {
    settings.engine = EngineChoice::vm;
    settings.linked_code = code;
    settings.may_restart = false;
    settings.timeout.reset();
    settings.outputs = {&output, &errors};
    settings.on_progress = [&deadline](const api::Progress& /*unused*/) { deadline.check(); };
    return settings;
  }

  void forget() {
    runner.context().drop_grounds();
    runner.context().heap().name_counters() = {};
    runner.restart_limits();
  }

  const detail::Module* code;
  std::string output;  // What the rules write is held until it is their file's turn.
  std::string errors;
  Server* server = nullptr;
  Runner runner;
  Vocabulary vocabulary;
};

Worker::Worker(const Job& job, const std::atomic<bool>& is_called_off) : job_(job), is_called_off_(is_called_off) {}
Worker::~Worker() = default;

Outcome Worker::process(const SourcePath& path, const std::optional<SourceText>& input, SharedRules& shared) {
  Outcome outcome;
  try {
    const SourceText file = input ? *input : SourceText(path.path);
    deadline_ = Deadline(job_.timeout, job_.settings.max_memory, is_called_off_);
    if (file.is_binary() && !job_.reads_stdin) {
      outcome.trouble = warning(Code::encoding, {}, "it is a binary file");
    } else if (shared.rules.prefilter.may_matter(file.text())) {
      outcome.was_parsed = true;
      apply(file, shared, outcome);
    } else if (!job_.rules.purpose.is_search) {
      deliver(file, {}, outcome);
    }
  } catch (const Error& failure) {
    outcome.trouble = failure.diagnostic();
  } catch (const primitives::Exit& exit) {
    outcome.trouble = error(Code::failed, {}, "the rules called `exit` with status {}", exit.status);
  } catch (const std::bad_alloc&) {
    outcome.trouble = error(Code::memory_limit, {}, "the system has no more memory");
  } catch (const std::system_error& failure) {
    outcome.trouble = error(Code::io, {}, "{}", failure.what());
  }
  if (std::unique_ptr<Machine>& machine = machines_[&shared]; machine && outcome.was_parsed) {
    outcome.output.insert(0, std::exchange(machine->output, {}));
    outcome.error_output = std::exchange(machine->errors, {});
    outcome.memory = machine->runner.context().budget().used();
    // An abandoned run leaves its terms behind, and what a large one took would count against the next.
    // Freeing a large term node by node also takes longer than making a context.
    constexpr std::size_t max_reused_bytes = std::size_t{512} << 10;
    if (outcome.trouble || outcome.memory > std::min(job_.settings.max_memory / 64, max_reused_bytes)) machine.reset();
  }
  return outcome;
}

void Worker::apply(const SourceText& file, SharedRules& shared, Outcome& outcome) {
  const Rules& rules = shared.rules;
  const Parse parse(rules.language, file.text(), deadline_);
  const Tree tree = parse.tree();
  if (!tree.errors.empty()) outcome.syntax_error = place_of({file.source(), tree.errors[0].begin});
  if (!stack_) stack_.emplace();
  std::unique_ptr<Machine>& machine = machines_[&shared];
  if (!machine || machine->code != shared.code) machine = std::make_unique<Machine>(shared, job_.settings, deadline_);
  machine->forget();

  Context& context = machine->runner.context();
  Document document(file.source(), tree, machine->vocabulary, context.heap(), context.budget(), deadline_);
  Server server(rules.services, document, *stack_);
  machine->server = &server;
  const Seconds before = machine->runner.statistics().running;
  const Term result = machine->runner.run(
      rules.entry, [&](Context& /*unused*/) { return Term(context.heap(), detail::keep(document.term_of(0))); });
  shared.seconds += (machine->runner.statistics().running - before).count();
  if (!job_.rules.purpose.is_search) {
    const Printed printed = print_file(result.word(), document, parse, *stack_);
    if (job_.checker && !printed.edits.empty()) verify(file, rules.language.table(), printed.text);
    return deliver(file, printed, outcome);
  }

  const std::vector<Match> matches = server.take_matches();
  outcome.matches = matches.size();
  outcome.is_affected = !matches.empty();
  if (outcome.is_affected) outcome.output = job_.is_json ? matches_as_json(file, matches) : list_matches(file, matches);
}

void Worker::verify(const SourceText& file, const Table& language, std::string_view result) {
  if (!checker_) checker_.emplace(*job_.checker, job_.timeout, is_called_off_);
  checker_->verify(file, job_.reads_stdin ? formatted("stdin.{}", language.extensions[0]) : file.source()->path,
                   result);
}

void Worker::deliver(const SourceText& file, const Printed& result, Outcome& outcome) const {
  const bool has_changed = !result.edits.empty();
  if (job_.reads_stdin && job_.writes && !job_.is_json) {
    outcome.output = std::string(file.mark()).append(has_changed ? result.text : file.text());
  } else if (has_changed) {
    if (job_.writes && !job_.reads_stdin) {
      // A checker may read other files of the job. Its verdict must not depend on which of them were written by then.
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
