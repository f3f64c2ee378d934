#include "ag/parser.hpp"

#include <algorithm>

#include "ag/host_code.hpp"
#include "ag/lexer.hpp"

namespace pleach::internal::ag {
namespace {

constexpr std::string_view declaration_keywords[] = {"DATA",       "TYPE",      "RECORD",   "ATTR",     "SEM",
                                                     "INCLUDE",    "EXTENDS",   "SET",      "WRAPPER",  "INCREMENTAL",
                                                     "MODULE",     "DERIVING",  "NOCATAS",  "PRAGMA",   "imports",
                                                     "optpragmas", "datablock", "recblock", "toplevel", "ATTACH"};

class Parser {
 public:
  Parser(const Source& source, const Options& options, Recovery& recovery)
      : in_(source, options), options_(options), recovery_(recovery) {}

  ParsedFile file() && {
    while (in_.look().kind != Kind::end) {
      declaration_start_ = in_.next_start();
      attempt(Item::declaration, [&] { element(); });
    }
    return {std::move(module_), std::move(includes_)};
  }

 private:
  using Kind = Token::Kind;
  using Set = syntax::Set;
  using Pattern = syntax::Pattern;

  bool at(Kind kind) { return in_.peek().kind == kind; }
  bool at(std::string_view spelling) { return in_.peek().is(spelling); }
  Token second() { return in_.after(in_.peek()); }
  Span here() { return in_.span(in_.peek().start, in_.peek().end); }
  Name any_name() { return in_.take_name(in_.peek().kind, ""); }
  [[nodiscard]] std::string_view colon() const { return options_.haskell_syntax ? "::" : ":"; }
  void haskell_only(std::string what) { module_.haskell_only.push_back({std::move(what), here()}); }

  template <class Parse>
  auto in_parentheses(Parse parse) {
    if (++depth_ > max_nesting) {
      throw Error(error(Code::too_large, here(), "brackets are nested more than {} deep", max_nesting));
    }
    in_.expect("(");
    auto result = parse();
    in_.expect(")");
    --depth_;
    return result;
  }

  template <class Parse>
  auto with_commas(Parse parse) {
    std::vector items{parse()};
    while (in_.take_if(",")) items.push_back(parse());
    return items;
  }

  /// Notes that the text from `start` on is dropped, though it may have names in it.
  void ignore_since(std::size_t start) { module_.ignored_code.push_back(in_.span_since(start)); }

  // Recovery.

  enum class Item { declaration, production, semantics, rule };

  bool at_declaration() {
    const Token token = in_.look();
    return token.kind == Kind::end || token.kind == Kind::code ||
           (token.kind == Kind::fixed && std::ranges::count(declaration_keywords, token.text) > 0);
  }

  bool at_bar() { return in_.look().is("|"); }

  /// Returns false if `parse` throws, after recovering from that.
  bool attempt(Item item, const std::function<void()>& parse) {
    const std::size_t start = in_.next_start();
    const std::size_t haskell_features = module_.haskell_only.size();
    try {
      parse();
      return true;
    } catch (const Error& mistake) {
      depth_ = 0;
      module_.haskell_only.resize(haskell_features);
      recovery_.add(mistake.diagnostic());
      recover(item, start, mistake.diagnostic().span.offset);
      return false;
    }
  }

  void recover(Item item, std::size_t start, std::size_t culprit) {
    const std::string_view text = in_.text();
    const std::size_t margin = bytes_before_on_line(text, start);
    const std::size_t outer_margin = bytes_before_on_line(text, declaration_start_);
    // A word where declarations start is a misspelt keyword, and what follows is no part of the current declaration.
    const std::size_t line = culprit - bytes_before_on_line(text, culprit);
    const std::size_t first = skip_blanks(text, line);
    if (line > declaration_start_ && first - line <= outer_margin && first < text.size() && is_upper(text[first]))
      item = Item::declaration;
    const bool starts_line = skip_blanks(text, start - margin) == start;
    in_.skip_to_line(start, [&](std::size_t column) {
      if (recovery_.is_full()) return false;
      if (text[in_.next_start()] == '{') return column <= outer_margin;
      if (at_declaration()) return column <= outer_margin || is_upper(text[in_.next_start()]);
      if (item == Item::declaration) return false;
      const Token after = in_.look(true);
      // A Haskell guard starts with a bar too, but it is indented further than its rule.
      if (at_bar()) return column <= margin && (after.kind == Kind::upper || after.is("*") || after.is("("));
      return item == Item::rule && (column <= margin || !starts_line) && after.is(".");
    });
    recovery_.skip(in_.span(start, std::max(start, in_.next_start())));
    const std::string keyword = lower_case(text.substr(start, 7));
    if (keyword == "include" || keyword == "extends") recovery_.skip_file();
    module_.lacks_structure |=
        item <= Item::production && !keyword.starts_with("attr ") && !keyword.starts_with("sem ");
  }

  /// Throws unless the current alternative or declaration can end here.
  void expect_end(bool of_alternative) {
    if (at_declaration() || (of_alternative && at_bar())) return;
    throw unexpected_word(of_alternative ? "a field, `|` or a declaration" : "a declaration");
  }

  Error unexpected_word(std::string_view wanted) {
    Diagnostic mistake = in_.unexpected(wanted).diagnostic();
    if (at(Kind::upper) && mistake.advice.empty() && !options_.haskell_syntax) {
      mistake = std::move(mistake).suggest(in_.peek().text,
                                           {std::begin(declaration_keywords), std::end(declaration_keywords)});
    }
    return Error(std::move(mistake));
  }

  // Declarations.

  void add(syntax::Declaration declaration) {
    declaration.span = in_.span_since(declaration_start_);
    module_.declarations.push_back(std::move(declaration));
  }

  void element() {
    if (in_.take_if("DATA") || in_.take_if("TYPE") || in_.take_if("RECORD")) return data();
    if (in_.take_if("ATTR")) return attribute_declaration();
    if (in_.take_if("SEM")) return semantics_declaration();
    if (in_.take_if("INCLUDE") || in_.take_if("EXTENDS")) {
      includes_.push_back(in_.take_name(Kind::string, "a file name in quotes"));
    } else if (in_.take_if("SET")) {
      Name name = in_.take_name(Kind::upper, "the name of a set");
      const bool extends = in_.take_if(":");
      if (!extends) in_.expect("=");
      Set members = set();
      module_.sets.push_back({std::move(name), std::move(members), extends, in_.span_since(declaration_start_)});
    } else if (in_.take_if("WRAPPER")) {
      module_.wrappers.push_back(set());
    } else if (in_.take_if("INCREMENTAL")) {
      module_.incrementals.push_back(set());
    } else if (in_.take_if("MODULE")) {
      const Snippet name = in_.take_braced();
      module_.name = Name{on_one_line(name.span.text()), name.span};
      for (int exports_and_imports = 0; exports_and_imports < 2 && at(Kind::code); ++exports_and_imports) {
        if (options_.host == Host::cpp && !on_one_line(in_.peek().text).empty()) break;
        ignore_since(in_.take().start);
      }
    } else if (!skip_haskell_directive()) {
      block();
    }
  }

  /// Skips a directive that affects only UUAG's Haskell output. Returns false if none comes next.
  bool skip_haskell_directive() {
    if (in_.take_if("DERIVING")) {
      module_.ignored_sets.push_back(set());
      in_.expect(":");
      if (at(Kind::upper)) with_commas([&] { return in_.take_name(Kind::upper, "a class"); });
    } else if (in_.take_if("NOCATAS")) {
      module_.ignored_sets.push_back(set());
    } else if (in_.take_if("PRAGMA")) {
      while (at(Kind::lower)) in_.take();
    } else {
      return false;
    }
    return true;
  }

  void block() {
    using Place = syntax::Block::Place;
    const std::size_t start = in_.peek().start;
    Place place = Place::before_rules;
    if (in_.take_if("imports") || in_.take_if("optpragmas")) {
      place = Place::imports;
    } else if (in_.take_if("datablock") || in_.take_if("recblock")) {
      place = Place::before_nodes;
    } else if (in_.take_if("toplevel")) {
      place = Place::last;
    }
    if (in_.take_if("ATTACH"))
      module_.ignored_sets.push_back({Set::Kind::name, in_.take_name(Kind::upper, "a nonterminal")});
    if (!at(Kind::code)) throw unexpected_word(in_.peek().start == start ? "a declaration" : "code in braces");
    module_.blocks.push_back({place, code_token()});
  }

  Snippet code_token() {
    const Token token = in_.take();
    return in_.snippet(token.start + 1, token.end - 1);
  }

  void skip_class_context() {
    Token token = in_.peek();
    while (token.kind == Kind::upper || token.kind == Kind::lower || token.kind == Kind::code || token.is(",")) {
      token = in_.after(token);
    }
    if (!token.is("=>")) return;
    haskell_only("a class context");
    const std::size_t start = in_.peek().start;
    while (!in_.take().is("=>")) {
    }
    ignore_since(start);
  }

  void skip_quantifiers() {
    if (!at("::")) return;
    haskell_only("a quantifier");
    in_.take();
    module_.ignored_code.push_back(in_.take_braced().span);
  }

  void data() {
    skip_class_context();
    syntax::Declaration declaration{.nonterminals = set(), .defines = true};
    if (at(Kind::lower)) haskell_only("a type parameter");
    while (at(Kind::lower)) in_.take();
    if (declaration.nonterminals.kind == Set::Kind::name && in_.take_if("=")) {
      synonym(declaration);
    } else {
      declaration.attributes = attributes();
      if (!at_bar()) expect_end(false);
      while (at_bar()) attempt(Item::production, [&] { alternative(declaration.alternatives); });
    }
    add(std::move(declaration));
  }

  /// Parses `| Con fields`. After a mistake, the constructor and the fields before it are kept.
  void alternative(std::vector<syntax::Alternative>& alternatives) {
    const std::size_t start = in_.take().start;
    alternatives.push_back({.constructors = simple_set("a constructor")});
    syntax::Alternative& result = alternatives.back();
    result.span = in_.span_since(start);
    Token token = in_.peek();
    while (token.kind == Kind::lower) token = in_.after(token);
    if (at(Kind::lower) && token.is(".")) {
      haskell_only("an existential type");
      while (!in_.take().is(".")) {
      }
    }
    for (;; result.span = in_.span_since(start)) {
      if (at(Kind::upper)) {
        const syntax::Type bare = type();
        Name name = bare.name;
        name.text[0] = static_cast<char>(name.text[0] - 'A' + 'a');
        result.fields.push_back({std::move(name), bare, bare.name.span});
      } else if (at("<=")) {
        haskell_only("a constraint");
        in_.take();
        module_.ignored_code.push_back(in_.take_braced().span);
      } else if (at_attribute_name()) {
        const std::vector<Name> names = with_commas([&] { return attribute_name(); });
        in_.expect(colon());
        const syntax::Type shared = type();
        for (const Name& name : names) result.fields.push_back({name, shared, in_.span_since(names[0].span.offset)});
      } else {
        return expect_end(true);
      }
    }
  }

  /// Parses the right side of `TYPE N = ...`, which declares a container: a nonterminal with predefined productions.
  void synonym(syntax::Declaration& declaration) {
    const Name& name = declaration.nonterminals.name;
    const auto field = [&](std::string text, syntax::Type of) {
      return syntax::Field{{std::move(text), name.span}, std::move(of)};
    };
    const auto add = [&](Shape shape, std::string constructor, std::vector<syntax::Field> fields) {
      declaration.shape = shape;
      declaration.alternatives.push_back({{Set::Kind::name, {std::move(constructor), name.span}}, std::move(fields)});
    };
    const auto add_sequence = [&](Shape shape, std::string constructor, std::vector<syntax::Field> fields) {
      fields.push_back(field("tl", {syntax::Type::Kind::named, name}));
      add(shape, std::move(constructor), std::move(fields));
      add(shape, "Nil", {});
    };
    const syntax::Type integer{syntax::Type::Kind::named, {"Int", name.span}};
    if (in_.take_if("[")) {
      add_sequence(Shape::list, "Cons", {field("hd", enclosed_type())});
      in_.expect("]");
    } else if (in_.take_if("MAYBE")) {
      add(Shape::maybe, "Just", {field("just", type())});
      add(Shape::maybe, "Nothing", {});
    } else if (in_.take_if("EITHER")) {
      add(Shape::either, "Left", {field("left", type())});
      add(Shape::either, "Right", {field("right", type())});
    } else if (at("MAP") || at("INTMAP")) {
      add_sequence(Shape::map, "Entry", {field("key", in_.take().is("MAP") ? type() : integer), field("val", type())});
    } else if (at("SET") || at("INTSET")) {
      add_sequence(Shape::set, "Entry", {field("val", in_.take().is("SET") ? type() : integer)});
    } else if (at("(")) {
      std::size_t count = 0;
      const auto component = [&] {
        ++count;
        if (!at(Kind::lower) || !second().is(colon())) return field(formatted("x{}", count), enclosed_type());
        const Name label = any_name();
        in_.take();
        return syntax::Field{label, enclosed_type(), in_.span_since(label.span.offset)};
      };
      add(Shape::tuple, "Tuple",
          in_parentheses([&] { return at(")") ? std::vector<syntax::Field>() : with_commas(component); }));
    } else {
      throw in_.unexpected("a list, a tuple, MAYBE, EITHER, MAP, INTMAP, SET or INTSET");
    }
  }

  // Types.

  syntax::Type type() {
    if (at("(")) return enclosed_type();
    if (!at(Kind::code)) return {syntax::Type::Kind::named, in_.take_name(Kind::upper, "a type")};
    if (on_one_line(in_.peek().text).empty()) throw Error(error(Code::syntax, here(), "this type is empty"));
    const Snippet code = code_token();
    return {syntax::Type::Kind::host, {on_one_line(code.span.text()), code.span}};
  }

  syntax::Type enclosed_type() {
    if (at("(")) return in_parentheses([&] { return enclosed_type(); });
    if (at(Kind::lower)) return {syntax::Type::Kind::host, any_name()};
    syntax::Type result = type();
    for (; result.kind == syntax::Type::Kind::named && (at(Kind::lower) || at(Kind::upper) || at(Kind::code));
         ignore_since(in_.take().start)) {
      haskell_only("a type argument");
    }
    return result;
  }

  // Sets.

  template <class Operand, class More>
  Set chain(Set::Kind kind, Operand operand, More more) {
    Set result{.kind = kind, .operands = {operand()}};
    while (more()) result.operands.push_back(operand());
    return result.operands.size() == 1 ? std::move(result.operands[0]) : result;
  }

  Set simple_set(std::string_view what) {
    if (at("(")) return in_parentheses([&] { return set(what); });
    if (at("*")) return {Set::Kind::all, any_name()};
    Name name = in_.take_name(Kind::upper, what);
    if (!in_.take_if("->")) return {Set::Kind::name, std::move(name)};
    return {Set::Kind::path, std::move(name), in_.take_name(Kind::upper, what)};
  }

  /// Parses a set of nonterminals or constructors. `with_parentheses` is false for the constructors of a SEM
  /// alternative, where a following `(` starts a rule's pattern and not another member.
  Set set(std::string_view what = "a nonterminal", bool with_parentheses = true) {
    const auto sum = [&] {
      return chain(
          Set::Kind::sum, [&] { return simple_set(what); },
          [&] { return at(Kind::upper) || at("*") || (with_parentheses && at("(")); });
    };
    const auto difference = [&] { return chain(Set::Kind::difference, sum, [&] { return in_.take_if("-"); }); };
    return chain(Set::Kind::intersection, difference, [&] { return in_.take_if("/\\"); });
  }

  // Attributes.

  bool at_attribute_name() {
    return at(Kind::lower) || ((at("imports") || at("toplevel")) && second().kind == Kind::fixed);
  }

  Name attribute_name() { return at_attribute_name() ? any_name() : in_.take_name(Kind::lower, "a name"); }

  void attribute_declaration() {
    skip_class_context();
    syntax::Declaration declaration{.nonterminals = set()};
    skip_quantifiers();
    if (!at("[") && !at("INH") && !at("CHN") && !at("SYN")) throw in_.unexpected("attributes");
    declaration.attributes = attributes();
    add(std::move(declaration));
  }

  std::vector<syntax::Attribute> attributes() {
    std::vector<syntax::Attribute> result;
    if (in_.take_if("[")) {
      for (const int section : {0, 1, 2}) {
        while (at_attribute_name()) attribute_group(section != 2, section != 0, result);
        in_.expect(section < 2 ? "|" : "]");
      }
      return result;
    }
    while (at("INH") || at("CHN") || at("SYN")) {
      const Token keyword = in_.take();
      do {
        attribute_group(!keyword.is("SYN"), !keyword.is("INH"), result);
      } while (in_.take_if(","));
    }
    return result;
  }

  void attribute_group(bool is_inherited, bool is_synthesized, std::vector<syntax::Attribute>& result) {
    const std::vector<Name> names = with_commas([&] { return attribute_name(); });
    syntax::Attribute attribute{.is_inherited = is_inherited, .is_synthesized = is_synthesized};
    if (is_synthesized && in_.take_if("USE")) {
      attribute.combine = in_.take_braced();
      attribute.unit = in_.take_braced();
    }
    in_.expect(colon());
    attribute.is_starred = in_.take_if("*");
    attribute.type = at("SELF") ? syntax::Type{syntax::Type::Kind::self, any_name()} : type();
    if ((attribute.is_starred || options_.host == Host::cpp) && in_.brace_follows_on_line()) {
      attribute.initial = in_.take_braced();
    }
    attribute.span = in_.span_since(names[0].span.offset);
    for (const Name& name : names) {
      attribute.name = name;
      result.push_back(attribute);
    }
  }

  // Rules.

  void semantics_declaration() {
    skip_class_context();
    syntax::Declaration declaration{.nonterminals = set()};
    declaration.attributes = attributes();
    skip_quantifiers();
    if (!at_bar() && !at_declaration()) throw unexpected_word("`|` or a declaration");
    while (at_bar()) attempt(Item::semantics, [&] { declaration.semantics.push_back(semantics_alternative()); });
    add(std::move(declaration));
  }

  syntax::Semantics semantics_alternative() {
    const std::size_t start = in_.take().start;
    syntax::Semantics result{.constructors = set("a constructor", false)};
    Name owner;
    while (!at_bar() && !at_declaration()) {
      result.lacks_rules |= !attempt(Item::rule, [&] {
        if (!definition(result, owner)) throw unexpected_word("a rule, `|` or a declaration");
      });
    }
    result.span = in_.span_since(start);
    return result;
  }

  bool at_owner() { return at(Kind::lower) || at("lhs") || at("loc") || at("inst"); }
  bool at_rule_sign() { return at("=") || at(":=") || at("<-") || at("<<-"); }

  /// Parses one item of a SEM alternative, or returns false if none follows. `owner` is the name before the dot in the
  /// previous item, so that `.b = e` after `lhs.a = e` means `lhs.b = e`.
  bool definition(syntax::Semantics& semantics, Name& owner) {
    if (haskell_definition(semantics)) return true;
    syntax::Rule rule;
    if (at(Kind::lower) && second().is(":")) {
      rule.label = any_name();
      in_.take();
    }
    const std::size_t start = in_.peek().start;
    if (at("(") || at("_")) {
      rule.pattern = simple_pattern(nullptr);
    } else if (at_owner() && !second().is(".")) {
      order(semantics, occurrence());
      return true;
    } else if (at_owner() || (at(".") && !owner.text.empty())) {
      if (at_owner()) owner = any_name();
      in_.expect(".");
      rule.pattern = simple_pattern(&owner);
      if (rule.pattern.kind == Pattern::Kind::target && !at_rule_sign()) {
        signature_or_order(semantics, {owner, rule.pattern.name});
        return true;
      }
    } else if (rule.label) {
      throw in_.unexpected("a rule");
    } else {
      return false;
    }
    rule.span = in_.span_since(start);
    if (!at_rule_sign()) throw in_.unexpected("`=`");
    rule.overrides = in_.take().is(":=");
    rule.updated = in_.take_update();
    if (rule.updated && (rule.updated->references.empty() || !at(Kind::code))) {
      throw in_.unexpected("an attribute and then statements in braces");
    }
    rule.code = in_.take_expression();
    semantics.rules.push_back(std::move(rule));
    return true;
  }

  void signature_or_order(syntax::Semantics& semantics, syntax::Occurrence first) {
    if (first.owner.text == "inst" && in_.take_if(colon())) {
      semantics.instances.push_back({first.name, type()});
    } else if (first.owner.text != "loc" || !in_.take_if(colon())) {
      order(semantics, std::move(first));
    } else if (in_.take_if("UNIQUEREF")) {
      semantics.uniques.push_back({first.name, attribute_name()});
    } else {
      semantics.local_types.push_back({first.name, type()});
    }
  }

  syntax::Occurrence occurrence() {
    if (!at_owner()) throw in_.unexpected("an attribute");
    Name first = any_name();
    if (!in_.take_if(".")) return {{}, std::move(first)};
    return {std::move(first), attribute_name()};
  }

  void order(syntax::Semantics& semantics, syntax::Occurrence first) {
    const Span start = first.name.span;
    std::vector<syntax::Occurrence> earlier{std::move(first)};
    while (at_owner()) earlier.push_back(occurrence());
    if (!in_.take_if("<")) {
      throw Error(error(Code::syntax, start, "expected a rule, such as `lhs.x = ...`")
                      .help("if this continues the expression above, indent it as far as that expression starts"));
    }
    const syntax::Occurrence later = occurrence();
    for (syntax::Occurrence& each : earlier) semantics.orders.push_back({std::move(each), later});
  }

  bool haskell_definition(syntax::Semantics& semantics) {
    const auto right_side = [&] {
      if (!in_.take_if(":=")) in_.expect("=");
      return in_.take_expression();
    };
    if (in_.take_if("SEMPRAGMA")) {
      while (at(Kind::lower) && !second().is(".")) with_commas([&] { return attribute_name(); });
    } else if (at("AUGMENT") || at("+") || at("AROUND")) {
      haskell_only(at("AROUND") ? "AROUND" : "AUGMENT");
      auto& advice = in_.take().is("AROUND") ? semantics.arounds : semantics.augments;
      advice.push_back({attribute_name(), right_side()});
    } else if (at("MERGE")) {
      haskell_only("MERGE");
      in_.take();
      syntax::Merge merge;
      while (at(Kind::lower) && !second().is(colon())) merge.sources.push_back(any_name());
      if (!merge.sources.empty()) in_.expect("AS");
      merge.child.name = attribute_name();
      in_.expect(colon());
      merge.child.type = type();
      merge.code = right_side();
      semantics.merges.push_back(std::move(merge));
    } else {
      return false;
    }
    return true;
  }

  /// Parses `_`, a target, or a pattern in parentheses. If `owner` is given, the targets in the pattern are bare names,
  /// as in `loc.(a, b)`.
  Pattern simple_pattern(const Name* owner) {
    if (in_.take_if("_")) return {Pattern::Kind::wildcard};
    if (at("(")) {
      return in_parentheses([&] {
        Pattern tuple{Pattern::Kind::tuple};
        if (!at(")")) tuple.parts = with_commas([&] { return pattern(owner); });
        return tuple.parts.size() == 1 ? std::move(tuple.parts[0]) : tuple;
      });
    }
    in_.take_if("~");
    Pattern target{Pattern::Kind::target};
    if (owner == nullptr && !at_owner()) throw in_.unexpected("a pattern");
    target.owner = owner != nullptr ? *owner : any_name();
    if (owner == nullptr) in_.expect(".");
    target.name = attribute_name();
    if (in_.take_if("@")) {
      if (!at("(") && !at("_")) throw in_.unexpected("a pattern in parentheses");
      target.parts.push_back(simple_pattern(owner));
    }
    return target;
  }

  Pattern pattern(const Name* owner) {
    if (!at(Kind::upper)) return simple_pattern(owner);
    Pattern result{.kind = Pattern::Kind::constructor, .name = any_name()};
    while (!at(",") && !at(")")) result.parts.push_back(simple_pattern(owner));
    return result;
  }

  Lexer in_;
  const Options& options_;
  Recovery& recovery_;
  syntax::Module module_;
  std::vector<Name> includes_;
  std::size_t depth_ = 0;
  std::size_t declaration_start_ = 0;
};

}  // namespace

ParsedFile parse_file(const Source& source, const Options& options, Recovery& recovery) {
  return Parser(source, options, recovery).file();
}

}  // namespace pleach::internal::ag
