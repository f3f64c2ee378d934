// The declarations of <pleach/pleach.hpp>, which brings them into namespace pleach.
//
// A Program is immutable, and threads may share it. A Context and its Terms belong to one thread at a time. All three
// are handles: a copy is the same thing, and each keeps alive what it needs.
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
struct Access;
struct LoadedProgram;
class TermStore;
}  // namespace detail

/// An error or a warning.
struct Message {
  bool is_error;
  std::string path;  // Empty if it has no place, and then the line and the column are 0.
  std::size_t line;
  std::size_t column;
  std::string summary;
  std::string text;           // As the command line prints it, with the line of source and the notes.
  std::string coloured_text;  // The same for a terminal.
};

/// `what()` is the text of its errors.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    rejected,  // A program, a term or a call is wrong.
    aborted,   // A `with` or a job's strategy failed, or an integer overflowed.
    limit,
    exited,       // The program called `exit`.
    closed_pipe,  // Whoever read the output has stopped.
  };

  Error(Kind kind, const std::string& text, std::vector<Message> messages = {}, int exit_status = 0)
      : std::runtime_error(text), kind_(kind), messages_(std::move(messages)), exit_status_(exit_status) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  [[nodiscard]] int exit_status() const noexcept { return exit_status_; }

  /// In the order in which they arose, warnings too.
  [[nodiscard]] const std::vector<Message>& messages() const noexcept { return messages_; }

 private:
  Kind kind_;
  std::vector<Message> messages_;
  int exit_status_;
};

enum class Engine : std::uint8_t { automatic, vm, native };
/// `dot` and `svg` are drawings, which cannot be read.
enum class Format : std::uint8_t { aterm, json, pretty, sexpr, dot, svg };

/// Which of the rewrite rules that match wins, and which redex comes first.
enum class Order : std::uint8_t { textual, specificity };
enum class Redex : std::uint8_t { innermost, outermost };

class Context;
class Term;

/// For each placeholder of a pattern, such as `x` for the `<x>` in `Add(<x>,0)`, its term.
using Bindings = std::map<std::string, Term, std::less<>>;

/// An immutable term. What asks for a kind of term that this is not gives nothing.
class Term {
 public:
  enum class Kind : std::uint8_t { application, tuple, list, integer, real, string };

  Term(const Term& other) noexcept;
  Term(Term&& other) noexcept;
  Term& operator=(Term other) noexcept;
  ~Term();

  [[nodiscard]] Context context() const;
  [[nodiscard]] Kind kind() const;

  /// Of the constructor. Empty for any other kind.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<double> real() const;
  /// Valid for as long as the term is.
  [[nodiscard]] std::optional<std::string_view> string() const;

  /// The arguments, or the elements of a list.
  [[nodiscard]] std::vector<Term> children() const;
  [[nodiscard]] std::vector<Term> annotations() const;

  /// A term of this kind and name, with these annotations. A number or a string takes no children.
  [[nodiscard]] Term with_children(const std::vector<Term>& children) const;
  [[nodiscard]] Term with_annotations(const std::vector<Term>& annotations) const;

  /// `pattern` is ATerm text. Annotations are ignored, but a placeholder that is repeated needs equal terms.
  [[nodiscard]] std::optional<Bindings> match(std::string_view pattern) const;

  /// With no newline at its end.
  [[nodiscard]] std::string text(Format format = Format::aterm) const;

  /// By structure, annotations included.
  [[nodiscard]] bool operator==(const Term& other) const;
  [[nodiscard]] std::size_t hash() const;

  /// Equal for two handles to one node of a context, while either lives.
  [[nodiscard]] std::uintptr_t identity() const noexcept { return word_; }

 private:
  friend class detail::TermStore;
  Term(std::shared_ptr<detail::TermStore> store, std::uint64_t word) noexcept;

  void link() noexcept;
  void unlink() noexcept;

  std::shared_ptr<detail::TermStore> store_;
  std::uint64_t word_;
  // The handles of a context form a list, which tells what to keep after a run has been stopped.
  Term* next_ = nullptr;
  Term** link_ = nullptr;  // The pointer to this one.
};

/// A strategy in C++. It fails by giving nothing. What it throws ends the run, and comes out of Context::run.
using External = std::function<std::optional<Term>(const Term& subject, std::span<const Term> arguments)>;

struct ProgramOptions {
  std::vector<std::string> include_folders = {};

  /// The strategies that can be run. Without any, all of the program's own that have no parameters.
  std::vector<std::string> strategies = {};

  /// For each `external name(|x, y)` that the program declares.
  std::map<std::string, External> externals = {};

  Order order = Order::textual;

  /// By the names that `--disable` takes.
  std::vector<std::string> disabled_passes = {};
};

/// Rewrite rules (.rec, .trm, .ari) or a Stratego program (.str, .str2), as the name of its file says.
class Program {
 public:
  // These throw Error, with every mistake in its text.
  [[nodiscard]] static Program from_file(const std::string& path, ProgramOptions options = {});
  /// As if `text` were in a file at `path`.
  [[nodiscard]] static Program from_text(const std::string& path, std::string text, ProgramOptions options = {});

  [[nodiscard]] const std::vector<Message>& warnings() const;

 private:
  friend struct detail::Access;
  explicit Program(std::shared_ptr<const detail::LoadedProgram> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const detail::LoadedProgram> loaded_;
};

using Seconds = std::chrono::duration<double>;

struct Progress {
  bool is_compiling = false;
  bool is_writing = false;                  // A job is about to write a block of its output.
  std::size_t memory = 0;                   // In bytes.
  std::function<std::string()> place = {};  // Gives "file:line:column" of the rule that is running, if one is.
  std::size_t term = 1;                     // Which of a job's terms is at hand, from 1.
  std::size_t terms = 1;
};

struct Statistics {
  std::string_view engine;
  std::optional<std::uint64_t> steps = {};  // If they were counted.
  std::optional<Seconds> compiling = {};    // If a compiler ran to its end.
  Seconds running = {};
  std::size_t memory = 0;
};

struct ContextOptions {
  Engine engine = Engine::automatic;
  std::optional<std::size_t> max_memory = {};   // In bytes. The default is the command line's.
  std::optional<Seconds> timeout = {};          // For each run or job.
  std::optional<std::uint64_t> max_steps = {};  // Likewise. Counting steps is slower.
  Redex redex = Redex::innermost;

  /// Called many times a second, on the thread that does the work. What it throws stops the work, and comes out of it.
  std::function<void(const Progress&)> on_progress = {};

  /// If false, a run that opens, lists or changes a file ends with an Error. The standard streams stay open to it.
  bool allow_files = true;
};

/// Where terms live and a program runs. A term of another context is refused, except by copy().
class Context {
 public:
  /// For terms alone.
  Context();
  /// With the native engine, returns once the code is compiled.
  explicit Context(const Program& program, const ContextOptions& options = {});

  [[nodiscard]] Term make(std::string_view constructor, const std::vector<Term>& arguments = {}) const;
  [[nodiscard]] Term tuple(const std::vector<Term>& parts) const;
  [[nodiscard]] Term list(const std::vector<Term>& elements) const;
  [[nodiscard]] Term integer(std::int64_t value) const;
  [[nodiscard]] Term real(double value) const;
  [[nodiscard]] Term string(std::string_view value) const;

  [[nodiscard]] Term parse(std::string_view text, Format format = Format::aterm) const;
  /// `pattern` is ATerm text, in which each placeholder gives way to its term.
  [[nodiscard]] Term build(std::string_view pattern, const Bindings& bindings) const;
  /// No other thread may be using the term's own context.
  [[nodiscard]] Term copy(const Term& term) const;

  /// Applies a Stratego strategy. Nothing if it fails. Each run starts with no dynamic rules and no tables.
  [[nodiscard]] std::optional<Term> run(std::string_view strategy, const Term& subject) const;
  /// Where and on what the latest run failed.
  [[nodiscard]] std::string last_failure() const;

  /// The normal form under rewrite rules. The term may hold only constructors and natural numbers.
  [[nodiscard]] Term reduce(const Term& term) const;

  /// Of all runs so far, but the steps are the latest run's.
  [[nodiscard]] Statistics statistics() const;

 private:
  friend class Term;
  explicit Context(std::shared_ptr<detail::TermStore> store) : store_(std::move(store)) {}

  std::shared_ptr<detail::TermStore> store_;
};

}  // namespace pleach::api

template <>
struct std::hash<pleach::api::Term> {
  std::size_t operator()(const pleach::api::Term& term) const { return term.hash(); }
};
