#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

std::string not_one_node(std::size_t count) {
  return formatted("the rules put {} where exactly one node must stand",
                   count == 0 ? "nothing" : counted(count, "node"));
}

/// This checks the deadline too, because a small term with shared subterms can be exponentially large as a tree.
void ResultWalker::check_limits() {
  if (++steps_ % 4096 == 0) document_.deadline().check();
  if (stack_.extend(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)))) return;
  throw Error(error(Code::memory_limit, {}, "the result is nested too deeply to print"));
}

bool ResultWalker::is_untouched(Word term) const {
  const std::uint32_t number = decoration_of(term).origin;
  return number != 0 && number <= document_.tree().nodes.size() && term == document_.term_of(number - 1);
}

std::string_view ResultWalker::name(Word term) const {
  const Kind* kind = document_.kind_of(term);
  return kind != nullptr ? kind->name : "";
}

NodeId ResultWalker::source_node(Word term, const Origin& origin) const {
  const bool has_text = origin.tree != nullptr && origin.node != no_node &&
                        document_.constructors().kind_of(term) == (*origin.tree)[origin.node].kind;
  return has_text ? origin.node : no_node;
}

Range ResultWalker::narrowed(Range place, Word term) const {
  const NodeId anchor = document_.origin_of(term).anchor;
  return anchor != no_node && place.contains(document_.tree()[anchor]) ? Range(document_.tree()[anchor]) : place;
}

void ResultWalker::flatten(Word value, std::vector<Word>& elements) {
  check_limits();
  if (is_list(value) || detail::has_symbol(value, document_.constructors().some)) {
    for (const Word each : children_of(value)) flatten(each, elements);
    return;
  }
  if (unboxed(value) == document_.constructors().none) return;
  if (document_.is(value, KindRow::is_expression_statement) && !is_untouched(value) &&
      !document_.is_empty_statement(value)) {
    const std::size_t first = elements.size();
    for (const Word slot : slots_in(value)) flatten(slot, elements);
    const auto is_statement = [&](Word each) {
      return document_.is(each, KindRow::is_statement | KindRow::is_block) &&
             !document_.is(each, KindRow::is_expression);
    };
    if (elements.size() == first || std::ranges::any_of(std::span(elements).subspan(first), is_statement)) return;
    elements.resize(first);
  }
  elements.push_back(value);
}

std::vector<Word> ResultWalker::flattened(Word value) {
  std::vector<Word> elements;
  flatten(value, elements);
  return elements;
}

std::vector<Part> ResultWalker::parts_of(Word node) {
  const Kind* kind = document_.kind_of(node);
  if (kind == nullptr || kind->is(KindRow::is_leaf)) return {};
  std::vector<Part> parts;
  std::vector<Word> elements;
  int slot = 0;
  for (const Word value : slots_in(node)) {
    elements.clear();
    flatten(value, elements);
    for (const Word each : elements) parts.push_back({slot, each});
    ++slot;
  }
  return parts;
}

std::string_view ResultWalker::operator_token_of(std::span<const Part> parts) {
  for (const Part& part : parts) {
    if (const auto text = as_string(part.term)) return *text;
  }
  return {};
}

const Operator* ResultWalker::operator_of(const Kind& kind, std::span<const Part> parts) {
  return kind.operators.empty()
             ? nullptr
             : &kind.operator_for(operator_token_of(parts), !parts.empty() && !as_string(parts[0].term));
}

std::vector<Word> ResultWalker::children_of(Word term) {
  std::vector<Word> children;
  if (is_list(term)) {
    for (const Word each : Elements(term)) children.push_back(each);
  } else if (const std::optional<Application> node = as_application(term)) {
    children.assign(node->arguments.begin(), node->arguments.end());
  }
  return children;
}

Word ResultWalker::with_children(Word term, std::span<const Word> children) {
  Word plain = 0;
  if (is_list(term)) {
    plain = list(children);
  } else {
    for (const Word each : children) detail::retain(each);
    plain = hold(
        make_application(document_.heap(), document_.constructors().table(), as_application(term)->symbol, children));
  }
  return hold(decorate(document_.heap(), plain, decoration_of(term)));
}

Word ResultWalker::node(std::string_view kind, std::initializer_list<Word> slots) {
  for (const Word each : slots) detail::retain(each);
  return hold(document_.make(document_.language().find(kind, false), slots, document_.add_origin({})));
}

Word ResultWalker::list(std::span<const Word> elements) {
  ListBuilder builder(document_.heap());
  for (const Word each : elements) builder.add(detail::retain(each));
  return hold(builder.finish());
}

Word ResultWalker::copy(Word term) {
  const std::uint32_t origin = decoration_of(term).origin;
  return hold(decorate(document_.heap(), term, {.origin = origin != 0 ? origin : document_.add_origin({})}));
}

Word ResultWalker::in_place_of(Word other, Word term) {
  Origin origin = document_.origin_of(term);
  origin.anchor = document_.origin_of(other).anchor;
  return hold(decorate(document_.heap(), term, {.origin = document_.add_origin(origin)}));
}

}  // namespace pleach::internal::codemod
