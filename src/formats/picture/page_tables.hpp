// The tables behind a trace page. Each row is written as JSON when it is added, so the size of the page is known.
//
// page/terms.js reads them.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <span>
#include <string>
#include <vector>

#include "formats/output.hpp"

namespace pleach::internal::picture {

using RowId = std::uint32_t;

/// Rows of numbers, each kept once. They count from 1.
class Rows {
 public:
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  /// Also tells whether the row is new.
  std::pair<RowId, bool> intern(std::span<const std::uint32_t> row);

  /// Holds until the next intern().
  [[nodiscard]] std::span<const std::uint32_t> operator[](RowId id) const {
    return {numbers_.data() + ends_[id - 1], numbers_.data() + ends_[id]};
  }
  [[nodiscard]] std::size_t size() const { return ids_.size(); }

 private:
  struct ByContent {
    const Rows* rows;

    std::size_t operator()(RowId id) const;
    bool operator()(RowId a, RowId b) const;
  };

  std::vector<std::uint32_t> numbers_;
  std::vector<std::size_t> ends_{0};
  boost::unordered_flat_set<RowId, ByContent, ByContent> ids_{0, ByContent{this}, ByContent{this}};
};

/// The page has no room for what was to be added.
struct PageIsFull {};

enum class Table : std::uint8_t { labels, nodes, places, captions, frames, rules, moments };

class PageData {
 public:
  explicit PageData(std::size_t room) : room_(room) {}

  // These throw PageIsFull. A text is printable(), but for its line feeds.
  void add(Table table, std::int64_t number);
  void add(Table table, std::string_view text);

  /// Only what was added before the last commit is written.
  void commit();

  /// As members of an object, each with a comma after it.
  void write(Output& output) const;

 private:
  static constexpr std::array<std::string_view, 7> names = {"labels", "nodes", "places", "captions",
                                                            "frames", "rules", "moments"};

  void append(Table table, std::string_view value);

  std::size_t room_;
  std::array<std::string, names.size()> tables_;
  std::array<std::size_t, names.size()> committed_{};
};

/// A JSON string that nothing in a `<script>` element can mistake for markup.
[[nodiscard]] std::string script_string(std::string_view printable_text);

}  // namespace pleach::internal::picture
