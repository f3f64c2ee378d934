// The server knows a file by its absolute, lexically normal path. Clients use `file:` URIs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pleach::internal::lsp {

[[nodiscard]] std::string absolute_path(const std::string& path);
[[nodiscard]] std::string path_within(const std::string& folder, const std::string& relative);
[[nodiscard]] std::string folder_of(const std::string& path);

/// Whether `path` is `folder`, or lies anywhere under it.
[[nodiscard]] bool is_within(std::string_view path, std::string_view folder);

/// Returns nothing unless `uri` names a file on this machine.
[[nodiscard]] std::optional<std::string> path_of_uri(std::string_view uri);
[[nodiscard]] std::string uri_of_path(std::string_view path);

}  // namespace pleach::internal::lsp
