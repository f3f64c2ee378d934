#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

ConstructorSymbols::ConstructorSymbols(const Language& language, SymbolTable& symbols)
    : some(symbols.intern("Some", 1)), none(detail::constant(symbols.intern("None", 0))), table_(symbols) {
  for (const Kind& kind : language.kinds()) {
    symbols_.push_back(kind.constructor.empty() ? 0 : symbols.intern(kind.constructor, kind.arity()));
    if (kind.constructor.empty()) continue;
    kinds_.resize(symbols.size());
    kinds_[symbols_.back()] = static_cast<KindId>(symbols_.size() - 1);
  }
}

std::optional<KindId> ConstructorSymbols::kind_of(Word term) const {
  const std::optional<Application> root = as_application(term);
  return root && root->symbol < kinds_.size() ? kinds_[root->symbol] : std::nullopt;
}

Document::Document(Source source, const LazyScopes& scopes, const ConstructorSymbols& constructors, Heap& heap,
                   Budget& budget, const Deadline& deadline)
    : source_(std::move(source)),
      scopes_(scopes),
      tree_(scopes.tree()),
      constructors_(constructors),
      heap_(heap),
      budget_(budget),
      deadline_(deadline),
      line_end_(line_end_of(tree_.text)),
      terms_(tree_.nodes.size(), unconverted),
      renames_(scopes),
      fresh_names_(tree_) {
  heap.origins() = {};
  heap.origins().add_all(source_, tree_.nodes.size(),
                         [&](std::size_t id) { return std::pair(tree_.nodes[id].begin, tree_.nodes[id].size()); });
}

Document::~Document() {
  for (const Replaced& each : replaced_) detail::drop(heap_.cells(), each.term);
  budget_.refund(charged_);
}

Word Document::convert_tree(NodeId root) const {
  std::vector<NodeId> missing;
  for (NodeId id = root; id < tree_[root].next;) {
    if (terms_[id] != unconverted) {
      detail::retain(terms_[id]);  // For its new parent.
      id = tree_[id].next;
      continue;
    }
    if (tree_[id].slot != no_slot || id == root) missing.push_back(id);
    ++id;
  }
  // Children come after their parent, so going backwards converts them first.
  for (auto id = missing.rbegin(); id != missing.rend(); ++id) terms_[*id] = convert(*id);
  return roots_.emplace_back(heap_, terms_[root]).word();
}

Word Document::convert(NodeId id) const {
  const Kind& kind = tree_.kind(id);
  if (kind.is(KindRow::is_token)) return make_string(heap_, tree_.spelling(id));
  if (kind.is(KindRow::is_leaf)) return make_leaf(tree_[id].kind, tree_.text_of(tree_.range_of_leaf(id)), id + 1);
  return make_like(id, [&](NodeId child) { return terms_[child]; });
}

Word Document::make(KindId kind, std::span<const Word> arguments, std::uint32_t origin) const {
  const SymbolId symbol = constructors_.symbol(kind);
  if (arguments.empty()) return decorate(heap_, detail::constant(symbol), {.origin = origin});
  detail::Node* node = heap_.make_node(symbol, arguments.size() + 2);
  node->tag |= detail::decorated_flag;
  Word* slot = detail::slots_of(node);
  for (const Word argument : arguments) *slot++ = argument;
  slot[0] = empty_list;
  slot[1] = detail::integer(origin);
  return detail::word_of(node);
}

Word Document::make_leaf(KindId kind, std::string_view text, std::uint32_t origin) const {
  const Word string = make_string(heap_, text);
  return make(kind, {&string, 1}, origin);
}

Word Document::make_some(Word term) const {
  detail::Node* node = heap_.make_node(constructors_.some, 1);
  *detail::slots_of(node) = term;
  return detail::word_of(node);
}

Origin Document::origin_of(Word term) const {
  const std::uint32_t number = decoration_of(term).origin;
  if (number == 0) return {};
  if (number <= terms_.size()) return {&tree_, nullptr, number - 1, number - 1};
  const std::size_t index = number - terms_.size() - 1;
  return index < origins_.size() ? origins_[index] : Origin();
}

bool Document::is_empty_statement(Word term) const {
  const Origin origin = origin_of(term);
  return origin.tree != nullptr && origin.node != no_node && origin.tree->text_of((*origin.tree)[origin.node]) == ";";
}

Instance& Document::add_instance(const Reading& reading) {
  charge(2 * sizeof(Instance));
  return instances_.emplace_back(Instance{&reading});
}

const Replaced* Document::replacing(Word term, bool is_run) {
  Origin first = origin_of(term);
  if (first.replaced != nullptr) return first.replaced;
  Origin last = first;
  if (is_run && is_cons(term)) {
    first = origin_of(detail::field(term, 0));
    for (const Word each : Elements(term)) last = origin_of(each);
  }
  const NodeId from = first.replaced != nullptr ? first.replaced->first : first.anchor;
  const NodeId to = last.replaced != nullptr ? last.replaced->last : last.anchor;
  if (from == no_node || to == no_node || from > to || tree_[from].parent != tree_[to].parent) return nullptr;
  charge(2 * sizeof(Replaced));
  return &replaced_.emplace_back(Replaced{detail::retain(term), from, to});
}

const Replaced* Document::replacing_with_loss(Word term, bool is_run, std::string loss) {
  const Replaced* plain = replacing(term, is_run);
  if (plain == nullptr) return nullptr;
  charge(2 * sizeof(Replaced));
  return &replaced_.emplace_back(Replaced{detail::retain(plain->term), plain->first, plain->last, std::move(loss)});
}

/// Registers an origin and returns its number. In messages, a term with this origin has the position of the file's node
/// `origin.anchor`.
std::uint32_t Document::add_origin(const Origin& origin) {
  charge(2 * sizeof(Origin));
  const Range range = origin.anchor != no_node ? Range(tree_[origin.anchor]) : Range();
  const std::uint32_t number = heap_.origins().add(source_, range.begin, range.size());
  origins_.resize(number - terms_.size() - 1);
  origins_.push_back(origin);
  return number;
}

void Document::charge(std::size_t bytes) {
  charged_ += bytes;
  budget_.charge(bytes);
}

std::vector<Word> children_in(Word node, const Document& document) {
  std::vector<Word> children;
  for (const Word slot : slots_in(node)) {
    if (detail::has_symbol(slot, document.constructors().some)) {
      append_elements(detail::field(slot, 0), children);
    } else if (unboxed(slot) != document.constructors().none) {
      append_elements(slot, children);
    }
  }
  return children;
}

void append_elements(Word term, std::vector<Word>& elements) {
  if (!is_list(term)) return elements.push_back(term);
  std::vector<Word> outer;
  for (Word rest = term;;) {
    if (is_cons(rest)) {
      const Word head = detail::field(rest, 0);
      rest = detail::field(rest, 1);
      is_list(head) ? outer.push_back(std::exchange(rest, head)) : elements.push_back(head);
    } else if (outer.empty()) {
      return;
    } else {
      rest = outer.back();
      outer.pop_back();
    }
  }
}

}  // namespace pleach::internal::codemod
