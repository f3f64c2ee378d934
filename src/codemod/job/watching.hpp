// `--trace`, `--why` and `--profile` for rules on source code. They speak of code and of places in files, where those
// of trace/ speak of terms, and they add up over all files and threads.
#pragma once

#include <pleach/engine/source_jobs.hpp>

#include "codemod/rules/rules.hpp"
#include "codemod/rules/service_handler.hpp"
#include "trace/profile.hpp"

namespace pleach::internal::codemod {

/// What the rules did on some files.
class WatchReport {
 public:
  /// An attempt that failed. A greater `nearness` came closer to firing.
  struct Miss {
    std::pair<std::size_t, double> nearness;  // How far into the rule it got, and how much of the left side matched.
    std::string text;
  };

  struct Rule {
    std::string name;
    bool is_explained = false;
    trace::Profile::Statistics statistics = {};
    std::vector<Miss> misses = {};  // The nearest first.

    /// Keeps the miss if it is among the nearest. `describe` is called only then.
    void add_miss(std::pair<std::size_t, double> nearness, const std::function<std::string()>& describe);
  };

  [[nodiscard]] Rule& rule_at(const trace::Site& site);
  /// Adds the report on later files.
  void add(const WatchReport& other);

  /// Lists the rules that `options` asks to explain, even if they never run. Throws Error for a name that no rule has.
  void select(const api::WatchOptions& options, std::span<const Rules* const> programs);

  [[nodiscard]] std::string text(const api::WatchOptions& options) const;

 private:
  std::map<std::pair<std::string, std::size_t>, Rule> rules_;  // By file and line.
};

/// Watches the rules while they run on one file.
class SourceWatch final : public trace::Observer {
 public:
  /// The trace is appended to `trace`.
  SourceWatch(Context& context, const api::WatchOptions& options, const Rules& rules, Document& document,
              ServiceHandler& handler, PrintingStack& stack, std::string& trace);

  void enter(const trace::Visit& visit) override;
  void succeed(const trace::Visit& visit, Word result) override;
  void fail(const trace::Visit& visit, std::span<const Word> on) override;
  void discard(const trace::Discard& steps) override;

  void add_to(WatchReport& report, const trace::Profile& profile);

 private:
  struct Watched {
    bool is_traced = false;
    bool is_explained = false;
    std::size_t definition = 0;  // An index into Services::definitions, or its size.
    WatchReport::Rule found = {};
  };

  void note_miss(const trace::Visit& visit, Watched& watched);
  [[nodiscard]] std::string code_of(Word term);
  [[nodiscard]] Span span_of(Word term) const;

  Context& context_;
  const Rules& rules_;
  Document& document_;
  ServiceHandler& handler_;
  PrintingStack& stack_;
  std::string& trace_;
  std::vector<Watched> sites_;
  std::size_t matches_before_ = 0;  // How many results a search had when the latest rule was entered.
  std::uint64_t steps_ = 0;
  std::uint64_t last_shown_step_ = 0;
};

}  // namespace pleach::internal::codemod
