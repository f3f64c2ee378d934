// What a line at the prompt means, in Stratego or in a language of rewrite rules.
//
// A Dialect holds the loaded files, but nothing that was typed. Each line is compiled together with all the definitions
// typed so far. That takes milliseconds, and lets the shell undo a line by going back to an earlier State.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "cli/repl/state.hpp"
#include "exec/options.hpp"
#include "formats/abbreviator.hpp"
#include "formats/output.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::repl {

/// The parts of the Shell that a Dialect uses. `terms` holds the current term, and the earlier ones for `:undo`.
struct ShellResources {
  Context& terms;
  const api::ProgramOptions& program;
  const api::ContextOptions& limits;
  Diagnostics& diagnostics;
  stratego::syntax::Stamps& stamps;

  /// Writes what `writer` produces to the file at `path`. The time limit applies, since the text of a term with shared
  /// subterms can be huge.
  void write(const std::string& path, const OutputWriter& writer) const;

  [[nodiscard]] exec::CompileOptions compile_options(const api::WatchOptions& watch) const;
  [[nodiscard]] exec::Limits run_limits() const { return exec::limits_of(limits); }
};

struct Evaluation {
  Source line;
  const State& before;
  api::WatchOptions watch = {};
};

/// How the shell treats the input in one language. On bad input, its functions either throw Error, or report each
/// mistake and throw Rejected.
class Dialect {
 public:
  virtual ~Dialect() = default;

  [[nodiscard]] virtual std::string comment_mark() const = 0;

  /// Whether the input `text` needs another line although its brackets are closed, as when it ends with `->`.
  [[nodiscard]] virtual bool is_unfinished(std::string_view text) const = 0;

  /// Parses `line` as a definition. Returns nothing if it is not one, and so is to be evaluated.
  [[nodiscard]] virtual std::optional<Definition> as_definition(const Source& line) = 0;

  /// Checks the definitions, and returns the names to offer for completion.
  virtual std::vector<std::string> names(const Definitions& definitions) = 0;

  /// Runs `evaluation.line`, and returns the state after it, or nothing if the line is a strategy that fails.
  [[nodiscard]] virtual std::optional<State> evaluate(const Evaluation& evaluation) = 0;

  /// For a rewrite system: rewrites the current term by `steps` steps or, without `steps`, to its normal form.
  [[nodiscard]] virtual State reduce(const Evaluation& evaluation, std::optional<std::uint64_t> steps) = 0;

  /// Parses the term in a file or a line, without rewriting it.
  [[nodiscard]] virtual Term read(const Source& source, const Definitions& definitions) = 0;
  virtual void write(Word term, const std::string& path) = 0;

  [[nodiscard]] virtual Abbreviator::Notation notation() const = 0;
};

/// Returns the Dialect for the Stratego module at `path`. Without a path, only the library is loaded.
[[nodiscard]] std::unique_ptr<Dialect> stratego_dialect(const std::optional<std::string>& path,
                                                        ShellResources resources);
[[nodiscard]] std::unique_ptr<Dialect> rules_dialect(const std::string& path, ShellResources resources);

// These two ignore brackets in strings, and in comments, which start with `comment`.

/// Returns how many more brackets `text` opens than it closes.
[[nodiscard]] std::ptrdiff_t bracket_balance(std::string_view text, std::string_view comment);

/// `text` starts with an opening bracket. Returns what follows the matching closing bracket.
[[nodiscard]] std::string_view after_brackets(std::string_view text, std::string_view comment);

}  // namespace pleach::internal::repl
