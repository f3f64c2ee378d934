#include "stratego/test_comments.hpp"

#include "stratego/fragment.hpp"
#include "stratego/syntax/lexer.hpp"

namespace pleach::internal::stratego {

std::vector<testing::WrittenTest> tests_in(const Source& source, Diagnostics& diagnostics) {
  using syntax::TokenType;
  testing::CommentReader reader(source->text);
  std::size_t at = 0;
  bool is_in_template = false;  // A string template's text also lies between tokens, but is no comment.
  for (const auto& token : syntax::lex(source->text, has_extension(source->path, ".str2"))) {
    if (!is_in_template) reader.read_layout(at, token.offset);
    at = token.end();
    is_in_template = token.type == TokenType::open_quotation || token.type == TokenType::close_splice ||
                     token.type == TokenType::unclosed_quotation;
  }
  return testing::find_tests(source, std::move(reader).finish(), diagnostics);
}

std::vector<syntax::Node> strategies_in_tests(const Source& source) {
  std::vector<syntax::Node> found;
  if (has_extension(source->path, ".sdf3") || lower_case(source->text).find("test") == std::string::npos) return found;
  Diagnostics ignored = Diagnostics::ignoring();
  for (const testing::WrittenTest& test : tests_in(source, ignored)) {
    for (const testing::WrittenTest& part : {test, test.part(0, test.text.rfind("fails"))}) {
      std::optional<syntax::Node> strategy = parse_strategy(part.place, part.text, source->path, ignored);
      if (!strategy) continue;
      found.push_back(std::move(*strategy));
      break;
    }
  }
  return found;
}

}  // namespace pleach::internal::stratego
