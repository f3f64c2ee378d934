#include "ag/load.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "ag/host_code.hpp"
#include "ag/parser.hpp"
#include "platform/file.hpp"
#include "support/unsaved_files.hpp"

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
  Loader(const Source& main, const Options& options, const std::vector<Source>& unsaved)
      : main_(main), options_(options), unsaved_(unsaved) {}

  syntax::Module run() && {
    load(main_->path, 0);
    return std::move(module_);
  }

 private:
  Source load(const std::string& path, std::size_t depth) {
    std::error_code ignored;
    Source& source = seen_[fs::weakly_canonical(path, ignored).string()];
    if (source) return source;
    module_.files.push_back(path);
    std::vector<Name> includes;
    source = find_unsaved(path, main_, unsaved_);
    if (!source) source = read_source(path);
    if (has_extension(path, ".lag")) source = without_prose(source, includes);
    ParsedFile file = parse_file(source, options_, module_.recovery);
    move_onto(includes, file.includes);
    for (const Name& include : includes) {
      try {
        if (depth == max_nesting) {
          throw Error(error(Code::too_large, include.span, "files are included more than {} deep", max_nesting));
        }
        const Source included = load(find(include, fs::path(path).parent_path()), depth + 1);
        module_.includes.emplace_back(include.span, included);
      } catch (const Error& failure) {
        Diagnostic mistake = failure.diagnostic();
        mistake.span = include.span;
        module_.recovery.add(std::move(mistake));
        module_.recovery.skip_file();
        module_.lacks_structure = true;
      }
    }
    if (file.module.name) module_.name = file.module.name;
    move_onto(module_.declarations, file.module.declarations);
    move_onto(module_.sets, file.module.sets);
    move_onto(module_.wrappers, file.module.wrappers);
    move_onto(module_.incrementals, file.module.incrementals);
    move_onto(module_.blocks, file.module.blocks);
    move_onto(module_.haskell_only, file.module.haskell_only);
    move_onto(module_.ignored_sets, file.module.ignored_sets);
    move_onto(module_.ignored_code, file.module.ignored_code);
    module_.lacks_structure |= file.module.lacks_structure;
    return source;
  }

  std::string find(const Name& include, const fs::path& beside) const {
    std::vector<fs::path> folders{beside};
    folders.insert(folders.end(), options_.include_folders.begin(), options_.include_folders.end());
    folders.push_back(fs::path(module_.files[0]).parent_path());
    for (const fs::path& folder : folders) {
      for (const fs::path& path : {folder / include.text, (folder / include.text).replace_extension("ag")}) {
        std::error_code ignored;
        if (fs::is_regular_file(path, ignored) || find_unsaved(path, main_, unsaved_)) return path.string();
      }
    }
    throw Error(error(Code::missing_import, include.span, "cannot find `{}`", include.text)
                    .help("put it beside this file, or name its folder with -I"));
  }

  const Source& main_;
  const Options& options_;
  const std::vector<Source>& unsaved_;
  syntax::Module module_;
  std::map<std::string, Source> seen_;
};

}  // namespace

syntax::Module load_module(const Source& main, const Options& options, const std::vector<Source>& unsaved) {
  return Loader(main, options, unsaved).run();
}

}  // namespace pleach::internal::ag
