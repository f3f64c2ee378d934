// A run as one HTML page, which steps through the rewrites on a drawn tree and needs no other file.
//
// Equal subterms are stored once, and a step is a place and two subterms. So the page grows with what the run builds,
// and not with the size of the term at each step.
//
// A path holds child indexes from 0. The children of a list are its elements, and annotations are no children.
// Terms are borrowed for the call, and may hold counters. Once the page is full, it ignores all that it is told.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "formats/output.hpp"
#include "term/term.hpp"

namespace pleach::internal {

class TracePage {
 public:
  using RuleId = std::uint32_t;
  using Path = std::span<const std::uint32_t>;

  struct Failure {
    std::string message;
    std::string place;    // "file:line:column", or empty.
    std::string details;  // Lines.
  };

  static constexpr std::size_t max_steps = 100'000;
  static constexpr std::size_t max_bytes = std::size_t{32} << 20;

  explicit TracePage(std::string_view title);
  TracePage(const TracePage&) = delete;
  TracePage& operator=(const TracePage&) = delete;
  ~TracePage();

  /// `place` is "file:line:column", and `text` the rule as it is written. Only rules that make a step are shown.
  RuleId add_rule(std::string_view name, std::string_view place, std::string_view text);

  /// Opens a term to reduce or, within an open one, a condition or another side computation.
  /// One of the latter is shown only if a step is made in it.
  void enter(Word term, const SymbolTable& symbols, std::string_view caption);
  void leave();

  /// Puts a rule's result at `path` in the innermost open term. Throws std::out_of_range if there is no such place.
  void step(RuleId rule, Path path, Word result, const SymbolTable& symbols);

  /// The same without a rule, as when a strategy builds a term or backtracks. The page does not stop at it.
  void change(Path path, Word result, const SymbolTable& symbols);

  /// Marks the steps from `first` to the latest as thrown away. Steps count from 1. `cause` completes "discarded by".
  /// A full page takes this too.
  void discard(std::uint64_t first, std::string_view cause);

  /// The run has failed on the subterm at `path` in the innermost open term. Throws like step().
  void fail_at(Path path);

  /// Lets the page keep references into the one heap that its terms come from, until release(). It then knows a
  /// subterm that it has seen, so that a call takes time for the new nodes of its term, and not for all of them.
  void hold(Heap& heap);
  /// Comes before the heap goes, unless the page is told of no more terms.
  void release();

  /// Whether something had to be left out. The page then says that it was cut.
  [[nodiscard]] bool is_full() const;

  /// Without a failure, it closes the terms that are still open. Does not flush.
  void write(Output& output, const std::optional<Failure>& failure = {});

 private:
  class Record;

  std::unique_ptr<Record> record_;
};

}  // namespace pleach::internal
