#include "stratego/grammars/quotations.hpp"

#include <map>
#include <set>

#include "stratego/dynamic/nodes.hpp"
#include "stratego/grammars/quotation_reader.hpp"

namespace pleach::internal::stratego::grammars {
namespace {

class Expander {
 public:
  Expander(const sdf::Language& language, Diagnostics& diagnostics) : language_(language), diagnostics_(diagnostics) {}

  void expand(syntax::Node& definition) {
    if (!read_all(definition)) return;
    std::map<std::string, std::int64_t> texts;
    find_text_variables(definition, texts);
    narrow_variables(definition, texts);
    names_ = names_in({&definition, 1});
    lower(definition);
  }

 private:
  using Node = syntax::Node;
  using Nodes = std::vector<Node>;
  using Kind = syntax::Kind;
  using Maker = dynamic::Maker;
  using NameCounts = std::map<std::string, std::size_t>;

  /// A rest of a list that starts with a sequence variable, and that a pattern has bound to `variable`.
  struct Search {
    Node variable;
    Nodes elements;
  };

  // Reading.

  bool read_all(Node& node) {
    bool has_any = node.kind == Kind::code;
    const bool starts_with_quotation = node.kind == Kind::rule && node[0].kind == Kind::code;
    for (Node& child : node.children) has_any |= read_all(child);
    if (starts_with_quotation) mark_window(node);
    if (node.kind != Kind::code) return has_any;
    try {
      if (!reader_) reader_.emplace(language_);
      node = reader_->read(node.span);
    } catch (const Error& failure) {
      diagnostics_.report(failure.diagnostic());
      node = {Kind::unparsed, node.span, {}, 0, syntax::variables_in(node.span)};
    }
    return true;
  }

  /// A rule whose left side quotes several elements of a list rewrites each run of such elements.
  static void mark_window(Node& rule) {
    const Nodes& elements = rule[0].children;
    const bool is_window = rule[0].kind == Kind::list && elements.size() > 2 && elements[0].kind != Kind::splice &&
                           elements.end()[-2].kind != Kind::splice;
    rule.number = is_window ? 1 : 0;
  }

  void find_text_variables(const Node& node, std::map<std::string, std::int64_t>& texts) {
    if (node.kind == Kind::name && reader_->is_text(node.number)) texts.emplace(node.text, node.number);
    for (const Node& child : node.children) find_text_variables(child, texts);
  }

  /// In `|[ let $x = 1 in $x ]|` the first `$x` is a string, so the second means the expression that has just that
  /// name.
  void narrow_variables(Node& node, const std::map<std::string, std::int64_t>& texts) {
    for (Node& child : node.children) narrow_variables(child, texts);
    const auto text = node.kind == Kind::name && node.number != 0 && !reader_->is_text(node.number)
                          ? texts.find(node.text)
                          : texts.end();
    if (text == texts.end() || reader_->narrow(node, text->second)) return;
    diagnostics_.report(error(Code::wrong_sort, node.span,
                              "`${}` is the text of a token elsewhere, and here that cannot stand for a node",
                              node.text)
                            .help("build the node with its constructor, and use another variable for it"));
  }

  static NameCounts names_in(std::span<const Node> parts) {
    NameCounts counts;
    const auto count = [&](const auto& again, const Node& node) -> void {
      if (node.kind == Kind::name || node.kind == Kind::alias) ++counts[node.text];
      for (const Node& child : node.children) again(again, child);
    };
    for (const Node& part : parts) count(count, part);
    return counts;
  }

  /// The variables of `parts` that occur nowhere else in the definition.
  [[nodiscard]] std::set<std::string> names_only_in(std::span<const Node> parts) const {
    std::set<std::string> found;
    for (const auto& [name, count] : names_in(parts)) {
      if (const auto all = names_.find(name); all != names_.end() && all->second == count) found.insert(name);
    }
    return found;
  }

  // Lowering.

  static bool has_sequences(const Node& node) {
    return node.kind == Kind::list && std::ranges::count(node.children, Kind::splice, &Node::kind) > 0;
  }

  static Node* pattern_of(Node& strategy) {
    if (strategy.kind == Kind::then_match) return &strategy.children[1];
    return strategy.kind == Kind::match || strategy.kind == Kind::assignment ? strategy.children.data() : nullptr;
  }

  void lower(Node& node) {
    switch (node.kind) {
      case Kind::match:
      case Kind::then_match:
      case Kind::assignment: {
        Nodes step = syntax::nodes(std::move(node));
        lower_steps(step);
        const Maker make{step[0].span};
        node = make.sequence(std::move(step));
        return;
      }
      case Kind::sequence: return lower_steps(node.children);
      case Kind::rule: return lower_rule(node, false);
      case Kind::lambda: return lower_rule(node.children[0], true);
      case Kind::set_rule:
      case Kind::add_rule:
        node.children[1].number = 0;
        make_plain(node.children[1].children[0]);
        break;
      case Kind::definition:
      case Kind::set_rule_match:
      case Kind::undefine_rule:
      case Kind::rule_head: make_plain(node.children[1]); break;
      default: break;
    }
    for (Node& child : node.children) lower(child);
    if (has_sequences(node)) node = concatenation(std::move(node));
  }

  static Node concatenation(Node list) {
    const Maker make{list.span};
    list.children.pop_back();
    for (Node& element : list.children)
      element = element.kind == Kind::splice ? Node(std::move(element.children[0]))
                                             : make.list(syntax::nodes(std::move(element)));
    return make.of(Kind::applied, syntax::nodes(make.call("@concat", {}, {}), make.list(std::move(list.children))));
  }

  Node fresh_variable(const Maker& make) { return make.variable(formatted("quoted%{}", ++variables_)); }

  /// Cuts each list in `pattern` at its first sequence variable. If that is not the last element, the rest becomes a
  /// Search.
  void cut_lists(Node& pattern, std::vector<Search>& searches) {
    if (pattern.kind == Kind::wrapped || pattern.kind == Kind::applied) return lower(pattern);
    if (pattern.kind == Kind::quotation && pattern.span.text().starts_with("|[")) {
      diagnostics_.report(
          error(Code::misplaced, pattern.span, "in a pattern, a variable must stand for a whole token"));
      pattern = {Kind::unparsed, pattern.span, {}, 0, syntax::variables_in(pattern.span)};
      return;
    }
    if (has_sequences(pattern)) {
      Nodes& elements = pattern.children;
      elements.pop_back();
      const auto first = std::ranges::find(elements, Kind::splice, &Node::kind);
      Node tail = first + 1 == elements.end() ? std::move(first->children[0]) : fresh_variable({pattern.span});
      if (first + 1 != elements.end())
        searches.push_back({tail, {std::move_iterator(first), std::move_iterator(elements.end())}});
      elements.erase(first, elements.end());
      if (elements.empty()) {
        pattern = std::move(tail);
        return;
      }
      elements.push_back(std::move(tail));
    }
    for (Node& child : pattern.children) cut_lists(child, searches);
  }

  void make_plain(Node& pattern) {
    std::vector<Search> searches;
    const Span span = pattern.span;
    cut_lists(pattern, searches);
    if (searches.empty()) return;
    diagnostics_.report(error(Code::misplaced, span, "here a sequence variable must end its list")
                            .note("this pattern is the left side of a dynamic rule, or a term parameter"));
  }

  /// A strategy that carries out `searches` and then `rest`. The variables in `own` are bound afresh for each attempt.
  Node searching(std::vector<Search> searches, Node rest, std::set<std::string> own) {
    if (searches.empty()) return rest;
    Search search = std::move(searches.front());
    searches.erase(searches.begin());
    const Maker make{search.variable.span};
    Node sequence = std::move(search.elements[0].children[0]);
    Node after =
        make.list({std::move_iterator(search.elements.begin() + 1), std::move_iterator(search.elements.end())});
    const std::size_t earlier_searches = searches.size();
    cut_lists(after, searches);
    const Node reversed = fresh_variable(make);
    Nodes fresh{reversed};
    for (const Search& added : std::span(searches).subspan(earlier_searches)) fresh.push_back(added.variable);
    const NameCounts bound = names_in(Nodes{sequence, after});
    std::erase_if(own, [&](const std::string& name) {
      const bool is_bound_here = searches.empty() || bound.contains(name);
      if (is_bound_here) fresh.push_back(make.variable(name));
      return is_bound_here;
    });
    Nodes steps = syntax::nodes(make.match(make.of(Kind::tuple, syntax::nodes(reversed, std::move(after)))));
    if (sequence.kind != Kind::wildcard)
      steps.insert(steps.end(), {make.build(reversed), make.call("@reverse", {}, {}), make.match(std::move(sequence))});
    steps.push_back(searching(std::move(searches), std::move(rest), std::move(own)));
    Node attempt = make.scope(std::move(fresh), make.sequence(std::move(steps)));
    return make.sequence(syntax::nodes(make.build(std::move(search.variable)),
                                       make.call("@at-some-split", syntax::nodes(std::move(attempt)), {})));
  }

  /// Lowers `s1; s2; ...`. The steps after a match that searches are nested within the search.
  void lower_steps(Nodes& steps) {
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      Node* pattern = pattern_of(*step);
      if (pattern == nullptr) {
        lower(*step);
        continue;
      }
      std::set<std::string> own = has_searches(*pattern) ? names_only_in({step, steps.end()}) : std::set<std::string>();
      std::vector<Search> searches;
      cut_lists(*pattern, searches);
      for (Node& part : step->children) {
        if (&part != pattern) lower(part);
      }
      if (searches.empty()) continue;
      for (const auto& [name, count] : names_in({&*step, 1})) own.erase(name);
      const Maker make{step->span};
      Nodes rest(std::move_iterator(step + 1), std::move_iterator(steps.end()));
      steps.erase(step + 1, steps.end());
      lower_steps(rest);
      steps.back() = resuming(std::move(steps.back()), std::move(searches), std::move(rest), own);
      return;
    }
  }

  static bool has_searches(const Node& pattern) {
    return (has_sequences(pattern) &&
            std::ranges::find(pattern.children, Kind::splice, &Node::kind) < pattern.children.end() - 2) ||
           std::ranges::any_of(pattern.children, has_searches);
  }

  /// `match`, then the searches that it leaves, and then `rest` on the term that `match` gave.
  Node resuming(Node match, std::vector<Search> searches, Nodes rest, const std::set<std::string>& own) {
    const Maker make{match.span};
    const Node subject = fresh_variable(make);
    Nodes fresh{subject};
    for (const Search& search : searches) fresh.push_back(search.variable);
    rest.insert(rest.begin(), make.build(subject));
    Node search = searching(std::move(searches), make.sequence(std::move(rest)), own);
    return make.scope(std::move(fresh),
                      make.sequence(syntax::nodes(std::move(match), make.match(subject), std::move(search))));
  }

  void lower_rule(Node& rule, bool is_lambda) {
    Nodes& parts = rule.children;
    const bool is_window = std::exchange(rule.number, 0) == 1;
    std::set<std::string> own = names_only_in({&rule, 1});
    if (is_lambda) {
      for (const auto& [name, count] : names_in({parts.data(), 1})) own.insert(name);
    }
    std::for_each(parts.begin() + 1, parts.end(), [&](Node& part) { lower(part); });
    std::vector<Search> searches;
    if (!is_window && !has_searches(parts[0])) return cut_lists(parts[0], searches);

    // The rule becomes `_ -> <match; search; conditions; build>`.
    const Maker make{rule.span};
    Nodes rest(std::move_iterator(parts.begin() + 2), std::move_iterator(parts.end()));
    rest.push_back(make.build(std::move(parts[1])));
    Node pattern = std::exchange(parts[0], make.wildcard());
    const std::string again = fresh_variable(make).text;
    if (is_window) widen_to_window(pattern, rest, own, again);
    cut_lists(pattern, searches);
    Nodes outer;
    for (const auto& [name, count] : names_in({&pattern, 1})) {
      if (own.erase(name) > 0) outer.push_back(make.variable(name));
    }
    Node body = make.scope(std::move(outer),
                           resuming(make.match(std::move(pattern)), std::move(searches), std::move(rest), own));
    if (is_window) body = make.named(Kind::recursion, again, syntax::nodes(std::move(body)));
    parts.resize(2);
    parts[1] = make.of(Kind::wrapped, syntax::nodes(std::move(body)));
  }

  /// Lets `pattern` match anywhere in a list. The result of `rest` replaces the match, and `again` goes on after it.
  void widen_to_window(Node& pattern, Nodes& rest, std::set<std::string>& own, const std::string& again) {
    const Maker make{pattern.span};
    const Node before = fresh_variable(make);
    const Node after = fresh_variable(make);
    own.insert({before.text, after.text});
    pattern.children.insert(pattern.children.begin(), make.of(Kind::splice, {before}));
    pattern.children.insert(pattern.children.end() - 1, make.of(Kind::splice, {after}));
    const Node current = make.of(Kind::wrapped, {make.of(Kind::id)});
    rest.push_back(make.choice(syntax::nodes(make.call("@is-list", {}, {}), make.build(make.list({current})))));
    Node later = make.of(Kind::applied,
                         syntax::nodes(make.choice({make.named(Kind::reference, again), make.of(Kind::id)}), after));
    rest.push_back(make.build(make.list(syntax::nodes(before, current, std::move(later)))));
    rest.push_back(make.call("@concat", {}, {}));
  }

  const sdf::Language& language_;
  Diagnostics& diagnostics_;
  std::optional<QuotationReader> reader_;  // Made for the first quotation.
  NameCounts names_;                       // How often each name occurs in the current definition.
  std::size_t variables_ = 0;
};

}  // namespace

void expand_quotations(Modules& modules, Diagnostics& diagnostics) {
  if (!modules.grammars.has_own) return;
  Expander expander(*modules.grammars.all[0], diagnostics);
  for (syntax::Module& module : modules.own) {
    for (syntax::Node& definition : module.definitions) expander.expand(definition);
    for (syntax::Overlay& overlay : module.overlays) expander.expand(overlay.term);
  }
}

}  // namespace pleach::internal::stratego::grammars
