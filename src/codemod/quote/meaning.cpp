#include "codemod/quote/meaning.hpp"

#include "codemod/names/chains.hpp"

namespace pleach::internal::codemod {
namespace {

/// A term taken apart at its dots.
struct Chain {
  Word head;                                   // What stands before the first dot. It need not be a name.
  std::vector<std::string_view> members = {};  // The last comes first.
  std::vector<Word> links = {};                // The term that ends with each member.
};

std::optional<std::string_view> name_text(Word term, const Document& document) {
  return document.is(term, KindRow::is_name) ? as_string(slots_in(term)[0]) : std::nullopt;
}

Chain chain_of(Word term, const Document& document) {
  constexpr std::size_t longest = 32;  // No import has so many segments.
  Chain chain{term};
  for (const Kind* kind = document.kind_of(term); kind != nullptr && chain.members.size() < longest;
       kind = document.kind_of(chain.head)) {
    const bool is_call = chain.head == term && is_java_call(*kind);
    if (kind->is(KindRow::is_leaf) || (!is_call && !is_member_access(*kind, document.language()))) break;
    std::vector<Word> parts = children_in(chain.head, document);
    if (is_call) {
      std::vector<Word> arguments;
      append_elements(slots_in(term).back(), arguments);
      parts.resize(parts.size() - arguments.size());
    }
    std::erase_if(parts, [&](Word each) {
      return as_string(each) == "." ||
             (is_call && document.kind_of(each) != nullptr && document.kind_of(each)->name == "type_arguments");
    });
    if (parts.size() < (is_call ? 1U : 2U) ||
        !std::all_of(parts.begin() + 1, parts.end(), [&](Word each) { return name_text(each, document).has_value(); }))
      break;
    for (std::size_t i = parts.size(); i-- > 1;) {
      chain.members.push_back(*name_text(parts[i], document));
      chain.links.push_back(chain.head);
    }
    chain.head = parts[0];
  }
  return chain;
}

const QuotedName* built_name(Word term, const Document& document) {
  const Origin origin = document.origin_of(term);
  return origin.instance != nullptr && origin.node != no_node ? origin.instance->reading->name_at(origin.node)
                                                              : nullptr;
}

/// Whether a quotation built this name after a dot.
bool is_quoted_member(Word term, const Document& document) {
  const Origin origin = document.origin_of(term);
  return origin.instance != nullptr && origin.node != no_node &&
         is_among(origin.tree->token(origin.node - 1), {".", "::"});
}

/// Returns the longest start of the chain that a quotation built as a name, and that no later rule has changed.
const QuotedName* built_start(const Chain& chain, const Document& document) {
  const std::optional<std::string_view> head = name_text(chain.head, document);
  for (std::size_t dropped = 0; head && dropped <= chain.links.size(); ++dropped) {
    const QuotedName* name = built_name(dropped < chain.links.size() ? chain.links[dropped] : chain.head, document);
    if (name != nullptr && name->spelling[0] == *head &&
        std::equal(name->spelling.begin() + 1, name->spelling.end(), chain.members.rbegin(),
                   chain.members.rend() - static_cast<std::ptrdiff_t>(dropped)))
      return name;
  }
  return nullptr;
}

/// Returns the full name of a chain whose start needs no look-up: a built name, or JavaScript's `require("m")`.
std::optional<Path> known_path(const Chain& chain, const Document& document) {
  std::optional<Path> path;
  auto member = chain.members.rbegin();
  if (const QuotedName* name = built_start(chain, document)) {
    path = name->meaning;
    member += std::ssize(name->spelling) - 1;
  } else if (const Origin origin = document.origin_of(chain.head);
             document.language().is_javascript() && origin.tree == &document.tree() &&
             document.tree().text_of(document.tree()[origin.node]).starts_with("require") &&
             chain.head == document.term_of(origin.node)) {
    if (const std::string* module = document.scopes().module_loaded_at(origin.node)) path = {*module};
  }
  if (path) path->insert(path->end(), member, chain.members.rend());
  return path;
}

}  // namespace

NodeId file_node_of(Word term, const Document& document) {
  const Origin origin = document.origin_of(term);
  if (origin.tree == &document.tree()) return origin.node;
  return origin.anchor == no_node && origin.instance != nullptr ? origin.instance->redex : origin.anchor;
}

std::optional<Occurrence> occurrence_of(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  const NodeId node = kind != nullptr && kind->is(KindRow::is_leaf) ? file_node_of(term, document) : no_node;
  const std::optional<std::string_view> text = node != no_node ? as_string(slots_in(term)[0]) : std::nullopt;
  if (!text) return std::nullopt;
  const Tree& tree = document.tree();
  const Scopes& scopes = document.scopes();
  if (document.origin_of(term).tree == &tree && *text == tree.text_of(tree[node])) {
    const Occurrence* own = kind == &tree.kind(node) || may_be_reference(*kind) ? scopes.occurrence_at(node) : nullptr;
    return own != nullptr ? std::optional(*own) : std::nullopt;
  }
  if (!may_be_reference(*kind) || built_name(term, document) != nullptr || is_quoted_member(term, document))
    return std::nullopt;
  const Spaces spaces = kind->name == "type_identifier" && !tree.language->is_named("go") ? Space::type : Space::any;
  Occurrence assumed{tree[node], *text, no_node, scopes.scope_of(node), spaces, Occurrence::Role::reference};
  assumed.variable = scopes.find(*text, assumed.scope, assumed.range.begin, spaces);
  return assumed;
}

const QuotedName* quoted_name_of(Word term, const Document& document) {
  const QuotedName* name = built_name(term, document);
  return name != nullptr && name == built_start(chain_of(term, document), document) ? name : nullptr;
}

bool denotes(Word term, const Path& path, const Document& document) {
  Chain chain = chain_of(term, document);
  if (!chain.members.empty() && chain.members[0] != path.back()) return false;
  if (const std::optional<Path> known = known_path(chain, document)) return known == path;
  const std::optional<Occurrence> head = occurrence_of(chain.head, document);
  std::ranges::reverse(chain.members);
  return head && head->role == Occurrence::Role::reference && !head->is_write &&
         document.scopes().denotes(*head, chain.members, path);
}

std::optional<Path> qualified_name(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr || is_java_call(*kind)) return std::nullopt;
  const Chain chain = chain_of(term, document);
  if (std::optional<Path> known = known_path(chain, document)) return known;
  const std::optional<Occurrence> head = occurrence_of(chain.head, document);
  const Path* start = head ? document.scopes().path_of(head->variable) : nullptr;
  if (start == nullptr) return std::nullopt;
  Path path = *start;
  path.insert(path.end(), chain.members.rbegin(), chain.members.rend());
  return path;
}

}  // namespace pleach::internal::codemod
