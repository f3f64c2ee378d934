#include "stratego/modules.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "stratego/library.hpp"
#include "stratego/syntax/parser.hpp"

namespace pleach::internal::stratego {
namespace {

/// Importing any of these names imports the whole standard library.
constexpr std::array<std::string_view, 5> whole_library = {"libstratego-lib", "libstrategolib", "stratego-lib",
                                                           "strategolib", "lib"};

/// The folder of pleach's additions to the library. Importing the whole library leaves them out, because an existing
/// Stratego program may define the same names.
constexpr std::string_view own_library = "pleach/";

/// Prefixes of the names of the libraries that come with SDF, Stratego/XT's tools and Spoofax.
constexpr std::array<std::string_view, 11> other_libraries = {
    "libstratego-", "libspoofax", "libstrc", "libjava-front", "stratego/",  "gpp",
    "sglr",         "statix",     "nabl2",   "runtime/",      "signatures/"};

class Loader {
 public:
  Loader(ProgramFiles& files, Diagnostics& diagnostics) : files_(files), diagnostics_(diagnostics) {}

  Modules run() && {
    for (const LibraryFile& file : library_files()) {
      if (!file.path.ends_with(".str")) continue;
      modules_.library.push_back(
          {parse_file(make_source(formatted("library/{}", file.path), file.text), diagnostics_)});
    }
    add(files_.read_main());
    files_.add_root_of(modules_.own[0].name);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < modules_.own.size(); ++next) {
      const bool prefers_second = has_extension(modules_.own[next].source->path, ".str2");
      for (const syntax::Import& import : std::vector(modules_.own[next].imports)) {
        if (import.is_wildcard ? import_folder(import.path, prefers_second) : import_one(import.path, prefers_second)) {
          continue;
        }
        diagnostics_.report(missing(import));
        modules_.is_complete = false;
      }
    }
    return std::move(modules_);
  }

 private:
  /// Parses a module, unless one with the same text is already loaded: several paths may lead to one file.
  void add(const Source& source) {
    if (!texts_.insert(source->text).second) return;
    const std::size_t errors = diagnostics_.errors();
    modules_.own.push_back(parse_file(source, diagnostics_));
    modules_.is_complete &= diagnostics_.errors() == errors;
  }

  template <typename Predicate>
  bool import_from_library(const Predicate& is_meant) {
    bool is_found = false;
    for (LibraryModule& each : modules_.library) {
      if (is_meant(each.module.name)) each.is_imported = is_found = true;
    }
    return is_found;
  }

  bool import_one(const std::string& name, bool prefers_second) {
    if (imported_.contains(name)) return true;
    Source source = files_.find(name + (prefers_second ? ".str2" : ".str"));
    if (!source) source = files_.find(name + (prefers_second ? ".str" : ".str2"));
    if (source) add(source);

    const bool is_whole = std::ranges::count(whole_library, name) > 0;
    const std::string meant = name == "list-cons"    ? "collection/list/cons"
                              : name == "tuple-cons" ? "collection/tuple/cons"
                                                     : name;
    if (!source && !import_from_library([&](const std::string& each) {
          return is_whole ? !each.starts_with(own_library) : each == meant;
        })) {
      return false;
    }
    imported_.insert(name);
    return true;
  }

  bool import_folder(const std::string& folder, bool prefers_second) {
    const std::vector<std::string> names = files_.modules_in(folder);
    for (const std::string& name : names) import_one(name, prefers_second);
    return !names.empty() || import_from_library([&](const std::string& each) {
      return std::filesystem::path(each).parent_path() == folder;
    });
  }

  [[nodiscard]] Diagnostic missing(const syntax::Import& import) const {
    if (std::ranges::any_of(other_libraries, [&](std::string_view start) { return import.path.starts_with(start); }) &&
        !import.path.starts_with("libstratego-li")) {
      return error(Code::unsupported, import.span, "`{}` belongs to SDF's or Spoofax's libraries, which pleach lacks",
                   import.path)
          .note("pleach runs plain Stratego over ATerms, with the standard library");
    }
    std::string folders;
    for (const std::string& folder : files_.folders()) {
      folders += formatted("{}`{}`", folders.empty() ? "" : ", ", folder.empty() ? "." : folder);
    }
    std::vector<std::string_view> known(whole_library.begin(), whole_library.end());
    for (const LibraryModule& each : modules_.library) known.emplace_back(each.module.name);
    return error(Code::missing_import, import.span, "cannot find {} `{}`",
                 import.is_wildcard ? "any module in" : "the module", import.path)
        .note(formatted("looked in {}, and in the library", folders))
        .help("-I DIR adds a folder")
        .suggest(import.path, known);
  }

  ProgramFiles& files_;
  Diagnostics& diagnostics_;
  Modules modules_;
  std::set<std::string> imported_;
  std::set<std::string_view> texts_;
};

}  // namespace

syntax::Module parse_file(const Source& source, Diagnostics& diagnostics) {
  if (source->text.size() > max_module_size) {
    throw Error(error(Code::too_large, {}, "`{}` is larger than {}, the limit for a Stratego module", source->path,
                      byte_size(max_module_size)));
  }
  return syntax::parse_module(source, diagnostics);
}

Modules load_modules(ProgramFiles& files, Diagnostics& diagnostics) { return Loader(files, diagnostics).run(); }

}  // namespace pleach::internal::stratego
