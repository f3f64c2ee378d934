// Fresh names: strings that equal no string or constructor name that the program has met.
#include <array>
#include <charconv>

#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

class Names : public State {
 public:
  static constexpr Part part = Part::names;

  explicit Names(Host& host) : host_(host) {}

  [[nodiscard]] std::function<void(Host&)> restorer() const override {
    return [letter = letter_](Host& host) { host.state<Names>().letter_ = letter; };
  }

  /// Returns the next of a_0, b_0, ... z_0, a_1, ...
  [[nodiscard]] Word next() {
    letter_ = letter_ == 'z' ? 'a' : static_cast<char>(letter_ + 1);
    return after({&letter_, 1});
  }

  /// Returns a fresh name that consists of `stem`, an underscore and a number.
  [[nodiscard]] Word after(std::string_view stem) {
    NameCounters& counters = host_.heap().name_counters();
    while (symbols_noted_ < host_.symbols().size()) counters.note(host_.symbols()[symbols_noted_++].name);

    text_ = stem;
    for (std::size_t attempt = 0; attempt < NameCounters::size; ++attempt) {
      const std::optional<std::uint64_t> number = counters.unused_after(text_);
      text_ += '_';
      if (!number) continue;  // This counter has run out, so try the stem with the `_` added.
      std::array<char, 20> digits{};
      text_.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), *number).ptr);
      return make_string(host_.heap(), text_);  // Making the string advances the counter.
    }
    throw Error(error(Code::overflow, {}, "no number is left for a fresh name"));
  }

 private:
  Host& host_;
  std::string text_;
  char letter_ = 'z';
  SymbolId symbols_noted_ = 0;
};

/// Returns `name` without its number, such as `x` for `x_12`, so that renaming a name again does not make it longer.
std::string_view stem_of(std::string_view name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  const bool is_numbered = last != std::string_view::npos && last + 1 < name.size() && name[last] == '_';
  return is_numbered ? name.substr(0, last) : name;
}

Word new_name(Host& host) { return host.state<Names>().next(); }

Word new_name_from(Host& host, Word name) {
  const std::optional<std::string_view> text = as_string(name);
  return text ? host.state<Names>().after(stem_of(*text)) : detail::no_term;
}

Word name_stem(Host& host, Word name) {
  const std::optional<std::string_view> text = as_string(name);
  return text ? host.string(stem_of(*text)) : detail::no_term;
}

constexpr std::array name_listing = {
    primitive<new_name>("SSL_new", Effects::state),
    primitive<new_name_from>("SSL_newname", Effects::state),
    primitive<name_stem>("name_stem", Effects::errors),
};

}  // namespace

std::span<const Primitive> name_primitives() { return name_listing; }

}  // namespace pleach::internal::primitives
