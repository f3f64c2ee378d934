#include "codemod/rules/services.hpp"

#include <algorithm>
#include <cstring>

#include "codemod/check/misparse.hpp"
#include "codemod/quote/match.hpp"
#include "codemod/terms/roles.hpp"

namespace pleach::internal::codemod {
namespace {

// Data that the rules only pass along is packed into a string term, which costs one allocation and is freed like any
// term.

template <typename Item>
Word packed(Heap& heap, const std::vector<Item>& items) {
  return make_string(heap, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

template <typename Item>
std::vector<Item> unpacked(Word term) {
  const std::string_view bytes = as_string(term).value_or("");
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
  return items;
}

}  // namespace

Word ServiceHandler::serve(std::size_t index, Word list) {
  if (index >= services_.all.size()) return detail::no_term;
  arguments_.clear();
  for (const Word each : Elements(list)) arguments_.push_back(each);
  const Service& service = services_.all[index];
  const Word term = arguments_[0];
  const auto test = [&](bool holds) { return holds ? detail::retain(term) : detail::no_term; };
  switch (service.kind) {
    case Service::Kind::match: return match(service);
    case Service::Kind::build: return build(service);
    case Service::Kind::source_text: return make_string(document_.heap(), text_of(term, document_, stack_));
    case Service::Kind::is_expression: return test(is_value(term, document_));
    case Service::Kind::is_statement: return test(is_statement(term, document_));
    case Service::Kind::report: return test(report(term, term) != nullptr);
  }
  return detail::no_term;
}

Word ServiceHandler::match(const Service& service) {
  const Quotation& quotation = *service.quoted.quotation;
  const bool continues = arguments_.size() > 1 && is_cons(arguments_[1]);
  const auto after = unpacked<std::uint32_t>(continues ? detail::field(arguments_[1], 0) : empty_list);
  std::optional<Solution> solution =
      codemod::match(quotation, arguments_[0], document_, service.is_window, continues ? &after : nullptr);
  if (!solution) return detail::no_term;
  if (Match* found = service.reports ? report(solution->first, solution->last) : nullptr) {
    for (std::size_t i = 0; i < quotation.variables.size(); ++i) {
      found->captures.emplace_back(quotation.variables[i].name, text_of(solution->values[i].word(), document_, stack_));
    }
  }
  ListBuilder list(document_.heap());
  list.add(packed(document_.heap(), solution->choices));
  ListBuilder left_side(document_.heap());
  left_side.add(packed(document_.heap(), solution->groups));
  list.add(left_side.finish(solution->run ? solution->run->release() : empty_list));
  for (Term& value : solution->values) list.add(value.release());
  return list.finish();
}

Word ServiceHandler::build(const Service& service) {
  if (arguments_.size() != 2 + service.quoted.quotation->variables.size()) return detail::no_term;
  std::vector<ListId> groups = unpacked<ListId>(is_cons(arguments_[1]) ? detail::field(arguments_[1], 0) : empty_list);
  const Word run = is_cons(arguments_[1]) ? detail::field(arguments_[1], 1) : empty_list;
  const Tree& tree = document_.tree();
  for (ListId& each : groups) {
    if (each.owner >= tree.nodes.size() || static_cast<std::size_t>(each.slot) >= tree.kind(each.owner).slots.size())
      each = {};
  }
  const auto text = [&](Word term) { return text_of(term, document_, stack_); };
  return codemod::build(service.quoted, {arguments_[0], run, std::span(arguments_).subspan(2), groups, text},
                        document_);
}

/// Records a result of the search. Returns null, and records nothing, if the terms have no reliable position in the
/// file or if the range repeats that of the previous result.
Match* ServiceHandler::report(Word first, Word last) {
  const NodeId from = document_.origin_of(first).anchor;
  const NodeId to = document_.origin_of(last).anchor;
  if (from == no_node || to == no_node) return nullptr;
  if (may_be_misgrouped(document_.tree(), from)) return nullptr;
  const Range range{document_.tree()[from].begin, document_.tree()[to].end};
  if (range.begin > range.end || (!matches_.empty() && matches_.back().range == range)) return nullptr;
  return &matches_.emplace_back(Match{range});
}

std::vector<Match> ServiceHandler::take_matches() {
  std::ranges::stable_sort(matches_, {},
                           [](const Match& each) { return std::pair(each.range.begin, ~each.range.end); });
  const auto is_same = [](const Match& one, const Match& other) { return one.range == other.range; };
  matches_.erase(std::unique(matches_.begin(), matches_.end(), is_same), matches_.end());
  return std::move(matches_);
}

}  // namespace pleach::internal::codemod
