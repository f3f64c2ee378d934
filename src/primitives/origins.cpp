// The origins of terms, and messages that point at them.
#include "primitives/origins.hpp"

#include <algorithm>
#include <array>

#include "formats/aterm.hpp"
#include "primitives/host.hpp"
#include "support/render.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {
namespace {

Word with_origin(Host& host, Word term, std::uint32_t origin) {
  const Decoration own = decoration_of(term);
  return own.origin == origin ? detail::retain(term) : decorate(host.heap(), term, {own.annotations, origin});
}

Word copy_origin(Host& host, Word term, Word other) { return with_origin(host, term, decoration_of(other).origin); }

Word inherit_origin(Host& host, Word result, Word redex) {
  return decoration_of(result).origin != 0 ? detail::retain(result) : copy_origin(host, result, redex);
}

/// Returns the origin of `term` or else, searching breadth first, of a subterm. The span has no file if the search
/// finds none among the first few thousand subterms.
Span nearest_origin(Host& host, Word term) {
  constexpr std::size_t max_searched = 4096;
  std::vector<Word> queue{term};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    if (const std::uint32_t origin = decoration_of(queue[next]).origin) return host.heap().origins().span_of(origin);
    for (Children rest = children_in(queue[next]); !rest.empty() && queue.size() < max_searched;) {
      queue.push_back(rest.take());
    }
  }
  return {};
}

Word origin_position(Host& host, Word term) {
  const Span span = nearest_origin(host, term);
  if (!span.file) return detail::no_term;
  const Position position = position_of(span);
  return host.application("", {host.string(span.file->path), host.integer(static_cast<std::int64_t>(position.line)),
                               host.integer(static_cast<std::int64_t>(position.column))});
}

Word origin_text(Host& host, Word term) {
  const Span span = nearest_origin(host, term);
  return span.file ? host.string(span.text()) : detail::no_term;
}

Diagnostic message_at(Host& host, Severity severity, Word term, Word message) {
  constexpr std::size_t part_width = 200;
  Diagnostic result{severity, Code::reported, nearest_origin(host, term), {}};
  const auto add_part = [&](Word part) {
    const std::optional<std::string_view> text = as_string(part);
    result.message += text ? std::string(*text) : shortened_aterm(part, host.symbols(), part_width);
  };
  if (!is_list(message)) add_part(message);
  for (const Word part : Elements(message)) add_part(part);
  if (result.span.file) return result;
  return std::move(result).note(
      formatted("the message is about the term {}", shortened_aterm(term, host.symbols(), part_width)));
}

Word error_at(Host& host, Word term, Word message) { throw Error(message_at(host, Severity::error, term, message)); }

Word warning_at(Host& host, Word term, Word message) {
  return host.string(render(message_at(host, Severity::warning, term, message)));
}

constexpr std::array origin_listing = {
    primitive<inherit_origin>("inherit_origin", Effects::none, Role::uses_origins),
    primitive<copy_origin>("copy_origin", Effects::none, Role::uses_origins),
    primitive<origin_position>("origin_position", Effects::errors, Role::uses_origins),
    primitive<origin_text>("origin_text", Effects::errors, Role::uses_origins),
    primitive<error_at>("error_at", Effects::errors, Role::uses_origins),
    primitive<warning_at>("warning_at", Effects::errors, Role::uses_origins),
};

}  // namespace

WithOrigins origins_for(const Program& program) {
  const auto uses_origins = [](const std::string& name) { return find_primitive(name)->role == Role::uses_origins; };
  return std::ranges::any_of(program.primitives, uses_origins) ? WithOrigins::yes : WithOrigins::by_format;
}

std::span<const Primitive> origin_primitives() { return origin_listing; }

}  // namespace pleach::internal::primitives
