#include "codemod/rules/name_services.hpp"

#include "codemod/quote/meaning.hpp"

namespace pleach::internal::codemod {
namespace {

using ServiceKind = Service::Kind;

/// Returns an owned reference to the term of an occurrence. One in a string or a comment gets a name of its own.
Word term_of(const Occurrence& occurrence, Document& document) {
  if (occurrence.role != Occurrence::Role::mention) return detail::retain(document.term_of(occurrence.node));
  return document.make_leaf(document.language().find("identifier", false), occurrence.name,
                            document.add_origin({.anchor = occurrence.node}));
}

/// Returns the text of a string, or of a name.
std::optional<std::string_view> name_argument(std::span<const Word> arguments, const Document& document) {
  if (arguments.size() != 2) return std::nullopt;
  return as_string(document.is(arguments[1], KindRow::is_name) ? slots_in(arguments[1])[0] : arguments[1]);
}

/// Returns the node around the one that a term stands for, or no_node.
NodeId parent_of(Word term, const Document& document) {
  const NodeId node = file_node_of(term, document);
  return node == no_node || node == 0 ? no_node : document.tree()[node].parent;
}

Word ancestors_of(Word term, Document& document) {
  if (file_node_of(term, document) == no_node) return detail::no_term;
  ListBuilder list(document.heap());
  for (NodeId node = parent_of(term, document); node != no_node;
       node = node == 0 ? no_node : document.tree()[node].parent)
    list.add(detail::retain(document.term_of(node)));
  return list.finish();
}

bool matches_regex(std::span<const Word> arguments, Document& document, PrintingStack& stack,
                   NameResources& resources) {
  const std::optional<std::string_view> expression = arguments.size() == 2 ? as_string(arguments[1]) : std::nullopt;
  if (!expression) throw Error(error(Code::failed, {}, "the regular expression of `matches` must be a string"));
  constexpr std::size_t max_cached = 1000;
  auto regex = resources.regexes.find(*expression);
  if (regex == resources.regexes.end()) {
    if (resources.regexes.size() == max_cached) resources.regexes.clear();
    regex = resources.regexes.try_emplace(std::string(*expression), std::string(*expression)).first;
  }
  const Word term = arguments[0];
  return (as_string(term) || document.kind_of(term) != nullptr) &&
         regex->second.is_found_in(text_of(term, document, stack));
}

/// The services that are about the variable of a name.
Word serve_variable(ServiceKind kind, std::span<const Word> arguments, Document& document) {
  const std::optional<Occurrence> own = occurrence_of(arguments[0], document);
  if (!own || own->variable == VariableId::none) return detail::no_term;
  const Scopes& scopes = document.scopes();
  const Variable& variable = scopes[own->variable];
  if (kind == ServiceKind::declaration) return term_of(scopes.declaration_of(own->variable), document);
  if (kind == ServiceKind::references) {
    ListBuilder list(document.heap());
    for (const Occurrence* each : scopes.occurrences_of(own->variable)) {
      if (each->node != own->node || each->range != own->range || each->role != own->role)
        list.add(term_of(*each, document));
    }
    return list.finish();
  }
  const std::optional<std::string_view> name = name_argument(arguments, document);
  const bool holds = kind == ServiceKind::is_local       ? scopes[variable.scope].is_local()
                     : kind == ServiceKind::is_parameter ? variable.is_parameter
                                                         : name && document.renames().add(own->variable, *name);
  return holds ? detail::retain(arguments[0]) : detail::no_term;
}

}  // namespace

std::optional<Service::Kind> name_service(std::string_view strategy) {
  static const std::map<std::string_view, ServiceKind> kinds = {{"declaration", ServiceKind::declaration},
                                                                {"references", ServiceKind::references},
                                                                {"qualified-name", ServiceKind::qualified_name},
                                                                {"is-local", ServiceKind::is_local},
                                                                {"is-parameter", ServiceKind::is_parameter},
                                                                {"fresh-name", ServiceKind::fresh_name},
                                                                {"rename", ServiceKind::rename},
                                                                {"parent", ServiceKind::parent},
                                                                {"ancestors", ServiceKind::ancestors},
                                                                {"matches", ServiceKind::matches},
                                                                {"gathered", ServiceKind::gathered}};
  const auto found = kinds.find(strategy);
  return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

Word serve_names(Service::Kind kind, std::span<const Word> arguments, Document& document, PrintingStack& stack,
                 NameResources& resources) {
  const Word term = arguments[0];
  switch (kind) {
    case ServiceKind::qualified_name: {
      const std::optional<Path> path = qualified_name(term, document);
      return path ? make_string(document.heap(), path_text(*path, document.language())) : detail::no_term;
    }
    case ServiceKind::fresh_name: {
      const std::optional<std::string_view> base = name_argument(arguments, document);
      if (!base || !is_valid_name(std::string(*base) + '2', document.language()) || base->empty())
        return detail::no_term;
      return make_string(document.heap(), document.fresh_names().next(*base));
    }
    case ServiceKind::parent: {
      const NodeId parent = parent_of(term, document);
      return parent != no_node ? detail::retain(document.term_of(parent)) : detail::no_term;
    }
    case ServiceKind::ancestors: return ancestors_of(term, document);
    case ServiceKind::matches:
      return matches_regex(arguments, document, stack, resources) ? detail::retain(term) : detail::no_term;
    case ServiceKind::gathered:
      if (!resources.gathered) {
        throw Error(error(Code::failed, {}, "`gathered` has no results here")
                        .note("it needs a strategy `gather` in the module, which must have ended on all files"));
      }
      return detail::retain(resources.gathered());
    default: return serve_variable(kind, arguments, document);
  }
}

}  // namespace pleach::internal::codemod
