// Receives the events of a watched run, keeps the stack of sites that the run is in, and passes each event on to the
// observers: the text trace, the trace page, the explanation and the profile.
#pragma once

#include <memory>

#include "formats/abbreviator.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::trace {

/// A site that has been entered, with the term that it was entered on.
struct Visit {
  SiteId id;
  const Site* site;
  Term term;
  std::uint64_t steps_before;

  // `attempt` is the innermost enclosing site of a rule, a strategy or a lookup (Site::is_attempt()). `user_site` may
  // also be a part of one, such as a condition. Each may be `site` itself, and is null if there is none.
  const Site* attempt;
  const Site* user_site;
};

/// A range of steps whose results the run has thrown away. `last` is the latest step, and steps count from 1.
struct Discard {
  std::uint64_t first;
  std::uint64_t last;
  std::string cause;  // Shown after the words "discarded by".
};

/// Prints text for the user.
using Print = std::function<void(std::string_view)>;

/// A consumer of a run's events, which Watch passes to it. The callbacks from begin() to reject() mirror Watcher's.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin(Word /*input*/) {}
  virtual void end(Word /*result*/) {}
  virtual void enter(const Visit& /*visit*/) {}
  virtual void bound(std::uint32_t /*node*/, Word /*value*/) {}
  virtual void succeed(const Visit& /*visit*/, Word /*result*/) {}
  virtual void fail(const Visit& /*visit*/, std::span<const Word> /*on*/) {}

  virtual void reject(std::span<const std::uint32_t> /*path*/) {}

  /// Reports that the run has thrown away the results of these steps. The range may include ranges reported earlier.
  virtual void discard(const Discard& /*steps*/) {}

  /// Called for each site that the run is still inside when it stops, innermost first.
  virtual void abandon(const Visit& /*visit*/) {}

  /// The most memory that the observer keeps for each site that the run is inside. It counts against the memory limit.
  [[nodiscard]] virtual std::size_t bytes_per_visit() const { return 0; }

  /// Called once, at the end. `failure` is null if all went well.
  virtual void report(const Diagnostic* /*failure*/) {}
};

/// Receives the events of a run in `context` for as long as it lives, and passes them to the observers that add() has
/// made. It must be destroyed before the context.
class Watch final : public Watcher {
 public:
  explicit Watch(Context& context) : context_(context) { context_.watcher = this; }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() override;

  template <typename Kind, typename... Arguments>
  Kind& add(Arguments&&... arguments) {
    return static_cast<Kind&>(
        *observers_.emplace_back(std::make_unique<Kind>(context_, std::forward<Arguments>(arguments)...)));
  }

  /// Call this when the run has ended, with its `failure` if any. Calls report() on each observer. A failure without a
  /// source position gets that of the innermost site that the run was in, or else of the rule that fired last.
  void report(std::optional<Diagnostic> failure);

  /// Returns hints on why the program called `exit`: its last few lines on stderr, and the failure, if any, that
  /// library code caught just before.
  [[nodiscard]] std::vector<std::string> notes_on_exit() const;

  void begin(Word input) override;
  void end(Word result) override;
  void enter(SiteId site, Word term) override;
  void succeed(Word result) override;
  void fail(std::span<const Word> on) override;
  void bound(std::uint32_t node, Word value) override;
  void reject(std::span<const std::uint32_t> path) override;
  void logged(std::string_view text) override;

 private:
  void unwind();
  void charge_visits();
  void note_recovery();
  void note_round(const Visit& visit, Word result);

  Context& context_;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::vector<Visit> visits_;
  std::size_t charged_ = 0;
  const Site* last_fired_ = nullptr;  // Reset to null after each input.
  /// The first site in the user's code that has failed since such a site was last entered or last succeeded.
  std::optional<Visit> first_failed_;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_before_round_ = 0;  // `steps_` when the latest finished iteration of a fixed point began.
  /// The steps that the current failure discards, provided that the run recovers from it.
  std::optional<Discard> undone_;
  std::string log_;  // The end of what the program has written to stderr.
};

[[nodiscard]] Abbreviator abbreviator_for(Context& context);

/// Whether the run ended with an uncaught failure, as opposed to a limit, an error or a call of `exit`.
[[nodiscard]] inline bool is_uncaught(const Diagnostic* failure) {
  return failure != nullptr && failure->code == Code::failed;
}

/// Returns an owning handle to a borrowed term.
[[nodiscard]] inline Term retained(Context& context, Word term) { return {context.heap(), detail::retain(term)}; }

/// Returns the "file:line" where the site starts.
[[nodiscard]] std::string line_of(const Site& site);

/// Whether `place` is LINE or FILE:LINE, and the site has text on that line. FILE may leave out folders.
[[nodiscard]] bool is_at(const Site& site, std::string_view place);

/// Returns, for each site in `program.watched`, whether it is a rule, a strategy or a lookup that `wanted` selects.
/// Each string in `wanted` is a name, LINE or FILE:LINE. Throws Error if one selects nothing.
[[nodiscard]] std::vector<bool> select_sites(const Program& program, const std::vector<std::string>& wanted);

}  // namespace pleach::internal::trace
