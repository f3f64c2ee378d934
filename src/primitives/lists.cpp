// Primitives for the most used operations on lists, and for those that treat lists as sets and need hashing for speed.
#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "primitives/keys.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

/// In a set of up to this many terms, comparing a term with each member is faster than hashing it.
constexpr std::size_t few = 8;

/// A set of borrowed terms.
class TermSet {
 public:
  explicit TermSet(Host& host) : host_(host) {}

  [[nodiscard]] bool contains(Word term) {
    const auto is_term = [&](Word member) { return host_.equal(member, term); };
    return many_ ? many_->contains(key(term)) : std::ranges::any_of(few_, is_term);
  }

  /// Adds `term` to the set. Returns false if it was there already.
  bool insert(Word term) {
    if (!many_ && few_.size() == few) {
      many_.emplace(2 * few, KeyHash(), KeyEqual{&host_});
      for (const Word member : few_) many_->insert(key(member));
    }
    if (many_) return many_->insert(key(term)).second;
    if (contains(term)) return false;
    few_.push_back(term);
    return true;
  }

  void insert_each(Word list) {
    for (const Word element : Elements(list)) insert(element);
  }

 private:
  [[nodiscard]] Key key(Word term) { return host_.state<Keys>().of(term); }

  Host& host_;
  boost::container::static_vector<Word, few> few_;
  std::optional<boost::unordered_flat_set<Key, KeyHash, KeyEqual>> many_;
};

bool is_short(Word list) {
  for (std::size_t i = 0; i < few && is_cons(list); ++i) list = detail::field(list, 1);
  return !is_cons(list);
}

/// Returns `search(is_term)`, where `is_term(other)` tests whether `other` equals `term`. For an immediate or a short
/// string, that rules out nearly all others with one comparison.
template <typename Search>
auto search_for(Host& host, Word term, const Search& search) {
  if (!detail::is_node(term))
    return search([&](Word other) { return unboxed(other) == term && host.equal(other, term); });
  const Word key = detail::string_key_of(term);
  return search([&](Word other) { return detail::string_key_of(other) == key && host.equal(other, term); });
}

[[gnu::flatten]] bool has_element(Host& host, Word list, Word term) {
  return search_for(host, term, [&](const auto& is_term) {
    for (const Word element : Elements(list)) {
      if (is_term(element)) return true;
    }
    return false;
  });
}

template <typename Predicate>
Word select(Host& host, Word list, const Predicate& is_wanted) {
  ListBuilder selected(host.heap());
  for (const Word element : Elements(list)) {
    if (is_wanted(element)) selected.add(retain(element));
  }
  return selected.finish();
}

Word check_list(Host& /*host*/, Word term) { return is_list(term) ? retain(term) : no_term; }

Word check_element(Host& host, Word term, Word list) { return has_element(host, list, term) ? retain(list) : no_term; }

/// Returns the suffix of `list` that starts with the first pair `(key, _)`, or else the end of the list.
[[gnu::flatten]] Word from_key(Host& host, Word key, Word list) {
  const auto is_pair = [&](Word node) {
    const Symbol& symbol = host.symbols()[detail::symbol_of(node)];
    return symbol.arity == 2 && symbol.name.empty();
  };
  return search_for(host, key, [&](const auto& is_key) {
    for (; is_cons(list); list = detail::field(list, 1)) {
      const Word element = detail::field(list, 0);
      if (detail::is_node(element) && is_pair(element) && is_key(detail::field(element, 0))) break;
    }
    return retain(list);
  });
}

Word length(Host& /*host*/, Word list) {
  if (!is_list(list)) return no_term;
  std::int64_t count = 0;
  for (; is_cons(list); list = detail::field(list, 1)) ++count;
  return detail::integer(count);
}

Word reverse(Host& host, Word list) {
  if (!is_list(list)) return no_term;
  Word reversed = empty_list;
  for (const Word element : Elements(list)) {
    reversed = detail::build(host.context(), builtin::cons, retain(element), reversed);
  }
  return reversed;
}

/// Concatenates a list of lists. The last one is shared with the result, not copied.
[[gnu::flatten]] Word concat(Host& host, Word lists) {
  if (!is_list(lists)) return no_term;
  ListBuilder all(host.heap());
  Word last = empty_list;
  for (const Word list : Elements(lists)) {
    if (!is_list(list)) return no_term;
    host.poll();
    for (const Word element : Elements(std::exchange(last, list))) all.add(retain(element));
  }
  return all.finish(retain(last));
}

/// Removes duplicates, keeping the first occurrence of each element.
Word distinct(Host& host, Word list) {
  if (!is_list(list)) return no_term;
  TermSet seen(host);
  return select(host, list, [&](Word element) { return seen.insert(element); });
}

/// Returns the elements of `list` that are in `others` or, if `is_in` is false, those that are not.
template <bool is_in>
Word select_by_membership(Host& host, Word list, Word others) {
  if (!is_list(list) || !is_list(others)) return no_term;
  if (is_short(list) || is_short(others)) {
    return select(host, list, [&](Word element) { return has_element(host, others, element) == is_in; });
  }
  TermSet members(host);
  members.insert_each(others);
  return select(host, list, [&](Word element) { return members.contains(element) == is_in; });
}

/// Concatenates the lists, leaving out each element that also occurs in a later list.
Word unions(Host& host, Word lists) {
  if (!is_list(lists)) return no_term;
  const Term last_first(host.heap(), reverse(host, lists));
  Term result(host.heap(), empty_list);
  TermSet later(host);
  std::vector<Word> own;
  for (const Word list : Elements(last_first.word())) {
    if (!is_list(list)) return no_term;
    own.clear();
    for (const Word element : Elements(list)) {
      if (!later.contains(element)) own.push_back(element);
    }
    for (; !own.empty(); own.pop_back()) {
      later.insert(own.back());
      result = Term(host.heap(), detail::build(host.context(), builtin::cons, retain(own.back()), result.release()));
    }
  }
  return result.release();
}

constexpr std::array list_listing = {
    primitive<check_list>("is_list", Effects::none, Role::tests_argument),
    primitive<check_element>("has_element", Effects::errors),
    primitive<from_key>("from_key", Effects::errors),
    primitive<length>("length", Effects::errors),
    primitive<length>("SSL_get_list_length", Effects::errors),
    primitive<reverse>("reverse", Effects::errors),
    primitive<concat>("concat", Effects::errors),
    primitive<distinct>("distinct", Effects::errors),
    primitive<select_by_membership<false>>("difference", Effects::errors),
    primitive<select_by_membership<true>>("intersection", Effects::errors),
    primitive<unions>("unions", Effects::errors),
};

}  // namespace

std::span<const Primitive> list_primitives() { return list_listing; }

}  // namespace pleach::internal::primitives
