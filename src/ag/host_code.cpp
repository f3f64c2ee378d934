#include "ag/host_code.hpp"

#include <algorithm>
#include <utility>

namespace pleach::internal::ag {
namespace {

char char_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != nowhere; }

std::size_t end_of_word(std::string_view text, std::size_t at, bool with_primes) {
  while (is_word(char_at(text, at)) || (with_primes && char_at(text, at) == '\'')) ++at;
  return at;
}

std::size_t past(std::string_view text, std::string_view closer, std::size_t at) {
  const std::size_t found = text.find(closer, at);
  return found == nowhere ? text.size() : found + closer.size();
}

/// Returns the offset past the string or character literal at `at`. An unterminated literal is taken to end with its
/// line. The host language's compiler will report it.
std::size_t end_of_quoted(std::string_view text, std::size_t at) {
  const char quote = text[at++];
  for (; at < text.size() && !is_line_break(text[at]); ++at) {
    if (text[at] == quote) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

std::size_t end_of_cpp_token(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return end_of_line(text, at);
  if (rest.starts_with("/*")) return past(text, "*/", at + 2);
  if (is_one_of(rest[0], "\"'")) return end_of_quoted(text, at);
  if (!is_word(rest[0])) return at + 1;
  const std::size_t end = end_of_word(text, at, is_digit(rest[0]));
  const std::string_view word = text.substr(at, end - at);
  const bool is_raw = word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR";
  if (!is_raw || char_at(text, end) != '"') return end;
  constexpr std::size_t longest_delimiter = 16;
  const std::size_t length = text.substr(end + 1, longest_delimiter + 1).find('(');
  return length == nowhere ? end : past(text, formatted("){}\"", text.substr(end + 1, length)), end + length + 2);
}

std::size_t end_of_haskell_token(std::string_view text, std::size_t at) {
  constexpr std::string_view operators = "!#$%&*+./<=>?@\\^|-~:";
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("--")) return end_of_line(text, at);
  if (rest.starts_with("{-")) return std::min(end_of_nested_comment(text, at), text.size());
  if (is_one_of(rest[0], "\"'")) return end_of_quoted(text, at);
  if (is_word(rest[0])) return end_of_word(text, at, true);
  if (is_one_of(rest[0], operators)) return std::min(text.find_first_not_of(operators, at), text.size());
  return at + 1;
}

std::size_t column_after(std::size_t column, char c) {
  constexpr std::size_t tab_width = 8;
  if (is_line_break(c)) return 0;
  if (c == '\t') return (column / tab_width + 1) * tab_width;
  return is_continuation_byte(c) ? column : column + 1;
}

std::size_t column_at(std::string_view text, std::size_t at) {
  const std::size_t bytes = bytes_before_on_line(text, at);
  std::size_t column = 0;
  for (const char c : text.substr(at - bytes, bytes)) column = column_after(column, c);
  return column;
}

/// If a reference such as `@left.min` starts at `at`, returns it and advances `at` past it.
std::optional<Reference> take_reference(std::string_view text, std::size_t& at, Host host) {
  const auto starts_name = [&](std::size_t i) { return is_lower(char_at(text, i)) || char_at(text, i) == '_'; };
  const auto take_name = [&] {
    const std::size_t start = at + 1;
    at = end_of_word(text, start, host == Host::haskell);
    return std::string(text.substr(start, at - start));
  };
  if (text[at] != '@' || !starts_name(at + 1)) return std::nullopt;
  Reference reference{.offset = at};
  reference.first = take_name();
  if (char_at(text, at) == '.' && starts_name(at + 1)) reference.second = take_name();
  return reference;
}

void scan_cpp(Snippet& snippet) {
  const std::string_view text = snippet.span.text();
  // For each open bracket, whether it starts the arguments of a `std::` call. An attribute is never moved into such a
  // call, because `std::tie` and the range functions reject rvalues.
  std::vector<bool> calls_library;
  bool names_library = false;
  bool has_statements = false;
  char previous = '\0';
  for (std::size_t at = 0; (at = skip_blanks(text, at)) < text.size();) {
    const char c = text[at];
    if (std::optional<Reference> reference = take_reference(text, at, Host::cpp)) {
      const char next = char_at(text, skip_blanks(text, at));
      reference->is_call = next == '(';
      reference->may_move = (next == '\0' || is_one_of(next, ",)}+:")) && !is_one_of(previous, "&*") &&
                            (calls_library.empty() || !calls_library.back());
      snippet.references.push_back(std::move(*reference));
    } else {
      const std::size_t end = end_of_cpp_token(text, at);
      names_library |= text.substr(at, end - at) == "std";
      if (is_one_of(c, "([{")) calls_library.push_back(std::exchange(names_library, false) && c == '(');
      if (is_one_of(c, ")]}") && !calls_library.empty()) calls_library.pop_back();
      has_statements |= c == ';';
      // The snippet is a function body if it has a `;` or a statement's keyword outside all brackets. The keywords
      // matter because `if (c) { return 1; } else { return 2; }` has no such `;`.
      for (const std::string_view keyword : {"if", "for", "while", "switch", "try", ";"}) {
        snippet.is_body |= calls_library.empty() && text.substr(at, end - at) == keyword;
      }
      at = end;
    }
    previous = c;
  }
  // In code with statements, a `@` reference may be evaluated more than once, in a loop or a lambda, so nothing is
  // moved.
  for (Reference& reference : snippet.references) reference.may_move &= !has_statements;
}

}  // namespace

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  while (is_space(char_at(text, at))) ++at;
  return at;
}

std::size_t end_of_nested_comment(std::string_view text, std::size_t at) {
  for (std::size_t depth = 0; at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    at += pair == "{-" || pair == "-}" ? 2U : 1U;
    if (pair == "{-") ++depth;
    if (pair == "-}" && --depth == 0) return at;
  }
  return nowhere;
}

std::size_t closing_brace(std::string_view text, std::size_t at, Host host) {
  // UUAG counts the braces in Haskell's strings and comments too, and existing grammars rely on that.
  for (std::size_t depth = 0; at < text.size(); at = host == Host::cpp ? end_of_cpp_token(text, at) : at + 1) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at;
  }
  return nowhere;
}

std::size_t end_of_layout(std::string_view text, std::size_t at, Host host) {
  std::size_t column = column_at(text, at);
  const auto advance = [&](std::size_t from, std::size_t to) {
    for (const char c : text.substr(from, to - from)) column = column_after(column, c);
    return to;
  };
  const std::size_t margin = column;
  std::size_t end = at;
  while (at < text.size() && column >= margin) {
    end = advance(at, host == Host::cpp ? end_of_cpp_token(text, at) : at + 1);
    at = advance(end, skip_blanks(text, end));
  }
  return end;
}

std::vector<LayoutAnchor> layout_anchors(const Snippet& code, Host host) {
  const std::string_view text = code.span.file->text;
  const std::size_t start = code.span.offset;
  const std::size_t end = start + code.span.length;
  const std::size_t last_line = start + code.span.text().find_last_of("\r\n") + 1;
  std::vector<LayoutAnchor> anchors;
  const auto add = [&](std::size_t at, std::size_t slack) {
    const auto bytes = static_cast<std::uint32_t>(bytes_before_on_line(text, at));
    anchors.push_back({{code.span.file, static_cast<std::uint32_t>(at) - bytes, bytes}, slack});
  };
  if (!code.is_braced) {
    const std::size_t next = skip_blanks(text, end);
    if (last_line > start) {
      add(start, 0);
    } else if (next < text.size()) {
      add(start, column_at(text, start) - column_at(text, next));
    }
  }
  for (std::size_t at = start; host == Host::haskell && at < last_line;) {
    const std::string_view token = text.substr(at, end_of_haskell_token(text.substr(0, end), at) - at);
    at += token.size();
    const bool opens_block = token == "let" || token == "do" || token == "of" || token == "where";
    if (opens_block && skip_blanks(text, at) < end_of_line(text, at)) add(at, 0);
  }
  return anchors;
}

void scan_references(Snippet& snippet, Host host) {
  if (host == Host::cpp) return scan_cpp(snippet);
  const std::string_view text = snippet.span.text();
  for (std::size_t at = 0; at < text.size();) {
    if (std::optional<Reference> reference = take_reference(text, at, host)) {
      snippet.references.push_back(std::move(*reference));
    } else {
      at = end_of_haskell_token(text, at);
    }
  }
}

Name first_name(const Snippet& code, const Reference& reference) {
  return {reference.first,
          {code.span.file, static_cast<std::uint32_t>(code.span.offset + reference.offset + 1),
           static_cast<std::uint32_t>(reference.first.size())}};
}

Name second_name(const Snippet& code, const Reference& reference) {
  const Span first = first_name(code, reference).span;
  return {reference.second,
          {first.file, first.offset + first.length + 1, static_cast<std::uint32_t>(reference.second.size())}};
}

void add_mentions(const Snippet& code, Host host, CodeMentions& mentions) {
  const std::string_view text = code.span.text();
  std::string_view previous;
  for (std::size_t at = 0; (at = skip_blanks(text, at)) < text.size();) {
    if (take_reference(text, at, host)) continue;
    const std::size_t end = host == Host::cpp ? end_of_cpp_token(text, at) : end_of_haskell_token(text, at);
    const std::string_view token = text.substr(at, end - at);
    if (is_word(token[0])) mentions.words.add(token);
    if (host == Host::cpp) {
      if (previous == "." || (previous == ">" && text.substr(0, at).ends_with("->"))) mentions.members.add(token);
      // If Haskell is read as C++, a prime starts a literal that hides the rest of the line.
      if (token[0] == '\'' && token.size() > 4) mentions.hidden.add(token);
    } else if (is_word(token[0]) && token.find('_') != nowhere) {
      // UUAG writes `min_Syn_Tree` for an attribute, `_x` for a local, and `_leftImin` for `@left.min`.
      std::string parts(token);
      mentions.members.add(parts);
      if (token[0] == '_')
        std::ranges::replace_if(
            parts, [](char c) { return c == 'I' || c == 'O'; }, ' ');
      mentions.members.add(parts);
    }
    previous = token;
    at = end;
  }
}

std::string on_one_line(std::string_view text) {
  std::string result;
  for (std::size_t at = skip_blanks(text, 0); at < text.size();) {
    result += text[at];
    const std::size_t next = skip_blanks(text, at + 1);
    if (next > at + 1 && next < text.size()) result += ' ';
    at = next;
  }
  return result;
}

}  // namespace pleach::internal::ag
