#include "mutation.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "../property/random_rules.hpp"
#include "../property/random_strategies.hpp"
#include "targets.hpp"

namespace pleach::internal::fuzz {
namespace {

using Parts = std::vector<std::string_view>;

/// Words, and with `takes_groups` also each bracketed group with the word before it.
Parts terms_in(std::string_view text, bool takes_groups) {
  Parts parts;
  std::vector<std::size_t> open;
  std::size_t word = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-') continue;
    const bool opens = c == '(' || c == '[' || c == '{';
    if (word < at && !(opens && takes_groups)) parts.push_back(text.substr(word, at - word));
    if (opens) open.push_back(word);
    if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
      if (takes_groups) parts.push_back(text.substr(open.back(), at + 1 - open.back()));
      open.pop_back();
    }
    word = at + 1;
  }
  return parts;
}

Parts lines_in(std::string_view text) {
  Parts parts;
  for (; !text.empty(); text.remove_prefix(parts.back().size())) {
    parts.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  }
  return parts;
}

}  // namespace

std::string with_part_moved(std::string text, std::minstd_rand& random) {
  const bool by_lines = random() % 4 == 0;
  const Parts parts = by_lines ? lines_in(text) : terms_in(text, random() % 3 != 0);
  if (parts.empty()) return text;
  const std::size_t index = random() % parts.size();
  const std::string_view old = parts[index];
  // A neighbour has the same variables in scope.
  const std::size_t other = random() % 2 == 0 ? random() : index + parts.size() * 8 + random() % 16 - 8;
  std::string fresh(parts[other % parts.size()]);
  if (by_lines) fresh = random() % 2 == 0 ? fresh.append(old) : "";
  return text.replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), fresh);
}

std::string random_program(std::minstd_rand& random) {
  constexpr std::size_t terms = 12;
  const auto seed = static_cast<unsigned>(random() % 1'000'000);
  std::string text;
  if (random() % 3 == 0) {
    const random_strategies::Sample sample = random_strategies::generate(seed);
    text = sample.text + std::string(divider);
    for (std::size_t i = 0; i < terms; ++i) text += sample.cases[random() % sample.cases.size()].input + "\n";
  } else {
    const auto dialect = static_cast<random_rules::Dialect>(random() % 3);
    const random_rules::System system = random_rules::generate(seed, dialect);
    text = program_text({system}, dialect) + std::string(divider);
    for (std::size_t i = 0; i < terms; ++i)
      text += naive::text(system.subjects[random() % system.subjects.size()]) + "\n";
  }
  return text;
}

}  // namespace pleach::internal::fuzz
