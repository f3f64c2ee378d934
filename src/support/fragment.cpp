#include "support/fragment.hpp"

#include <algorithm>

namespace pleach::internal {

Fragment::Fragment(Span place, std::string_view text, std::string path, std::string_view before, std::string_view after)
    : place_(std::move(place)),
      start_(static_cast<std::uint32_t>(before.size())),
      source_(make_source(std::move(path), formatted("{}{}{}", before, text, after))) {}

Span Fragment::original_span(const Span& span) const {
  if (span.file != source_) return span;
  const auto within = [&](std::uint32_t offset) { return std::clamp(offset, start_, start_ + place_.length) - start_; };
  return {place_.file, place_.offset + within(span.offset), within(span.offset + span.length) - within(span.offset)};
}

bool Fragment::try_parsing(Diagnostics& diagnostics, const std::function<void(Diagnostics&)>& work) const {
  std::vector<Diagnostic> found;
  Diagnostics own([&](const Diagnostic& each) { found.push_back(each); });
  try {
    work(own);
  } catch (const Error& failure) {
    found.push_back(failure.diagnostic());
  } catch (const Rejected&) {  // NOLINT(bugprone-empty-catch): its reasons are in `found`.
  }
  std::erase_if(found, [](const Diagnostic& each) { return each.severity != Severity::error; });
  for (Diagnostic& each : found) {
    each.span = original_span(each.span);
    diagnostics.report(std::move(each));
  }
  return found.empty();
}

}  // namespace pleach::internal
