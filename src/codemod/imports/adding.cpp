#include "codemod/imports/adding.hpp"

#include "codemod/imports/header.hpp"
#include "codemod/quote/same_code.hpp"
#include "support/format.hpp"

namespace pleach::internal::codemod {
namespace {

using Form = Imported::Form;

bool has_child_token(const Tree& tree, NodeId id, std::string_view token) {
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child) == token) return true;
  }
  return false;
}

/// Returns the list in brackets that holds a Go import, or no_node.
NodeId go_list_of(const Import& import, const Tree& tree) {
  const NodeId parent = tree[import.element].parent;
  return tree.name(parent) == "import_spec_list" ? parent : no_node;
}

bool has_line_for_each(const Tree& tree, NodeId list) {
  for (const NodeId child : tree.children(list)) {
    if (child != list + 1 && tree.token(child) != ";" && !tree.starts_line(tree[child].begin)) return false;
  }
  return true;
}

/// Returns a member as an element of a list of names: `a`, `a as b` or `a: b`.
std::string element_text(const Imported& import, bool is_require) {
  if (import.name == import.path.back()) return import.name;
  return formatted("{}{}{}", import.path.back(), is_require ? ": " : " as ", import.name);
}

std::string javascript_statement(const Imported& import, const ImportStyle& style) {
  const std::string source = formatted("{0}{1}{0}", style.quote, import.module);
  const bool is_require = style.uses_require && !import.is_type_only;
  std::string names =
      import.form == Form::member ? formatted("{{ {} }}", element_text(import, is_require)) : import.name;
  if (import.form == Form::module && !is_require) names.insert(0, "* as ");
  return (is_require ? formatted("const {} = require({})", names, source)
                     : formatted("import {}{} from {}", import.is_type_only ? "type " : "", names, source)) +
         (style.has_semicolon ? ";" : "");
}

std::string statement_text(const NewImport& addition, const Language& language) {
  const Imported& import = addition.import;
  if (language.is_javascript()) return javascript_statement(import, addition.style);
  if (language.table().has_preprocessor) return "#include " + import.module;
  if (language.is_named("go")) return formatted("{}\"{}\"", import.has_alias ? import.name + " " : "", import.module);
  if (language.is_named("java")) return formatted("import {}{};", import.is_static ? "static " : "", import.module);
  if (import.form == Form::member && language.is_named("python"))
    return formatted("from {} import {}", import.module, element_text(import, false));
  const bool is_plain = import.name == import.path.back() && (language.is_named("rust") || import.path.size() == 1);
  const std::string alias = is_plain ? "" : " as " + import.name;
  return language.is_named("rust") ? formatted("use {}{};", import.module, alias)
                                   : formatted("import {}{}", import.module, alias);
}

class Adder {
 public:
  Adder(const NewImport& addition, const Scopes& scopes, std::string_view text)
      : addition_(addition),
        import_(addition.import),
        tree_(scopes.tree()),
        language_(*tree_.language),
        text_(text),
        line_end_(line_end_of(text)),
        header_(scopes, addition.module) {}

  std::vector<Replacement> run() && {
    if (!(import_.form == Form::member && join_list())) add_line();
    return std::move(changes_);
  }

 private:
  using Key = std::pair<bool, std::string>;

  void insert(Offset at, std::string text) { changes_.push_back({{at, at}, std::move(text)}); }
  [[nodiscard]] std::string new_line_like(NodeId node) const {
    return std::string(line_end_).append(tree_.indentation_at(tree_[node].begin));
  }

  // Joining a list of names.

  /// Returns the list of names from the new import's module that holds `other`, or no_node.
  [[nodiscard]] NodeId list_around(const Import& other) const {
    if (other.is_conditional || other.is_exported || other.element == other.statement) return no_node;
    NodeId list = tree_[other.element].parent;
    if (language_.is_named("rust")) {
      for (; list != other.statement; list = tree_[list].parent) {
        if (tree_.name(list) == "use_list" && rust_prefix_of(list) + import_.path.back() == import_.module) return list;
      }
      return no_node;
    }
    const bool is_sibling = other.form == Form::member && other.path.size() == import_.path.size() &&
                            std::equal(other.path.begin(), other.path.end() - 1, import_.path.begin());
    const bool is_list = is_among(
        tree_.name(list), {"import_from_statement", "future_import_statement", "named_imports", "object_pattern"});
    const bool has_rest = tree_.text_of(tree_[list]).find("...") != std::string_view::npos && other.is_require;
    return is_sibling && is_list && !has_rest && has_child_token(tree_, other.statement, "type") == import_.is_type_only
               ? list
               : no_node;
  }

  /// Returns the path before a `use` list, with its last `::`.
  [[nodiscard]] std::string rust_prefix_of(NodeId list) const {
    std::string prefix;
    for (; tree_.name(list) != "use_declaration"; list = tree_[list].parent) {
      const NodeId owner = tree_[list].parent;
      if (tree_.name(owner) == "scoped_use_list")
        prefix.insert(0, tree_.text_of({tree_[owner].begin, tree_[list].begin}));
    }
    return without_spaces(prefix);
  }

  [[nodiscard]] std::string_view name_in_list(NodeId element) const {
    std::string_view text = tree_.text_of(tree_[element]);
    if (tree_.name(element) == "import_specifier") text = tree_.text_of(tree_[tree_.child(element, "name")]);
    return text == "self" ? "" : text.substr(0, text.find_first_of(language_.is_named("rust") ? " " : " :"));
  }

  bool join_list() {
    const auto other =
        std::ranges::find_if(header_.imports, [&](const Import* each) { return list_around(*each) != no_node; });
    if (other == header_.imports.end()) return false;
    const NodeId list = list_around(**other);
    NodeId first = no_node;
    NodeId previous = no_node;
    bool is_one_a_line = tree_.text_of(tree_[list]).find('\\') == std::string_view::npos;
    for (const NodeId element : tree_.children(list)) {
      if (!tree_.token(element).empty() || tree_.field(element) == "module_name") continue;
      first = std::min(first, element);
      if (name_in_list(element) <= import_.path.back()) previous = element;
      is_one_a_line &= tree_.starts_line(tree_[element].begin);
    }
    const std::string name = element_text(import_, (*other)->is_require);
    const std::string separator = "," + (is_one_a_line ? new_line_like(first) : " ");
    if (previous == no_node) {
      insert(tree_[first].begin, name + separator);
      return true;
    }
    const NodeId comma = tree_.sibling_after(previous);
    const bool has_comma = tree_.token(comma) == ",";
    // A comment at the end of the previous name's line stays there.
    const std::optional<Offset> end = end_of_line_after(tree_, tree_[has_comma ? comma : previous].end);
    if (!is_one_a_line || !end) {
      insert(tree_[previous].end, separator + name);
    } else {
      if (!has_comma) insert(tree_[previous].end, ",");
      insert(*end, new_line_like(previous) + name + (has_comma ? "," : ""));
    }
    return true;
  }

  // Adding a line.

  [[nodiscard]] Key key_of(const Imported& import) const {
    const std::string& module = import.module;
    if (language_.table().has_preprocessor) return {false, module.substr(1, module.size() - 2)};
    return {language_.is_named("python") && import.form != Form::module, module};
  }

  void add_line() {
    std::string line = statement_text(addition_, language_);
    const bool is_go = language_.is_named("go");
    const ImportKind kind = kind_of_import(import_, language_);
    NodeId first = no_node;
    NodeId first_of_kind = no_node;
    NodeId previous = no_node;
    NodeId last_of_earlier_kind = no_node;
    NodeId latest = no_node;
    for (const Import* other : header_.imports) {
      const NodeId node = is_go ? other->element : whole_statement(*other, tree_);
      // Each leaf of a Rust `use` counts.
      if ((is_go && go_list_of(*other, tree_) == no_node) ||
          (std::exchange(latest, node) == node && !language_.is_named("rust")))
        continue;
      first = std::min(first, node);
      if (kind_of_import(*other, language_) < kind) last_of_earlier_kind = node;
      if (kind_of_import(*other, language_) != kind) continue;
      first_of_kind = std::min(first_of_kind, node);
      if (key_of(*other) <= key_of(import_)) previous = node;
    }
    if (is_go && first == no_node) line.insert(0, "import ");
    if (previous != no_node) return add_after(previous, line);
    if (first_of_kind != no_node) return insert(above_comments(first_of_kind), line + new_line_like(first_of_kind));
    if (last_of_earlier_kind != no_node) return add_group_after(trimmed_range(tree_, last_of_earlier_kind).end, line);
    if (header_.opening && !(is_go && first != no_node)) return add_group_after(*header_.opening, line);
    add_group_before(first != no_node ? first : header_.first_code, line);
  }

  void add_after(NodeId node, const std::string& line) {
    const Offset end = trimmed_range(tree_, node).end;
    if (const std::optional<Offset> line_end = end_of_line_after(tree_, end))
      return insert(*line_end, new_line_like(node) + line);
    add_within_line(end, line);
  }

  void add_within_line(Offset at, const std::string& line) {
    insert(at, (language_.table().is_terminated || language_.is_named("rust") ? " " : "; ") + line);
  }

  /// Returns where the comments directly above a node start. Those of the opening, and at the top of the file, stay
  /// above everything.
  [[nodiscard]] Offset above_comments(NodeId node) const {
    Offset at = tree_[node].begin;
    const std::span<const Range> comments = tree_.comments_in({header_.opening.value_or(0), at});
    for (auto each = comments.rbegin(); each != comments.rend(); ++each) {
      if (!tree_.is_all_space({each->end, at}) || has_blank_line(text_, {each->end, at}) ||
          !tree_.starts_line(each->begin))
        break;
      at = each->begin;
    }
    return at == 0 && node != header_.first_code ? tree_[node].begin : at;
  }

  /// Starts a group of imports below the line that has the offset `after`.
  void add_group_after(Offset after, const std::string& line) {
    const std::optional<Offset> end = end_of_line_after(tree_, after);
    if (!end) return add_within_line(after, line);
    const Offset below = start_of_next_line(text_, *end);
    const std::string_view next = text_.substr(std::min(text_.find_first_not_of(" \t", below), text_.size()), 1);
    const bool needs_blank = !is_among(next, {"", "\r", "\n", ")", "}"});
    const std::string_view indentation = language_.is_named("go") ? tree_.indentation_at(after)
                                         : header_.first_code != no_node
                                             ? tree_.indentation_at(tree_[header_.first_code].begin)
                                             : "";
    insert(*end, formatted("{0}{0}{1}{2}{3}", line_end_, indentation, line, needs_blank ? line_end_ : ""));
  }

  /// Starts a group of imports at the start of the file, of a block or of brackets, whose first node is `first`.
  void add_group_before(NodeId first, const std::string& line) {
    const Offset at = first != no_node ? above_comments(first) : 0;
    if (first != no_node && !tree_.starts_line(at)) return insert(at, line + " ");
    if (first != no_node && tree_[first].parent != 0)
      return insert(at, line + std::string(line_end_) + new_line_like(first));
    const bool needs_blank = after_blank_lines(text_, 0) == 0 && !text_.empty();
    insert(0, formatted("{}{}{}", line, line_end_, needs_blank ? line_end_ : ""));
  }

  const NewImport& addition_;
  const Imported& import_;
  const Tree& tree_;
  const Language& language_;
  std::string_view text_;
  std::string_view line_end_;
  Header header_;
  std::vector<Replacement> changes_;
};

}  // namespace

ImportStyle import_style(const Scopes& scopes, const Using& model) {
  const Tree& tree = scopes.tree();
  const std::span<const Import> imports = scopes.imports();
  const std::string_view first = imports.empty() ? model.statement : tree.text_of(tree[imports[0].statement]);
  ImportStyle style{
      first.find('\'') != std::string_view::npos && first.find('"') == std::string_view::npos ? '\'' : '"',
      first.ends_with(';'), std::ranges::all_of(imports, &Import::is_require)};
  if (!imports.empty()) return style;
  // With no imports to go by, the file may still show which kind of module it is.
  const auto is_common_js = [](const Occurrence& each) {
    return each.variable == VariableId::none && is_among(each.name, {"require", "module", "exports"});
  };
  style.uses_require =
      std::ranges::count(tree.nodes, tree.language->find("export_statement", false), &Node::kind) == 0 &&
      (!first.starts_with("import") || std::ranges::any_of(scopes.occurrences(), is_common_js));
  return style;
}

std::vector<Replacement> add_import(const NewImport& addition, const Scopes& scopes, std::string_view text) {
  return Adder(addition, scopes, text).run();
}

std::vector<Replacement> add_go_brackets(const Scopes& scopes) {
  const Tree& tree = scopes.tree();
  const Header header(scopes, ScopeId::file);
  const auto is_ready = [&](const Import* each) {
    return go_list_of(*each, tree) != no_node && has_line_for_each(tree, go_list_of(*each, tree));
  };
  const auto first = std::ranges::find(header.imports, false, &Import::is_exported);
  if (first == header.imports.end() || std::ranges::any_of(header.imports, is_ready)) return {};
  const std::string line_end(line_end_of(tree.text));
  const NodeId statement = (*first)->statement;
  if (const NodeId list = go_list_of(**first, tree); list != no_node) {
    std::vector<Replacement> breaks;
    for (const NodeId child : tree.children(list)) {
      const Offset at = tree[child].begin;
      if (child != list + 1 && tree.token(child) != ";" && !tree.starts_line(at))
        breaks.push_back({{tree.before_blanks(at), at}, line_end + (tree.token(child).empty() ? "\t" : "")});
    }
    return breaks;
  }
  const Offset begin = tree[(*first)->element].begin;
  const Offset end = end_of_line_after(tree, tree[statement].end).value_or(tree[statement].end);
  return {{{begin, begin}, "(" + line_end + "\t"}, {{end, end}, line_end + ")"}};
}

std::vector<Replacement> remove_go_brackets(const Scopes& scopes) {
  const Tree& tree = scopes.tree();
  for (const Import& each : scopes.imports()) {
    const NodeId list = go_list_of(each, tree);
    if (list == no_node || std::ranges::count(scopes.imports(), each.statement, &Import::statement) > 1) continue;
    const Range kept{tree[each.element].begin,
                     end_of_line_after(tree, tree[each.element].end).value_or(tree[each.element].end)};
    if (tree.comments_in(tree[list]).size() == tree.comments_in(kept).size())
      return {{tree[list], std::string(tree.text_of(kept))}};
  }
  return {};
}

}  // namespace pleach::internal::codemod
