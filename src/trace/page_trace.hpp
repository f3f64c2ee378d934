// Feeds a TracePage: works out where in the whole term each rule fires.
//
// A run has no whole term while it is within one. So this keeps, for each term that the run has gone down into, what
// the page shows there and what has changed beside it. The page hears of a change only once a step needs it to.
//
// A failure leaves its sites only once the run has gone on. If the run ends there, its place is then still at hand.
#pragma once

#include "formats/picture/trace_page.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "trace/watch.hpp"

namespace pleach::internal::trace {

class PageTrace final : public Observer {
 public:
  /// Throws Error if `path` cannot be written.
  PageTrace(Context& context, const std::string& path, std::string_view title);
  ~PageTrace() override { page_.release(); }

  void begin(Word input) override;
  void end(Word result) override;
  void enter(const Visit& visit) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> on) override;
  void reject(std::span<const std::uint32_t> path) override { rejected_.assign(path.begin(), path.end()); }
  void discard(const Discard& steps) override { page_.discard(steps.first, steps.cause); }
  [[nodiscard]] std::size_t bytes_per_visit() const override { return sizeof(Focus); }
  void report(const Diagnostic* failure) override;

 private:
  /// A place at which strategies are applied.
  struct Focus {
    enum class Kind : std::uint8_t { own_term, child, tail };

    Kind kind;
    std::optional<Term> host = {};  // For a term of its own, what stands at the focus before this one.
    const Site* owner = nullptr;    // The innermost rule round it.
    std::size_t path_start = 0;
    std::size_t path_end = 0;
    std::uint32_t offset = 0;  // For a tail, the number of elements before it.
    bool is_of_rule = false;
    std::size_t open_strategies = 0;  // The user's definitions that are being applied here.
    bool is_open = false;
    std::optional<Term> shown = {};
    std::optional<Term> latest = {};  // What the run had here when it last told.

    // Of the traversal that is under way here.
    std::optional<Term> parent = {};
    bool shows_parent = false;
    bool is_stale = false;
    std::uint32_t next = 0;
    std::vector<std::pair<std::uint32_t, Term>> replaced = {};
  };

  void push(Focus::Kind kind, const Visit& visit, std::uint32_t index);
  void pop();
  void leave(const Visit& visit, Word result);
  void leave_failed();
  void note_latest(Word term);
  void mark_failure();
  void step(const Visit& visit, Word result);
  void reveal();
  void show(Focus& focus, Word term);
  static void detach(Focus& tail);
  [[nodiscard]] TracePage::Path path_of(const Focus& focus) const;

  Context& context_;
  AtomicFile file_;
  TracePage page_;
  std::vector<std::optional<TracePage::RuleId>> rules_;  // By site.
  std::vector<Focus> foci_;
  std::size_t revealed_ = 0;  // The page is up to date for this many of them.
  std::vector<std::uint32_t> path_;
  std::vector<Visit> failed_;            // Those that are not left yet, from the inside out.
  std::vector<std::uint32_t> rejected_;  // The path to the subterm of the result that made the run fail.
};

/// The page of a run that failed before it could be watched. Throws Error.
void write_failure_page(const std::string& path, std::string_view title, const Diagnostic& failure);

}  // namespace pleach::internal::trace
