#include "codemod/names/usings.hpp"

#include "codemod/names/chains.hpp"
#include "codemod/syntax/parser.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

std::string without_indentation(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c != '\r' && !(is_blank(c) && (result.empty() || result.ends_with('\n')))) result += c;
  }
  return result;
}

/// Of the imports that `is_candidate` accepts, returns the one that covers most of `meaning`, or null.
template <typename Test>
const Using* longest_import_of(const Path& meaning, std::span<const Using> usings, const Test& is_candidate) {
  const auto covered = [&](const Using& each) {
    return std::max(each.path.size(), starts_with(meaning, each.loaded) ? each.loaded.size() : 0);
  };
  const Using* best = nullptr;
  for (const Using& each : usings) {
    if (each.form == Imported::Form::unnamed || !is_candidate(each) || !starts_with(meaning, each.path)) continue;
    if (best == nullptr || covered(each) > covered(*best)) best = &each;
  }
  return best;
}

/// Returns the imports that bind `name`, one for each different thing.
std::vector<const Using*> binders_of(std::string_view name, std::span<const Using> usings) {
  std::vector<const Using*> found;
  for (const Using& each : usings) {
    if (each.name == name && std::ranges::none_of(found, [&](const Using* it) { return it->path == each.path; }))
      found.push_back(&each);
  }
  return found;
}

QuotedName quoted_name(NodeId node, const Path& spelling, const Using* binder, std::span<const Using> usings) {
  QuotedName name{node, spelling, spelling};
  if (binder != nullptr) {
    name.meaning = binder->path;
    name.meaning.insert(name.meaning.end(), spelling.begin() + 1, spelling.end());
  }
  name.source = longest_import_of(name.meaning, usings,
                                  [&](const Using& each) { return binder == nullptr || each.name == binder->name; });
  for (const Using& each : usings) {
    if (starts_with(name.meaning, each.loaded) && each.loaded.size() > name.loaded.size()) name.loaded = each.loaded;
  }
  return name;
}

}  // namespace

std::vector<Using> read_usings(const Span& body, const std::vector<std::string>& needed_for, const Language& language) {
  std::string text = without_indentation(body.text());
  while (!text.empty() && is_space(text.back())) text.pop_back();
  // Users may leave off the last semicolon.
  if (Parse(language, text, {}).error_cost() > 0) text += ';';
  const Tree tree = Parse(language, text, {}).tree();
  const Scopes scopes(tree);
  std::vector<Using> usings;
  bool has_only_imports = tree.errors.empty() && !scopes.imports().empty();
  for (const NodeId statement : tree.children(0))
    has_only_imports &=
        !tree.token(statement).empty() || std::ranges::count(scopes.imports(), statement, &Import::statement) > 0;
  if (!has_only_imports)
    throw Error(
        error(Code::syntax, body, "a `using` must hold imports in {}, and nothing else", language.table().name));
  if (!needed_for.empty() && !language.table().has_preprocessor)
    throw Error(
        error(Code::misplaced, body, "only an `#include` takes `for`: other imports say which names they bind"));
  for (const Import& each : scopes.imports()) {
    const bool binds_nothing = each.form == Imported::Form::unnamed && !language.table().has_preprocessor;
    if (each.form == Imported::Form::wildcard || binds_nothing) {
      throw Error(error(Code::misplaced, body, "each import in a `using` must bind a name")
                      .note("names that a file gets from a wildcard match all the same"));
    }
    usings.push_back({each, std::string(tree.text_of(tree[each.statement])), needed_for});
  }
  return usings;
}

std::vector<QuotedName> find_quoted_names(const Tree& tree, Range range, std::span<const Using> usings,
                                          const Span& place) {
  if (usings.empty() || tree.language->table().has_preprocessor) return {};
  const Scopes scopes(tree);
  std::vector<QuotedName> names;
  for (const Occurrence& head : scopes.occurrences()) {
    const bool is_own = head.variable != VariableId::none && range.contains(scopes.declaration_of(head.variable).range);
    if (head.role != Occurrence::Role::reference || !range.contains(head.range) || is_own) continue;
    const std::vector<const Using*> binders = binders_of(head.name, usings);
    const std::size_t known = names.size();
    for (NodeId id = head.node; id != 0 && tree[id].begin == head.range.begin && range.contains(tree[id]);
         id = tree[id].parent) {
      Path spelling;
      for (const NodeId leaf : chain_at(tree, id)) spelling.emplace_back(tree.text_of(tree[leaf]));
      const auto is_placeholder = [](const std::string& each) {
        return each.find(placeholder_prefix) != std::string::npos;
      };
      if (spelling.empty() || std::ranges::any_of(spelling, is_placeholder)) break;
      QuotedName name = quoted_name(id, spelling, binders.size() == 1 ? binders[0] : nullptr, usings);
      if (name.source != nullptr) names.push_back(std::move(name));
    }
    if (binders.size() > 1 && names.size() == known) {
      throw Error(error(Code::ambiguous, place, "two imports bind `{}`", head.name)
                      .note(formatted("it could be `{}` or `{}`", path_text(binders[0]->path, *tree.language),
                                      path_text(binders[1]->path, *tree.language)))
                      .help("write the full name, or give one of the imports an alias"));
    }
  }
  return names;
}

}  // namespace pleach::internal::codemod
