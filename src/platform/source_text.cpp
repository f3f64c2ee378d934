#include "platform/source_text.hpp"

#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {

SourceText::SourceText(const std::string& path) {
  if (path != "-") {
    version_ = file_system::version_of(path);
    if (!version_) throw_io_error("read", path);
  }
  std::string bytes = read_file(path);
  if (bytes.starts_with(utf8_byte_order_mark)) mark_ = utf8_byte_order_mark;
  source_ = make_source(path == "-" ? "<stdin>" : path, std::move(bytes));
}

void SourceText::replace(std::string_view text) const {
  const std::string& path = source_->path;
  AtomicFile file(path);
  file.write(mark_);
  file.write(text);
  if (!version_ || file_system::version_of(path) != version_) {
    throw Error(error(Code::io, {}, "`{}` was changed by something else while it was being rewritten", path));
  }
  file.commit();
}

}  // namespace pleach::internal
