// Parses a module's header and sections, and recovers from syntax errors.
#include "stratego/syntax/parser.hpp"

#include <limits>

#include "stratego/syntax/grammar.hpp"
#include "stratego/syntax/literals.hpp"
#include "stratego/syntax/quotation.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

using Index = Cursor::Index;

class ModuleParser {
 public:
  ModuleParser(const Source& source, Diagnostics& diagnostics)
      : in_(source), diagnostics_(diagnostics), module_{source} {}

  Module run() && {
    attempt(&ModuleParser::header);
    while (!in_.at(TokenType::end)) {
      if (in_.starts_directive(in_.here())) {
        attempt(in_.at(Keyword::language) ? &ModuleParser::languages : &ModuleParser::using_imports);
      } else if (in_.at(TokenType::annotation)) {
        attempt(&ModuleParser::annotation);
      } else if (in_.starts_section(in_.here())) {
        section_ = in_.token(in_.take()).keyword;
        last_entry_.reset();
      } else {
        attempt(&ModuleParser::entry);
      }
    }
    return std::move(module_);
  }

 private:
  void header() {
    if (in_.accept(Keyword::specification)) return;
    if (in_.accept(Keyword::module)) {
      module_.name = in_.take_path("the name of the module").text();
      return;
    }
    if (in_.next().type >= TokenType::stray && !in_.at(TokenType::end)) throw in_.unexpected("`module`");
    const std::string_view cause =
        in_.at(TokenType::end) ? "the file is empty, or holds only comments" : "the module header is missing";
    diagnostics_.report(
        error(Code::syntax, in_.span(0), "{}", cause).help("a Stratego file starts with `module NAME`"));
    section_ = Keyword::strategies;
  }

  void entry() {
    const Index first = in_.here();
    if (in_.next().closes()) {
      throw Error(error(Code::unbalanced_bracket, in_.span(first), "this `{}` closes nothing", in_.text(first)));
    }
    if (continues_strategy(first)) {
      throw Error(Diagnostic(in_.unexpected("a definition").diagnostic()).help(Grammar::missing_semicolon));
    }
    switch (section_) {
      case Keyword::imports: import(); break;
      case Keyword::sorts:
        if (Node sort = in_.sort(); sort.kind == Kind::sort) module_.sorts.push_back(std::move(sort));
        break;
      case Keyword::constructors: {
        Constructor declared = in_.constructor();
        (declared.name.empty() ? module_.injections : module_.constructors).push_back(std::move(declared));
        break;
      }
      case Keyword::overlays: overlay(); break;
      case Keyword::rules:
      case Keyword::strategies: keep(in_.top_definition()); break;
      case Keyword::signature: missing_section(Keyword::constructors, "`sorts` or `constructors`");
      default: missing_section(Keyword::strategies, "`imports`, `signature`, `overlays`, `rules` or `strategies`");
    }
    end_entry(first);
  }

  void end_entry(Index first) {
    module_.extents.push_back(in_.span_from(first));
    last_entry_ = first;
  }

  void keep(Grammar::Entry parsed) {
    is_after_body_ = parsed.definition.is_present() && parsed.definition[2].is_present();
    if (parsed.definition.is_present()) module_.definitions.push_back(std::move(parsed.definition));
    if (parsed.declaration.is_present()) module_.declarations.push_back(std::move(parsed.declaration));
  }

  void overlay() {
    std::variant<Overlay, Node> parsed = in_.overlay();
    if (auto* defined = std::get_if<Overlay>(&parsed)) return module_.overlays.push_back(std::move(*defined));
    module_.overlay_declarations.push_back(std::get<Node>(std::move(parsed)));
  }

  [[nodiscard]] bool has_definitions() const { return section_ == Keyword::rules || section_ == Keyword::strategies; }

  [[nodiscard]] bool continues_strategy(Index first) const {
    return last_entry_ && has_definitions() && !in_.token(first).is_identifier() && in_.starts_strategy(first);
  }

  [[noreturn]] void missing_section(Keyword likely, std::string_view wanted) {
    section_ = likely;
    throw in_.unexpected(wanted);
  }

  void import() {
    if (in_.starts_definition(in_.here())) missing_section(Keyword::strategies, "`rules` or `strategies`");
    const Span span = in_.take_path("the name of a module");
    std::string_view path = span.text();
    const bool is_wildcard = path.ends_with("/-");
    if (is_wildcard) path.remove_suffix(2);
    module_.imports.push_back({std::string(path), span, is_wildcard});
  }

  void languages() {
    in_.take();
    do {
      const Index first = in_.expect_identifier("the name of a language");
      while (in_.at(TokenType::plus) && in_.touches_previous(in_.here())) in_.take();
      module_.languages.push_back(in_.span_from(first));
    } while (in_.accept(TokenType::comma));
    if (!in_.next().starts_line && !in_.at(TokenType::end)) throw in_.unexpected("`,` or the end of the line");
  }

  void using_imports() {
    in_.take();
    Using result{in_.span(in_.take())};
    if (in_.text(in_.here()) == "for" && !in_.starts_definition(in_.here())) {
      in_.take();
      do {
        result.names.push_back(string_value(in_.span(in_.expect(TokenType::string, "a name in quotes"))));
      } while (in_.accept(TokenType::comma));
    }
    module_.usings.push_back(std::move(result));
  }

  void annotation() {
    const Span span = in_.span(in_.take());
    Annotation result{std::string(span.text().substr(1)), span, {}, module_.definitions.size()};
    const std::vector<std::string_view> known = {"error", "warning", "note", "exact"};
    if (std::ranges::count(known, result.name) == 0) {
      throw Error(error(Code::syntax, span, "there is no annotation `{}`", span.text())
                      .note("the annotations are `@error`, `@warning`, `@note` and `@exact`")
                      .suggest(result.name, known));
    }
    if (result.name != "exact") {
      const Index opener = in_.expect(TokenType::open_round, "`(` and a message");
      const Span message = in_.span(in_.expect(TokenType::string, "a message in quotes"));
      result.message = {Kind::string, message, string_value(message)};
      in_.close(opener, TokenType::close_round, "`)`");
    }
    if (!has_definitions()) section_ = Keyword::rules;
    const bool is_followed =
        in_.starts_definition(in_.here()) && !in_.is(in_.after_head(in_.here()), TokenType::double_colon);
    if (!is_followed && !in_.at(TokenType::annotation))
      throw in_.unexpected("the definition that the annotation is for");
    module_.annotations.push_back(std::move(result));
  }

  void attempt(void (ModuleParser::*production)()) {
    const Index first = in_.here();
    try {
      (this->*production)();
    } catch (const Error& failure) {
      std::optional<Diagnostic> cause = concrete_syntax();
      if (!cause) cause = runaway_string(last_entry_.value_or(first));
      // After concrete syntax or an unclosed string, the remaining tokens are unreliable, so skip the rest of the file.
      diagnostics_.report(cause ? *cause : failure.diagnostic());
      const Index end = cause ? std::numeric_limits<Index>::max() : next_entry(first);
      if (cause || !in_.is_closed() || has_long_string(last_entry_.value_or(first), end)) {
        module_.skipped.may_be_anything = true;
      } else if (production != &ModuleParser::annotation) {
        recover(first, end, failure.diagnostic());
      }
      in_.go_to(end);
    }
  }

  /// A string that spans lines near a syntax error may come of a stray quote, and have taken in other definitions.
  [[nodiscard]] bool has_long_string(Index first, Index end) const {
    for (Index index = first; index < end; ++index) {
      if (in_.is(index, TokenType::string) && std::ranges::any_of(in_.text(index), is_line_break)) return true;
    }
    return false;
  }

  /// Keeps what it can of the entry from `first` up to `end`, whose first syntax error has been reported.
  void recover(Index first, Index end, const Diagnostic& reported) {
    const bool is_definition = has_definitions() && in_.starts_definition(first);
    std::vector<Diagnostic> errors{reported};
    if (auto kept = is_definition ? in_.recover_definition(first, end, errors) : std::nullopt) {
      std::for_each(errors.begin() + 1, errors.end(), [&](Diagnostic& each) { diagnostics_.report(std::move(each)); });
      for_each_node(kept->definition, [&](const Node& node) {
        if (node.kind == Kind::unparsed) note_dynamic_rules(node);
      });
      keep(std::move(*kept));
      return end_entry(first);
    }
    const bool may_continue = has_definitions() && !is_definition && last_entry_ && is_after_body_;
    const bool is_on_same_line = last_entry_ && !in_.token(first).starts_line;
    if (may_continue) continue_definition(in_.unparsed(first, end), is_on_same_line);
    // In `Num : Int > Exp`, what has been read as a whole declaration is only the start of a broken one.
    if (section_ == Keyword::constructors && is_on_same_line && !in_.starts_definition(first)) {
      const std::uint32_t start = in_.token(*last_entry_).offset;
      for (auto* declared : {&module_.constructors, &module_.injections}) {
        if (!declared->empty() && declared->back().span.offset >= start) declared->pop_back();
      }
      return note_skipped(*last_entry_, end);
    }
    note_skipped(first, end);
  }

  /// Adds to the last definition some text that may belong to it, so that the variables there count as bound. If the
  /// text goes on from the definition's last step, that step is not what it seems either.
  void continue_definition(Node rest, bool spoils_last_step) {
    Node& body = module_.definitions.back().children[2];
    if (spoils_last_step) {
      Node* last = &body;
      while (last->kind == Kind::rule || last->kind == Kind::where || last->kind == Kind::with ||
             last->kind == Kind::sequence || last->kind == Kind::choice)
        last = &last->children.back();
      for_each_node(*last, [&](const Node& part) {
        if (part.kind == Kind::name || part.kind == Kind::alias || part.kind == Kind::reference ||
            part.kind == Kind::call)
          rest.children.push_back({Kind::name, part.span, part.text});
        if (part.kind == Kind::rule_head) module_.skipped.defined.push_back(part.text);
      });
      *last = std::move(rest);
      return;
    }
    const Span span = rest.span;
    if (body.kind == Kind::rule) return body.children.push_back({Kind::where, span, {}, 0, nodes(std::move(rest))});
    body = {Kind::sequence, span, {}, 0, nodes(std::move(body), std::move(rest))};
    is_after_body_ = false;  // Each further one would make the tree deeper.
  }

  void note_dynamic_rules(const Node& unparsed) {
    if (unparsed.span.text().find("rules") == std::string_view::npos) return;
    for (const Node& name : unparsed.children) module_.skipped.defined.push_back(name.text);
  }

  void note_skipped(Index first, Index end) {
    Skipped& skipped = module_.skipped;
    const bool is_signature = section_ == Keyword::sorts || section_ == Keyword::constructors;
    skipped.may_be_anything |= section_ == Keyword::imports || section_ == Keyword::none;
    for (Index index = first; index < end; ++index) {
      if (!in_.is(index, TokenType::name) && !in_.is(index, TokenType::string)) continue;
      const std::string& name = skipped.names.emplace_back(in_.text(index));
      if (is_signature) skipped.sorts.push_back(name);
      if (is_signature || index == first || in_.token(index).starts_line || in_.is_modifier(index - 1) ||
          in_.starts_definition(index) || in_.starts_dynamic_rule(index))
        skipped.defined.push_back(name);
    }
  }

  /// Returns an error if the parser stopped at Stratego/XT's `e |[ ... ]|`, where `e` names a sort of an SDF grammar.
  [[nodiscard]] std::optional<Diagnostic> concrete_syntax() const {
    const Index here = in_.here();
    if (here == 0 || !in_.is(here, TokenType::code) || !in_.is(here - 1, TokenType::name)) return std::nullopt;
    return error(Code::unsupported, {module_.source, in_.token(here).offset, 2},
                 "concrete syntax with a sort, `e |[ ... ]|`, is not supported")
        .note("it needs an SDF grammar, and pleach reads none")
        .help("write the term with constructors, or for `pleach rewrite` leave the sort out");
  }

  /// Returns an error if a missing closing quote is the likely cause of a syntax error. The string then extends to the
  /// next string's opening quote, which leaves the file's last string unclosed. The error blames the first string from
  /// the token `first` on that spans lines.
  [[nodiscard]] std::optional<Diagnostic> runaway_string(Index first) const {
    if (in_.last().type != TokenType::unclosed_string) return std::nullopt;
    for (Index index = first; index <= in_.here(); ++index) {
      if (in_.is(index, TokenType::string) && std::ranges::any_of(in_.text(index), is_line_break)) {
        return error(Code::syntax, {module_.source, in_.token(index).offset, 1}, "this string has no closing `\"`");
      }
    }
    return std::nullopt;
  }

  /// Returns where to resume after an error in the definition or declaration at `first`. Lines that are indented
  /// further are skipped as part of it, since local definitions and dynamic rules look like top-level definitions.
  [[nodiscard]] Index next_entry(Index first) const {
    const auto column = [&](Index index) { return column_at(module_.source->text, in_.token(index).offset); };
    const std::size_t margin = column(in_.starts_definition(first) ? first : last_entry_.value_or(first));
    for (Index index = std::max(in_.here(), first + 1);; ++index) {
      if (in_.is(index, TokenType::end)) return index;
      if (!in_.token(index).starts_line) continue;
      if (in_.starts_section(index) && !in_.is(index + 1, TokenType::equals)) return index;
      if (in_.starts_directive(index) || in_.is(index, TokenType::annotation)) return index;
      if (in_.starts_definition(index) && column(index) <= margin) return index;
    }
  }

  Grammar in_;
  Diagnostics& diagnostics_;
  Module module_;
  Keyword section_ = Keyword::none;
  bool is_after_body_ = false;       // Whether the last definition or declaration was a definition with a body.
  std::optional<Index> last_entry_;  // The first token of this section's last well-formed definition or declaration.
};

}  // namespace

Module parse_module(const Source& source, Diagnostics& diagnostics) { return ModuleParser(source, diagnostics).run(); }

}  // namespace pleach::internal::stratego::syntax
