#include "stratego/modules.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "stratego/dynamic/lift.hpp"
#include "stratego/grammars/imports.hpp"
#include "stratego/library_outline.hpp"
#include "stratego/syntax/parser.hpp"

namespace pleach::internal::stratego {
namespace {

/// Importing any of these names imports the whole standard library.
constexpr std::array<std::string_view, 5> whole_library = {"libstratego-lib", "libstrategolib", "stratego-lib",
                                                           "strategolib", "lib"};

/// The folder of pleach's additions to the library. Importing the whole library leaves them out, because an existing
/// Stratego program may define the same names.
constexpr std::string_view own_library = "pleach/";

/// The folders of the libraries that come with SDF and Spoofax. Few programs need them, so each module is read only
/// when it is imported.
constexpr std::string_view box_library = "gpp/";
constexpr std::string_view spoofax_library = "libspoofax/";

/// Other names for modules of the library. A name that ends in a slash stands for all the modules under that folder.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> aliases = {{
    {"list-cons", "collection/list/cons"},
    {"tuple-cons", "collection/tuple/cons"},
    {"gpp", box_library},
    {"libstratego-gpp", box_library},
    {"libspoofax", spoofax_library},
    {"runtime/refactoring", "libspoofax/editor/refactoring/"},
    {"runtime/editor/outline-library", "libspoofax/editor/outline"},
    {"runtime/editor/origins", "libspoofax/term/origin"},
}};

/// Prefixes of the names of the other libraries that come with SDF, Stratego/XT's tools and Spoofax.
constexpr std::array<std::string_view, 9> other_libraries = {
    "libstratego-", "libspoofax", "libstrc", "libjava-front", "stratego/", "sglr", "statix", "nabl2", "runtime/"};

bool is_separate(std::string_view module) {
  return module.starts_with(box_library) || module.starts_with(spoofax_library);
}

/// Returns the outlines of the modules that every program starts with. They are made once for each process.
const std::vector<LibraryModule>& common_library() {
  static const std::vector<LibraryModule> outlines = [] {
    std::vector<LibraryModule> made;
    for (const LibraryFile& file : library_files()) {
      if (file.path.ends_with(".str") && !is_separate(file.path)) made.push_back({outline_of(file)});
    }
    return made;
  }();
  return outlines;
}

class Loader {
 public:
  Loader(ProgramFiles& files, Diagnostics& diagnostics) : files_(files), diagnostics_(diagnostics) {}

  Modules run() && {
    modules_.library = common_library();
    for (const LibraryFile& file : library_files()) {
      if (is_separate(file.path)) unread_.push_back(&file);
    }
    add(files_.read_main());
    files_.add_root_of(modules_.own[0].name);
    grammars::Imports generated(files_, modules_, diagnostics_);
    if (modules_.grammars.has_own) import_from_library("strategy/general/option");
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < modules_.own.size(); ++next) {
      const bool prefers_second = has_extension(modules_.own[next].source->path, ".str2");
      for (const syntax::Import& import : std::vector(modules_.own[next].imports)) {
        const bool is_found =
            import.is_wildcard ? import_folder(import.path, prefers_second) : import_one(import.path, prefers_second);
        // A folder such as `signatures` may have both modules that were written and modules that are generated.
        const bool is_generated = grammars::Imports::is_generated(import);
        if (is_generated && (!is_found || import.is_wildcard) && generated.add(import)) {
          // Spoofax's generated modules import these, and programs rely on that.
          import_from_library("libstratego-lib");
          if (!modules_.printers.modules.empty()) {
            import_from_library("gpp");
            import_from_library("libspoofax/term/amb");
          }
          continue;
        }
        if (is_found) continue;
        diagnostics_.report(is_generated ? generated.missing(import) : missing(import));
        modules_.is_complete = false;
      }
    }
    return std::move(modules_);
  }

 private:
  /// Parses a module, unless one with the same text is already loaded: several paths may lead to one file.
  void add(const Source& source) {
    if (!texts_.insert(source->text).second) return;
    std::vector<Diagnostic> found;
    Diagnostics own([&](const Diagnostic& each) { found.push_back(each); });
    try {
      modules_.own.push_back(parse_file(source, own));
    } catch (const Rejected&) {
      modules_.own.push_back({.source = source});
      modules_.is_complete = false;
    }
    const std::string meta = std::filesystem::path(source->path).replace_extension(".meta");
    if ((own.errors() > 0 || std::ranges::any_of(modules_.own.back().definitions, has_quotation)) &&
        files_.exists(meta)) {
      throw Error(error(Code::unsupported, {}, "`{}` names a mixed grammar for `{}`, and pleach has no mixed grammars",
                        meta, source->path)
                      .help("remove that file, write variables in quotations as in `|[ 2 * $e ]|`, and use --grammar"));
    }
    for (Diagnostic& each : found) diagnostics_.report(std::move(each));
    const syntax::Skipped& skipped = modules_.own.back().skipped;
    modules_.is_complete &= !skipped.may_be_anything;
    modules_.maybe_defined.insert(skipped.defined.begin(), skipped.defined.end());
  }

  /// Imports the library's modules whose names `is_meant` accepts, and what those import.
  bool import_matching(const std::function<bool(std::string_view)>& is_meant) {
    std::erase_if(unread_, [&](const LibraryFile* file) {
      const bool is_needed = is_meant(file->path.substr(0, file->path.rfind('.')));
      if (is_needed) modules_.library.push_back({outline_of(*file)});
      return is_needed;
    });
    bool is_found = false;
    std::vector<syntax::Import> further;
    for (LibraryModule& each : modules_.library) {
      if (!is_meant(each.module.name)) continue;
      is_found = true;
      if (std::exchange(each.is_imported, true)) continue;
      if (each.module.name.starts_with(own_library)) each.module = parse_file(each.module.source, diagnostics_);
      further.insert(further.end(), each.module.imports.begin(), each.module.imports.end());
    }
    for (const syntax::Import& import : further) import_from_library(import.path);
    return is_found;
  }

  bool import_from_library(std::string_view name) {
    if (std::ranges::count(whole_library, name) > 0)
      return import_matching(
          [](std::string_view each) { return !each.starts_with(own_library) && !is_separate(each); });
    const auto* alias = std::ranges::find(aliases, name, &std::pair<std::string_view, std::string_view>::first);
    const std::string_view meant = alias != aliases.end() ? alias->second : name;
    return import_matching(
        [&](std::string_view each) { return meant.ends_with('/') ? each.starts_with(meant) : each == meant; });
  }

  bool import_one(const std::string& name, bool prefers_second) {
    if (imported_.contains(name)) return true;
    Source source = files_.find(name + (prefers_second ? ".str2" : ".str"));
    if (!source) source = files_.find(name + (prefers_second ? ".str" : ".str2"));
    if (source) add(source);
    if (!source && !import_from_library(name)) return false;
    imported_.insert(name);
    return true;
  }

  bool import_folder(const std::string& folder, bool prefers_second) {
    const std::vector<std::string> names = files_.modules_in(folder);
    for (const std::string& name : names) import_one(name, prefers_second);
    if (!names.empty()) return true;
    return import_matching(
               [&](std::string_view each) { return std::filesystem::path(each).parent_path() == folder; }) ||
           (std::ranges::count(aliases, folder, &std::pair<std::string_view, std::string_view>::first) > 0 &&
            import_from_library(folder));
  }

  [[nodiscard]] Diagnostic missing(const syntax::Import& import) const {
    if (std::ranges::any_of(other_libraries, [&](std::string_view start) { return import.path.starts_with(start); }) &&
        !import.path.starts_with("libstratego-li")) {
      return error(Code::unsupported, import.span,
                   "`{}` belongs to the parts of SDF's or Spoofax's libraries that pleach lacks", import.path)
          .note("pleach has the standard library, Box, and what `libspoofax` has for terms, origins and printing");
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
  std::vector<const LibraryFile*> unread_;
  std::set<std::string> imported_;
  std::set<std::string_view> texts_;
};

}  // namespace

bool has_quotation(const syntax::Node& node) {
  return node.kind == syntax::Kind::code || std::ranges::any_of(node.children, has_quotation);
}

syntax::Module parse_file(const Source& source, Diagnostics& diagnostics) {
  if (source->text.size() > max_module_size) {
    throw Error(error(Code::too_large, {}, "`{}` is larger than {}, the limit for a Stratego module", source->path,
                      byte_size(max_module_size)));
  }
  return syntax::parse_module(source, diagnostics);
}

Modules load_modules(ProgramFiles& files, Diagnostics& diagnostics) { return Loader(files, diagnostics).run(); }

Modules load_modules_or_library(ProgramFiles& files, Diagnostics& diagnostics) {
  const Source main = files.read_main();
  const auto is_main = [&](const LibraryFile& file) { return main->text == file.text; };
  if (std::ranges::none_of(library_files(), is_main)) return load_modules(files, diagnostics);
  Modules modules{.own = {{.source = main}}};
  for (const LibraryFile& file : library_files()) {
    if (!file.path.ends_with(".str")) continue;
    if (is_main(file)) modules.main_in_library = modules.library.size();
    modules.library.push_back({is_main(file) ? parse_file(main, diagnostics) : outline_of(file), true});
  }
  return modules;
}

bool Modules::may_define(std::string_view name) const {
  // A dynamic rule `R` also defines names such as `bagof-R`.
  return !is_complete || maybe_defined.contains(name) ||
         std::ranges::any_of(dynamic::derived_prefixes, [&](std::string_view prefix) {
           return name.starts_with(prefix) && maybe_defined.contains(name.substr(prefix.size()));
         });
}

}  // namespace pleach::internal::stratego
