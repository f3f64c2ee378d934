// TramJob: the command line of the TRAM.1 interpreter. Its flags are carried out from left to right. They load a
// program and a subject term, reduce the subject, and print the result.
#include "trs/tram.hpp"

#include <algorithm>

#include "api/jobs/job.hpp"
#include "api/jobs/tram_flags.hpp"
#include "formats/trs_printer.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "trs/program_term.hpp"

namespace pleach::api {
namespace {

struct Action {
  char letter;
  std::string value;
};

internal::Error wrong_usage(std::string_view message) {
  return internal::Error(error(Code::usage, {}, "{}", message).help("see `pleach tram --help`"));
}

/// Reads all flags before any is carried out, so that a mistake in the last one does not waste a long reduction.
std::vector<Action> parse_actions(const std::vector<std::string>& words) {
  if (words.empty()) throw wrong_usage("expected flags, such as -P PROGRAM -T TERM -r -O");
  std::vector<Action> actions;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const char letter = word->size() == 2 && word->front() == '-' ? word->back() : '\0';
    const auto* flag = std::ranges::find(tram_flags, letter, &TramFlag::letter);
    if (flag == tram_flags.end()) throw wrong_usage(formatted("`{}` is not a flag of `pleach tram`", *word));
    if (!flag->value.empty() && word + 1 == words.end())
      throw wrong_usage(formatted("-{} needs a {}", letter, flag->value));
    const Action& action = actions.emplace_back(Action{letter, flag->value.empty() ? "" : *++word});
    if (letter == 'D' && (action.value.size() != 1 || action.value[0] < '0' || action.value[0] > '9')) {
      throw wrong_usage(formatted("-D takes a digit, not `{}`", action.value));
    }
  }
  return actions;
}

/// A normal form, with the session whose heap holds it.
class Reduction {
 public:
  Reduction(ir::RuleSystem system, TermList subject, const exec::CompileOptions& compiling, const JobOptions& options,
            exec::Hooks hooks = {})
      : session_(exec::CompiledProgram::from_rules(std::move(system), compiling), options, std::move(hooks)),
        term_(session_->reduce(session_->import_terms(std::move(subject))[0])) {}

  void print(AtomicFile& file, bool quote_text) {
    Output output = session_.output_to(file);
    TrsPrinter(session_.symbols(), output, quote_text).print(term_.word());
    output.put('\n');
    output.flush();
  }

  void print_as_rules(AtomicFile& file) {
    Output output = session_.output_to(file);
    trs::print_as_rules(term_.word(), session_.symbols(), output);
    output.flush();
  }

  [[nodiscard]] std::string text() {
    std::optional<std::string> bytes = text_of(term_.word(), session_.symbols());
    if (bytes) return std::move(*bytes);
    throw internal::Error(
        error(Code::usage, {}, "the result is not text").note("text is str('a',str('b',eos)), with data up to #0xff"));
  }

 private:
  detail::JobSession session_;
  internal::Term term_;
};

class TramMachine {
 public:
  TramMachine(const ProgramOptions& program, const JobOptions& options, Diagnostics& diagnostics)
      : program_options_(program), options_(options), diagnostics_(diagnostics) {}

  void carry_out(const Action& action) {
    const std::string& path = action.value;
    switch (action.letter) {
      case 'P': return load({read_source(path)});
      case 'p': return segments_.push_back(read_source(path));
      case 'C': return join_segments();
      case 'T':
      case 'M': subject_ = read_term(path, action.letter == 'M'); return;
      case 't':
      case 'm': return kept_.push_back(read_term(path, action.letter == 'm'));
      case 's':
      case 'b': return kept_.push_back(trs::text_term(read_file(path), terms_.symbols));
      case 'r': return reduce();
      case 'I': return print_program();
      case 'i': return unreduced(subject("-i")).print(stdout_, level_ >= 1);
      case 'O': return result("-O").print(stdout_, level_ >= 1);
      case 'R': return result("-R").print_as_rules(stdout_);
      case 'S':
      case 'B': return write_file(path, result(formatted("-{}", action.letter)).text());
      case 'D': level_ = action.value[0] - '0'; return;
      default: return;
    }
  }

 private:
  void load(const std::vector<Source>& segments) {
    program_ = trs::load_tram(segments, Severity::warning, diagnostics_);
  }

  void join_segments() {
    if (segments_.empty()) throw wrong_usage("-C needs segments: load them first, with -p");
    load(std::exchange(segments_, {}));
  }

  FlatTerm read_term(const std::string& path, bool with_kept) {
    trs::read_tram_terms(read_source(path), with_kept ? &kept_ : nullptr, terms_, diagnostics_);
    std::vector<FlatTerm> terms = std::exchange(terms_.terms, {});
    if (terms.size() > 1)
      throw internal::Error(error(Code::syntax, {}, "`{}` holds {} terms, but must hold one", path, terms.size()));
    return std::move(terms[0]);
  }

  [[nodiscard]] const FlatTerm& subject(std::string_view flag) const {
    if (!subject_) throw wrong_usage(formatted("{} needs a subject: read one first, with -T or -M", flag));
    return *subject_;
  }

  Reduction& result(std::string_view flag) {
    if (!result_) throw wrong_usage(formatted("{} needs a result: reduce first, with -r", flag));
    return *result_;
  }

  void require_joined(std::string_view flag) const {
    if (!segments_.empty()) throw wrong_usage(formatted("{} needs the segments joined first, with -C", flag));
  }

  /// Prepares a term for printing as it is, by reducing it under no rules.
  Reduction unreduced(FlatTerm term) {
    return {{},
            {terms_.symbols, {std::move(term)}},
            {.engine = Engine::vm},
            {.context = {.max_memory = options_.context.max_memory, .on_progress = options_.context.on_progress}}};
  }

  void print_program() {
    require_joined("-I");
    unreduced(trs::tram_program_term(program_.sources, terms_.symbols, diagnostics_)).print_as_rules(stdout_);
    stdout_.write("\n\n");
  }

  void reduce() {
    require_joined("-r");
    TermList list{terms_.symbols, {subject("-r")}};
    ir::RuleSystem system = program_.system;
    exec::apply_order(program_options_.order, system);
    exec::CompileOptions compiling = exec::compile_options(program_options_, options_.context);
    exec::Hooks hooks;
    if (level_ >= 3) {
      compiling.counts_steps = true;
      hooks.on_step = [this](RuleId rule, std::uint64_t step) {
        announce_output();
        stdout_.write(formatted("Rule {}, Steps {}\n", rule + 1, step));
      };
    }
    if (level_ >= 1) stdout_.write("\n### Start ###\n");
    result_.emplace(std::move(system), std::move(list), compiling, options_, std::move(hooks));
    announce_output();
    if (level_ >= 1) stdout_.write("### Done! ###\n");
  }

  void announce_output() const {
    if (options_.context.on_progress) options_.context.on_progress({.is_writing = true});
  }

  const ProgramOptions& program_options_;
  const JobOptions& options_;
  Diagnostics& diagnostics_;
  AtomicFile stdout_{"-"};
  int level_ = 0;  // The debug level that -D has set.
  std::vector<Source> segments_;
  trs::Spec program_{trs::Language::tram};
  TermList terms_;  // Holds the symbols of `subject_` and `kept_`. Its terms are taken out once read.
  std::vector<FlatTerm> kept_;
  std::optional<FlatTerm> subject_;
  std::optional<Reduction> result_;
};

}  // namespace

void perform(const TramJob& job, const JobOptions& options) {
  const auto carry_out_all = [&](Diagnostics& diagnostics) {
    TramMachine machine(job.program, options, diagnostics);
    for (const Action& action : parse_actions(job.flags)) machine.carry_out(action);
  };
  detail::stream_diagnostics(carry_out_all, options.on_warning);
}

}  // namespace pleach::api
