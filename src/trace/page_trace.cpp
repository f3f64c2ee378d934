#include "trace/page_trace.hpp"

#include "platform/atomic_file.hpp"
#include "support/render.hpp"

namespace pleach::internal::trace {
namespace {

/// Showing a position takes time proportional to its depth, for each enclosing term that the page has not been sent
/// yet. An endless recursion has millions of those, so a failure is not drawn if there are more than this many.
constexpr std::size_t max_unsynced_levels = 20'000;

bool is_same(const std::optional<Term>& shown, Word term) { return shown && shown->word() == term; }

bool goes_down(Role role) { return role == Role::child || role == Role::next_child || role == Role::tail; }

PageBuilder::Failure failure_of(const Diagnostic& diagnostic) {
  PageBuilder::Failure failure{diagnostic.message, {}, {}};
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
  while (!focus_stack_.empty()) pop();
  path_.clear();
  failed_.clear();
  focus_stack_.push_back({.kind = Focus::Kind::own_term, .latest = retained(context_, input)});
  show(focus_stack_[0], input);
}

void PageTrace::end(Word result) {
  leave_failed();
  if (page_.is_full()) return;
  note_latest(result);
  show(focus_stack_[0], result);
}

PageBuilder::Path PageTrace::path_of(const Focus& focus) const {
  return std::span(path_).subspan(focus.path_start, focus.path_end - focus.path_start);
}

/// Makes `tail`, a Focus on the tail of a list, a Focus on a separate term. A path cannot address a list's tail, so
/// this is needed when a tail is rewritten as a whole.
void PageTrace::detach(Focus& tail) {
  tail = {.kind = Focus::Kind::own_term,
          .owner = tail.owner,
          .path_start = tail.path_end,
          .path_end = tail.path_end,
          .open_strategies = tail.open_strategies,
          .latest = tail.latest};
}

void PageTrace::push(Focus::Kind kind, const Visit& visit, std::uint32_t index) {
  const Focus& outer = focus_stack_.back();
  const bool is_rule = visit.site->role == Role::rule;
  Focus focus{.kind = kind, .owner = is_rule ? visit.site : outer.owner, .is_of_rule = is_rule, .latest = visit.term};
  if (kind == Focus::Kind::child) path_.push_back(outer.offset + index);
  focus.path_start = kind == Focus::Kind::own_term ? path_.size() : outer.path_start;
  focus.path_end = path_.size();
  focus.offset = kind == Focus::Kind::tail ? outer.offset + 1 : 0;
  (kind == Focus::Kind::own_term ? focus.outer_term : focus.shown) = visit.term;
  focus_stack_.push_back(std::move(focus));
}

void PageTrace::pop() {
  if (focus_stack_.back().is_open) page_.leave();
  focus_stack_.pop_back();
  if (!focus_stack_.empty()) path_.resize(focus_stack_.back().path_end);
  synced_ = std::min(synced_, focus_stack_.size());
}

void PageTrace::enter(const Visit& visit) {
  leave_failed();
  if (page_.is_full()) return;
  Focus& focus = focus_stack_.back();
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
  if (!is_same(focus_stack_.back().latest, term)) focus_stack_.back().latest = retained(context_, term);
}

/// Updates `focus_stack_` when the run leaves the site of `visit`. `result` is the term at that position from now on.
void PageTrace::leave(const Visit& visit, Word result) {
  const Role role = visit.site->role;
  if (page_.is_full()) return;
  if (role == Role::rule || role == Role::side_term) pop();
  if (role != Role::side_term) note_latest(result);
  Focus& focus = focus_stack_.back();
  if (role == Role::strategy) --focus.open_strategies;
  if (role == Role::traversal) {
    const bool is_up_to_date = focus.replaced.empty() && !focus.is_stale && !is_same(focus.parent, result);
    if (focus.shows_parent) focus.shown = is_up_to_date ? std::optional(retained(context_, result)) : std::nullopt;
    focus.parent.reset();
    focus.replaced.clear();
  }
  if (!goes_down(role)) return;
  const bool is_shown = is_same(focus.shown, result);
  const std::uint32_t index = focus.kind == Focus::Kind::child ? path_.back() : 0;
  pop();
  if (role == Role::tail) {
    focus_stack_.back().is_stale = true;
  } else if (!is_shown) {
    focus_stack_.back().replaced.emplace_back(index, retained(context_, result));
  }
}

void PageTrace::step(const Visit& visit, Word result) {
  const Site& site = *visit.site;
  Focus& focus = focus_stack_.back();
  if (focus.kind == Focus::Kind::tail) detach(focus);
  sync_page();
  show(focus, visit.term.word());
  if (!rules_[visit.id]) rules_[visit.id] = page_.add_rule(site.name, place_of(site.span), site.span.text());
  page_.step(*rules_[visit.id], path_of(focus), result, context_.symbols());
  focus.shown = retained(context_, result);
}

/// Sends the page the changes that it has not seen yet, in all the terms that enclose the top of `focus_stack_`.
void PageTrace::sync_page() {
  for (synced_ = std::max<std::size_t>(synced_, 1); synced_ < focus_stack_.size(); ++synced_) {
    Focus& outer = focus_stack_[synced_ - 1];
    const Focus& inner = focus_stack_[synced_];
    if (inner.outer_term) {
      if (outer.kind == Focus::Kind::child || outer.is_open) show(outer, inner.outer_term->word());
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
    const bool is_whole = &focus == focus_stack_.data();
    page_.enter(term, context_.symbols(), is_whole ? "input" : focus.owner ? "within " + focus.owner->name : "aside");
  } else if (!is_same(focus.shown, term)) {
    page_.change(path_of(focus), term, context_.symbols());
  }
  focus.shown = retained(context_, term);
}

/// Marks on the page the term on which the run failed. First pops side computations such as conditions, up to the
/// nearest subterm or term that a rule or a strategy was applied to, so that the failure is seen in context.
void PageTrace::mark_failure() {
  if (focus_stack_.empty() || page_.is_full() || focus_stack_.size() - synced_ > max_unsynced_levels) return;
  for (bool has_left_rule = false;
       !has_left_rule && focus_stack_.back().outer_term && focus_stack_.back().open_strategies == 0; pop()) {
    has_left_rule = focus_stack_.back().is_of_rule;
  }
  Focus& focus = focus_stack_.back();
  if (focus.kind == Focus::Kind::tail) detach(focus);
  sync_page();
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
  fill(file, [&](Output& output) { PageBuilder(title).write(output, failure_of(failure)); });
}

}  // namespace pleach::internal::trace
