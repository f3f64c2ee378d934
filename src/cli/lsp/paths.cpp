#include "cli/lsp/paths.hpp"

#include <charconv>
#include <filesystem>

#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::lsp {

std::string absolute_path(const std::string& path) {
  std::string normal = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

std::string path_within(const std::string& folder, const std::string& relative) {
  return absolute_path(std::filesystem::path(folder) / relative);
}

std::string folder_of(const std::string& path) { return std::filesystem::path(path).parent_path(); }

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

std::optional<std::string> path_of_uri(std::string_view uri) {
  constexpr std::string_view scheme = "file:";
  if (lower_case(uri.substr(0, scheme.size())) != scheme) return std::nullopt;
  uri.remove_prefix(scheme.size());
  if (uri.starts_with("//")) {
    const std::string host = lower_case(uri.substr(2, uri.find('/', 2) - 2));
    if (!host.empty() && host != "localhost") return std::nullopt;
    uri.remove_prefix(2 + host.size());
  }
  std::string path;
  while (!uri.empty()) {
    unsigned char byte = 0;
    const bool is_escape =
        uri[0] == '%' && uri.size() >= 3 && std::from_chars(&uri[1], uri.data() + 3, byte, 16).ptr == uri.data() + 3;
    path += is_escape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(is_escape ? 3 : 1);
  }
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  return absolute_path(path);
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char c : path) {
    const bool is_plain = is_letter(c) || is_digit(c) || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace pleach::internal::lsp
