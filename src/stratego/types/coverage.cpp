#include "stratego/types/coverage.hpp"

namespace pleach::internal::stratego::types {
namespace {

/// A pattern with only its constructors. Lists are `Nil` and `Cons`, and a literal is named after its type.
struct Skeleton {
  bool matches_all = true;
  std::string_view name = {};
  std::vector<Skeleton> children = {};
};

class CoverageSearch {
 public:
  CoverageSearch(const names::Names& names, TypeTable& types, const Sorts& sorts, Relations& relations)
      : names_(names), types_(types), sorts_(sorts), relations_(relations) {}

  Coverage run(const names::Strategy& strategy, TypeRef input) {
    std::vector<Skeleton> patterns;
    for (const Node* clause : strategy.clauses) add_patterns((*clause)[2], patterns);
    Rows rows;
    for (const Skeleton& each : patterns) rows.push_back({&each});
    Coverage coverage;
    for (const Root& root : roots_of(input)) {
      ++coverage.roots;
      if (std::optional<Texts> texts = missing_with(root, rows, {}))
        coverage.missing.push_back(std::move(texts->back()));
    }
    return fuel_ > 0 && !patterns.empty() ? coverage : Coverage();
  }

 private:
  // In a row, and in lists of types and texts, the first column is the last element.
  using Rows = std::vector<std::vector<const Skeleton*>>;
  using Texts = std::vector<std::string>;

  struct Root {
    std::string_view name;
    TypeList children;
    bool is_literal = false;
  };

  /// Adds the patterns that a strategy starts with, one for each of its alternatives.
  void add_patterns(const Node& node, std::vector<Skeleton>& patterns) const {
    switch (node.kind) {
      case Kind::fail: return;
      case Kind::choice:
        for (const Node& each : node.children) add_patterns(each, patterns);
        return;
      case Kind::sequence:
      case Kind::lambda: return add_patterns(node[0], patterns);
      case Kind::scope: return add_patterns(node.children.back(), patterns);
      case Kind::rule:
      case Kind::match: return patterns.push_back(skeleton_of(node[0]));
      default: break;
    }
    const bool is_congruence = node.kind == Kind::call && is_constructor(node, node[0].children.size());
    patterns.push_back(is_congruence ? Skeleton{false, node.text, std::vector<Skeleton>(node[0].children.size())}
                                     : Skeleton());
  }

  [[nodiscard]] bool is_constructor(const Node& node, std::size_t arity) const {
    return names_[node].is_constructor && names_.globals().overlay(node.text, arity, false) == nullptr;
  }

  [[nodiscard]] Skeleton skeleton_of(const Node& node) const {
    switch (node.kind) {
      case Kind::alias:
      case Kind::annotated:
      case Kind::ascribed: return skeleton_of(node[0]);
      case Kind::string: return {false, "string"};
      case Kind::integer: return {false, "int"};
      case Kind::real: return {false, "real"};
      case Kind::list: {
        Skeleton list = node.children.back().is_present() ? skeleton_of(node.children.back()) : Skeleton{false, "Nil"};
        for (std::size_t i = node.children.size() - 1; i-- > 0;) {
          Skeleton cell{false, "Cons", {skeleton_of(node[i])}};
          cell.children.push_back(std::move(list));
          list = syntax::is_list_variable(node[i]) ? Skeleton() : std::move(cell);
        }
        return list;
      }
      default: break;
    }
    if (node.kind != Kind::tuple && !is_constructor(node, node.children.size())) return {};
    Skeleton result{false, node.text};
    for (const Node& child : node.children) result.children.push_back(skeleton_of(child));
    return result;
  }

  std::vector<Root> roots_of(TypeRef type) {
    std::vector<Root> roots;
    std::set<std::pair<std::string_view, std::size_t>> seen;
    const auto add = [&](Root root) {
      if (seen.emplace(root.name, root.children.size()).second) roots.push_back(std::move(root));
    };
    for (const TypeRef each : relations_.alternatives(type)) {
      if (each->is_opaque()) continue;
      const std::vector<const Constructor*>& constructors = sorts_.members(each->name).constructors;
      if (each->is_list()) {
        add({"Nil", {}});
        add({"Cons", {each->parts[0], each}});
      } else if (constructors.empty()) {
        add({each->name, each->parts, each->kind == Type::Kind::sort});
      }
      // The library may have a sort of the same name as the program's.
      const bool is_own = std::ranges::any_of(constructors, &Constructor::is_own);
      for (const Constructor* constructor : constructors) {
        Instance instance(types_, constructor->variables);
        relations_.bind(constructor->result, each, instance);
        Root root{constructor->name, constructor->arguments};
        for (TypeRef& child : root.children) child = instance.applied_to(child);
        if (constructor->is_own == is_own) add(std::move(root));
      }
    }
    return roots;
  }

  /// Returns a term for each of the `columns`, such that no row matches them all.
  std::optional<Texts> missing(const Rows& rows, TypeList columns) {
    if (rows.empty()) return Texts(columns.size(), "_");
    if (columns.empty() || (fuel_ -= std::ssize(rows)) <= 0) return std::nullopt;
    const TypeRef type = columns.back();
    columns.pop_back();
    const bool is_tested = std::ranges::any_of(rows, [](const auto& row) { return !row.back()->matches_all; });
    const std::vector<Root> roots = is_tested ? roots_of(type) : std::vector<Root>();
    for (const Root& root : roots) {
      if (std::optional<Texts> texts = missing_with(root, rows, columns)) return texts;
    }
    if (!roots.empty()) return std::nullopt;
    Rows rest = rows;
    for (auto& row : rest) row.pop_back();
    std::optional<Texts> texts = missing(rest, std::move(columns));
    if (texts) texts->emplace_back("_");
    return texts;
  }

  /// Like missing(), for a further first column that has this root.
  std::optional<Texts> missing_with(const Root& root, const Rows& rows, TypeList columns) {
    static const Skeleton wildcard;
    const std::size_t arity = root.children.size();
    Rows fitting;
    for (const auto& row : rows) {
      const Skeleton& first = *row.back();
      if (!first.matches_all && (first.name != root.name || first.children.size() != arity)) continue;
      auto& added = fitting.emplace_back(row.begin(), row.end() - 1);
      for (std::size_t i = arity; i-- > 0;) added.push_back(first.matches_all ? &wildcard : &first.children[i]);
    }
    columns.insert(columns.end(), root.children.rbegin(), root.children.rend());
    std::optional<Texts> texts = missing(fitting, std::move(columns));
    if (!texts) return std::nullopt;
    Texts children;
    for (; children.size() < arity; texts->pop_back()) children.push_back(std::move(texts->back()));
    texts->push_back(root.is_literal       ? formatted("_ :: {}", root.name)
                     : root.name == "Nil"  ? "[]"
                     : root.name == "Cons" ? list_text(children[0], children[1])
                                           : formatted("{}({})", root.name, joined(children)));
    return texts;
  }

  static std::string list_text(const std::string& head, const std::string& tail) {
    if (tail == "[]") return formatted("[{}]", head);
    return tail.starts_with('[') ? formatted("[{}, {}", head, tail.substr(1)) : formatted("[{} | {}]", head, tail);
  }

  const names::Names& names_;
  TypeTable& types_;
  const Sorts& sorts_;
  Relations& relations_;
  std::ptrdiff_t fuel_ = 100'000;
};

}  // namespace

Coverage coverage_of(const names::Strategy& strategy, TypeRef input, const names::Names& names, TypeTable& types,
                     const Sorts& sorts, Relations& relations) {
  return CoverageSearch(names, types, sorts, relations).run(strategy, input);
}

}  // namespace pleach::internal::stratego::types
