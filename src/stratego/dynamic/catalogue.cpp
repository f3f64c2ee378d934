#include "stratego/dynamic/catalogue.hpp"

#include <algorithm>

namespace pleach::internal::stratego::dynamic {
namespace {

/// Serialises syntax so that two trees get the same text if they differ only in the names of their variables.
class Fingerprint {
 public:
  explicit Fingerprint(const TermNames& term_names) : term_names_(term_names) {}

  Fingerprint& add(const Node& node) {
    const bool is_variable = term_names_.is_variable(node);
    const Kind kind = node.kind == Kind::name && !is_variable ? Kind::application : node.kind;
    add_number(static_cast<std::size_t>(kind));
    add_number(static_cast<std::size_t>(node.number));
    if (is_variable && node.text != subject_variable) {
      add_variable(node.text);
    } else {
      add_number(node.text.size());
      text_ += node.text;
    }
    add_number(node.children.size());
    for (const Node& child : node.children) add(child);
    return *this;
  }

  void add_variable(const std::string& name) {
    add_number(numbers_.emplace(name, numbers_.size()).first->second);
    if (name.ends_with('*')) text_ += '*';
  }

  [[nodiscard]] std::string text() { return std::move(text_); }

 private:
  void add_number(std::size_t number) { text_.append(std::to_string(number)).push_back(' '); }

  const TermNames& term_names_;
  std::map<std::string, std::size_t> numbers_;
  std::string text_;
};

bool has_hole(const Node& pattern) {
  return pattern.kind == Kind::wildcard || std::ranges::any_of(pattern.children, has_hole);
}

/// Whether `term` can be built where its rule is defined: it uses only the `inherited` (captured) variables, runs no
/// strategy and cannot fail.
bool is_known(const Node& term, const NameSet& inherited, const TermNames& term_names) {
  const auto is_known_part = [&](const Node& part) {
    const bool is_spliced = term.kind == Kind::list && is_list_variable(part);
    return !is_spliced && is_known(part, inherited, term_names);
  };
  switch (term.kind) {
    case Kind::nothing:
    case Kind::integer:
    case Kind::real:
    case Kind::string: return true;
    case Kind::name:
      return term_names.is_variable(term) ? inherited.contains(term.text) : !term_names.overlays.contains(term.text);
    case Kind::list: return !term.children.back().is_present() && std::ranges::all_of(term.children, is_known_part);
    default: return term_names.is_plain_constructor(term) && std::ranges::all_of(term.children, is_known_part);
  }
}

void collect_variables(const Node& pattern, const TermNames& term_names, NameSet& seen,
                       std::vector<std::string>& found) {
  if (pattern.kind == Kind::wrapped || pattern.kind == Kind::wildcard) return;
  if (pattern.kind == Kind::applied) return collect_variables(pattern[1], term_names, seen, found);
  if (term_names.is_variable(pattern) && seen.insert(pattern.text).second) found.push_back(pattern.text);
  for (const Node& child : pattern.children) collect_variables(child, term_names, seen, found);
}

}  // namespace

Signature signature_of(const Node& node) {
  const auto count = [&](std::size_t group) { return group < node.children.size() ? node[group].children.size() : 0; };
  return {node.text, count(0), count(1)};
}

std::vector<std::string> variables_of(const Node& pattern, const TermNames& term_names) {
  NameSet seen;
  std::vector<std::string> found;
  collect_variables(pattern, term_names, seen, found);
  return found;
}

void Catalogue::add_name(const std::string& name, const Span& span) { names_.try_emplace(name, Name{span}); }

Catalogue::Family& Catalogue::family_of(const Node& head) {
  return families_.try_emplace(signature_of(head), Family{head.span}).first->second;
}

void Catalogue::add_left_side(const Node& head, const Node& pattern, bool defines) {
  Family& family = family_of(head);
  Shape shape{skeleton_of(pattern), has_hole(pattern), defines};
  const auto [known, is_new] =
      family.shape_by_text.emplace(Fingerprint(term_names_).add(shape.skeleton).text(), family.shapes.size());
  if (!is_new && (!defines || family.shapes[known->second].is_defined)) return;
  if (is_new) family.shapes.emplace_back();
  const Shape& added = family.shapes[known->second] = std::move(shape);
  check_overlap(head.text, added, family, family.index.add(added.skeleton, known->second, term_names_));
}

/// Reports an overlap between the new left side `shape` and those of `family` whose indices are `candidates`. It is
/// only a warning if it involves a bound variable or an `R :- t`, because existing Stratego programs have such
/// overlaps.
void Catalogue::check_overlap(const std::string& name, const Shape& shape, const Family& family,
                              const std::vector<std::size_t>& candidates) {
  const Shape* overlapping = nullptr;
  bool is_fatal = false;
  for (const std::size_t id : candidates) {
    const Shape& other = family.shapes[id];
    if ((!shape.has_hole && !other.has_hole) || (!shape.is_defined && !other.is_defined)) continue;
    const KeyRelation keys = compare_keys(shape.skeleton, other.skeleton, term_names_);
    if (keys == KeyRelation::agree || keys == KeyRelation::disjoint) continue;
    overlapping = &other;
    is_fatal = keys == KeyRelation::hole_against_term && shape.is_defined && other.is_defined;
    if (is_fatal) break;
  }
  if (overlapping == nullptr) return;
  Diagnostic diagnostic = error(Code::overlapping_rules, shape.skeleton.span,
                                "this left side of the dynamic rule `{}` overlaps with another", name);
  if (!is_fatal) diagnostic.severity = Severity::warning;
  diagnostics_.report(std::move(diagnostic)
                          .note(formatted("the other is at {}", place_of(overlapping->skeleton.span)))
                          .note("one matches anything where the other does not, so neither replaces or hides the other")
                          .help("give both left sides the same shape, or give the rules different names"));
}

Node Catalogue::add_rule(LiftedRule lifted) {
  const Maker make{lifted.head.span};
  Family& family = family_of(lifted.head);

  // Most rules just return a term that is already known where the rule is defined. Build that term there, and store it
  // in place of the captured variables.
  const bool is_bare = lifted.head[0].children.empty() && lifted.head[1].children.empty();
  if (is_bare && lifted.left.key_suffices && lifted.rule.children.size() == 2 &&
      is_known(lifted.rule[1], {lifted.inherited.begin(), lifted.inherited.end()}, term_names_)) {
    if (family.value_arities.empty()) family.first_value_rule = lifted.rule.span;
    family.value_arities.insert(variables_of(lifted.rule[0], term_names_).size());
    return make.of(Kind::tuple, nodes(make.integer(value_stamp), std::move(lifted.rule.children[1])));
  }

  Fingerprint fingerprint(term_names_);
  fingerprint.add(make.named(Kind::rule_head, lifted.head.text)).add(lifted.head[0]).add(lifted.head[1]);
  fingerprint.add(lifted.rule);
  for (const std::string& name : lifted.inherited) fingerprint.add_variable(name);
  const auto [stamp, is_new] = stamps_.emplace(fingerprint.text(), value_stamp + 1 + stamps_.size());
  if (lasting_stamps_ != nullptr) {
    stamp->second = lasting_stamps_->emplace(stamp->first, value_stamp + 1 + lasting_stamps_->size()).first->second;
  }

  // Store the rule's stamp and its captured variables. Those in the left side are omitted, since matching binds them
  // again.
  Nodes parts = nodes(make.integer(stamp->second));
  for (const std::string& name : lifted.inherited) {
    if (!lifted.left.variables.contains(name)) parts.push_back(make.variable(name));
  }
  Node closure = parts.size() == 1 ? std::move(parts[0]) : make.of(Kind::tuple, std::move(parts));
  if (is_new) family.variants.push_back({std::move(lifted.head), closure, std::move(lifted.rule)});
  return closure;
}

}  // namespace pleach::internal::stratego::dynamic
