#include "engines/native/native_code.hpp"

#include <algorithm>

#include "engines/native/emit.hpp"
#include "platform/background_job.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {

NativeCode::NativeCode(std::uint64_t fingerprint)
    : command_(CompilerCommand::find(Product::loadable)),
      fingerprint_(fingerprint),
      entry_(CacheEntry::Kind::native_code, formatted("{} {}", fingerprint, command_.identity())) {
  load_from_cache(true);
}

void NativeCode::start(const ir::Selection& code, Effort effort) {
  compilation_.emplace(command_, emit_loadable(code, fingerprint_, false), effort);
}

bool NativeCode::collect() {
  const std::optional<std::string> image = compilation_->poll();
  if (!image) return false;
  compilation_.reset();
  install(*image);
  return true;
}

bool NativeCode::leave_behind(const ir::Selection& code, const std::vector<Effort>& efforts) {
  const std::optional<std::filesystem::path> cache = entry_.writable_folder();
  if (!cache) return false;
  BackgroundJob job(*cache);
  if (!job) return false;
  const std::string source = job.work_folder() / "rules.cpp";
  const std::string product = job.work_folder() / "product";
  create_private_file(source, emit_loadable(code, fingerprint_, true)[0]);
  std::vector<std::string> words = command_.prepare(job.work_folder());
  words.insert(words.end(), {source, "-o", product});
  std::vector<std::string> flags;
  std::ranges::transform(efforts, std::back_inserter(flags), flag_for);
  job.start(words, flags, product, entry_.delivery_path());
  return true;
}

bool NativeCode::is_left_behind() const { return BackgroundJob::is_running_for(entry_.delivery_path()); }

bool NativeCode::collect_left_behind() {
  const bool has_ended = !is_left_behind();
  // Another process may have taken the last delivery, and stored it.
  load_from_cache(has_ended);
  return has_ended;
}

void NativeCode::load_from_cache(bool with_stored) {
  try {
    if (const auto content = with_stored ? entry_.load() : std::nullopt) load(content->bytes, &content->file);
    if (const std::optional<std::string> delivered = entry_.take_delivery()) install(*delivered);
  } catch (const Error&) {
    // Nothing has checked what a compiler that was left behind delivers. If it is unusable, it is compiled again.
  }
}

void NativeCode::install(std::string_view image) {
  if (!load(image, nullptr)) return;
  entry_.store(image);
  // The stored file then takes the place of the copy in memory, since a profiler can read it.
  if (const auto stored = entry_.load(); stored && stored->bytes == image) {
    load(image, &stored->file);
    libraries_.erase(std::prev(libraries_.end(), 2));
  }
}

bool NativeCode::load(std::string_view image, const TrustedFile* file) {
  SharedLibrary library(image, module_symbol, file);
  const auto* loaded = static_cast<const detail::Module*>(library.address());
  if (loaded->fingerprint != fingerprint_)
    throw Error(error(Code::compiler, {}, "the compiler made the code of other rules"));
  if (module_ != nullptr && loaded->size < module_->size) return false;
  libraries_.push_back(std::move(library));
  module_ = loaded;
  return true;
}

}  // namespace pleach::internal::native
