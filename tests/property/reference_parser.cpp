#include "reference_parser.hpp"

#include "formats/aterm.hpp"
#include "support/format.hpp"

namespace pleach::internal::test {
namespace {

/// `parts` has a comma before each term.
std::string term_by(const sdf::Production& production, const std::string& parts) {
  using Role = sdf::Production::Role;
  std::string terms = parts.empty() ? "" : parts.substr(1);
  if (production.is_injection() || production.role == Role::full_list) return terms;
  if (production.role < Role::empty_list) return production.constructor + '(' + terms + ')';
  if (production.role != Role::next_element) return '[' + terms + ']';
  // The first term is the list so far. It ends at its matching bracket, since no string in these tests has a bracket.
  std::size_t end = 0;
  for (int depth = 0; (depth += (terms[end] == '[') - (terms[end] == ']')) > 0;) ++end;
  return terms.erase(end, 1) + ']';
}

}  // namespace

std::optional<ReferenceParser::Readings> ReferenceParser::readings() {
  Goal whole{grammar_.start, 0, text_.size()};
  for (const sdf::ProductionId id : grammar_[grammar_.start].productions) {
    if (std::ranges::count(grammar_.declared_starts, id) == 0) whole.root.insert(id);
  }
  try {
    return solve(whole);
  } catch (const GiveUp&) {
    return std::nullopt;
  }
}

const ReferenceParser::Readings& ReferenceParser::solve(const Goal& goal) {
  const auto [entry, is_new] = known_.try_emplace(goal);
  if (!is_new && !entry->second) throw GiveUp();
  if (!is_new) return *entry->second;
  const sdf::Symbol& symbol = grammar_[goal.symbol];
  const std::string text = text_.substr(goal.begin, goal.end - goal.begin);
  if (!symbol.may_end_at(text_, goal.end)) return entry->second.emplace();
  Readings found = by_productions(goal);
  if ((symbol.form == sdf::Form::literal && text == symbol.text) ||
      (symbol.form == sdf::Form::caseless_literal && lower_case(text) == lower_case(symbol.text))) {
    found = {""};
  }
  if (text.size() == 1 && symbol.characters.contains(static_cast<char32_t>(text[0]))) found = {std::to_string(text[0])};
  if (!found.empty() && symbol.yield == sdf::Yield::text) found = {quoted_string(text)};
  if (!found.empty() && !symbol.has_term()) found = {""};
  return entry->second.emplace(std::move(found));
}

ReferenceParser::Readings ReferenceParser::by_productions(const Goal& goal) {
  std::map<sdf::Preference, Readings> by_preference;
  for (const sdf::ProductionId id : grammar_[goal.symbol].productions) {
    const sdf::Production& production = grammar_[id];
    if (production.is_reject && !rest_of(production, 0, goal.begin, {goal.symbol, goal.begin, goal.end}).empty())
      return {};
    if (production.is_reject || goal.root.contains(id) || goal.left_edge.contains(id) || goal.right_edge.contains(id))
      continue;
    for (const std::string& parts : rest_of(production, 0, goal.begin, goal))
      by_preference[production.preference].insert(
          grammar_[goal.symbol].yield == sdf::Yield::tree ? term_by(production, parts) : "");
  }
  return by_preference.empty() ? Readings() : by_preference.rbegin()->second;
}

ReferenceParser::Readings ReferenceParser::rest_of(const sdf::Production& production, std::size_t index, std::size_t at,
                                                   const Goal& goal) {
  const std::span symbols(production.symbols);
  if (index == symbols.size()) return at == goal.end ? Readings{""} : Readings();
  const auto is_child = [&](sdf::SymbolId id) { return grammar_[id].yield != sdf::Yield::layout; };
  const auto needs_text = [&](sdf::SymbolId id) { return !grammar_[id].is_nullable; };
  Goal child{symbols[index], at, at};
  if (is_child(symbols[index])) {
    const sdf::Bars& bars =
        production.bars[static_cast<std::size_t>(std::ranges::count_if(symbols.first(index), is_child))];
    child.root.insert(bars.root.begin(), bars.root.end());
    child.left_edge.insert(bars.left_edge.begin(), bars.left_edge.end());
    child.right_edge.insert(bars.right_edge.begin(), bars.right_edge.end());
  }
  if (index == 0) child.left_edge.insert(goal.left_edge.begin(), goal.left_edge.end());
  if (index + 1 == symbols.size()) child.right_edge.insert(goal.right_edge.begin(), goal.right_edge.end());

  Readings found;
  const auto needed_later = static_cast<std::size_t>(std::ranges::count_if(symbols.subspan(index + 1), needs_text));
  for (child.end = index + 1 == symbols.size() ? goal.end : at; child.end + needed_later <= goal.end; ++child.end) {
    if (child.end == at && needs_text(child.symbol)) continue;
    const Readings& terms = solve(child);
    if (terms.empty()) continue;
    for (const std::string& later : rest_of(production, index + 1, child.end, goal)) {
      for (const std::string& term : terms)
        found.insert(grammar_[child.symbol].has_term() ? (',' + term).append(later) : later);
      if (found.size() > 500) throw GiveUp();
    }
  }
  return found;
}

}  // namespace pleach::internal::test
