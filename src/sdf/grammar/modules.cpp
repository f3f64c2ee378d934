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
  ModuleLoader(FileFinder find, MissingModules missing) : find_(std::move(find)), missing_(missing) {}

  Modules run(const Source& main, const std::vector<std::string>& include_folders) && {
    if (is_sdf2_file(main->path)) throw Error(sdf2_error({}, main->path));
    add(main);
    // Without the main module's name, the folder that imports start from is unknown.
    if (!modules_.all[0].name_span.file) missing_ = MissingModules::skip;
    fs::path root = folders_.emplace_back(fs::path(main->path).parent_path());
    for (const char c : modules_.all[0].name) {
      if (c == '/') root /= "..";
    }
    if (root != folders_[0]) folders_.push_back(root.lexically_normal());
    folders_.insert(folders_.end(), include_folders.begin(), include_folders.end());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < modules_.all.size(); ++next) {
      std::vector<std::uint32_t> imported;
      std::vector<syntax::Import> imports = std::move(modules_.all[next].imports);
      for (syntax::Import& import : imports) {
        import.module = load(import);
        if (import.module) imported.push_back(*import.module);
      }
      modules_.all[next].imports = std::move(imports);
      modules_.imports.push_back(std::move(imported));
    }
    return std::move(modules_);
  }

 private:
  static Diagnostic sdf2_error(const Span& span, const std::string& path) {
    return error(Code::unsupported, span, "`{}` is SDF2, and pleach reads only SDF3", path);
  }

  void give_up(Diagnostic why) {
    modules_.recovery.add(std::move(why));
    modules_.recovery.skip_file();
  }

  /// Parses a module, unless one with the same text is loaded: several paths may lead to one file.
  std::uint32_t add(const Source& source) {
    const auto [known, is_new] = by_text_.try_emplace(source->text, static_cast<std::uint32_t>(modules_.all.size()));
    if (!is_new) return known->second;
    try {
      modules_.all.push_back(syntax::parse_module(source, modules_.recovery));
    } catch (const Error& failure) {
      give_up(failure.diagnostic());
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
    try {
      if (const Source source = find(import.name + ".sdf3")) return by_name_[import.name] = add(source);
    } catch (const Error& failure) {
      Diagnostic unreadable = failure.diagnostic();
      unreadable.span = import.span;
      give_up(std::move(unreadable));
      return std::nullopt;
    }
    if (missing_ == MissingModules::skip) return std::nullopt;
    if (const Source old = find(import.name + ".sdf")) {
      give_up(sdf2_error(import.span, old->path));
      return std::nullopt;
    }
    std::vector<std::string> names;
    for (const fs::path& folder : folders_) names.push_back(formatted("`{}`", folder.empty() ? "." : folder.string()));
    give_up(error(Code::missing_import, import.span, "cannot find the module `{}`", import.name)
                .note(formatted("looked for `{}.sdf3` in {}", import.name, joined(names)))
                .help("-I DIR adds a folder"));
    return std::nullopt;
  }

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

Modules parse_modules(const Source& main, const std::vector<std::string>& include_folders, const FileFinder& find,
                      MissingModules missing) {
  return ModuleLoader(find, missing).run(main, include_folders);
}

Modules load_modules(const Source& main, const std::vector<std::string>& include_folders, Diagnostics& diagnostics,
                     const FileFinder& find, MissingModules missing) {
  Modules modules = parse_modules(main, include_folders, find, missing);
  modules.recovery.report(diagnostics);
  if (modules.recovery.has_errors()) throw Rejected();
  return modules;
}

}  // namespace pleach::internal::sdf
