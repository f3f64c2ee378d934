// A compact binary form of data structures, for the cache. It has no versions: only the build that wrote it reads it.
//
// One function, `transfer(Archive&, T&)`, both writes and reads a type, so the two cannot disagree. It names the
// members by a structured binding, so it stops compiling when one is added.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace pleach::internal {

class Archive {
 public:
  /// Starts to write.
  Archive() = default;

  /// Starts to read `bytes`, which must outlive the archive. Reading past their end throws std::out_of_range.
  explicit Archive(std::string_view bytes) : is_reading_(true), unread_(bytes) {}

  [[nodiscard]] bool is_reading() const { return is_reading_; }
  [[nodiscard]] const std::string& written() const { return written_; }

  /// Writes or reads each of `values`. They are changed only by reading, so to write, they may be const.
  template <typename... Values>
  void operator()(const Values&... values) {
    (transfer(*this, const_cast<Values&>(values)), ...);
  }

  void number(std::uint64_t& value) {
    // Most numbers are small, and a warm start reads millions.
    if (!unread_.empty() && static_cast<unsigned char>(unread_[0]) < 0x80) {
      value = static_cast<unsigned char>(unread_[0]);
      unread_.remove_prefix(1);
    } else {
      any_number(value);
    }
  }
  void text(std::string& value);

  /// A file is written in full the first time, and after that as a number.
  void source(Source& value);

 private:
  void any_number(std::uint64_t& value);

  bool is_reading_ = false;
  std::string written_;
  std::string_view unread_;
  std::vector<Source> sources_{nullptr};
  boost::unordered_flat_map<const SourceFile*, std::uint64_t> source_numbers_{{nullptr, 0}};
};

template <typename Number>
requires std::is_integral_v<Number> || std::is_enum_v<Number>
void transfer(Archive& archive, Number& value) {
  auto wide = static_cast<std::uint64_t>(value);
  archive.number(wide);
  if (archive.is_reading()) value = static_cast<Number>(wide);
}

inline void transfer(Archive& archive, std::string& text) { archive.text(text); }
inline void transfer(Archive& archive, Source& source) { archive.source(source); }
void transfer(Archive& archive, std::vector<bool>& bits);
void transfer(Archive& archive, Span& span);
void transfer(Archive& archive, RelatedPlace& place);
void transfer(Archive& archive, Diagnostic& diagnostic);

template <typename Value>
void transfer(Archive& archive, std::vector<Value>& values) {
  std::size_t count = values.size();
  archive(count);
  if (archive.is_reading()) values.resize(count);
  for (Value& value : values) archive(value);
}

template <typename Value>
void transfer(Archive& archive, std::optional<Value>& value) {
  bool is_present = value.has_value();
  archive(is_present);
  if (is_present) archive(value ? *value : value.emplace());
}

template <typename First, typename Second>
void transfer(Archive& archive, std::pair<First, Second>& pair) {
  archive(pair.first, pair.second);
}

/// Transfers what a pointer owns. Two pointers to one value are read back as two values.
template <typename Value>
void transfer(Archive& archive, std::shared_ptr<const Value>& pointer) {
  bool is_present = pointer != nullptr;
  archive(is_present);
  if (is_present && archive.is_reading()) pointer = std::make_shared<Value>();
  if (is_present) archive(*pointer);
}

}  // namespace pleach::internal
