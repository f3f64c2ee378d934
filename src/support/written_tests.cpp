#include "support/written_tests.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace pleach::internal::testing {
namespace {

constexpr std::string_view test_word = "test";
constexpr std::string_view white_space = " \t\r\n";

std::size_t skip(std::string_view text, std::size_t at, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, at), text.size());
}

std::string_view content_of(const CommentLine& line, std::string_view text) {
  return text.substr(line.content, line.end - line.content);
}

/// The length of `test:` at the start of `content`, in any case and with any blanks before its colon.
std::optional<std::size_t> keyword_length(std::string_view content) {
  if (lower_case(content.substr(0, test_word.size())) != test_word) return std::nullopt;
  const std::size_t colon = skip(content, test_word.size(), blanks);
  return content.substr(colon).starts_with(':') ? std::optional(colon + 1) : std::nullopt;
}

/// Whether `text` says what a test expects: it has `=>`, or `fails` after a character that suggests code and not prose.
bool has_expectation(std::string_view text) {
  const std::size_t fails = text.rfind("fails");
  return text.find("=>") != std::string_view::npos ||
         (fails != std::string_view::npos && text.find_first_of("<!(;") < fails);
}

/// Recognises a misspelt test, such as `tests: ...`, `test <f> 1`, `testcase: <f> 1 fails`, or `TODO test a => b`.
bool looks_like_test(std::string_view content) {
  const std::string text = lower_case(content);
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_letter);
    const bool is_first = end == text.begin();
    end = std::find_if_not(start, text.end(), is_letter);
    const std::string_view word(start, end);
    const std::string_view rest = trimmed({end, text.end()});
    const bool is_keyword = word == test_word || word == "tests";
    if (is_keyword && is_first && (rest.starts_with(':') || rest.starts_with('<'))) return true;
    if (is_keyword || (word.find(test_word) != std::string_view::npos && rest.starts_with(':'))) {
      return has_expectation(rest);
    }
  }
  return false;
}

bool continues(const CommentLine& first, const CommentLine& line, const Source& source) {
  const std::string_view text = source->text;
  if (!line.follows_last || keyword_length(content_of(line, text))) return false;
  if (line.after_mark > line.start) return line.content > line.after_mark + 1 || text[line.after_mark] == '\t';
  const auto column = [&](std::size_t at) { return position_of({source, static_cast<std::uint32_t>(at)}).column; };
  return column(line.content) > column(first.content) || content_of(line, text).starts_with("=>");
}

/// The test whose text runs from `start` to the end of the last of `lines`.
WrittenTest test_in(const Source& source, std::size_t start, std::span<const CommentLine> lines) {
  std::string own = source->text.substr(start, lines.back().end - start);
  for (const CommentLine& line : lines.subspan(1)) {
    std::fill_n(own.data() + (line.start - start), line.after_mark - line.start, ' ');
  }
  const Span place{source, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(own.size())};
  return WrittenTest{place, own}.part(0);
}

}  // namespace

std::string WrittenTest::title() const {
  std::string line;
  for (std::size_t at = 0; at < text.size(); at = skip(text, at, white_space)) {
    const std::size_t end = end_of_line(text, at);
    line += (line.empty() ? "" : " ") + part(at, end - at).text;
    at = end;
  }
  return line;
}

WrittenTest WrittenTest::part(std::size_t start, std::size_t length) const {
  const std::string_view own = trimmed(std::string_view(text).substr(start, length));
  return {{place.file, place.offset + static_cast<std::uint32_t>(own.data() - text.data()),
           static_cast<std::uint32_t>(own.size())},
          std::string(own)};
}

std::vector<WrittenTest> find_tests(const Source& source, const std::vector<CommentLine>& comments,
                                    Diagnostics& diagnostics) {
  std::vector<WrittenTest> tests;
  for (auto line = comments.begin(); line != comments.end(); ++line) {
    const std::string_view content = content_of(*line, source->text);
    if (const std::optional<std::size_t> keyword = keyword_length(content)) {
      const auto end = std::find_if_not(line + 1, comments.end(),
                                        [&](const CommentLine& next) { return continues(*line, next, source); });
      WrittenTest test = test_in(source, line->content + *keyword, {line, end});
      // Prose may also start with `Test:`. So any form but a plain `// test:` must also have `=>` or `fails`.
      if ((content.starts_with("test:") && !line->is_in_block) || has_expectation(test.text)) {
        tests.push_back(std::move(test));
        line = end - 1;
        continue;
      }
    }
    if (!looks_like_test(content)) continue;
    const Span place{source, static_cast<std::uint32_t>(line->content), static_cast<std::uint32_t>(content.size())};
    diagnostics.report(warning(Code::syntax, place, "this comment looks like a test, but is not run")
                           .help("a test starts its line with `test:`, and says what it expects"));
  }
  return tests;
}

}  // namespace pleach::internal::testing
