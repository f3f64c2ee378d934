// Where terms came from. A term carries only a number, which this table turns into a span of some file.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <tuple>
#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal {

class Origins {
 public:
  /// Records a span and returns its number, counting from 1. Throws Error when the numbers run out.
  [[nodiscard]] std::uint32_t add(const Span& span) { return add(span.file, span.offset, span.length); }
  [[nodiscard]] std::uint32_t add(const Source& file, std::uint32_t offset, std::uint32_t length);

  /// Records `count` spans of one file, faster than add() would. `place_of(i)` returns an offset and a length.
  template <typename PlaceOf>
  void add_all(const Source& file, std::size_t count, const PlaceOf& place_of) {
    if (count == 0) return;
    const std::size_t first = add(file, 0, 0) - 1;
    places_.resize(first + count, places_.back());
    for (std::size_t i = 0; i < count; ++i)
      std::tie(places_[first + i].offset, places_[first + i].length) = place_of(i);
  }

  /// Sets where the span of `origin` ends, for a parser that adds a term's origin before it reads the children.
  void set_end(std::uint32_t origin, std::uint32_t end) {
    places_[origin - 1].length = end - places_[origin - 1].offset;
  }

  /// Returns the span that add() numbered `origin`. For 0, which means no origin, the span has no file.
  [[nodiscard]] Span span_of(std::uint32_t origin) const;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(places_.size()); }

  /// The memory that the table uses, including the source texts that it keeps alive.
  [[nodiscard]] std::size_t bytes() const { return text_bytes_ + places_.capacity() * sizeof(Place); }

 private:
  struct Place {
    std::uint32_t file;
    std::uint32_t offset;
    std::uint32_t length;
  };

  std::vector<Source> files_;
  boost::unordered_flat_map<const SourceFile*, std::uint32_t> numbers_;  // Positions in `files_`.
  std::vector<Place> places_;
  std::size_t text_bytes_ = 0;
};

}  // namespace pleach::internal
