#include "primitives/tables_snapshot.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <set>

namespace pleach::internal::primitives {
namespace {

using detail::no_term;

/// A function object that calls the primitive `name`, which it looks up only once.
class Operation {
 public:
  Operation(Host& host, std::string_view name) : host_(host), primitive_(*find_primitive(name)) {}

  /// Returns nothing if the primitive fails.
  std::optional<Term> operator()(std::initializer_list<Word> arguments) const {
    const Word result = primitive_.run(host_, arguments.begin());
    return result == no_term ? std::nullopt : std::optional(Term(host_.heap(), result));
  }

 private:
  Host& host_;
  const Primitive& primitive_;
};

/// A temporary key, inserted to read or advance a table's next index. No program can write this term.
constexpr Word spare_key = detail::constant(builtin::box);

/// Searches the terms in `waiting`, and calls `visit` on each slot that holds an integer too wide for an immediate,
/// since that may be a table's handle. `visit` may add more terms to `waiting`. A shared node is searched once.
template <typename Visit>
void for_each_wide_integer(std::vector<Word>& waiting, const Visit& visit) {
  boost::unordered_flat_set<Word> seen;
  while (!waiting.empty()) {
    const Word term = waiting.back();
    waiting.pop_back();
    if (!detail::is_node(term) || is_raw(term) || (!detail::is_unshared(term) && !seen.insert(term).second)) continue;
    for (Word& slot : std::span(detail::slots_of(detail::node_of(term)), detail::slot_count(detail::node_of(term)))) {
      is_raw(slot) && as_integer(slot) ? visit(slot) : waiting.push_back(slot);
    }
  }
}

}  // namespace

TablesSnapshot::TablesSnapshot(Host& host, Word roots, ListBuilder& terms) {
  const Operation keys_of(host, "table_keys");
  const Operation values_of(host, "table_values");
  const Operation index_of(host, "table_index");
  const Operation put(host, "table_put");
  std::set<std::int64_t> seen;
  std::vector<Term> columns;
  std::vector waiting{roots};
  const auto save = [&](Word handle) {
    const std::optional<Term> keys = seen.insert(*as_integer(handle)).second ? keys_of({handle}) : std::nullopt;
    if (!keys) return;
    const Term values = *values_of({handle});
    Table& table = tables_.emplace_back(Table{*as_integer(handle), {}, 0});
    Children rest(values.word());
    for (const Word key : Elements(keys->word())) {
      table.indexes.push_back(*as_integer(index_of({handle, key})->word()));
      terms.add(detail::retain(key));
      terms.add(detail::retain(rest.take()));
    }
    put({handle, spare_key, empty_list});
    table.next_index = *as_integer(index_of({handle, spare_key})->word());
    for (const Term& column : {*keys, values}) waiting.push_back(columns.emplace_back(column).word());
  };
  save(Operation(host, "table_registry")({})->word());
  for_each_wide_integer(waiting, save);
}

void TablesSnapshot::restore(Host& host, Word copy, Children terms) const {
  const Operation create(host, "table_new");
  const Operation put(host, "table_put");
  const Operation remove(host, "table_remove");
  std::map<std::int64_t, Term> handles;
  for (const Table& table : tables_) {
    handles.emplace(table.handle, *(handles.empty() ? Operation(host, "table_registry") : create)({}));
  }
  std::vector waiting{copy};
  for_each_wide_integer(waiting, [&](Word& slot) {
    const auto found = handles.find(*as_integer(slot));
    if (found != handles.end()) detail::drop(host.context(), std::exchange(slot, detail::retain(found->second.word())));
  });

  for (const Table& table : tables_) {
    const Word handle = handles.at(table.handle).word();
    // An indexed set never reuses the index of a removed key, so the gaps in the indexes are recreated.
    std::int64_t next = 0;
    const auto skip_to = [&](std::int64_t index) {
      for (; next < index; ++next) {
        put({handle, spare_key, empty_list});
        remove({handle, spare_key});
      }
    };
    for (const std::int64_t index : table.indexes) {
      skip_to(index);
      const Word key = terms.take();
      put({handle, key, terms.take()});
      ++next;
    }
    skip_to(table.next_index);
  }
}

}  // namespace pleach::internal::primitives
