#include "sdf/grammar/modules.hpp"

#include <filesystem>
#include <map>

#include "platform/file.hpp"
#include "sdf/syntax/parser.hpp"

namespace pleach::internal::sdf {
namespace {

namespace fs = std::filesystem;

class ModuleLoader {
 public:
  ModuleLoader(Diagnostics& diagnostics, FileFinder find, MissingModules missing)
      : diagnostics_(diagnostics), find_(std::move(find)), missing_(missing) {}

  Modules run(const Source& main, const std::vector<std::string>& include_folders) && {
    if (is_sdf2_file(main->path)) throw Error(sdf2_error({}, main->path));
    const std::size_t earlier_errors = diagnostics_.errors();
    add(main);
    fs::path root = folders_.emplace_back(fs::path(main->path).parent_path());
    for (const char c : modules_.all[0].name) {
      if (c == '/') root /= "..";
    }
    if (root != folders_[0]) folders_.push_back(root.lexically_normal());
    folders_.insert(folders_.end(), include_folders.begin(), include_folders.end());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < modules_.all.size(); ++next) {
      std::vector<std::uint32_t> imported;
      for (const syntax::Import& import : std::vector(modules_.all[next].imports)) {
        if (const std::optional<std::uint32_t> index = load(import)) imported.push_back(*index);
      }
      modules_.imports.push_back(std::move(imported));
    }
    if (diagnostics_.errors() > earlier_errors) throw Rejected();
    return std::move(modules_);
  }

 private:
  static Diagnostic sdf2_error(const Span& span, const std::string& path) {
    return error(Code::unsupported, span, "`{}` is SDF2, and pleach reads only SDF3", path);
  }

  /// Parses a module, unless one with the same text is loaded: several paths may lead to one file.
  std::uint32_t add(const Source& source) {
    const auto [known, is_new] = by_text_.try_emplace(source->text, static_cast<std::uint32_t>(modules_.all.size()));
    if (!is_new) return known->second;
    try {
      modules_.all.push_back(syntax::parse_module(source));
    } catch (const Error& failure) {
      diagnostics_.report(failure.diagnostic());
      modules_.all.push_back({.source = source});
    }
    return known->second;
  }

  [[nodiscard]] Source find(const std::string& relative) const {
    for (const fs::path& folder : folders_) {
      if (Source source = find_((folder / relative).lexically_normal())) return source;
    }
    return nullptr;
  }

  std::optional<std::uint32_t> load(const syntax::Import& import) {
    if (const auto known = by_name_.find(import.name); known != by_name_.end()) return known->second;
    if (const Source source = find(import.name + ".sdf3")) return by_name_[import.name] = add(source);
    if (missing_ == MissingModules::skip) return std::nullopt;
    if (const Source old = find(import.name + ".sdf")) {
      diagnostics_.report(sdf2_error(import.span, old->path));
      return std::nullopt;
    }
    std::vector<std::string> names;
    for (const fs::path& folder : folders_) names.push_back(formatted("`{}`", folder.empty() ? "." : folder.string()));
    diagnostics_.report(error(Code::missing_import, import.span, "cannot find the module `{}`", import.name)
                            .note(formatted("looked for `{}.sdf3` in {}", import.name, joined(names)))
                            .help("-I DIR adds a folder"));
    return std::nullopt;
  }

  Diagnostics& diagnostics_;
  FileFinder find_;
  MissingModules missing_;
  std::vector<fs::path> folders_;
  Modules modules_;
  std::map<std::string, std::uint32_t> by_name_;
  std::map<std::string_view, std::uint32_t> by_text_;
};

}  // namespace

Source read_if_present(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? read_source(path) : nullptr;
}

Modules load_modules(const Source& main, const std::vector<std::string>& include_folders, Diagnostics& diagnostics,
                     const FileFinder& find, MissingModules missing) {
  return ModuleLoader(diagnostics, find, missing).run(main, include_folders);
}

}  // namespace pleach::internal::sdf
