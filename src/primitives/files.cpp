// The file system, but for what is in the files.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "platform/file.hpp"
#include "primitives/system_calls.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::keep;
using detail::no_term;

/// Gives the path if `call`, which follows C's convention, succeeds on it.
template <typename Call>
Word call_on(Host& host, Word path_term, const Call& call) {
  const auto path = as_c_string(path_term);
  if (!path) return fail_with(host, EINVAL);
  return call(path->c_str()) == 0 ? keep(path_term) : fail_with(host, errno);
}

/// `rights` is a sum of R_OK, W_OK and X_OK, which are 4, 2 and 1.
Word check_access(Host& host, Word path, Word rights) {
  const int mask = static_cast<int>(as_integer(rights).value_or(-1));
  return call_on(host, path, [&](const char* name) { return ::access(name, mask); });
}

Word make_directory(Host& host, Word path, Word mode) {
  const auto permissions = static_cast<mode_t>(as_integer(mode).value_or(0777));
  return call_on(host, path, [&](const char* name) { return ::mkdir(name, permissions); });
}

Word remove_directory(Host& host, Word path) { return call_on(host, path, ::rmdir); }
Word change_directory(Host& host, Word path) { return call_on(host, path, ::chdir); }
Word remove_file(Host& host, Word path) { return call_on(host, path, ::remove); }

/// As rename(), to another file system: by way of a copy beside `to`, with the same mode and time.
int move_across(const std::string& from, const std::string& to) {
  namespace fs = std::filesystem;
  const std::string copy = temporary_beside(to);
  std::error_code failure;
  const auto held = Cleanup::lock();
  const bool is_link = fs::is_symlink(from, failure);
  is_link ? fs::copy_symlink(from, copy, failure) : void(fs::copy_file(from, copy, failure));
  if (!failure && !is_link) fs::last_write_time(copy, fs::last_write_time(from), failure);
  if (!failure) fs::rename(copy, to, failure);
  if (!failure) return ::unlink(from.c_str());
  ::unlink(copy.c_str());
  errno = failure.value();
  return -1;
}

Word rename_file(Host& host, Word from_term, Word to) {
  const auto from = as_c_string(from_term);
  if (!from) return fail_with(host, EINVAL);
  return call_on(host, to, [&](const char* name) {
    const int result = ::rename(from->c_str(), name);
    return result != 0 && errno == EXDEV ? move_across(*from, name) : result;
  });
}

/// (mode, seconds, nanoseconds) of the last change. A symbolic link has its target's, and 65536 added to the mode.
Word file_status(Host& host, Word path_term) {
  const auto path = as_c_string(path_term);
  struct stat status {};
  if (!path) return fail_with(host, EINVAL);
  if (::lstat(path->c_str(), &status) != 0) return fail_with(host, errno);
  const bool is_link = S_ISLNK(status.st_mode);
  if (struct stat target{}; is_link && ::stat(path->c_str(), &target) == 0) status = target;
  return host.application("", {host.integer(status.st_mode + (is_link ? 65536 : 0)),
                               host.integer(status.st_mtim.tv_sec), host.integer(status.st_mtim.tv_nsec)});
}

/// Sorted, so that no result depends on the file system.
Word list_directory(Host& host, Word path_term) {
  const auto path = as_c_string(path_term);
  if (!path) return fail_with(host, EINVAL);
  std::vector<std::string> names;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(*path)) names.push_back(entry.path().filename());
  } catch (const std::filesystem::filesystem_error& failure) {
    return fail_with(host, failure.code().value());
  }
  std::ranges::sort(names);
  ListBuilder list(host.heap());
  for (const std::string& name : names) list.add(host.string(name));
  return list.finish();
}

Word current_directory(Host& host) {
  std::error_code failure;
  const std::string path = std::filesystem::current_path(failure);
  return failure ? fail_with(host, failure.value()) : host.string(path);
}

// These replace the XXXXXX that ends a pattern, make that file or directory, and give its name.

Word make_temporary_file(Host& host, Word pattern) {
  auto path = as_c_string(pattern);
  if (!path) return fail_with(host, EINVAL);
  const Descriptor file(::mkostemp(path->data(), O_CLOEXEC));
  return file ? host.string(*path) : fail_with(host, errno);
}

Word make_temporary_directory(Host& host, Word pattern) {
  auto path = as_c_string(pattern);
  if (!path) return fail_with(host, EINVAL);
  return ::mkdtemp(path->data()) != nullptr ? host.string(*path) : fail_with(host, errno);
}

Word is_terminal(Host& /*host*/, Word descriptor) {
  return ::isatty(static_cast<int>(as_integer(descriptor).value_or(-1))) == 1 ? keep(descriptor) : no_term;
}

constexpr std::array file_listing = {
    primitive<check_access>("check_access", Effects::files),
    primitive<make_directory>("make_directory", Effects::files),
    primitive<remove_directory>("remove_directory", Effects::files),
    primitive<change_directory>("change_directory", Effects::files),
    primitive<remove_file>("remove_file", Effects::files),
    primitive<rename_file>("rename_file", Effects::files),
    primitive<file_status>("file_status", Effects::files),
    primitive<list_directory>("list_directory", Effects::files),
    primitive<current_directory>("current_directory", Effects::files),
    primitive<make_temporary_file>("make_temporary_file", Effects::files),
    primitive<make_temporary_directory>("make_temporary_directory", Effects::files),
    primitive<is_terminal>("is_terminal", Effects::outside),
};

}  // namespace

std::span<const Primitive> file_primitives() { return file_listing; }

}  // namespace pleach::internal::primitives
