// The base protocol of LSP: each message is a header with its length, a blank line, and a body.
//
// After a bad header the length of the body is unknown. That body then counts as the start of the next header, of which
// only the last `Content-Length` matters, so one bad message loses no other.
//
// Invariant: the frames do not depend on how the input is cut into pieces.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pleach::internal::lsp {

constexpr std::size_t max_body_size = std::size_t{64} << 20;

struct Frame {
  std::string body;
  std::string fault = {};  // What is wrong with the header. If this is set, there is no body.

  bool operator==(const Frame&) const = default;
};

class FrameReader {
 public:
  void add(std::string_view bytes);

  /// Returns the next frame, or nothing if it needs more input.
  [[nodiscard]] std::optional<Frame> next();

 private:
  [[nodiscard]] std::optional<std::string_view> take_header();

  std::string buffer_;
  std::size_t start_ = 0;              // Where the unread part of `buffer_` starts.
  std::size_t searched_ = 0;           // No header ends before this offset.
  std::optional<std::size_t> length_;  // Of the body that is awaited.
};

/// Returns `body` with its header.
[[nodiscard]] std::string framed(std::string_view body);

}  // namespace pleach::internal::lsp
