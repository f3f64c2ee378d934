#include "support/archive.hpp"

namespace pleach::internal {

// A number takes seven bits in each byte, from the lowest. The top bit says that more follow.
void Archive::any_number(std::uint64_t& value) {
  if (!is_reading_) {
    std::uint64_t rest = value;
    for (; rest >= 0x80; rest >>= 7) written_ += static_cast<char>(rest | 0x80);
    written_ += static_cast<char>(rest);
    return;
  }
  value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(unread_.at(0));
    unread_.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return;
  }
}

void Archive::text(std::string& value) {
  std::uint64_t size = value.size();
  number(size);
  if (is_reading_) {
    value = std::exchange(unread_, unread_.substr(size)).substr(0, size);
  } else {
    written_ += value;
  }
}

void Archive::source(Source& value) {
  std::uint64_t index = is_reading_ ? 0 : source_numbers_.try_emplace(value.get(), sources_.size()).first->second;
  number(index);
  if (index == sources_.size() && is_reading_) {
    std::string path;
    std::string content;
    (*this)(path, content);
    // make_source() would take a second byte order mark off the text, so it is given one to take.
    sources_.push_back(make_source(std::move(path), "\xEF\xBB\xBF" + content));
  } else if (index == sources_.size()) {
    (*this)(value->path, value->text);
    sources_.push_back(value);
  }
  if (is_reading_) value = sources_.at(index);
}

void transfer(Archive& archive, std::vector<bool>& bits) {
  std::string digits(bits.begin(), bits.end());
  archive(digits);
  if (archive.is_reading()) bits.assign(digits.begin(), digits.end());
}

void transfer(Archive& archive, Span& span) {
  auto& [file, offset, length] = span;
  archive(file, offset, length);
}

void transfer(Archive& archive, RelatedPlace& place) { archive(place.span, place.message); }

void transfer(Archive& archive, Diagnostic& diagnostic) {
  auto& [severity, code, span, message, notes, advice, related, replacement] = diagnostic;
  archive(severity, code, span, message, notes, advice, related, replacement.span, replacement.text);
}

}  // namespace pleach::internal
