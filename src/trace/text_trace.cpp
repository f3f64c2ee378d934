#include "trace/text_trace.hpp"

#include "support/render.hpp"

namespace pleach::internal::trace {

TextTrace::TextTrace(Context& context, const std::vector<std::string>& wanted, Print print)
    : abbreviator_(abbreviator_for(context)),
      print_(std::move(print)),
      is_shown_(select_sites(context.program(), wanted)),
      lines_(is_shown_.size()) {
  for (SiteId id = 0; id < is_shown_.size(); ++id) {
    const Role role = context.program().watched[id].role;
    is_shown_[id] = wanted.empty() ? role == Role::rule : is_shown_[id] && role != Role::lookup;
  }
}

void TextTrace::enter(const Visit& visit) { depth_ += is_shown_[visit.id] ? 1 : 0; }
void TextTrace::abandon(const Visit& visit) { depth_ -= is_shown_[visit.id] ? 1 : 0; }

void TextTrace::succeed(const Visit& visit, Word result) {
  constexpr std::size_t max_indented = 20;
  steps_ += visit.site->role == Role::rule ? 1 : 0;
  if (!is_shown_[visit.id]) return;
  --depth_;
  if (steps_ > visit.steps_before) last_shown_step_ = steps_;
  if (lines_[visit.id].empty()) lines_[visit.id] = line_of(*visit.site);
  print_(formatted("{:>4}  {:{}}{} ({}): {} -> {}\n", visit.site->role == Role::rule ? std::to_string(steps_) : "", "",
                   2 * std::min(depth_, max_indented), printable(visit.site->name), lines_[visit.id],
                   abbreviator_.brief(visit.term.word()), abbreviator_.brief(result)));
}

void TextTrace::discard(const Discard& steps) {
  if (last_shown_step_ < steps.first) return;
  const std::string which = steps.first == steps.last ? formatted("step {}", steps.first)
                                                      : formatted("steps {} to {}", steps.first, steps.last);
  print_(formatted("{:>4}  {} discarded by {}\n", "--", which, steps.cause));
}

}  // namespace pleach::internal::trace
