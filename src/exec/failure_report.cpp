#include "exec/failure_report.hpp"

#include <algorithm>

#include "formats/aterm.hpp"

namespace pleach::internal {
namespace {

constexpr std::size_t shown_term_width = 200;
constexpr std::size_t shown_innermost = 10;
constexpr std::size_t shown_outermost = 4;

struct Link {
  const RuleSite* site;  // Null where the trace had no room.
  std::size_t times = 1;
};

bool is_same_place(const RuleSite& a, const RuleSite& b) {
  return a.span.file == b.span.file && a.span.offset == b.span.offset;
}

/// Of several calls within the library, only the one that the program made is kept.
void add_link(std::vector<Link>& chain, const RuleSite& site) {
  const RuleSite* last = chain.empty() ? nullptr : chain.back().site;
  if (site.is_hidden) return;
  if (last != nullptr && last->is_in_library && site.is_in_library) {
    chain.back().site = &site;
  } else if (last != nullptr && is_same_place(*last, site)) {
    ++chain.back().times;
  } else {
    chain.push_back({&site});
  }
}

/// From the inside out.
std::vector<Link> chain_of(const detail::Trace& trace, const Program& program) {
  constexpr Word half = detail::Trace::capacity / 2;
  std::vector<Link> chain;
  for (Word depth = 0; depth < trace.depth; ++depth) {
    if (depth == half && trace.depth > 2 * half) {
      chain.push_back({nullptr});
      depth = trace.depth - half;
    }
    for (RuleId id = trace.sites[depth < half ? depth : half + depth % half]; id != no_rule;
         id = program.rules[id].caller) {
      add_link(chain, program.rules[id]);
    }
  }
  if (chain.size() > shown_innermost + shown_outermost + 1) {
    chain.erase(chain.begin() + shown_innermost + 1, chain.end() - shown_outermost);
    chain[shown_innermost] = {nullptr};
  }
  return chain;
}

std::string describe(const Link& link) {
  if (link.site == nullptr) return "...";
  if (link.site->is_in_library) return formatted("in the library's `{}`", link.site->name);
  return formatted("in `{}` at {}{}", link.site->name, place_of(link.site->span),
                   link.times > 2 ? formatted(", {} times", link.times) : "");
}

}  // namespace

Diagnostic failed_with(Context& context, RuleId site, Word term) {
  return context.error_in(site, Code::failed, "`with` failed")
      .note(formatted("it was applied to {}", shortened_aterm(term, context.symbols(), shown_term_width)));
}

Diagnostic failure_report(Context& context, std::string_view strategy, std::optional<Diagnostic> reason) {
  const std::vector<Link> chain = chain_of(context.trace, context.program());
  const auto own = std::ranges::find_if(chain, [](const Link& link) { return link.site && !link.site->is_in_library; });
  const bool has_run_out = reason && (reason->code == Code::time_limit || reason->code == Code::memory_limit);
  if (has_run_out && !reason->span.file && own != chain.end()) {
    reason->span = own->site->span;
    reason->message += formatted(" in `{}`", own->site->name);
  }
  // What is wrong with a file, an input or a limit is no fault of the strategy that met it.
  if (reason && (!is_failure(reason->code) || reason->code == Code::reported)) return std::move(*reason);

  Diagnostic report = reason ? std::move(*reason) : error(Code::failed, {}, "`{}` failed", strategy);
  if (!report.span.file && own != chain.end()) report.span = own->site->span;
  const std::string term = shortened_aterm(context.trace.term, context.symbols(), shown_term_width);
  report.notes.push_back(formatted("the failure began on {}", term));
  for (const Link& link : chain) report.notes.push_back(describe(link));
  return report;
}

}  // namespace pleach::internal
