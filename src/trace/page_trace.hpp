// The observer behind the trace page. It works out where in the whole term each rule fires, and tells a PageBuilder.
//
// While a traversal is inside a subterm, the updated whole term does not exist yet. So for each level of the descent
// this keeps what the page currently shows there, and which siblings have been replaced since. Those changes are sent
// to the page only when a rule fires.
//
// A site that fails is not popped until the next event shows that the run has continued. If the failure ends the run,
// its position in the term is therefore still known.
#pragma once

#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "trace/page/builder.hpp"
#include "trace/watch.hpp"

namespace pleach::internal::trace {

class PageTrace final : public Observer {
 public:
  /// report() will write the page to `path`. Throws Error at once if that cannot be written.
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
  /// A position at which strategies are applied. It is a child or the list tail of the term at the enclosing Focus, or
  /// else a separate term (`own_term`), such as the input or the subject of a condition.
  struct Focus {
    enum class Kind : std::uint8_t { own_term, child, tail };

    Kind kind;
    std::optional<Term> outer_term = {};  // For Kind::own_term: the term at the enclosing Focus.
    const Site* owner = nullptr;          // The innermost enclosing rule.
    std::size_t path_start = 0;           // Its path is path_[path_start..path_end).
    std::size_t path_end = 0;
    std::uint32_t offset = 0;  // For a tail, the number of elements before it.
    bool is_of_rule = false;
    std::size_t open_strategies = 0;  // How many of the user's strategies are running at this position.
    bool is_open = false;             // Whether PageBuilder::enter() has been called for it.
    std::optional<Term> shown = {};   // The term that the page has at this position.
    std::optional<Term> latest = {};  // The term here at the run's latest event.

    // The state of the traversal over this term's children, while one is running.
    std::optional<Term> parent = {};
    bool shows_parent = false;
    bool is_stale = false;  // Whether a list's tail has been visited, which `replaced` cannot record.
    std::uint32_t next = 0;
    std::vector<std::pair<std::uint32_t, Term>> replaced = {};  // New children that the page does not have yet.
  };

  void push(Focus::Kind kind, const Visit& visit, std::uint32_t index);
  void pop();
  void leave(const Visit& visit, Word result);
  void leave_failed();
  void note_latest(Word term);
  void mark_failure();
  void step(const Visit& visit, Word result);
  void sync_page();
  void show(Focus& focus, Word term);
  static void detach(Focus& tail);
  [[nodiscard]] PageBuilder::Path path_of(const Focus& focus) const;

  Context& context_;
  AtomicFile file_;
  PageBuilder page_;
  std::vector<std::optional<PageBuilder::RuleId>> rules_;  // Indexed by site.
  std::vector<Focus> focus_stack_;
  std::size_t synced_ = 0;  // The page is up to date for the first `synced_` of `focus_stack_`.
  std::vector<std::uint32_t> path_;
  std::vector<Visit> failed_;            // The sites that have failed and await leave_failed(), innermost first.
  std::vector<std::uint32_t> rejected_;  // The path to the subterm of the result that made the run fail.
};

/// Writes the page for a run that failed before it started, as on a compile error. Throws Error.
void write_failure_page(const std::string& path, std::string_view title, const Diagnostic& failure);

}  // namespace pleach::internal::trace
