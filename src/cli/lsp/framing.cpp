#include "cli/lsp/framing.hpp"

#include <algorithm>
#include <charconv>

#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::lsp {
namespace {

/// Of a longer header, only this much at its end is read.
constexpr std::size_t max_header_size = 4096;

/// Returns the value of the last field that starts with `name`, in a header that is in lower case.
std::optional<std::string_view> header_field(std::string_view header, std::string_view name) {
  const std::size_t at = header.rfind(name);
  if (at == std::string_view::npos) return std::nullopt;
  header.remove_prefix(at + name.size());
  return trimmed(header.substr(0, header.find('\n')));
}

}  // namespace

void FrameReader::add(std::string_view bytes) {
  if (!length_ && searched_ > start_ + max_header_size) start_ = searched_ - max_header_size;
  buffer_.erase(0, start_).append(bytes);
  searched_ -= std::min(searched_, start_);
  start_ = 0;
}

std::optional<std::string_view> FrameReader::take_header() {
  for (searched_ = std::max(searched_, start_); searched_ < buffer_.size();) {
    if (buffer_[searched_++] != '\n') continue;
    const std::size_t size = std::min(searched_ - start_, max_header_size);
    const std::string_view header = std::string_view(buffer_).substr(searched_ - size, size);
    if (!header.ends_with("\n\r\n") && !header.ends_with("\n\n")) continue;
    start_ = searched_;
    if (!trimmed(header).empty()) return header;
  }
  return std::nullopt;
}

std::optional<Frame> FrameReader::next() {
  if (!length_) {
    const std::optional<std::string_view> header = take_header();
    if (!header) return std::nullopt;
    const std::string lower = lower_case(*header);
    const std::optional<std::string_view> digits = header_field(lower, "content-length:");
    if (!digits) return Frame{.fault = "the header has no `Content-Length`"};
    std::size_t length = 0;
    const auto [end, failure] = std::from_chars(digits->data(), digits->data() + digits->size(), length);
    if (failure == std::errc::invalid_argument || end != digits->data() + digits->size())
      return Frame{.fault = "`Content-Length` is not a number"};
    if (failure != std::errc() || length > max_body_size)
      return Frame{.fault = formatted("the message is larger than the limit of {}", byte_size(max_body_size))};
    length_ = length;
  }
  if (buffer_.size() - start_ < *length_) return std::nullopt;
  Frame frame{buffer_.substr(start_, *length_)};
  start_ += *length_;
  length_.reset();
  return frame;
}

std::string framed(std::string_view body) { return formatted("Content-Length: {}\r\n\r\n{}", body.size(), body); }

}  // namespace pleach::internal::lsp
