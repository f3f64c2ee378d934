// Builds the trace page: one self-contained HTML file that steps through a run's rewrites on a drawing of the term.
// PageTrace decides what to record, and the scripts in assets/ display it.
//
// Equal subterms are stored once, and a step is stored as a position and two subterms. So the page grows with the
// number of nodes that the run builds, and not with the size of the term at each step.
//
// A path is a list of child indexes, from 0. The children of a list are its elements, and annotations do not count as
// children. Terms are borrowed for the call, and may contain counters. Once the page is full, further terms and steps
// are ignored.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "formats/output.hpp"
#include "term/term.hpp"

namespace pleach::internal::trace {

class PageBuilder {
 public:
  using RuleId = std::uint32_t;
  using Path = std::span<const std::uint32_t>;

  struct Failure {
    std::string message;
    std::string place;    // "file:line:column", or empty.
    std::string details;  // May have several lines.
  };

  static constexpr std::size_t max_steps = 100'000;
  static constexpr std::size_t max_bytes = std::size_t{32} << 20;

  explicit PageBuilder(std::string_view title);
  PageBuilder(const PageBuilder&) = delete;
  PageBuilder& operator=(const PageBuilder&) = delete;
  ~PageBuilder();

  /// Registers a rule. `place` is "file:line:column", and `text` is its source. The page lists only rules that fired.
  RuleId add_rule(std::string_view name, std::string_view place, std::string_view text);

  /// Opens `term`, to which step() and change() apply until leave(). If another term is open, the new one is a side
  /// computation such as a condition, and is shown only if a rule fires in it.
  void enter(Word term, const SymbolTable& symbols, std::string_view caption);
  void leave();

  /// Records that `rule` rewrote the subterm at `path` to `result`, in the term of the innermost enter(). Throws
  /// std::out_of_range if that term has no such subterm.
  void step(RuleId rule, Path path, Word result, const SymbolTable& symbols);

  /// Like step(), for a change that no rule made, as when a strategy builds a term or backtracks. It is not listed as a
  /// step.
  void change(Path path, Word result, const SymbolTable& symbols);

  /// Marks the steps from number `first` to the latest as discarded, even if the page is full. Steps count from 1. The
  /// page shows "discarded by" and then `cause`.
  void discard(std::uint64_t first, std::string_view cause);

  /// Records that the run failed on the subterm at `path`, in the term of the innermost enter(). Throws like step().
  void fail_at(Path path);

  /// Lets the builder keep references to the terms that it is given, until release(). They must all be in `heap`. The
  /// builder then recognises subterms that it has seen, so a call takes time only for a term's new nodes.
  void hold(Heap& heap);
  /// Drops the references that hold() allowed. Call it before the heap is destroyed, unless no more terms will be
  /// added.
  void release();

  /// Whether `max_steps` or `max_bytes` has been reached. The page then says that it was cut short.
  [[nodiscard]] bool is_full() const;

  /// Writes the page to `output`, without flushing. Without a `failure`, first calls leave() for each open term.
  void write(Output& output, const std::optional<Failure>& failure = {});

 private:
  class Record;

  std::unique_ptr<Record> record_;
};

}  // namespace pleach::internal::trace
