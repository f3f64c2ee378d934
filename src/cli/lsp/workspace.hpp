// Which files make up a program.
//
// A module often relies on the imports of the module that imports it, and some mistakes show only in the whole. So a
// file is read as a part of a *program*: a main file that nothing else imports, with all that it imports. To find
// those, the workspace reads the header of every file, and follows imports as the front ends do.
#pragma once

#include <set>

#include "cli/lsp/documents.hpp"
#include "cli/lsp/front_ends.hpp"
#include "platform/file_system.hpp"

namespace pleach::internal::lsp {

struct Program {
  /// A program never changes. The workspace makes a new one when imports do.
  using Ptr = std::shared_ptr<const Program>;

  std::string main;
  const FrontEnd* front_end;
  api::ProgramOptions options;  // Those of the command line, with the folders of a Spoofax project added.
  std::set<std::string> files = {};
};

class Workspace {
 public:
  /// The search for files stops after this many entries of folders.
  static constexpr std::size_t max_entries = 200'000;

  Workspace(const Documents& documents, const Settings& settings) : documents_(documents), settings_(settings) {}

  void add_root(const std::string& folder);
  void remove_root(const std::string& folder);

  /// The folder in which a document that is no file counts as being.
  [[nodiscard]] std::string home() const;

  /// Call this when the editor has opened, changed or closed the text at `path`.
  void note_edit(const std::string& path);

  /// Whether `program` still stands after an edit of the text at `path`, and does not have that text.
  [[nodiscard]] bool is_unaffected(const Program::Ptr& program, const std::string& path) const;

  /// Looks at the disk again.
  void refresh();

  /// The program that starts at `main`, which must be in a front end's language.
  [[nodiscard]] Program::Ptr program_from(const std::string& main);

  /// All programs that have the file, in any language. One of them is in the file's own.
  [[nodiscard]] std::vector<Program::Ptr> programs_with(const std::string& path);

  /// The one of those in which the file is checked.
  [[nodiscard]] Program::Ptr program_for(const std::string& path);

  /// The programs that may have the file too, because one of their imports is not found and may be meant for it or for
  /// one of its importers. Each comes with the place of that import.
  [[nodiscard]] std::vector<std::pair<Program::Ptr, Span>> doubtful_programs(const std::string& path);

  /// Throws Error if the main file cannot be read.
  [[nodiscard]] Input input_of(const Program& program);

  /// The files that `importer` imports directly, each with the place of its import.
  [[nodiscard]] std::vector<std::pair<std::string, Span>> imports_of(const std::string& importer,
                                                                     const Program& program);

  /// Whether the file lies in a folder that has been searched to its end, so that its importers are known.
  [[nodiscard]] bool covers(const std::string& path) const;

 private:
  struct KnownHeader {
    Header header;
    std::optional<file_system::Version> version;  // Of the file, when it was read.
  };

  struct SearchedFolder {
    bool has_subfolders;
    bool is_complete = false;
    std::set<std::string> files = {};
  };

  void read_header(const std::string& path, KnownHeader& known) const;
  [[nodiscard]] const Header& header_of(const std::string& path);
  void read_header_again(const std::string& path);
  [[nodiscard]] bool exists(const std::string& path);
  [[nodiscard]] const std::set<std::string>& listing_of(const std::string& folder);
  [[nodiscard]] std::vector<std::string> resolve(const Header::Import& import, const std::vector<std::string>& folders);
  void search_around(const std::string& path);
  [[nodiscard]] std::vector<std::string> possible_importers(const std::string& path);
  void forget_programs();

  const Documents& documents_;
  const Settings& settings_;
  std::vector<std::string> roots_;

  // What has been read from the disk, which refresh() reads again.
  std::map<std::string, SearchedFolder> searched_;
  std::map<std::string, KnownHeader> headers_;
  std::map<std::string, bool> is_file_;
  std::map<std::string, std::set<std::string>> listings_;

  // What follows from that and from the open documents.
  std::set<std::string> open_;
  std::map<std::string, Program::Ptr> by_main_;
  std::map<std::string, std::vector<Program::Ptr>> by_member_;
};

}  // namespace pleach::internal::lsp
