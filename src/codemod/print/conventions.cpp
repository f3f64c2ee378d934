#include "codemod/print/conventions.hpp"

#include <algorithm>
#include <map>

namespace pleach::internal::codemod {
namespace {

Conventions c_conventions() {
  return {.next_line_directives = {"NOLINTNEXTLINE", "cppcheck-suppress ", "coverity["},
          .same_line_directives = {"NOLINT", "NOSONAR", "IWYU pragma:", "LCOV_EXCL_LINE", "GCOVR_EXCL_LINE",
                                   "cppcheck-suppress ", "<"},
          .standalone_directives = {"NOLINTBEGIN", "NOLINTEND", "@file", "\\file", "@{", "@}", "@defgroup",
                                    "\\defgroup", "@addtogroup", "\\addtogroup", "@name", "\\name",
                                    "IWYU pragma: begin", "IWYU pragma: end"},
          .doc_openers = {"/**", "/*!", "///", "//!"},
          .preprocessor_lines = {"preproc_include", "preproc_def", "preproc_function_def", "preproc_call", "preproc_if",
                                 "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef", "preproc_line"},
          .conditionals = {"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef"}};
}

Conventions python_conventions() {
  return {.next_line_directives = {"pylint: disable-next", "noinspection ", "pyre-ignore", "pyre-fixme", ": "},
          .same_line_directives = {"noqa", "NOQA", "type:", "pylint:", "pyright:", "pytype:", "ty:", "pragma:", "nosec",
                                   "NOSONAR", "fmt: skip", "isort: skip", "isort:skip", ": "},
          .separates_statements = true};
}

Conventions javascript_conventions() {
  return {.next_line_directives = {"@ts-expect-error",
                                   "@ts-ignore",
                                   "eslint-disable-next-line",
                                   "oxlint-disable-next-line",
                                   "tslint:disable-next-line",
                                   "prettier-ignore",
                                   "biome-ignore ",
                                   "deno-lint-ignore ",
                                   "deno-fmt-ignore",
                                   "istanbul ignore next",
                                   "istanbul ignore if",
                                   "istanbul ignore else",
                                   "c8 ignore next",
                                   "v8 ignore next",
                                   "$FlowFixMe",
                                   "$FlowExpectedError",
                                   "$FlowIgnore",
                                   "noinspection ",
                                   "@__PURE__",
                                   "#__PURE__",
                                   "@__NO_SIDE_EFFECTS__",
                                   "#__NO_SIDE_EFFECTS__"},
          .same_line_directives = {"eslint-disable-line", "oxlint-disable-line", "tslint:disable-line", "NOSONAR"},
          .standalone_directives = {"@file", "@license", "@preserve", "@module", "@jsx", "@flow", "@typedef",
                                    "@callback", "@import", "@packageDocumentation", "@jest-environment",
                                    "@vitest-environment", "prettier-ignore-", "deno-fmt-ignore-file"},
          .doc_openers = {"/**"},
          .terminator = ";",
          .terminated =
              {"expression_statement",   "variable_declaration", "lexical_declaration",       "return_statement",
               "throw_statement",        "break_statement",      "continue_statement",        "debugger_statement",
               "do_statement",           "import_statement",     "export_statement",          "import_alias",
               "type_alias_declaration", "function_signature",   "field_definition",          "public_field_definition",
               "property_signature",     "method_signature",     "abstract_method_signature", "call_signature",
               "construct_signature",    "index_signature"},
          .end_like_last_part = {"if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement",
                                 "with_statement", "labeled_statement", "export_statement", "ambient_declaration",
                                 "decorated", "switch_case", "switch_default"},
          .need_brackets_for_several = {"arrow_function"},
          .textless = {"elision"},
          .markup = "jsx_element",
          .markup_text = "jsx_text"};
}

Conventions java_conventions() {
  return {.next_line_directives = {"noinspection "},
          .same_line_directives = {"NOSONAR", "NOPMD", "$NON-NLS-", "SUPPRESS CHECKSTYLE"},
          .doc_openers = {"/**", "///"},
          .need_brackets_for_several = {"lambda_expression"}};
}

Conventions go_conventions() {
  return {.next_line_directives = {"go:", "nolint", "lint:ignore", "export ", "#nosec"},
          .same_line_directives = {"nolint", "#nosec", "NOSONAR"},
          .standalone_directives = {"go:build", "+build", "go:generate", "go:debug", "line "},
          .documented = {"function_declaration", "method_declaration", "type_declaration", "var_declaration",
                         "const_declaration", "type_spec", "type_alias", "var_spec", "const_spec", "field_declaration",
                         "method_elem"},
          .need_brackets_for_several = {"const_declaration", "type_declaration"},
          .indentation = "\t",
          .separates_statements = true};
}

Conventions rust_conventions() {
  return {.next_line_directives = {"SAFETY:"},
          .doc_openers = {"///", "/**"},
          .docs_are_attributes = true,
          .terminator = ",",
          .terminated = {"match_arm"},
          .end_like_last_part = {"attributed"}};
}

/// Returns a comment's text without its opening characters and the spaces and stars after them.
std::string_view comment_body(std::string_view comment) {
  comment.remove_prefix(std::min<std::size_t>(comment.starts_with('#') ? 1 : 2, comment.size()));
  comment.remove_prefix(std::min(comment.find_first_not_of("/*! \t\r\n"), comment.size()));
  return comment;
}

bool starts_with_any(std::string_view text, const Conventions::Names& prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view each) { return text.starts_with(each); });
}

bool is_doc_comment(const Conventions& conventions, std::string_view comment) {
  // `////` and `/***` start separator lines, and `/**/` is an empty comment.
  return starts_with_any(comment, conventions.doc_openers) && !comment.starts_with("////") &&
         !comment.starts_with("/***") && comment != "/**/";
}

bool is_standalone(const Conventions& conventions, std::string_view comment) {
  return starts_with_any(comment_body(comment), conventions.standalone_directives);
}

}  // namespace

const Conventions& conventions_of(const Language& language) {
  static const std::map<std::string_view, Conventions> all{{"c", c_conventions()},
                                                           {"cpp", c_conventions()},
                                                           {"python", python_conventions()},
                                                           {"javascript", javascript_conventions()},
                                                           {"typescript", javascript_conventions()},
                                                           {"tsx", javascript_conventions()},
                                                           {"java", java_conventions()},
                                                           {"go", go_conventions()},
                                                           {"rust", rust_conventions()}};
  static const Conventions none;
  const auto found = all.find(language.table().name);
  return found != all.end() ? found->second : none;
}

bool is_among(const Kind& kind, const Conventions::Names& names) {
  return !kind.is(KindRow::is_token) && std::ranges::find(names, kind.name) != names.end();
}

bool is_same_line_directive(const Language& language, std::string_view comment) {
  const Conventions& conventions = conventions_of(language);
  const std::string_view body = comment_body(comment);
  return starts_with_any(body, conventions.same_line_directives) && !body.starts_with("NOLINTNEXTLINE") &&
         !is_standalone(conventions, comment);
}

bool is_next_line_directive(const Language& language, std::string_view comment) {
  const Conventions& conventions = conventions_of(language);
  return starts_with_any(comment_body(comment), conventions.next_line_directives) &&
         !is_standalone(conventions, comment);
}

bool applies_to_next_line(const Language& language, std::string_view comment) {
  const Conventions& conventions = conventions_of(language);
  return is_next_line_directive(language, comment) ||
         (is_doc_comment(conventions, comment) && !is_standalone(conventions, comment));
}

Offset start_of_annotations(const Tree& tree, Offset from, NodeId node) {
  const Conventions& conventions = conventions_of(*tree.language);
  const std::span<const Range> comments = tree.comments_in({from, tree[node].begin});
  // A Go declaration inside a function's body has no doc comment.
  const bool is_documented =
      is_among(tree.kind(node), conventions.documented) && tree.kind(tree[node].parent).name != "block";
  Offset start = tree[node].begin;
  Offset next = start;
  bool is_adjacent = true;
  for (auto each = comments.rbegin(); each != comments.rend(); next = each++->begin) {
    const std::string_view text = tree.text_of(*each);
    if (is_standalone(conventions, text)) break;
    is_adjacent &= std::ranges::count(tree.text_of({each->end, next}), '\n') <= 1;
    const bool is_doc = is_doc_comment(conventions, text);
    if (is_adjacent ? is_documented || applies_to_next_line(*tree.language, text)
                    : is_doc && conventions.docs_are_attributes) {
      start = each->begin;
    }
  }
  return start;
}

}  // namespace pleach::internal::codemod
