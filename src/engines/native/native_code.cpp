#include "engines/native/native_code.hpp"

#include "engines/native/emit.hpp"
#include "platform/background_job.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {

NativeCode::NativeCode(std::uint64_t fingerprint)
    : command_(CompilerCommand::find(Product::loadable)),
      fingerprint_(fingerprint),
      entry_(CacheEntry::Kind::native_code, formatted("{} {}", fingerprint, command_.identity())) {
  entry_.accept_delivery();
  load_from_cache();
}

void NativeCode::start(const ir::Selection& code, Effort effort) {
  compilation_.emplace(command_, emit_loadable(code, fingerprint_, false), effort);
}

bool NativeCode::collect() {
  const std::optional<std::string> image = compilation_->poll();
  if (!image) return false;
  compilation_.reset();
  // Loading shows that the code is worth storing. The stored file is then preferred, since a profiler can read it.
  load(*image, nullptr);
  entry_.store(*image);
  if (const auto stored = entry_.load(); stored && stored->bytes == *image) {
    load(*image, &stored->file);
    libraries_.erase(std::prev(libraries_.end(), 2));
  }
  return true;
}

bool NativeCode::leave_behind(const ir::Selection& code, Effort effort) {
  const std::optional<std::filesystem::path> cache = entry_.writable_folder();
  if (!cache) return false;
  BackgroundJob job(*cache);
  if (!job) return false;
  const std::string source = job.work_folder() / "rules.cpp";
  const std::string product = job.work_folder() / "product";
  create_private_file(source, emit_loadable(code, fingerprint_, true)[0]);
  std::vector<std::string> words = command_.prepare(job.work_folder(), effort);
  words.insert(words.end(), {source, "-o", product});
  job.start(words, product, entry_.delivery_path());
  return true;
}

bool NativeCode::is_left_behind() const { return BackgroundJob::is_running_for(entry_.delivery_path()); }

bool NativeCode::collect_left_behind() {
  if (is_left_behind()) return false;
  // Another process may have accepted the delivery already.
  entry_.accept_delivery();
  load_from_cache();
  return true;
}

void NativeCode::load_from_cache() {
  const std::optional<CacheEntry::Content> content = entry_.load();
  try {
    if (content) load(content->bytes, &content->file);
  } catch (const Error&) {
    // A compiler that was left behind may have delivered something that is no library. It is compiled again.
  }
}

void NativeCode::load(std::string_view image, const TrustedFile* file) {
  module_ = static_cast<const detail::Module*>(libraries_.emplace_back(image, module_symbol, file).address());
}

}  // namespace pleach::internal::native
