// The declarations of <pleach/pleach.hpp>, which brings them into namespace pleach.
//
// A Program is immutable, and threads may share it. A Context and its Terms belong to one thread at a time. All three
// are handles: a copy refers to the same object, and keeps alive everything that the object needs.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pleach::api {

namespace detail {
class LoadedGrammar;
class LoadedProgram;
class TermStore;
}  // namespace detail

/// An error or a warning.
struct Message {
  bool is_error;
  std::string path;  // Empty for a message with no position. The line and the column are then 0.
  std::size_t line;
  std::size_t column;
  std::string summary;
  std::string text;           // As the command line prints it, with the line of source and the notes.
  std::string coloured_text;  // `text` with colours for a terminal.

  struct Position {
    std::size_t line;    // From 1.
    std::size_t column;  // From 1, in characters.
    std::size_t offset;  // In bytes from the start of the file.
  };

  /// A part of a file, and a text about it.
  struct Place {
    std::string path;
    Position start;
    Position end;  // Just after the last character.
    std::string text;
  };

  std::size_t offset = 0;  // Of `line` and `column`.
  Position end = {};
  std::string code = {};  // The kind of mistake, such as "syntax".
  std::vector<std::string> notes = {};
  std::string help = {};
  std::vector<Place> related = {};        // Such as the declaration that a use contradicts.
  std::optional<Place> replacement = {};  // Its text mends the mistake, if it is put in that place.
};

/// The only exception that the library throws of its own. `what()` is the text of the messages that are errors.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    rejected,  // A program, a term or a call is wrong.
    aborted,   // A `with` or a job's strategy failed, or an integer overflowed.
    limit,
    exited,       // The program called `exit`.
    closed_pipe,  // The output is a pipe whose reader has closed it.
  };

  Error(Kind kind, const std::string& text, std::vector<Message> messages = {}, int exit_status = 0)
      : std::runtime_error(text), kind_(kind), messages_(std::move(messages)), exit_status_(exit_status) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  [[nodiscard]] int exit_status() const noexcept { return exit_status_; }

  /// The errors and warnings, in the order in which they arose.
  [[nodiscard]] const std::vector<Message>& messages() const noexcept { return messages_; }

 private:
  Kind kind_;
  std::vector<Message> messages_;
  int exit_status_;
};

enum class Engine : std::uint8_t { automatic, vm, native };
/// The formats for terms. `dot` and `svg` are drawings, which can be written but not read. `source` is the text of a
/// program's own grammar, so only a RunJob has it. `text` is one string, with no quotes or escapes.
enum class Format : std::uint8_t { aterm, json, pretty, sexpr, dot, svg, source, text };

/// Which rule is applied when several match: the first in the text, or the most specific.
enum class Order : std::uint8_t { textual, specificity };
/// Which redex is rewritten first.
enum class Redex : std::uint8_t { innermost, outermost };

class Context;
class Grammar;
class Term;

/// Maps each placeholder of a pattern to a term. The key of `<x>` in `Add(<x>,0)` is "x".
using Bindings = std::map<std::string, Term, std::less<>>;

/// An immutable term. An accessor for another kind of term, such as integer() on a list, returns nothing.
class Term {
 public:
  enum class Kind : std::uint8_t { application, tuple, list, integer, real, string };

  Term(const Term& other) noexcept;
  Term(Term&& other) noexcept;
  Term& operator=(Term other) noexcept;
  ~Term();

  [[nodiscard]] Context context() const;
  [[nodiscard]] Kind kind() const;

  /// The name of the constructor. Empty if the term is not an application.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<double> real() const;
  /// The bytes of a string term. The view is valid for as long as the term lives.
  [[nodiscard]] std::optional<std::string_view> string() const;

  /// The arguments, or the elements of a list.
  [[nodiscard]] std::vector<Term> children() const;
  [[nodiscard]] std::vector<Term> annotations() const;

  /// Returns this term with other children, and the same annotations. A number or a string takes no children.
  [[nodiscard]] Term with_children(const std::vector<Term>& children) const;
  [[nodiscard]] Term with_annotations(const std::vector<Term>& annotations) const;

  /// Matches this term against `pattern`, ATerm text with placeholders such as `Add(<x>,0)`. Returns what each
  /// placeholder matched, or nothing. Annotations are ignored, but a placeholder that is repeated needs equal terms.
  [[nodiscard]] std::optional<Bindings> match(std::string_view pattern) const;

  /// Prints the term, with no final newline.
  [[nodiscard]] std::string text(Format format = Format::aterm) const;

  /// Compares by structure, annotations included.
  [[nodiscard]] bool operator==(const Term& other) const;
  [[nodiscard]] std::size_t hash() const;

  /// A number that is the same for two handles to the same node, for as long as one of them lives.
  [[nodiscard]] std::uintptr_t identity() const noexcept { return word_; }

 private:
  friend class detail::TermStore;
  Term(std::shared_ptr<detail::TermStore> store, std::uint64_t word) noexcept;

  void link() noexcept;
  void unlink() noexcept;

  std::shared_ptr<detail::TermStore> store_;
  std::uint64_t word_;
  // All the Terms of a context form a linked list. After a run was stopped, the list shows which are still in use.
  Term* next_ = nullptr;
  Term** link_ = nullptr;  // The pointer in the list that points to this handle.
};

/// A strategy written in C++. It fails by returning nothing. An exception from it propagates out of Context::run.
using External = std::function<std::optional<Term>(const Term& subject, std::span<const Term> arguments)>;

struct ProgramOptions {
  std::vector<std::string> include_folders = {};

  /// The names of the strategies that can be run. If empty, all that the program defines without parameters.
  std::vector<std::string> strategies = {};

  /// The function for each `external name(|x, y)` that the program declares, by its name.
  std::map<std::string, External> externals = {};

  Order order = Order::textual;

  /// The optimisations to switch off, by the names that `--disable` takes.
  std::vector<std::string> disabled_passes = {};

  /// The path of an SDF3 grammar. It declares its constructors, is the language of quotations and of `pleach/syntax`,
  /// and is the format of a RunJob's input.
  std::string grammar = {};
  /// The sort of that input. If empty, the grammar's start symbols.
  std::string start_sort = {};
};

/// Rewrite rules (.rec, .trm, .ari) or a Stratego program (.str, .str2), as the name of its file says.
class Program {
 public:
  // These two load a program. If it has mistakes, they throw one Error that lists them all.
  [[nodiscard]] static Program from_file(const std::string& path, ProgramOptions options = {});
  /// Loads `text` as if it were in a file at `path`.
  [[nodiscard]] static Program from_text(const std::string& path, std::string text, ProgramOptions options = {});

  [[nodiscard]] const std::vector<Message>& warnings() const;

 private:
  friend class detail::LoadedProgram;
  explicit Program(std::shared_ptr<const detail::LoadedProgram> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const detail::LoadedProgram> loaded_;
};

using Seconds = std::chrono::duration<double>;

struct Progress {
  bool is_compiling = false;
  bool is_writing = false;                  // A job is about to write a block of its output.
  std::size_t memory = 0;                   // In bytes.
  std::function<std::string()> place = {};  // Returns "file:line:column" of the rule that is running, if one is.
  std::size_t term = 1;                     // Which of its `terms` a job is reducing, counted from 1.
  std::size_t terms = 1;
  std::size_t files_done = 0;  // How many of its `files` a job on source code has finished.
  std::size_t files = 0;       // 0 while such a job is still looking for files.
};

struct Statistics {
  std::string_view engine;                  // "vm", "native", "vm, then native" or "stepper".
  std::optional<std::uint64_t> steps = {};  // Set if steps were counted.
  std::optional<Seconds> compiling = {};    // Set if the C++ compiler ran to its end.
  Seconds running = {};
  std::size_t memory = 0;
};

struct ContextOptions {
  Engine engine = Engine::automatic;
  std::optional<std::size_t> max_memory = {};   // In bytes. The default is the command line's.
  std::optional<Seconds> timeout = {};          // For each run or job.
  std::optional<std::uint64_t> max_steps = {};  // For each run or job. Counting steps makes it slower.
  Redex redex = Redex::innermost;

  /// Called many times a second, on the thread that does the work. An exception from it stops the work and propagates.
  std::function<void(const Progress&)> on_progress = {};

  /// If false, a run that opens, lists or changes a file ends with an Error. It may still use the standard streams.
  bool allow_files = true;

  /// If true, a job or a context that ends before its code is compiled may leave one compiler running, at the lowest
  /// priority, so that a later one finds the code in the cache. The command line does that.
  bool leave_compiler_running = false;
};

/// Where terms live and a program runs. A term of another context is refused, except by copy().
class Context {
 public:
  /// A context with no program, which only holds terms.
  Context();
  /// A context in which `program` can run. With the native engine, this blocks until the code is compiled, unless the
  /// program is so large that only its hot code is.
  explicit Context(const Program& program, const ContextOptions& options = {});

  [[nodiscard]] Term make(std::string_view constructor, const std::vector<Term>& arguments = {}) const;
  [[nodiscard]] Term tuple(const std::vector<Term>& parts) const;
  [[nodiscard]] Term list(const std::vector<Term>& elements) const;
  [[nodiscard]] Term integer(std::int64_t value) const;
  [[nodiscard]] Term real(double value) const;
  [[nodiscard]] Term string(std::string_view value) const;

  [[nodiscard]] Term parse(std::string_view text, Format format = Format::aterm) const;
  /// Parses `pattern` as ATerm text, and replaces each placeholder by its term in `bindings`.
  [[nodiscard]] Term build(std::string_view pattern, const Bindings& bindings) const;
  /// Copies a term from another context, which no other thread may be using.
  [[nodiscard]] Term copy(const Term& term) const;

  /// Applies a Stratego strategy, and returns nothing if it fails. Each run starts with no dynamic rules or tables.
  [[nodiscard]] std::optional<Term> run(std::string_view strategy, const Term& subject) const;
  /// Describes where, and on which term, the latest run failed.
  [[nodiscard]] std::string last_failure() const;

  /// Returns the normal form of `term` under the rewrite rules. `term` may hold only constructors and natural numbers.
  [[nodiscard]] Term reduce(const Term& term) const;

  /// Returns statistics for all runs so far, except that `steps` counts only the latest run.
  [[nodiscard]] Statistics statistics() const;

 private:
  friend class Grammar;
  friend class Term;
  explicit Context(std::shared_ptr<detail::TermStore> store) : store_(std::move(store)) {}

  std::shared_ptr<detail::TermStore> store_;
};

}  // namespace pleach::api

template <>
struct std::hash<pleach::api::Term> {
  std::size_t operator()(const pleach::api::Term& term) const { return term.hash(); }
};
