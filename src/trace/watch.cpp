#include "trace/watch.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal::trace {
namespace {

constexpr std::size_t max_log_bytes = 2000;
constexpr std::size_t max_log_lines = 5;

std::string with_place(std::string_view what, const Visit& visit) {
  if (visit.attempt == nullptr) return std::string(what);
  return formatted("{} in `{}` ({})", what, printable(visit.attempt->name), line_of(*visit.user_site));
}

}  // namespace

Watch::~Watch() {
  context_.budget().refund(charged_);
  context_.watcher = nullptr;
}

void Watch::begin(Word input) {
  unwind();
  undone_.reset();
  for (const auto& observer : observers_) observer->begin(input);
}

void Watch::end(Word result) {
  last_fired_ = nullptr;
  note_recovery();
  for (const auto& observer : observers_) observer->end(result);
}

void Watch::enter(SiteId id, Word term) {
  const Site& site = context_.program().watched[id];
  Visit visit{id, &site, retained(context_, term), steps_, nullptr, nullptr};
  if (!visits_.empty()) {
    visit.attempt = visits_.back().attempt;
    visit.user_site = visits_.back().user_site;
  }
  if (site.is_attempt()) visit.attempt = &site;
  if (!site.is_place()) {
    visit.user_site = &site;
    first_failed_.reset();
  }
  const bool grows = visits_.size() == visits_.capacity();
  visits_.push_back(std::move(visit));
  if (grows) charge_visits();
  for (const auto& observer : observers_) observer->enter(visits_.back());
}

/// Charges `visits_`, and what the observers keep for each element, to the memory limit, since it grows with the run's
/// recursion just as the run's own stack does.
void Watch::charge_visits() {
  std::size_t each = sizeof(Visit);
  for (const auto& observer : observers_) each += observer->bytes_per_visit();
  context_.budget().refund(std::exchange(charged_, each * visits_.capacity()));
  context_.budget().charge(charged_);
  if (context_.budget().exceeded()) context_.interrupt();
}

void Watch::succeed(Word result) {
  const Visit visit = std::move(visits_.back());
  visits_.pop_back();
  if (!visit.site->is_place()) first_failed_.reset();
  note_recovery();
  note_round(visit, result);
  if (visit.site->role == Role::rule) {
    ++steps_;
    last_fired_ = visit.site;
  }
  for (const auto& observer : observers_) observer->succeed(visit, result);
}

void Watch::fail(std::span<const Word> on) {
  const Visit visit = std::move(visits_.back());
  visits_.pop_back();
  if (!visit.site->is_place() && !first_failed_) first_failed_ = visit;
  if (visit.steps_before + 1 < (undone_ ? undone_->first : steps_ + 1)) {
    undone_ = {visit.steps_before + 1, steps_, with_place("backtracking", visit)};
  }
  for (const auto& observer : observers_) observer->fail(visit, on);
}

/// Reports the steps that the latest failure discarded, now that the run has recovered from it.
void Watch::note_recovery() {
  if (!undone_) return;
  for (const auto& observer : observers_) observer->discard(*undone_);
  undone_.reset();
}

/// When a fixed point over dynamic rules is about to iterate again, reports the last iteration's steps as discarded.
void Watch::note_round(const Visit& visit, Word result) {
  if (visit.site->role == Role::round) steps_before_round_ = visit.steps_before;
  if (visit.site->role != Role::round_test || result != detail::integer(1) || steps_before_round_ == steps_) return;
  const Discard round{steps_before_round_ + 1, steps_, with_place("another round of the fixed point", visit)};
  for (const auto& observer : observers_) observer->discard(round);
}

void Watch::bound(std::uint32_t node, Word value) {
  for (const auto& observer : observers_) observer->bound(node, value);
}

void Watch::reject(std::span<const std::uint32_t> path) {
  for (const auto& observer : observers_) observer->reject(path);
}

void Watch::logged(std::string_view text) {
  log_ += text;
  if (log_.size() > 2 * max_log_bytes) log_.erase(0, log_.size() - max_log_bytes);
}

std::vector<std::string> Watch::notes_on_exit() const {
  std::vector<std::string> lines;
  for (std::size_t at = 0, end = 0; at < log_.size(); at = end + 1) {
    end = end_of_line(log_, at);
    if (end > at) lines.push_back("stderr: " + log_.substr(at, end - at));
    if (lines.size() > max_log_lines) lines.erase(lines.begin());
  }
  if (first_failed_) {
    lines.push_back(formatted("{}, on {}", with_place("it followed a failure", *first_failed_),
                              abbreviator_for(context_).brief(first_failed_->term.word())));
  }
  return lines;
}

void Watch::unwind() {
  for (; !visits_.empty(); visits_.pop_back()) {
    for (const auto& observer : observers_) observer->abandon(visits_.back());
  }
}

void Watch::report(std::optional<Diagnostic> failure) {
  const Site* const place =
      !visits_.empty() && visits_.back().user_site != nullptr ? visits_.back().user_site : last_fired_;
  if (failure && !failure->span.file && place != nullptr) failure->span = place->span;
  const Diagnostic* const ending = failure ? &*failure : nullptr;
  if (!is_uncaught(ending)) note_recovery();
  unwind();
  for (const auto& observer : observers_) observer->report(ending);
}

Abbreviator abbreviator_for(Context& context) {
  return {context.symbols(),
          context.program().has_strategies ? Abbreviator::Notation::aterm : Abbreviator::Notation::rewrite_rules};
}

std::string line_of(const Site& site) {
  return printable(formatted("{}:{}", site.span.file->path, position_of(site.span).line));
}

bool is_at(const Site& site, std::string_view place) {
  const std::size_t colon = place.rfind(':');
  const std::string_view file = colon == std::string_view::npos ? "" : place.substr(0, colon);
  const std::string_view digits = place.substr(colon + 1);
  const std::string& path = site.span.file->path;
  if (digits.find_first_not_of("0123456789") != std::string_view::npos) return false;
  if (!file.empty() && path != file && !path.ends_with(formatted("/{}", file))) return false;
  const std::size_t last = position_of({site.span.file, site.span.offset + site.span.length}).line;
  for (std::size_t line = position_of(site.span).line; line <= last; ++line) {
    if (std::to_string(line) == digits) return true;
  }
  return false;
}

std::vector<bool> select_sites(const Program& program, const std::vector<std::string>& wanted) {
  std::vector<bool> selected(program.watched.size());
  const auto select = [&](const auto& is_meant) {
    bool has_found = false;
    for (SiteId id = 0; id < selected.size(); ++id) {
      if (program.watched[id].is_attempt() && is_meant(program.watched[id])) selected[id] = has_found = true;
    }
    return has_found;
  };
  for (const std::string& each : wanted) {
    if (select([&](const Site& site) { return site.name == each; })) continue;
    if (select([&](const Site& site) { return is_at(site, each); })) continue;
    std::vector<std::string_view> names;
    for (const Site& site : program.watched) names.emplace_back(site.name);
    throw Error(error(Code::usage, {}, "the program has no rule `{}`", each)
                    .help("give the name of one of its own rules, or its line as LINE or FILE:LINE")
                    .suggest(each, names));
  }
  return selected;
}

}  // namespace pleach::internal::trace
