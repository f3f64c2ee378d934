// What a line at the prompt means, in Stratego or in a language of rewrite rules.
//
// A dialect keeps the files that were loaded and nothing that was typed. Each line is compiled with all the
// definitions so far, which takes milliseconds and lets the shell undo anything by going back to an earlier state.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "cli/repl/state.hpp"
#include "formats/output.hpp"
#include "formats/sketch.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::repl {

/// What all dialects work with. The shell's terms live in `terms`.
struct Workplace {
  Context& terms;
  const api::ProgramOptions& program;
  const api::ContextOptions& limits;
  Diagnostics& diagnostics;
  stratego::syntax::Stamps& stamps;

  /// Writes a file, within the time limit of an entry. A term with shared parts can have a text of any length.
  void write(const std::string& path, const OutputWriter& writer) const;
};

struct Evaluation {
  Source line;
  const State& before;
  api::WatchOptions watch = {};
};

/// Its functions throw Error, or report mistakes and throw Rejected.
class Dialect {
 public:
  virtual ~Dialect() = default;

  [[nodiscard]] virtual std::string comment_mark() const = 0;

  /// Whether an entry that ends so must go on, though its brackets are closed.
  [[nodiscard]] virtual bool is_unfinished(std::string_view text) const = 0;

  /// Nothing if the line is something to evaluate.
  [[nodiscard]] virtual std::optional<Definition> as_definition(const Source& line) = 0;

  /// Checks the definitions, and gives the names that can be used with them.
  virtual std::vector<std::string> names(const Definitions& definitions) = 0;

  /// Nothing if a strategy fails.
  [[nodiscard]] virtual std::optional<State> evaluate(const Evaluation& evaluation) = 0;

  /// With the term after this many steps of a rewrite system, or in normal form.
  [[nodiscard]] virtual State reduce(const Evaluation& evaluation, std::optional<std::uint64_t> steps) = 0;

  /// The term in a file or a line, as it stands.
  [[nodiscard]] virtual Term read(const Source& source, const Definitions& definitions) = 0;
  virtual void write(Word term, const std::string& path) = 0;

  [[nodiscard]] virtual Sketcher::Notation notation() const = 0;
};

/// Without a path, for Stratego and its library alone.
[[nodiscard]] std::unique_ptr<Dialect> stratego_dialect(const std::optional<std::string>& path, Workplace workplace);
[[nodiscard]] std::unique_ptr<Dialect> rules_dialect(const std::string& path, Workplace workplace);

// These pass over strings, and the comments that `comment` starts.

/// How many more brackets open than close.
[[nodiscard]] std::ptrdiff_t bracket_balance(std::string_view text, std::string_view comment);

/// What follows the bracket that closes the one that `text` starts with.
[[nodiscard]] std::string_view after_brackets(std::string_view text, std::string_view comment);

}  // namespace pleach::internal::repl
