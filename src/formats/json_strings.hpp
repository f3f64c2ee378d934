// Strings for the reports that commands write as JSON.
#pragma once

#include "formats/json.hpp"
#include "platform/file.hpp"
#include "term/values.hpp"

namespace pleach::internal {

/// Quotes strings with the JSON writer for terms, which can also encode bytes that are not valid UTF-8.
class JsonStrings {
 public:
  std::string operator()(std::string_view text) {
    write_json(Term(heap_, make_string(heap_, text)).word(), symbols_, output_);
    output_.flush();
    return std::exchange(written_, {});
  }

 private:
  Budget budget_{max_file_size};
  detail::Cells cells_{};
  Heap heap_{cells_, budget_};
  SymbolTable symbols_;
  std::string written_;
  Output output_{[this](std::string_view bytes) { written_ += bytes; }};
};

}  // namespace pleach::internal
