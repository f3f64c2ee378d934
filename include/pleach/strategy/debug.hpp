// Strategies that print their subject, to standard error or to a given stream.
#pragma once

#include <cstdio>
#include <string>
#include <utility>

#include "../shape/show.hpp"
#include "result.hpp"

namespace pleach {
namespace detail {

// Used instead of std::cerr, so that users of the library need not compile <iostream>.
struct StandardError {
  void operator<<(const std::string& line) const { std::fwrite(line.data(), 1, line.size(), stderr); }
};
inline constexpr StandardError standard_error;

template <class Stream>
struct Debug {
  std::string message;
  Stream* stream;

  template <class T>
  Result<T> operator()(const T& subject) const {
    *stream << message + pleach::show(subject) + '\n';
    return unchanged;
  }
};

template <class S, class Stream>
struct Log {
  S strategy;
  std::string message;
  Stream* stream;
  bool logs_success;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> result = strategy(subject);
    if (!result) {
      write_failure(subject);
    } else if (logs_success) {
      write_success(pleach::show(subject), result.value_or(subject));
    }
    return result;
  }

  void write_failure(const auto& subject) const { *stream << message + pleach::show(subject) + " failed\n"; }
  void write_success(const std::string& before, const auto& after) const {
    *stream << message + before + " succeeded with " + pleach::show(after) + '\n';
  }
};

}  // namespace detail

/// Writes `message` and the subject on one line, and succeeds without a change. `stream` must outlive the strategy.
template <class Stream = const detail::StandardError>
auto debug(std::string message, Stream& stream = detail::standard_error) {
  return detail::Debug<Stream>{std::move(message), &stream};
}

/// Applies `s`, and writes `message`, the subject and the outcome on one line. Fails if `s` fails.
template <IsStrategy S, class Stream = const detail::StandardError>
auto log(S s, std::string message, Stream& stream = detail::standard_error) {
  return detail::Log<S, Stream>{std::move(s), std::move(message), &stream, true};
}

/// Like `log`, but writes only when `s` fails.
template <IsStrategy S, class Stream = const detail::StandardError>
auto logfail(S s, std::string message, Stream& stream = detail::standard_error) {
  return detail::Log<S, Stream>{std::move(s), std::move(message), &stream, false};
}

}  // namespace pleach
