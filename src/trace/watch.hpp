// Keeps track of the sites that a run is in, and tells observers of each.
#pragma once

#include <memory>

#include "formats/sketch.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::trace {

/// A site that has been entered, with the term that it was entered on.
struct Visit {
  SiteId id;
  const Site* site;
  Term term;
  std::uint64_t steps_before;

  // The innermost attempt and the innermost site in the user's text, which may be this one. Null if there is none.
  const Site* attempt;
  const Site* written;
};

/// Steps whose results the run has thrown away: all from `first` to the latest. Steps are numbered from 1.
struct Discard {
  std::uint64_t first;
  std::uint64_t last;
  std::string cause;  // Completes "discarded by".
};

/// Takes text for the user.
using Print = std::function<void(std::string_view)>;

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

  /// May cover earlier discards.
  virtual void discard(const Discard& /*steps*/) {}

  /// The run has stopped within this visit.
  virtual void cut_short(const Visit& /*visit*/) {}

  /// The most that it keeps for an open visit.
  [[nodiscard]] virtual std::size_t bytes_per_visit() const { return 0; }

  /// Called once, at the end. `failure` is null if all went well.
  virtual void report(const Diagnostic* /*failure*/) {}
};

/// Watches a context for as long as it lives, and must go before that does.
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

  /// A failure that has no place gets that of the innermost open site, or else of the rule that fired last.
  void report(std::optional<Diagnostic> failure);

  /// Why the program may have exited: its last few lines on stderr, and a failure that the library has just caught.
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
  const Site* last_fired_ = nullptr;   // Null once an input is done.
  std::optional<Visit> first_failed_;  // In the user's text, since the run was last at work there.
  std::uint64_t steps_ = 0;
  std::uint64_t steps_before_round_ = 0;  // Of the round that ended last.
  std::optional<Discard> undone_;         // By the failure under way, unless that ends the run.
  std::string log_;                       // Only its end.
};

[[nodiscard]] Sketcher sketcher_for(Context& context);

/// Whether the run ended because a failure was not caught, and not at a limit or by its own choice.
[[nodiscard]] inline bool is_uncaught(const Diagnostic* failure) {
  return failure != nullptr && failure->code == Code::failed;
}

/// One more reference.
[[nodiscard]] inline Term held(Context& context, Word term) { return {context.heap(), detail::keep(term)}; }

/// "file:line", where the site starts.
[[nodiscard]] std::string line_of(const Site& site);

/// By site, whether it is an attempt that one of `wanted` means: a name, LINE or FILE:LINE. Throws Error.
[[nodiscard]] std::vector<bool> select_sites(const Program& program, const std::vector<std::string>& wanted);

}  // namespace pleach::internal::trace
