#include "codemod/quote/same_code.hpp"

#include "codemod/quote/meaning.hpp"
#include "codemod/quote/strings.hpp"

namespace pleach::internal::codemod {
namespace {

/// Strips nodes that add nothing to their only child, such as the `type_descriptor` around `T` in C++'s `f<T>`.
Word unwrapped(Word term, const Document& document) {
  while (true) {
    const Kind* kind = document.kind_of(term);
    if (kind == nullptr || kind->is(KindRow::is_leaf | KindRow::is_expression | KindRow::is_statement) ||
        kind->has_mandatory_token) {
      return term;
    }
    const std::vector<Word> parts = children_in(term, document);
    if (parts.size() != 1) return term;
    term = parts[0];
  }
}

/// Returns the text of a string, a name or a macro argument.
std::optional<std::string_view> name_in(Word term, const Document& document) {
  const bool is_name =
      document.is(term, KindRow::is_name) || document.constructors().kind_of(term) == document.language().tokens;
  return as_string(is_name ? slots_in(term)[0] : term);
}

/// A name that a quotation built may be spelled like another, and yet be imported from elsewhere.
bool differ_in_meaning(Word one, Word other, const Document& document) {
  const auto differs = [&](Word built, Word rest) {
    const QuotedName* name = quoted_name_of(built, document);
    return name != nullptr && !denotes(rest, name->meaning, document);
  };
  return differs(one, other) || differs(other, one);
}

}  // namespace

std::string without_spaces(std::string_view text) {
  std::string result;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"' && (i == 0 || text[i - 1] != '\\')) is_in_string = !is_in_string;
    const bool separates_words =
        !result.empty() && is_word_character(result.back()) && i + 1 < text.size() && is_word_character(text[i + 1]);
    if (is_in_string || !is_space(text[i])) {
      result += text[i];
    } else if (separates_words) {
      result += ' ';
    }
  }
  return result;
}

std::optional<Word> inside_parentheses(Word term, const Document& document) {
  if (!document.is(term, KindRow::is_parentheses)) return std::nullopt;
  const std::vector<Word> parts = children_in(term, document);
  return parts.size() == 1 ? std::optional(parts[0]) : std::nullopt;
}

Word without_outer_parentheses(Word term, const Document& document) {
  while (const std::optional<Word> inner = inside_parentheses(term, document)) term = *inner;
  return term;
}

bool is_same_code(Word left, Word right, const Document& document, bool is_loose) {
  if (left == right) return true;
  if (is_loose) {
    left = without_outer_parentheses(left, document);
    right = without_outer_parentheses(right, document);
  }
  if (document.kind_of(left) != document.kind_of(right)) {
    left = unwrapped(left, document);
    right = unwrapped(right, document);
  }
  if (const auto name = name_in(left, document))
    return name == name_in(right, document) && !differ_in_meaning(left, right, document);
  std::vector<Word> lefts{left};
  std::vector<Word> rights{right};
  while (!lefts.empty()) {
    const Word one = is_loose ? without_outer_parentheses(lefts.back(), document) : lefts.back();
    const Word other = is_loose ? without_outer_parentheses(rights.back(), document) : rights.back();
    lefts.pop_back();
    rights.pop_back();
    if (unboxed(one) == unboxed(other)) continue;
    const auto first = as_application(one);
    const auto second = as_application(other);
    const std::optional<std::string> literal = is_loose ? literal_text(one, document) : std::nullopt;
    if (const std::optional<std::string> rival = literal ? literal_text(other, document) : std::nullopt) {
      if (!have_same_value(*literal, *rival, document.language())) return false;
    } else if (first && second && first->symbol == second->symbol) {
      if (differ_in_meaning(one, other, document)) return false;
      if (document.is(one, KindRow::is_macro) || document.constructors().kind_of(one) == document.language().tokens) {
        const auto words = [](const Application& macro) {
          return without_spaces(as_string(macro.arguments[0]).value_or(""));
        };
        if (words(*first) != words(*second)) return false;
        continue;
      }
      lefts.insert(lefts.end(), first->arguments.begin(), first->arguments.end());
      rights.insert(rights.end(), second->arguments.begin(), second->arguments.end());
    } else if (is_list(one) || is_list(other)) {
      append_elements(one, lefts);
      append_elements(other, rights);
      if (lefts.size() != rights.size()) return false;
    } else if (!as_string(one) || as_string(one) != as_string(other)) {
      return false;
    }
  }
  return true;
}

}  // namespace pleach::internal::codemod
