#include "codemod/prepare/places.hpp"

#include <map>
#include <mutex>

#include "codemod/prepare/conditions/conditions.hpp"

namespace pleach::internal::codemod {
namespace {

bool admits_token(const std::vector<std::string_view>& tokens, std::string_view op) {
  return tokens.empty() || std::ranges::find(tokens, op) != tokens.end();
}

Restriction read_restriction(const Table::Place& row, const Language& language) {
  Restriction restriction{.reach = row.reach,
                          .condition = row.condition.empty() ? nullptr : conditions::named(row.condition),
                          .brackets = row.brackets};
  for (const std::string_view kind : row.kinds) {
    const std::vector<std::string_view> words = words_of(kind);
    restriction.subjects.push_back({language.find(words[0], false), {words.begin() + 1, words.end()}});
  }
  for (const std::string_view kind : row.through) restriction.through.push_back(language.find(kind, false));
  return restriction;
}

}  // namespace

bool Restriction::concerns(KindId kind, const Kind& facts, std::string_view op) const {
  if (subjects.empty()) return facts.is(KindRow::is_expression);
  return std::ranges::any_of(subjects,
                             [&](const Subject& each) { return each.kind == kind && admits_token(each.tokens, op); });
}

bool Place::holds(const Position& position) const {
  const bool is_there = part == Part::any || (part == Part::slot && slot == position.slot) ||
                        (part == Part::first && position.is_first) || (part == Part::last && position.is_last);
  return is_there && admits_token(tokens, position.parent_token);
}

Places::Places(const Language& language) : by_parent_(language.kinds().size()) {
  for (const Table::Place& row : language.table().places) {
    const Restriction* restriction =
        row.level == no_level ? &restrictions_.emplace_back(read_restriction(row, language)) : nullptr;
    for (const std::string_view text : row.in) {
      const std::vector<std::string_view> words = words_of(text);
      const std::size_t dot = std::min(words[0].find('.'), words[0].size());
      // A language's table may name kinds that its grammar lacks, since C's table inherits from that of C++.
      if (!language.has(words[0].substr(0, dot))) continue;
      const KindId kind = language.find(words[0].substr(0, dot), false);
      const std::string_view field = words[0].substr(std::min(dot + 1, words[0].size()));
      const Place::Part part = field.empty()      ? Place::Part::any
                               : field == "first" ? Place::Part::first
                               : field == "last"  ? Place::Part::last
                                                  : Place::Part::slot;
      const std::int8_t slot =
          part == Place::Part::slot ? language[kind].slot_of_field[language.find_field(field)] : no_slot;
      by_parent_[kind].push_back({part, slot, {words.begin() + 1, words.end()}, row.level, restriction});
    }
  }
}

const Places& places_of(const Language& language) {
  static std::mutex mutex;
  static std::map<const Language*, Places> made;
  const std::scoped_lock lock(mutex);
  return made.try_emplace(&language, language).first->second;
}

}  // namespace pleach::internal::codemod
