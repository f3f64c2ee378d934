#include "exec/failure_report.hpp"

#include <algorithm>

#include "formats/aterm.hpp"

namespace pleach::internal::exec {
namespace {

constexpr std::size_t shown_term_width = 200;
constexpr std::size_t shown_innermost = 10;
constexpr std::size_t shown_outermost = 4;

struct Frame {
  const RuleSite* site;   // Null stands for frames that are left out.
  std::size_t times = 1;  // How many times in a row a recursion has repeated this frame.
};

bool is_same_place(const RuleSite& a, const RuleSite& b) {
  return a.span.file == b.span.file && a.span.offset == b.span.offset;
}

/// Appends `site` to the stack trace `frames`, which grows outwards. Consecutive frames in the library collapse into
/// the outermost, which is the call that the user's program made.
void add_frame(std::vector<Frame>& frames, const RuleSite& site) {
  const RuleSite* last = frames.empty() ? nullptr : frames.back().site;
  if (site.is_hidden) return;
  if (last != nullptr && last->is_in_library && site.is_in_library) {
    frames.back().site = &site;
  } else if (last != nullptr && is_same_place(*last, site)) {
    ++frames.back().times;
  } else {
    frames.push_back({&site});
  }
}

/// Returns the frames of the failure in `trace`, innermost first. `trace.sites` holds the innermost sites in its first
/// half. Its second half is a ring buffer, which keeps the outermost ones of a deep failure.
std::vector<Frame> stack_trace(const detail::Trace& trace, const Program& program) {
  constexpr Word half = detail::Trace::capacity / 2;
  std::vector<Frame> frames;
  for (Word depth = 0; depth < trace.depth; ++depth) {
    if (depth == half && trace.depth > 2 * half) {
      frames.push_back({nullptr});
      depth = trace.depth - half;
    }
    for (RuleId id = trace.sites[depth < half ? depth : half + depth % half]; id != no_rule;
         id = program.rules[id].caller) {
      add_frame(frames, program.rules[id]);
    }
  }
  if (frames.size() > shown_innermost + shown_outermost + 1) {
    frames.erase(frames.begin() + shown_innermost + 1, frames.end() - shown_outermost);
    frames[shown_innermost] = {nullptr};
  }
  return frames;
}

std::string describe(const Frame& frame) {
  if (frame.site == nullptr) return "...";
  if (frame.site->is_in_library) return formatted("in the library's `{}`", frame.site->name);
  return formatted("in `{}` at {}{}", frame.site->name, place_of(frame.site->span),
                   frame.times > 2 ? formatted(", {} times", frame.times) : "");
}

}  // namespace

Diagnostic failed_with(Context& context, RuleId site, Word term) {
  return context.error_in(site, Code::failed, "`with` failed")
      .note(formatted("it was applied to {}", shortened_aterm(term, context.symbols(), shown_term_width)));
}

Diagnostic failure_report(Context& context, std::string_view strategy, std::optional<Diagnostic> reason) {
  const std::vector<Frame> frames = stack_trace(context.trace, context.program());
  const auto own =
      std::ranges::find_if(frames, [](const Frame& frame) { return frame.site && !frame.site->is_in_library; });
  const bool has_run_out = reason && (reason->code == Code::time_limit || reason->code == Code::memory_limit);
  if (has_run_out && !reason->span.file && own != frames.end()) {
    reason->span = own->site->span;
    reason->message += formatted(" in `{}`", own->site->name);
  }
  // An error about a file, the input or a limit gets no stack trace, since the strategy is not its cause.
  if (reason && (!is_failure(reason->code) || reason->code == Code::reported)) return std::move(*reason);

  Diagnostic report = reason ? std::move(*reason) : error(Code::failed, {}, "`{}` failed", strategy);
  if (!report.span.file && own != frames.end()) report.span = own->site->span;
  const std::string term = shortened_aterm(context.trace.term, context.symbols(), shown_term_width);
  report.notes.push_back(formatted("the failure began on {}", term));
  for (const Frame& frame : frames) report.notes.push_back(describe(frame));
  return report;
}

}  // namespace pleach::internal::exec
