// Finds a term among the strings, reals and wide integers of the program's text, so that a choice between many of them
// takes one lookup.
#include <algorithm>
#include <array>

#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

class Literals : public State {
 public:
  static constexpr Part part = Part::literals;

  explicit Literals(Host& host) {
    const std::vector<Literal>& literals = host.context().program().literals;
    for (std::int64_t index = 0; index < std::ssize(literals); ++index) {
      std::visit([&](const auto& value) { add(value, index); }, literals[static_cast<std::size_t>(index)]);
    }
  }

  [[nodiscard]] std::int64_t index_of(Word leaf) const {
    if (!is_raw(leaf) || bytes_of(leaf).size() > longest_) return -1;
    const auto& indices = by_symbol_[detail::symbol_of(leaf)];
    const auto found = indices.find(bytes_of(leaf));
    return found == indices.end() ? -1 : found->second;
  }

 private:
  void add(const std::string& text, std::int64_t index) {
    by_symbol_[builtin::string].emplace(text, index);
    longest_ = std::max(longest_, text.size());
  }

  template <typename Number>
  void add(const Number& number, std::int64_t index) {
    const std::string_view bytes(reinterpret_cast<const char*>(&number), sizeof number);
    by_symbol_[std::is_same_v<Number, double> ? builtin::real : builtin::integer].emplace(bytes, index);
  }

  using Indices = boost::unordered_flat_map<std::string_view, std::int64_t, std::hash<std::string_view>>;

  std::array<Indices, builtin::integer + 1> by_symbol_;  // The keys are views of the program's literals.
  std::size_t longest_ = sizeof(Word);
};

/// The index of `term` among the program's literals, or -1.
Word literal_index(Host& host, Word term) { return detail::integer(host.state<Literals>().index_of(unboxed(term))); }

Word string_key(Host& /*host*/, Word term) { return detail::string_key_of(term); }

constexpr std::array literal_listing = {
    primitive<string_key>("string_key", Effects::none, Role::compiler_only),
    primitive<literal_index>("literal_index", Effects::none, Role::compiler_only),
};

}  // namespace

std::span<const Primitive> literal_primitives() { return literal_listing; }

}  // namespace pleach::internal::primitives
