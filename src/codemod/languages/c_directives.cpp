#include "codemod/languages/c_directives.hpp"

#include "codemod/languages/c_lexer.hpp"

namespace pleach::internal::codemod {
namespace {

/// What has been seen so far of the current statement or declaration.
enum class Progress : std::uint8_t {
  none,      // Nothing.
  macro,     // Only upper-case names and their arguments, as in `F(a)`, which may be a whole statement.
  name,      // One word, which may be a label.
  label,     // `case`, `default` or an access specifier, but not yet its colon.
  keyword,   // `if`, `while`, `for` or `switch`, but not yet its `)`.
  labelled,  // `name:`, after which the grammars need a statement, though the language may not.
  heading,   // A heading such as `if (a)` or `else`, which a body must follow.
  enum_head,
  other,
};

bool may_be_complete(Progress progress) { return progress == Progress::none || progress == Progress::macro; }

bool is_between_statements(Progress progress) { return progress == Progress::none || progress == Progress::labelled; }

Progress after_word(Progress before, std::string_view word) {
  if (word == "enum") return Progress::enum_head;
  if (is_among(word, {"else", "do"})) return Progress::heading;
  if (is_among(word, {"if", "while", "for", "switch"})) return Progress::keyword;
  if (is_among(word, {"case", "default", "public", "protected", "private"})) return Progress::label;
  if (before == Progress::label || before == Progress::enum_head) return before;
  if (!may_be_complete(before) && before != Progress::labelled) return Progress::other;
  return std::ranges::any_of(word, [](char c) { return c >= 'a' && c <= 'z'; }) ? Progress::name : Progress::macro;
}

/// An open bracket. Each links to the one around it, so every branch of an `#if` can resume from the same stack of
/// brackets.
struct Bracket {
  std::size_t outer = 0;
  Progress before = Progress::none;
  bool is_brace = true;
  bool is_loop = false;
};

struct State {
  std::size_t bracket = 0;  // The index of the innermost open bracket.
  Progress progress = Progress::none;
};

struct Branch {
  Range directive;
  State end = {};
};

struct Conditional {
  State start;
  std::vector<Branch> branches = {};
  bool has_else = false;
  bool is_if_zero = false;
  bool continues_if = false;  // Whether the keyword `else` starts a branch or follows the `#endif`.

  /// Whether `test` holds at the end of every branch. Without an `#else`, that includes the case in which no branch is
  /// taken.
  template <typename Test>
  [[nodiscard]] bool all_end(const Test& test) const {
    return std::ranges::all_of(branches, test, &Branch::end) && (has_else || test(start));
  }
};

class DirectiveMasker {
 public:
  explicit DirectiveMasker(Mask& mask) : mask_(mask), lexer_(mask.original()) {}

  void run() && {
    for (std::string_view token = lexer_.next(); !token.empty(); token = lexer_.next())
      token == "#" && lexer_.starts_line() ? read_directive(lexer_.range_of(token).begin) : advance(token);
    std::ranges::sort(hidden_, {}, [](const HiddenRange& each) { return each.range.begin; });
    Offset hidden_up_to = 0;
    for (const HiddenRange& each : hidden_) {
      if (each.range.begin < hidden_up_to || each.range.size() < Mask::min_hidden_size) continue;
      mask_.hide(each);
      hidden_up_to = each.range.end;
    }
  }

 private:
  void advance(std::string_view token) {
    next_code_.reset();
    Progress& progress = state_.progress;
    // Close any `do` that is still open at a `}`. A macro may have supplied its `while`.
    while (token == "}" && brackets_[state_.bracket].is_loop) state_.bracket = brackets_[state_.bracket].outer;
    const Bracket open = brackets_[state_.bracket];
    if (token == "(" || token == "[" || token == "{") {
      brackets_.push_back({state_.bracket, progress, token == "{"});
      state_ = {brackets_.size() - 1, token == "{" ? Progress::none : Progress::other};
    } else if (token == ")" || token == "]" || token == "}") {
      const bool continues = open.before == Progress::macro || open.before == Progress::label;
      state_ = {open.outer, token == "}"                       ? Progress::none
                            : open.before == Progress::keyword ? Progress::heading
                            : continues                        ? open.before
                                                               : Progress::other};
    } else if (is_word_character(token[0])) {
      follow_loop(token);
      progress = after_word(progress, token);
    } else if (token == ";") {
      progress = open.is_brace ? Progress::none : Progress::other;
    } else if (token == ":" && progress != Progress::enum_head) {
      progress = progress == Progress::label  ? Progress::none
                 : progress == Progress::name ? Progress::labelled
                                              : Progress::other;
    } else if (progress != Progress::label && (progress != Progress::enum_head || !token.starts_with(':'))) {
      progress = Progress::other;
    }
  }

  /// Treats `do` and its `while` as brackets, since the `;` in `do a; while (b);` does not end the whole statement.
  void follow_loop(std::string_view word) {
    const Bracket open = brackets_[state_.bracket];
    if (word == "while" && open.is_loop && state_.progress == Progress::none) state_.bracket = open.outer;
    if (word != "do") return;
    brackets_.push_back({.outer = state_.bracket, .is_loop = true});
    state_.bracket = brackets_.size() - 1;
  }

  void read_directive(Offset begin) {
    const std::string_view name = lexer_.next_in_line();
    // A `#` alone on its line is a valid empty directive, which the grammars lack.
    if (name.empty()) return mask_.put(begin, " ");
    std::vector<std::string_view> tokens;
    for (std::string_view token = lexer_.next_in_line(); !token.empty(); token = lexer_.next_in_line())
      tokens.push_back(token);
    const Range line{begin, lexer_.range_of(tokens.empty() ? name : tokens.back()).end};
    if (name == "if" || name == "elif") mask_header_names(tokens);
    if (is_among(name, {"if", "ifdef", "ifndef"})) {
      open_.push_back({.start = state_, .is_if_zero = name == "if" && tokens.size() == 1 && tokens[0] == "0"});
      start_branch(line);
    } else if (is_among(name, {"else", "elif", "elifdef", "elifndef"}) && !open_.empty()) {
      open_.back().branches.back().end = state_;
      open_.back().has_else = name == "else";
      start_branch(line);
    } else if (name == "endif" && !open_.empty()) {
      open_.back().branches.back().end = state_;
      open_.back().continues_if |= is_else_next();
      close(open_.back(), line);
      open_.pop_back();
    } else if (!may_be_complete(state_.progress) || is_in_enum(state_)) {
      hidden_.push_back({line, "error"});
    } else if (is_among(name, {"define", "pragma", "error", "warning"})) {
      mask_comments_in(name == "define" ? body_of_macro(tokens) : tokens);
    }
  }

  void start_branch(Range directive) {
    Conditional& conditional = open_.back();
    conditional.branches.push_back({directive});
    conditional.continues_if |= is_else_next();
    state_ = conditional.start;
  }

  /// Whether the next token outside any directive is `else`. The answer is cached, so a run of directives is scanned
  /// once.
  [[nodiscard]] bool is_else_next() {
    if (!next_code_) next_code_ = CLexer(lexer_).next_in_code();
    return *next_code_ == "else";
  }

  [[nodiscard]] bool is_in_enum(State state) const {
    return brackets_[state.bracket].is_brace && brackets_[state.bracket].before == Progress::enum_head;
  }

  /// Handles an `#endif`. Unless the grammar can parse the conditional, masks its directives and all but one branch.
  void close(const Conditional& conditional, Range endif) {
    const State start = conditional.start;
    const bool is_balanced = conditional.all_end([&](State end) { return end.bracket == start.bracket; });
    const bool has_whole_items = may_be_complete(start.progress) && !conditional.continues_if &&
                                 conditional.all_end([](State end) { return may_be_complete(end.progress); });
    if (!is_balanced || !(has_whole_items || is_in_enum(start))) hide(conditional, endif, is_balanced);
  }

  void hide(const Conditional& conditional, Range endif, bool is_balanced) {
    const std::vector<Branch>& branches = conditional.branches;
    // Choose the branch that this parse sees. That is never `#if 0`, which need not hold code. If brackets are
    // unbalanced and there is no `#else`, one of the parses sees no branch, since the matching bracket may be in
    // another `#if` that has an `#else`.
    const std::size_t first = conditional.is_if_zero ? 1 : 0;
    const std::size_t last = conditional.has_else || is_balanced ? branches.size() - 1 : branches.size();
    const std::size_t shown = std::max(first, std::min(first + mask_.configuration(), last));
    const auto kind_of_line = [&](bool is_between) {
      return is_between && !conditional.continues_if ? "preproc_line" : "error";
    };
    for (std::size_t i = 0; i < branches.size(); ++i) {
      Range range = branches[i].directive;
      if (i == shown) {
        hidden_.push_back({range, kind_of_line(is_between_statements(conditional.start.progress))});
        continue;
      }
      range.end = (i + 1 < branches.size() ? branches[i + 1].directive : endif).begin;
      while (is_space(mask_.original()[range.end - 1])) --range.end;
      hidden_.push_back({range, "error", i < first ? 0 : i - first});
    }
    const bool ends_between = conditional.all_end([](State end) { return is_between_statements(end.progress); });
    hidden_.push_back({endif, kind_of_line(ends_between)});
    state_ = shown < branches.size() ? branches[shown].end : conditional.start;
    if (is_between_statements(state_.progress) && !ends_between) state_.progress = Progress::heading;
  }

  /// Masks as names the operands of `__has_include(<a.h>)` and `__has_cpp_attribute(a::b)`, which are not expressions.
  void mask_header_names(std::span<const std::string_view> tokens) {
    for (auto each = tokens.begin(); tokens.end() - each > 3; ++each) {
      const bool is_test =
          each->starts_with("__has_include") || is_among(*each, {"__has_cpp_attribute", "__has_c_attribute"});
      if (!is_test || each[1] != "(") continue;
      const auto closer = std::find(each + 3, tokens.end(), ")");
      const Range name{lexer_.range_of(each[2]).begin, lexer_.range_of(closer[-1]).end};
      mask_.put(name.begin, std::string(name.size(), '_'));
      each = closer - 1;
    }
  }

  [[nodiscard]] std::span<const std::string_view> body_of_macro(std::span<const std::string_view> tokens) const {
    const bool has_parameters =
        tokens.size() > 1 && tokens[1] == "(" && lexer_.range_of(tokens[0]).end == lexer_.range_of(tokens[1]).begin;
    const auto last = has_parameters ? std::ranges::find(tokens, ")") : tokens.begin();
    return {last == tokens.end() ? last : last + 1, tokens.end()};
  }

  /// Masks the block comments inside a directive. The grammars end a directive at any `/*`, and would parse the rest of
  /// a macro's body as code.
  void mask_comments_in(std::span<const std::string_view> tokens) {
    if (tokens.empty()) return;
    const std::string_view text = mask_.original();
    for (Offset at = lexer_.range_of(tokens.front()).begin; at < lexer_.range_of(tokens.back()).end; ++at) {
      if (text[at] == '*' && text[at - 1] == '/') mask_.put(at, "_");
      if (is_newline(text[at]) && !mask_.result().substr(0, at).ends_with('\\') && text.substr(at - 1, 2) != "\\\r")
        mask_.put(at, " ");
    }
  }

  Mask& mask_;
  CLexer lexer_;
  State state_;
  std::optional<std::string_view> next_code_;    // A cache of the next token outside any directive.
  std::vector<Bracket> brackets_ = {Bracket()};  // The first is a dummy for the top level of the file.
  std::vector<Conditional> open_;
  std::vector<HiddenRange> hidden_;
};

}  // namespace

void mask_directives(Mask& mask) {
  if (mask.original().find('#') != std::string_view::npos) DirectiveMasker(mask).run();
}

void restore_header_name(TreeEditor& editor, NodeId call) {
  const NodeId operand = call + 3;
  if (editor.tree()[call].next != operand + 2 || !editor.text(call).starts_with("__has_include")) return;
  if (editor.text(operand).starts_with('<')) editor.rename(operand, "system_lib_string");
  if (editor.text(operand).starts_with('"')) editor.rename(operand, "string_literal");
}

}  // namespace pleach::internal::codemod
