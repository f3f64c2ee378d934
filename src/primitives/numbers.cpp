// Arithmetic, and numbers as text.
//
// An operation on two integers is exact or an error. With a real among its arguments it is done in doubles. No result
// is infinite or NaN: an undefined operation fails, and a result that is too large is an error.
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <pleach/detail/primitives.hpp>
#include <random>

#include "formats/aterm.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

/// Holds any sum, product or quotient of two integers.
__extension__ using Wide = __int128;

constexpr std::int64_t least_integer = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t greatest_integer = std::numeric_limits<std::int64_t>::max();

template <typename... Values>
[[noreturn]] void overflow(fmt::format_string<const Values&...> pattern, const Values&... values) {
  throw Error(error(Code::overflow, {}, "{} does not fit in an integer of 64 bits", formatted(pattern, values...)));
}

Word exact_result(Host& host, Wide result, std::int64_t left, std::string_view sign, std::int64_t right) {
  if (result < least_integer || result > greatest_integer) overflow("{} {} {}", left, sign, right);
  return host.integer(static_cast<std::int64_t>(result));
}

Word real_result(Host& host, double result) {
  if (std::isinf(result)) throw Error(error(Code::overflow, {}, "the result is too large for a real"));
  return std::isnan(result) ? no_term : make_real(host.heap(), result);
}

std::optional<double> as_number(Word term) {
  const std::optional<std::int64_t> integer = as_integer(term);
  return integer ? static_cast<double>(*integer) : as_real(term);
}

struct Remainder {
  std::int64_t operator()(std::int64_t a, std::int64_t b) const { return a % b; }
  Wide operator()(Wide a, Wide b) const { return a % b; }
  double operator()(double a, double b) const { return std::fmod(a, b); }
};

template <typename Operation, char sign>
[[gnu::noinline]] Word any_arithmetic(Host& host, Word left, Word right) {
  if ((sign == '/' || sign == '%') && as_number(right) == 0.0) return no_term;
  if (const auto a = as_integer(left), b = as_integer(right); a && b) {
    return exact_result(host, Operation()(Wide{*a}, Wide{*b}), *a, std::string(1, sign), *b);
  }
  const auto a = as_number(left), b = as_number(right);
  return a && b ? real_result(host, Operation()(*a, *b)) : no_term;
}

template <typename Operation, char sign>
Word arithmetic(Host& host, Word left, Word right) {
  using namespace detail;
  // On two immediates of 61 bits, only a product can overflow 64.
  const bool is_small = sign == '/' || sign == '%' ? is_simple_division(left, right) : are_small_integers(left, right);
  if (is_small) {
    const std::int64_t a = as_signed(left) >> kind_bits, b = as_signed(right) >> kind_bits;
    if (sign != '*') return host.integer(Operation()(a, b));
    if (std::int64_t product = 0; !__builtin_mul_overflow(a, b, &product)) return host.integer(product);
  }
  return any_arithmetic<Operation, sign>(host, left, right);
}

constexpr auto add = arithmetic<std::plus<>, '+'>;
constexpr auto subtract = arithmetic<std::minus<>, '-'>;
constexpr auto multiply = arithmetic<std::multiplies<>, '*'>;
constexpr auto divide = arithmetic<std::divides<>, '/'>;
constexpr auto remainder = arithmetic<Remainder, '%'>;

Word greater(Host& /*host*/, Word left, Word right) {
  if (detail::are_small_integers(left, right))
    return detail::as_signed(left) > detail::as_signed(right) ? left : no_term;
  // A long double holds each integer and each real exactly.
  const auto value = [](Word term) -> std::optional<long double> {
    if (const auto integer = as_integer(term)) return *integer;
    return as_real(term);
  };
  const auto a = value(left), b = value(right);
  return a && b && *a > *b ? retain(left) : no_term;
}

template <auto operation>
Word on_integers(Host& host, Word left, Word right) {
  return as_integer(left) && as_integer(right) ? operation(host, left, right) : no_term;
}

template <typename Operation>
Word bitwise(Host& host, Word left, Word right) {
  const auto a = as_integer(left), b = as_integer(right);
  return a && b ? host.integer(Operation()(*a, *b)) : no_term;
}

Word shift_left(Host& host, Word left, Word right) {
  const auto a = as_integer(left), b = as_integer(right);
  if (!a || !b || *b < 0) return no_term;
  return exact_result(host, Wide{*a} << std::min<std::int64_t>(*b, 64), *a, "<<", *b);
}

Word shift_right(Host& host, Word left, Word right) {
  const auto a = as_integer(left), b = as_integer(right);
  return a && b && *b >= 0 ? host.integer(*a >> std::min<std::int64_t>(*b, 63)) : no_term;
}

Word is_integer(Host& /*host*/, Word term) {
  return is_small_integer(term) || as_integer(term) ? retain(term) : no_term;
}
Word is_real(Host& /*host*/, Word term) { return as_real(term) ? retain(term) : no_term; }

Word to_integer(Host& host, Word number) {
  if (const auto integer = as_integer(number)) return host.integer(*integer);
  const std::optional<double> real = as_real(number);
  if (!real) return no_term;
  constexpr auto bound = -static_cast<double>(least_integer);
  if (!(*real >= -bound && *real < bound)) overflow("{}", *real);
  return host.integer(static_cast<std::int64_t>(*real));
}

template <auto function>
Word on_real(Host& host, Word number) {
  const std::optional<double> value = as_number(number);
  return value ? real_result(host, function(*value)) : no_term;
}

double same(double x) { return x; }
double sine(double x) { return std::sin(x); }
double cosine(double x) { return std::cos(x); }
double square_root(double x) { return std::sqrt(x); }

Word angle(Host& host, Word rise, Word run) {
  const auto y = as_number(rise), x = as_number(run);
  return y && x ? real_result(host, std::atan2(*y, *x)) : no_term;
}

Word integer_to_string(Host& host, Word term) {
  const std::optional<std::int64_t> value = as_integer(term);
  return value ? host.string(std::to_string(*value)) : no_term;
}

Word real_to_string(Host& host, Word term) {
  const std::optional<double> value = as_number(term);
  return value ? host.string(real_text(*value)) : no_term;
}

Word real_to_decimals(Host& host, Word term, Word decimals) {
  constexpr std::int64_t most_decimals = 1074;  // Enough to write the smallest double exactly.
  const std::optional<double> value = as_number(term);
  const std::int64_t count = as_integer(decimals).value_or(-1);
  return value && count >= 0 && count <= most_decimals ? host.string(formatted("{:.{}f}", *value, count)) : no_term;
}

/// Returns the text of the term `string` without surrounding white space or a leading plus sign, neither of which
/// std::from_chars accepts.
std::string_view numeral_in(Word string) {
  std::string_view text = trimmed(as_string(string).value_or(""));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return text;
}

Word parse_integer(Host& host, Word string, Word base) {
  const std::int64_t radix = as_integer(base).value_or(0);
  if (radix < 2 || radix > 36) return no_term;
  const std::string_view text = numeral_in(string);
  std::int64_t value = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), value, static_cast<int>(radix));
  if (fault == std::errc::invalid_argument || end != text.end()) return no_term;
  if (fault == std::errc::result_out_of_range) overflow("{:.80}", text);
  return host.integer(value);
}

Word parse_decimal(Host& host, Word string) { return parse_integer(host, string, detail::integer(10)); }

Word parse_real(Host& host, Word string) {
  const std::string_view text = numeral_in(string);
  double value = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), value);
  return fault == std::errc() && end == text.end() && std::isfinite(value) ? make_real(host.heap(), value) : no_term;
}

/// The random number generator. Unless it is seeded, each run draws the same numbers.
struct Random : State {
  static constexpr Part part = Part::numbers;
  explicit Random(Host& /*host*/) {}
  [[nodiscard]] std::function<void(Host&)> restorer() const override {
    return [saved = engine](Host& host) { host.state<Random>().engine = saved; };
  }
  std::mt19937_64 engine;
};

/// A random integer from 0 to 2^31 - 1.
Word next_random(Host& host) { return host.integer(static_cast<std::int64_t>(host.state<Random>().engine() >> 33)); }

Word seed_random(Host& host, Word seed) {
  const std::optional<std::int64_t> value = as_integer(seed);
  if (!value) return no_term;
  host.state<Random>().engine.seed(static_cast<std::uint64_t>(*value));
  return retain(seed);
}

constexpr std::array number_listing = {
    primitive<add>("add", Effects::errors),
    primitive<subtract>("subtract", Effects::errors),
    primitive<multiply>("multiply", Effects::errors),
    primitive<divide>("divide", Effects::errors),
    primitive<remainder>("remainder", Effects::errors),
    primitive<greater>("greater", Effects::none),
    primitive<is_integer>("is_integer", Effects::none, Role::tests_argument),
    primitive<is_real>("is_real", Effects::none, Role::tests_argument),
    primitive<parse_integer>("parse_integer", Effects::errors),
    primitive<real_to_decimals>("real_to_decimals", Effects::errors),
    primitive<on_integers<add>>("SSL_addi", Effects::errors),
    primitive<on_integers<subtract>>("SSL_subti", Effects::errors),
    primitive<on_integers<multiply>>("SSL_muli", Effects::errors),
    primitive<on_integers<divide>>("SSL_divi", Effects::errors),
    primitive<on_integers<remainder>>("SSL_modi", Effects::errors),
    primitive<bitwise<std::bit_and<>>>("SSL_andi", Effects::errors),
    primitive<bitwise<std::bit_or<>>>("SSL_iori", Effects::errors),
    primitive<bitwise<std::bit_xor<>>>("SSL_xori", Effects::errors),
    primitive<shift_left>("SSL_shli", Effects::errors),
    primitive<shift_right>("SSL_shri", Effects::errors),
    primitive<is_integer>("SSL_is_int", Effects::none, Role::tests_argument),
    primitive<is_real>("SSL_is_real", Effects::none, Role::tests_argument),
    primitive<to_integer>("SSL_int", Effects::errors),
    primitive<on_real<same>>("SSL_real", Effects::errors),
    primitive<on_real<sine>>("SSL_sin", Effects::errors),
    primitive<on_real<cosine>>("SSL_cos", Effects::errors),
    primitive<on_real<square_root>>("SSL_sqrt", Effects::errors),
    primitive<angle>("SSL_atan2", Effects::errors),
    primitive<integer_to_string>("SSL_int_to_string", Effects::errors),
    primitive<real_to_string>("SSL_real_to_string", Effects::errors),
    primitive<parse_decimal>("SSL_string_to_int", Effects::errors),
    primitive<parse_real>("SSL_string_to_real", Effects::errors),
    primitive<next_random>("SSL_rand", Effects::state),
    primitive<seed_random>("SSL_srand", Effects::state),
};

}  // namespace

std::span<const Primitive> number_primitives() { return number_listing; }

}  // namespace pleach::internal::primitives
