// The origins of terms, and messages that point at them.
#include "primitives/origins.hpp"

#include <algorithm>
#include <array>

#include "formats/aterm.hpp"
#include "primitives/characters.hpp"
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

/// Returns the origin of `term` itself. A list that has none reaches from its first element to its last.
Span own_origin(Host& host, Word term) {
  const auto span_of = [&](Word each) { return host.heap().origins().span_of(decoration_of(each).origin); };
  if (decoration_of(term).origin != 0 || !is_cons(term)) return span_of(term);
  std::optional<Span> first;
  Word final_element = term;
  for (const Word element : Elements(term)) {
    if (!first) first = span_of(element);
    final_element = element;
  }
  const Span last = span_of(final_element);
  if (!first || first->file != last.file || last.offset < first->offset) return {};
  return {last.file, first->offset, last.offset + last.length - first->offset};
}

/// Returns `(path, line, column, last line, last column)` of the first and last characters of a term.
Word origin_extent(Host& host, Word term) {
  const Span span = own_origin(host, term);
  if (!span.file) return detail::no_term;
  Span end{span.file, span.offset + std::max(span.length, 1U) - 1, 0};
  while (end.offset > span.offset && is_continuation_byte(span.file->text[end.offset])) --end.offset;
  const Position first = position_of(span);
  const Position last = position_of(end);
  const auto number = [&](std::size_t value) { return host.integer(static_cast<std::int64_t>(value)); };
  return host.application("", {host.string(span.file->path), number(first.line), number(first.column),
                               number(last.line), number(last.column)});
}

std::int64_t characters_in(std::string_view text) {
  std::int64_t count = 0;
  for (; !text.empty(); ++count) static_cast<void>(take_character(text));
  return count;
}

/// Returns what follows the first `count` characters of `text`, or nothing if there is no such place.
std::optional<std::string_view> after_characters(std::string_view text, std::int64_t count) {
  for (; count > 0 && !text.empty(); --count) static_cast<void>(take_character(text));
  return count == 0 ? std::optional(text) : std::nullopt;
}

/// Returns `(start, end)` of a term, in characters.
Word origin_offsets(Host& host, Word term) {
  const Span span = own_origin(host, term);
  if (!span.file) return detail::no_term;
  const std::int64_t start = characters_in(std::string_view(span.file->text).substr(0, span.offset));
  return host.application("", {host.integer(start), host.integer(start + characters_in(span.text()))});
}

/// Returns the file at `path` that has the newest origin, or null.
Source file_with_origins(const Origins& origins, std::string_view path) {
  for (std::uint32_t origin = origins.size(); origin > 0; --origin) {
    const Span span = origins.span_of(origin);
    if (span.file && span.file->path == path) return span.file;
  }
  return nullptr;
}

/// Gives `term` a new origin, from character `start` up to `end` of a file that has been read.
Word place_origin(Host& host, Word term, Word path, Word start, Word end) {
  const std::optional<std::string_view> name = as_string(path);
  const Source file = name ? file_with_origins(host.heap().origins(), *name) : nullptr;
  if (!file) return detail::no_term;
  const auto from = after_characters(file->text, as_integer(start).value_or(-1));
  const auto rest = after_characters(file->text, as_integer(end).value_or(-1));
  if (!from || !rest || rest->size() > from->size()) return detail::no_term;
  const auto offset = static_cast<std::uint32_t>(file->text.size() - from->size());
  const auto length = static_cast<std::uint32_t>(from->size() - rest->size());
  return with_origin(host, term, host.heap().origins().add(file, offset, length));
}

Word same_origin(Host& /*host*/, Word term, Word other) {
  const std::uint32_t origin = decoration_of(term).origin;
  return origin != 0 && origin == decoration_of(other).origin ? detail::retain(term) : detail::no_term;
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

Word error_text_at(Host& host, Word term, Word message) {
  return host.string(render(message_at(host, Severity::error, term, message)));
}

Word warning_at(Host& host, Word term, Word message) {
  return host.string(render(message_at(host, Severity::warning, term, message)));
}

constexpr std::array origin_listing = {
    primitive<inherit_origin>("inherit_origin", Effects::none, Role::uses_origins),
    primitive<copy_origin>("copy_origin", Effects::none, Role::uses_origins),
    primitive<origin_position>("origin_position", Effects::errors, Role::uses_origins),
    primitive<origin_text>("origin_text", Effects::errors, Role::uses_origins),
    primitive<origin_extent>("origin_extent", Effects::errors, Role::uses_origins),
    primitive<origin_offsets>("origin_offsets", Effects::errors, Role::uses_origins),
    primitive<place_origin>("place_origin", Effects::state, Role::uses_origins),
    primitive<same_origin>("same_origin", Effects::none, Role::uses_origins),

    primitive<error_at>("error_at", Effects::errors, Role::uses_origins),
    primitive<error_text_at>("error_text_at", Effects::errors, Role::uses_origins),
    primitive<warning_at>("warning_at", Effects::errors, Role::uses_origins),
};

}  // namespace

WithOrigins origins_for(const Program& program) {
  const auto uses_origins = [](const std::string& name) { return find_primitive(name)->role == Role::uses_origins; };
  return std::ranges::any_of(program.primitives, uses_origins) ? WithOrigins::yes : WithOrigins::by_format;
}

std::span<const Primitive> origin_primitives() { return origin_listing; }

}  // namespace pleach::internal::primitives
