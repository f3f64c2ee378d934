// Primitives for files and directories as a whole. Reading and writing their contents is in streams.cpp.

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "platform/file_system.hpp"
#include "platform/terminal.hpp"
#include "primitives/system_calls.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

/// Calls `operation` on the path in the string `path_term`, and returns that term if the operation returns true.
/// Otherwise saves errno for `perror` and fails.
template <typename Operation>
Word call_on(Host& host, Word path_term, const Operation& operation) {
  const auto path = as_c_string(path_term);
  if (!path) return fail_with(host, EINVAL);
  return operation(*path) ? retain(path_term) : fail_with(host, errno);
}

Word check_access(Host& host, Word path, Word rights) {
  const int mask = static_cast<int>(as_integer(rights).value_or(-1));
  return call_on(host, path, [&](const std::string& name) { return file_system::has_access(name, mask); });
}

Word make_directory(Host& host, Word path, Word mode) {
  const auto permissions = static_cast<unsigned>(as_integer(mode).value_or(0777));
  return call_on(host, path, [&](const std::string& name) { return file_system::make_folder(name, permissions); });
}

Word remove_directory(Host& host, Word path) { return call_on(host, path, file_system::remove_empty_folder); }
Word change_directory(Host& host, Word path) { return call_on(host, path, file_system::change_folder); }

Word remove_file(Host& host, Word path) {
  return call_on(host, path, [](const std::string& name) { return std::remove(name.c_str()) == 0; });
}

Word rename_file(Host& host, Word from_term, Word to) {
  const auto from = as_c_string(from_term);
  if (!from) return fail_with(host, EINVAL);
  return call_on(host, to, [&](const std::string& name) { return file_system::move_file(*from, name); });
}

/// Returns the tuple (mode, seconds, nanoseconds) for a file, where the time is that of its last modification. For a
/// symbolic link these describe its target, and 65536 is added to the mode.
Word file_status(Host& host, Word path_term) {
  const auto path = as_c_string(path_term);
  if (!path) return fail_with(host, EINVAL);
  const std::optional<file_system::Status> status = file_system::status_of(*path);
  if (!status) return fail_with(host, errno);
  return host.application("", {host.integer(status->mode + (status->is_link ? 65536 : 0)),
                               host.integer(status->version.seconds), host.integer(status->version.nanoseconds)});
}

/// Returns a list of the names in a directory. It is sorted, so that no result depends on the file system's order.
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

/// Makes a file or a directory, named as `pattern` with its final XXXXXX replaced, and returns that name.
template <bool (*make_unique)(std::string&)>
Word make_temporary(Host& host, Word pattern) {
  auto path = as_c_string(pattern);
  if (!path) return fail_with(host, EINVAL);
  return make_unique(*path) ? host.string(*path) : fail_with(host, errno);
}

Word check_terminal(Host& /*host*/, Word descriptor) {
  return is_terminal_descriptor(static_cast<int>(as_integer(descriptor).value_or(-1))) ? retain(descriptor) : no_term;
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
    primitive<make_temporary<file_system::make_unique_file>>("make_temporary_file", Effects::files),
    primitive<make_temporary<file_system::make_unique_folder>>("make_temporary_directory", Effects::files),
    primitive<check_terminal>("is_terminal", Effects::outside),
};

}  // namespace

std::span<const Primitive> file_primitives() { return file_listing; }

}  // namespace pleach::internal::primitives
