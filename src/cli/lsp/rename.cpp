// Renames a name in every program that has it.
//
// A wrong renaming is worse than none, and this file knows no language's rules for names. So it makes the edits in
// memory, and asks the front end again: the occurrences must fall into the same groups as before, with no new error.
#include "cli/lsp/features.hpp"

namespace pleach::internal::lsp {
namespace {

template <typename... Values>
RequestError refusal(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return {ErrorCode::request_failed, formatted(pattern, values...)};
}

bool is_syntax_error(const Diagnostic& each) {
  return each.severity == Severity::error && (each.code == Code::syntax || each.code == Code::unbalanced_bracket);
}

std::vector<Diagnostic> errors_in(const Program& program, const Input& input) {
  std::vector<Diagnostic> found =
      diagnostics_of([&](Diagnostics& diagnostics) { program.front_end->check(input, diagnostics); });
  std::erase_if(found, [](const Diagnostic& each) { return each.severity != Severity::error; });
  return found;
}

class Renaming {
 public:
  /// Throws RequestError if the name at the cursor cannot be renamed at all.
  Renaming(Analysis& analysis, const Cursor& cursor)
      : analysis_(analysis), places_(analysis.places()), start_(name_at(analysis, places_, cursor)) {
    if (start_.names.empty()) throw refusal("there is no name here that can be renamed");
    old_ = start_.span.text();
    uses_ = uses_of(analysis, places_, start_);
    for (const auto& [program, each] : uses_.names) {
      if (!each.why_fixed.empty() && program->front_end != start_.program->front_end)
        throw fixed(formatted("the program `{}`, in another language, depends on it", program->main));
      if (!each.why_fixed.empty()) throw fixed(each.why_fixed);
      if (each.kind == NameIndex::Kind::module) throw fixed("a module has the name of its file");
    }
    const std::string& first_path = uses_.occurrences.begin()->first.first;
    is_local_ = first_path == uses_.occurrences.rbegin()->first.first &&
                std::ranges::all_of(uses_.names, [](const auto& each) { return each.second.scope.file != nullptr; });
    for (const auto& [key, each] : uses_.occurrences) {
      if (key.first.empty()) throw fixed("it occurs in generated code");
      if (each.span.text() != old_) throw fixed(formatted("it is spelt differently at {}", place_of(each.span)));
      if (!is_local_ && !analysis.workspace.covers(key.first))
        throw fixed(formatted("`{}` is outside the workspace, so other files may use it", key.first));
      offsets_[key.first].push_back(key.second);
    }
    if (!is_local_) refuse_if_in_doubt();
  }

  [[nodiscard]] Json prepared() { return {{"range", places_.range(start_.span)}, {"placeholder", old_}}; }

  [[nodiscard]] Json to(const std::string& name) {
    name_ = name;
    if (name.empty() || std::ranges::any_of(name, is_space)) throw invalid();
    std::vector<Replacement> edits;
    for (const auto& [key, each] : uses_.occurrences) edits.push_back({each.span, name});
    for (const auto& [path, offsets] : offsets_) edited_.push_back(edited_text(path, offsets));
    for (const Program::Ptr& each : affected_programs()) verify(each);
    return places_.workspace_edit(edits);
  }

 private:
  /// For each name, the sorted places where it occurs.
  using Groups = std::map<std::vector<Uses::Key>, const NameIndex::Name*>;

  [[nodiscard]] RequestError fixed(std::string_view why) const {
    return refusal("`{}` cannot be renamed, because {}", old_, why);
  }

  [[nodiscard]] RequestError invalid() const {
    return refusal("`{}` is not a valid name in place of `{}`", name_, old_);
  }

  /// A program that lacks an `-I` may use the name, and no index would tell.
  void refuse_if_in_doubt() {
    for (const auto& [path, offsets] : offsets_) {
      if (front_end_for(path) == nullptr) continue;
      for (const auto& [program, import] : analysis_.workspace.doubtful_programs(path)) {
        for (const std::string& file : program->files) {
          if (const Source source = analysis_.documents.read(file);
              source && source->text.find(old_) != std::string::npos)
            throw fixed(formatted("`{}` may use it, and the import at {} is not found", file, place_of(import)));
        }
      }
    }
  }

  /// The programs in which the name was found, and all others that have an edited file.
  std::set<Program::Ptr> affected_programs() {
    std::set<Program::Ptr> programs;
    for (const auto& [program, name] : uses_.names) programs.insert(program);
    for (const auto& [path, offsets] : offsets_) {
      if (front_end_for(path) == nullptr) continue;
      for (const Program::Ptr& each : analysis_.workspace.programs_with(path)) programs.insert(each);
    }
    return programs;
  }

  [[nodiscard]] Source edited_text(const std::string& path, const std::vector<std::uint32_t>& offsets) const {
    // The text of a span will not do: that of a literate file has no prose.
    const Source source = analysis_.documents.read(path);
    std::string text;
    std::size_t copied = 0;
    for (const std::uint32_t offset : offsets) {
      if (!source || offset < copied || offset > source->text.size() ||
          source->text.compare(offset, old_.size(), old_) != 0)
        throw fixed(formatted("`{}` has changed meanwhile", path));
      text.append(source->text, copied, offset - copied).append(name_);
      copied = offset + old_.size();
    }
    return make_source(path, text.append(source->text, copied));
  }

  /// Where a place of the old text is after the edits.
  [[nodiscard]] std::uint32_t moved(const std::string& path, std::uint32_t offset) const {
    const auto edits = offsets_.find(path);
    if (edits == offsets_.end()) return offset;
    const auto count = std::ranges::lower_bound(edits->second, offset) - edits->second.begin();
    return static_cast<std::uint32_t>(offset + count * (std::ssize(name_) - std::ssize(old_)));
  }

  Groups groups_of(const NameIndex& index, bool is_old) {
    IdVector<NameId, std::vector<Uses::Key>> places(index.names.size());
    for (const NameIndex::Occurrence& each : index.occurrences) {
      const std::string& path = places_.path(each.span);
      if (!path.empty())
        places[each.name].emplace_back(path, is_old ? moved(path, each.span.offset) : each.span.offset);
    }
    Groups groups;
    for (const NameId id : places.ids()) {
      std::ranges::sort(places[id]);
      if (!places[id].empty()) groups.emplace(std::move(places[id]), &index.names[id]);
    }
    return groups;
  }

  void verify(const Program::Ptr& program) {
    Input input = analysis_.workspace.input_of(*program);
    const std::vector<Diagnostic> old_errors = errors_in(*program, input);
    for (const Diagnostic& each : old_errors) {
      // The index may lack the occurrences in what did not parse.
      const Source& file = each.span.file;
      if (is_syntax_error(each) && file && file->text.find(old_) != std::string::npos &&
          (!is_local_ || offsets_.contains(places_.path(each.span))))
        throw fixed(formatted("of the syntax error at {}", place_of(each.span)));
    }
    if (analysis_.index_of(program)->names.empty())
      throw fixed(formatted("errors keep the program `{}` from being read", program->main));
    for (const Source& each : edited_) {
      std::erase_if(input.unsaved, [&](const Source& open) { return open->path == each->path; });
      input.unsaved.push_back(each);
      if (each->path == program->main) input.main = each;
    }
    const std::vector<Diagnostic> new_errors = errors_in(*program, input);
    if (std::ranges::count_if(new_errors, is_syntax_error) > std::ranges::count_if(old_errors, is_syntax_error))
      throw invalid();
    compare(*analysis_.index_of(program), program->front_end->index(input));
    std::set<Uses::Key> known;
    for (const Diagnostic& each : old_errors)
      known.emplace(places_.path(each.span), moved(places_.path(each.span), each.span.offset));
    for (const Diagnostic& each : new_errors) {
      if (!known.contains({places_.path(each.span), each.span.offset}))
        throw refusal("`{}` in place of `{}` would be an error: {}", name_, old_, each.message);
    }
  }

  void compare(const NameIndex& before, const NameIndex& after) {
    std::set<Uses::Key> renamed;
    for (const auto& [key, each] : uses_.occurrences) renamed.emplace(key.first, moved(key.first, key.second));
    for (const NameIndex::Occurrence& each : after.occurrences) {
      if (renamed.contains({places_.path(each.span), each.span.offset}) && each.span.text() != name_) throw invalid();
    }
    const Groups old_groups = groups_of(before, true);
    const Groups new_groups = groups_of(after, false);
    const auto is_same = [](const auto& a, const auto& b) {
      return a.first == b.first && a.second->kind == b.second->kind;
    };
    if (std::ranges::equal(old_groups, new_groups, is_same)) return;
    for (const NameIndex::Occurrence& each : before.occurrences) {
      const Uses::Key key{places_.path(each.span), each.span.offset};
      if (before.names[each.name].text != name_ || uses_.occurrences.contains(key)) continue;
      // Of the names that are spelt so, only one whose group has changed is to blame.
      const auto old_group = std::ranges::find(old_groups, &before.names[each.name], &Groups::value_type::second);
      if (old_group != old_groups.end() && !new_groups.contains(old_group->first))
        throw refusal("`{}` would clash with the `{}` at {}", old_, name_, place_of(each.span));
    }
    throw refusal("`{}` in place of `{}` would change what a name stands for", name_, old_);
  }

  Analysis& analysis_;
  Places places_;
  NameAtCursor start_;
  std::string old_;
  std::string name_;
  Uses uses_;
  bool is_local_ = false;                                      // No other file can refer to the name.
  std::map<std::string, std::vector<std::uint32_t>> offsets_;  // Of the occurrences in each file, sorted.
  std::vector<Source> edited_;
};

}  // namespace

Json prepare_rename(Analysis& analysis, const Cursor& cursor) { return Renaming(analysis, cursor).prepared(); }

Json rename(Analysis& analysis, const Cursor& cursor, const std::string& new_name) {
  return Renaming(analysis, cursor).to(new_name);
}

}  // namespace pleach::internal::lsp
