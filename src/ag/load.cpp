#include "ag/load.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "ag/host_code.hpp"
#include "ag/parser.hpp"
#include "platform/file.hpp"

namespace pleach::internal::ag {
namespace {

namespace fs = std::filesystem;

/// Replaces the prose of a literate file with spaces, so that the code keeps its positions. Appends the files that
/// `\IN{file}` names to `includes`.
Source without_prose(const Source& source, std::vector<Name>& includes) {
  std::string code = source->text;
  bool is_code = false;
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t end = end_of_line(code, at);
    const std::string_view line = std::string_view(source->text).substr(at, end - at);
    if (line.starts_with("\\end{code}") || line.starts_with("\\end{Code}")) is_code = false;
    if (!is_code) {
      std::fill_n(code.begin() + static_cast<std::ptrdiff_t>(at), line.size(), ' ');
      is_code = line.starts_with("\\begin{code}") || line.starts_with("\\begin{Code}");
      if (constexpr std::string_view mark = "\\IN{"; line.starts_with(mark)) {
        includes.push_back({std::string(line.substr(mark.size(), line.find('}') - mark.size())),
                            {source, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(line.size())}});
      }
    }
    at = end + 1;
  }
  return make_source(source->path, std::move(code));
}

template <class T>
void move_onto(std::vector<T>& whole, std::vector<T>& part) {
  whole.insert(whole.end(), std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
}

class Loader {
 public:
  Loader(const Options& options, Diagnostics& diagnostics) : options_(options), diagnostics_(diagnostics) {}

  void load(const std::string& path, std::size_t depth) {
    std::error_code ignored;
    if (!seen_.insert(fs::weakly_canonical(path, ignored).string()).second) return;
    module_.files.push_back(path);
    std::vector<Name> includes;
    const Source source = read_source(path);
    if (depth == 0) diagnostics_.warn_if_empty(source);
    ParsedFile file = parse_file(has_extension(path, ".lag") ? without_prose(source, includes) : source, options_);
    move_onto(includes, file.includes);
    for (const Name& include : includes) {
      if (depth == max_nesting) {
        throw Error(error(Code::too_large, include.span, "files are included more than {} deep", max_nesting));
      }
      load(find(include, fs::path(path).parent_path()), depth + 1);
    }
    if (file.module.name) module_.name = file.module.name;
    move_onto(module_.declarations, file.module.declarations);
    move_onto(module_.sets, file.module.sets);
    move_onto(module_.wrappers, file.module.wrappers);
    move_onto(module_.incrementals, file.module.incrementals);
    move_onto(module_.blocks, file.module.blocks);
    move_onto(module_.haskell_only, file.module.haskell_only);
  }

  syntax::Module module() && { return std::move(module_); }

 private:
  std::string find(const Name& include, const fs::path& beside) const {
    std::vector<fs::path> folders{beside};
    folders.insert(folders.end(), options_.include_folders.begin(), options_.include_folders.end());
    folders.push_back(fs::path(module_.files[0]).parent_path());
    for (const fs::path& folder : folders) {
      for (const fs::path& path : {folder / include.text, (folder / include.text).replace_extension("ag")}) {
        std::error_code ignored;
        if (fs::is_regular_file(path, ignored)) return path.string();
      }
    }
    throw Error(error(Code::missing_import, include.span, "cannot find `{}`", include.text)
                    .help("put it beside this file, or name its folder with -I"));
  }

  const Options& options_;
  Diagnostics& diagnostics_;
  syntax::Module module_;
  std::set<std::string> seen_;
};

}  // namespace

syntax::Module load_module(const std::string& path, const Options& options, Diagnostics& diagnostics) {
  Loader loader(options, diagnostics);
  loader.load(path, 0);
  return std::move(loader).module();
}

}  // namespace pleach::internal::ag
