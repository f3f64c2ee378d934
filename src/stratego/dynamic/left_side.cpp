#include "stratego/dynamic/left_side.hpp"

#include <algorithm>
#include <span>

namespace pleach::internal::stratego::dynamic {
namespace {

bool is_hole(const Node& node) { return node.kind == Kind::wildcard; }

class Analysis {
 public:
  Analysis(const TermNames& term_names, const std::function<bool(const std::string&)>& is_bound)
      : term_names_(term_names), is_bound_(is_bound) {}

  LeftSide run(const Node& left) && {
    result_.pattern = pattern_of(left);
    return std::move(result_);
  }

 private:
  Node pattern_of(const Node& term) {
    const Maker make{term.span};
    switch (term.kind) {
      case Kind::nothing:
      case Kind::integer:
      case Kind::real:
      case Kind::string: return term;
      case Kind::wildcard: return make.wildcard();
      case Kind::name:
        return term_names_.is_constant(term.text) ? make.named(Kind::application, term.text) : variable(term);
      case Kind::alias: {
        Node whole = variable(term);
        if (is_hole(whole)) return pattern_of(term[0]);
        result_.key_suffices = false;
        return whole;
      }
      case Kind::application:
      case Kind::tuple:
      case Kind::exploded: return with_patterns(term);
      case Kind::list: return list(term);
      case Kind::annotated: {
        Node pattern = with_patterns(term);
        const Nodes& annotations = pattern[1].children;
        if (annotations.size() != 1 || !is_hole(annotations[0])) return pattern;
        // With `xs*` unbound, `t{xs*}` matches whatever `t` does, so the annotations are left out.
        return std::move(pattern.children[0]);
      }
      default:  // The term contains a strategy, so only running the rule can tell whether it matches.
        result_.key_suffices = false;
        return make.wildcard();
    }
  }

  Node with_patterns(const Node& term) {
    Node pattern = Maker{term.span}.named(term.kind, term.text);
    for (const Node& child : term.children) pattern.children.push_back(pattern_of(child));
    return pattern;
  }

  Node variable(const Node& term) {
    const Maker make{term.span};
    if (is_bound_(term.text)) {
      result_.variables.insert(term.text);
      return make.variable(term.text);
    }
    if (!unbound_.insert(term.text).second) result_.key_suffices = false;
    return make.wildcard();
  }

  Node list(const Node& term) {
    Node pattern = with_patterns(term);
    std::span elements = std::span(term.children).first(term.children.size() - 1);
    if (!term.children.back().is_present() && !elements.empty() && is_list_variable(elements.back())) {
      // A list variable at the end is the tail.
      pattern.children.pop_back();
      elements = elements.first(elements.size() - 1);
    }
    if (std::ranges::any_of(elements, syntax::is_list_variable)) result_.key_suffices = false;
    return pattern;
  }

  const TermNames& term_names_;
  const std::function<bool(const std::string&)>& is_bound_;
  NameSet unbound_;
  LeftSide result_;
};

void number_variables(Node& pattern, std::size_t& count) {
  if (pattern.kind == Kind::name) pattern.text = "key%" + std::to_string(++count);
  for (Node& child : pattern.children) number_variables(child, count);
}

Node whole_key(const Node& pattern) {
  const Maker make{pattern.span};
  if (is_hole(pattern)) return make.hole();
  Node key = {pattern.kind, pattern.span, pattern.text, pattern.number};
  for (const Node& child : pattern.children) key.children.push_back(whole_key(child));
  if (pattern.kind == Kind::exploded) return make.named(Kind::application, "@DR_EXPLODED", std::move(key.children));
  if (pattern.kind == Kind::list && is_hole(pattern.children.back())) {
    key.children.back() = make.named(Kind::application, "@DR_REST");
    key.children.emplace_back();
  }
  return key;
}

KeyRelation against_hole(const Node& other) {
  if (is_hole(other)) return KeyRelation::agree;
  return other.kind == Kind::name ? KeyRelation::hole_against_variable : KeyRelation::hole_against_term;
}

KeyRelation compare_each(std::span<const Node> first, std::span<const Node> second, const TermNames& term_names) {
  KeyRelation result = KeyRelation::agree;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()) && result != KeyRelation::disjoint; ++i) {
    result = std::max(result, compare_keys(first[i], second[i], term_names));
  }
  return result;
}

KeyRelation compare_lists(const Node& shorter, const Node& longer, const TermNames& term_names) {
  const Node& tail = shorter.children.back();
  const Node& other_tail = longer.children.back();
  const std::size_t length = shorter.children.size() - 1;
  const KeyRelation front = compare_each(std::span(shorter.children).first(length), longer.children, term_names);
  const bool same_length = shorter.children.size() == longer.children.size();
  if (!tail.is_present() && !same_length) return KeyRelation::disjoint;
  if (is_hole(tail)) return std::max(front, same_length ? against_hole(other_tail) : KeyRelation::hole_against_term);
  return same_length && is_hole(other_tail) ? std::max(front, against_hole(tail)) : front;
}

}  // namespace

bool TermNames::is_plain_constructor(const Node& node) const {
  if (node.kind != Kind::application) return node.kind == Kind::tuple;
  return node.text != "Cons" && node.text != "Nil" && !overlays.contains(node.text);
}

LeftSide analyse_left_side(const Node& left, const TermNames& term_names,
                           const std::function<bool(const std::string&)>& is_bound) {
  return Analysis(term_names, is_bound).run(left);
}

Node skeleton_of(Node pattern) {
  std::size_t count = 0;
  number_variables(pattern, count);
  return pattern;
}

Nodes key_of(const Node& pattern, const TermNames& term_names) {
  const Maker make{pattern.span};
  Node key = whole_key(pattern);
  const auto is_filled = [](const Node& argument) { return !is_hole(argument); };
  if (!term_names.is_plain_constructor(pattern) || std::ranges::count_if(pattern.children, is_filled) != 1) {
    return nodes(make.hole(), std::move(key));
  }
  const auto position = std::ranges::find_if(pattern.children, is_filled) - pattern.children.begin();
  Node content = std::exchange(key.children.begin()[position], make.named(Kind::application, "@DR_CONTENT"));
  return nodes(std::move(key), std::move(content));
}

KeyRelation compare_keys(const Node& first, const Node& second, const TermNames& term_names) {
  if (is_hole(first) || is_hole(second)) return against_hole(is_hole(first) ? second : first);
  // A variable's value is unknown until the program runs, so assume that the keys agree.
  if (first.kind == Kind::name || second.kind == Kind::name) return KeyRelation::agree;
  // Annotations, `c#(ts)` and overlays are not analysed. Treat such patterns as disjoint, so that no valid program is
  // rejected.
  const auto is_opaque = [&](const Node& node) {
    return node.kind == Kind::annotated || node.kind == Kind::exploded ||
           (node.kind == Kind::application && !term_names.is_plain_constructor(node));
  };
  if (is_opaque(first) || is_opaque(second) || first.kind != second.kind) return KeyRelation::disjoint;
  if (first.kind == Kind::list) {
    const bool in_order = first.children.size() <= second.children.size();
    return in_order ? compare_lists(first, second, term_names) : compare_lists(second, first, term_names);
  }
  if (first.text != second.text || first.number != second.number || first.children.size() != second.children.size()) {
    return KeyRelation::disjoint;
  }
  return compare_each(first.children, second.children, term_names);
}

}  // namespace pleach::internal::stratego::dynamic
