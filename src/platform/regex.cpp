#include "platform/regex.hpp"

#include <regex.h>

#include <array>
#include <clocale>

#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

/// Makes this thread read text as UTF-8 for as long as it lives, whatever the user's locale is.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

struct Regex::Compiled {
  regex_t value;
};

Regex::Regex(const std::string& expression) : compiled_(std::make_unique<Compiled>()) {
  constexpr std::size_t max_size = 10'000;  // The C library recurses over the expression.
  if (expression.size() > max_size)
    throw Error(error(Code::too_large, {}, "a regular expression may have {} bytes at most", max_size));
  const Utf8Locale locale;
  const int status = regcomp(&compiled_->value, expression.c_str(), REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
  if (status == 0) return;
  std::array<char, 200> cause{};
  regerror(status, &compiled_->value, cause.data(), cause.size());
  throw Error(error(Code::syntax, {}, "`{}` is no regular expression: {}", expression, lower_case(cause.data())));
}

Regex::~Regex() { regfree(&compiled_->value); }

bool Regex::is_found_in(const std::string& text) const {
  const Utf8Locale locale;
  regmatch_t whole{0, static_cast<regoff_t>(text.size())};
  return regexec(&compiled_->value, text.c_str(), 1, &whole, REG_STARTEND) == 0;
}

}  // namespace pleach::internal
