// The texts that the editor has open, which take the place of the files on disk.
#pragma once

#include <map>

#include "cli/lsp/line_table.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::lsp {

struct Document {
  std::string uri;  // As the client spells it.
  std::string language_id;
  std::int64_t version;
  Source source;  // Each change makes a new one.

  /// A document that is no file, such as an untitled one, has a path at which no file is.
  [[nodiscard]] const std::string& path() const { return source->path; }

  [[nodiscard]] LineTable lines(Encoding encoding) const { return {source->text, encoding, source->mark_size > 0}; }

  /// Applies the `contentChanges` of a `didChange`. If one is malformed, throws RequestError and applies none.
  void change(const Json::array_t& changes, Encoding encoding);
};

class Documents {
 public:
  /// Replaces any document that has the same path.
  void open(Document document);

  /// Destroys `document`, and returns its path.
  std::string close(const Document& document) { return std::move(by_path_.extract(document.path()).key()); }

  // These two return null if there is no such document.

  [[nodiscard]] Document* with_uri(const std::string& uri);
  [[nodiscard]] const Document* at_path(const std::string& path) const;

  [[nodiscard]] const std::map<std::string, Document>& by_path() const { return by_path_; }
  [[nodiscard]] std::vector<Source> sources() const;

  /// Returns the open text or else the file, or null if there is neither. Throws Error if the file cannot be read.
  [[nodiscard]] Source read(const std::string& path) const;

 private:
  std::map<std::string, Document> by_path_;
};

}  // namespace pleach::internal::lsp
