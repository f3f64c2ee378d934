#include "codemod/files/source_text.hpp"

#include "platform/file.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

SourceText::SourceText(const std::string& path) {
  if (path != "-" && ::stat(path.c_str(), &status_) != 0) throw_io_error("read", path);
  std::string bytes = read_file(path);
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; bytes.starts_with(mark)) mark_ = mark;
  source_ = make_source(path == "-" ? "<stdin>" : path, std::move(bytes));
}

void SourceText::replace(std::string_view text) const {
  const std::string& path = source_->path;
  AtomicFile file(path);
  file.write(mark_);
  file.write(text);
  const auto version = [](const struct stat& each) {
    return std::tuple(each.st_ino, each.st_size, each.st_mtim.tv_sec, each.st_mtim.tv_nsec);
  };
  if (struct stat now{}; ::stat(path.c_str(), &now) != 0 || version(now) != version(status_)) {
    throw Error(error(Code::io, {}, "`{}` was changed by something else while it was being rewritten", path));
  }
  file.commit();
}

}  // namespace pleach::internal::codemod
