#include "trace/page_trace.hpp"

#include "platform/atomic_file.hpp"
#include "support/render.hpp"

namespace pleach::internal::trace {
namespace {

/// To show a place costs its depth for each level that the page has not seen, and an endless recursion has millions.
constexpr std::size_t max_unseen_levels = 20'000;

bool is_same(const std::optional<Term>& shown, Word term) { return shown && shown->word() == term; }

bool goes_down(Role role) { return role == Role::child || role == Role::next_child || role == Role::tail; }

TracePage::Failure failure_of(const Diagnostic& diagnostic) {
  TracePage::Failure failure{diagnostic.message, {}, {}};
  if (diagnostic.span.file) failure = {diagnostic.message, place_of(diagnostic.span), excerpt_of(diagnostic.span)};
  for (const std::string& note : diagnostic.notes) failure.details += note + '\n';
  failure.details += diagnostic.advice;
  return failure;
}

}  // namespace

PageTrace::PageTrace(Context& context, const std::string& path, std::string_view title)
    : context_(context), file_(path), page_(title), rules_(context.program().watched.size()) {
  page_.hold(context.heap());
}

void PageTrace::begin(Word input) {
  while (!foci_.empty()) pop();
  path_.clear();
  failed_.clear();
  foci_.push_back({.kind = Focus::Kind::own_term, .latest = held(context_, input)});
  show(foci_[0], input);
}

void PageTrace::end(Word result) {
  leave_failed();
  if (page_.is_full()) return;
  note_latest(result);
  show(foci_[0], result);
}

TracePage::Path PageTrace::path_of(const Focus& focus) const {
  return std::span(path_).subspan(focus.path_start, focus.path_end - focus.path_start);
}

/// A page has no place for the tail of a list, so one that is rewritten as a whole becomes a term of its own.
void PageTrace::detach(Focus& tail) {
  tail = {.kind = Focus::Kind::own_term,
          .owner = tail.owner,
          .path_start = tail.path_end,
          .path_end = tail.path_end,
          .open_strategies = tail.open_strategies,
          .latest = tail.latest};
}

void PageTrace::push(Focus::Kind kind, const Visit& visit, std::uint32_t index) {
  const Focus& outer = foci_.back();
  const bool is_rule = visit.site->role == Role::rule;
  Focus focus{.kind = kind, .owner = is_rule ? visit.site : outer.owner, .is_of_rule = is_rule, .latest = visit.term};
  if (kind == Focus::Kind::child) path_.push_back(outer.offset + index);
  focus.path_start = kind == Focus::Kind::own_term ? path_.size() : outer.path_start;
  focus.path_end = path_.size();
  focus.offset = kind == Focus::Kind::tail ? outer.offset + 1 : 0;
  (kind == Focus::Kind::own_term ? focus.host : focus.shown) = visit.term;
  foci_.push_back(std::move(focus));
}

void PageTrace::pop() {
  if (foci_.back().is_open) page_.leave();
  foci_.pop_back();
  if (!foci_.empty()) path_.resize(foci_.back().path_end);
  revealed_ = std::min(revealed_, foci_.size());
}

void PageTrace::enter(const Visit& visit) {
  leave_failed();
  if (page_.is_full()) return;
  Focus& focus = foci_.back();
  if (!goes_down(visit.site->role)) note_latest(visit.term.word());
  switch (visit.site->role) {
    case Role::strategy: ++focus.open_strategies; return;
    case Role::rule:
    case Role::side_term: return push(Focus::Kind::own_term, visit, 0);
    case Role::child: return push(Focus::Kind::child, visit, visit.site->index);
    case Role::next_child: return push(Focus::Kind::child, visit, focus.next++);
    case Role::tail: return push(Focus::Kind::tail, visit, 0);
    case Role::traversal:
      if (focus.kind == Focus::Kind::tail && !is_same(focus.shown, visit.term.word())) detach(focus);
      focus.parent = visit.term;
      focus.shows_parent = focus.is_stale = false;
      focus.next = 0;
      return;
    default: return;
  }
}

void PageTrace::succeed(const Visit& visit, Word result) {
  leave_failed();
  leave(visit, result);
  if (visit.site->role == Role::rule && !page_.is_full()) step(visit, result);
}

void PageTrace::fail(const Visit& visit, std::span<const Word> /*on*/) { failed_.push_back(visit); }

void PageTrace::leave_failed() {
  for (const Visit& visit : failed_) leave(visit, visit.term.word());
  failed_.clear();
}

void PageTrace::note_latest(Word term) {
  if (!is_same(foci_.back().latest, term)) foci_.back().latest = held(context_, term);
}

/// `result` is what stands at the visit's place from now on.
void PageTrace::leave(const Visit& visit, Word result) {
  const Role role = visit.site->role;
  if (page_.is_full()) return;
  if (role == Role::rule || role == Role::side_term) pop();
  if (role != Role::side_term) note_latest(result);
  Focus& focus = foci_.back();
  if (role == Role::strategy) --focus.open_strategies;
  if (role == Role::traversal) {
    const bool is_up_to_date = focus.replaced.empty() && !focus.is_stale && !is_same(focus.parent, result);
    if (focus.shows_parent) focus.shown = is_up_to_date ? std::optional(held(context_, result)) : std::nullopt;
    focus.parent.reset();
    focus.replaced.clear();
  }
  if (!goes_down(role)) return;
  const bool is_shown = is_same(focus.shown, result);
  const std::uint32_t index = focus.kind == Focus::Kind::child ? path_.back() : 0;
  pop();
  if (role == Role::tail) {
    foci_.back().is_stale = true;
  } else if (!is_shown) {
    foci_.back().replaced.emplace_back(index, held(context_, result));
  }
}

void PageTrace::step(const Visit& visit, Word result) {
  const Site& site = *visit.site;
  Focus& focus = foci_.back();
  if (focus.kind == Focus::Kind::tail) detach(focus);
  reveal();
  show(focus, visit.term.word());
  if (!rules_[visit.id]) rules_[visit.id] = page_.add_rule(site.name, place_of(site.span), site.span.text());
  page_.step(*rules_[visit.id], path_of(focus), result, context_.symbols());
  focus.shown = held(context_, result);
}

/// Brings the page up to date with all that surrounds the last focus.
void PageTrace::reveal() {
  for (revealed_ = std::max<std::size_t>(revealed_, 1); revealed_ < foci_.size(); ++revealed_) {
    Focus& outer = foci_[revealed_ - 1];
    const Focus& inner = foci_[revealed_];
    if (inner.host) {
      if (outer.kind == Focus::Kind::child || outer.is_open) show(outer, inner.host->word());
      continue;
    }
    if (!std::exchange(outer.shows_parent, true)) show(outer, outer.parent->word());
    std::vector<std::uint32_t> path;
    for (const auto& [index, child] : std::exchange(outer.replaced, {})) {
      path.assign(path_of(outer).begin(), path_of(outer).end());
      path.push_back(index);
      page_.change(path, child.word(), context_.symbols());
    }
  }
}

void PageTrace::show(Focus& focus, Word term) {
  if (focus.kind == Focus::Kind::own_term && !std::exchange(focus.is_open, true)) {
    const bool is_whole = &focus == foci_.data();
    page_.enter(term, context_.symbols(), is_whole ? "input" : focus.owner ? "within " + focus.owner->name : "aside");
  } else if (!is_same(focus.shown, term)) {
    page_.change(path_of(focus), term, context_.symbols());
  }
  focus.shown = held(context_, term);
}

/// Marks the innermost subterm, or term that a rule or a definition was applied to, so that it is seen in its context.
void PageTrace::mark_failure() {
  if (foci_.empty() || page_.is_full() || foci_.size() - revealed_ > max_unseen_levels) return;
  for (bool has_left_rule = false; !has_left_rule && foci_.back().host && foci_.back().open_strategies == 0; pop()) {
    has_left_rule = foci_.back().is_of_rule;
  }
  Focus& focus = foci_.back();
  if (focus.kind == Focus::Kind::tail) detach(focus);
  reveal();
  show(focus, focus.latest->word());
  page_.fail_at(rejected_.empty() ? path_of(focus) : rejected_);
}

void PageTrace::report(const Diagnostic* failure) {
  if (!is_uncaught(failure)) leave_failed();
  if (failure != nullptr) mark_failure();
  fill(file_, [&](Output& output) {
    page_.write(output, failure != nullptr ? std::optional(failure_of(*failure)) : std::nullopt);
  });
}

void write_failure_page(const std::string& path, std::string_view title, const Diagnostic& failure) {
  AtomicFile file(path);
  fill(file, [&](Output& output) { TracePage(title).write(output, failure_of(failure)); });
}

}  // namespace pleach::internal::trace
