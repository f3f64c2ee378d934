#include "codemod/job/interactive.hpp"

#include "codemod/job/diff.hpp"

namespace pleach::internal::codemod {
namespace {

using Answer = api::RewriteJob::Answer;

class Dialogue {
 public:
  Dialogue(const SourceText& file, const Printing& print, const std::function<Answer(std::string_view)>& ask)
      : file_(file), print_(print), ask_(ask), text_(file.text()) {}

  Printed run(Renames& renames) {
    const std::map<VariableId, std::string> wanted = renames.all();
    renames.clear();
    static_cast<void>(print());
    while (undecided_) {
      bool& decision = decisions_[*undecided_] = true;
      decision = accepts(print());
      if (!decision || last_ == Answer::rest_of_file) static_cast<void>(print());
    }
    std::map<VariableId, std::string> accepted;
    for (const auto& [variable, name] : wanted) {
      // A rename may be safe only after one that was declined.
      if (renames.add(variable, name) && accepts(print())) accepted = renames.all();
      restore(renames, accepted);
    }
    return print();
  }

  [[nodiscard]] bool has_quit() const { return last_ == Answer::quit; }

 private:
  using Key = std::pair<Offset, Offset>;

  static void restore(Renames& renames, const std::map<VariableId, std::string>& wanted) {
    if (renames.all() == wanted) return;
    renames.clear();
    for (const auto& [variable, name] : wanted) static_cast<void>(renames.add(variable, name));
  }

  /// Prints the file with the sites accepted so far, and finds the next site to ask about.
  Printed print() {
    undecided_.reset();
    return print_([&](const Site& site) {
      const Key key(site.range.begin, site.range.end);
      if (const auto found = decisions_.find(key); found != decisions_.end()) return found->second;
      if (last_ == Answer::yes || last_ == Answer::no) undecided_ = undecided_.value_or(key);
      return last_ == Answer::rest_of_file;
    });
  }

  /// A change with no effect on the text, as at a site that must be left, needs no answer.
  bool accepts(const Printed& candidate) {
    const std::string_view text = candidate.edits.empty() ? file_.text() : candidate.text;
    if (text != text_ && (last_ == Answer::yes || last_ == Answer::no))
      last_ = ask_(diff_between(file_.source()->path, text_, text));
    if (text != text_ && last_ != Answer::yes && last_ != Answer::rest_of_file) return false;
    text_ = text;
    return true;
  }

  const SourceText& file_;
  const Printing& print_;
  const std::function<Answer(std::string_view)>& ask_;
  std::string text_;  // The file with the changes accepted so far.
  std::map<Key, bool> decisions_;
  std::optional<Key> undecided_;
  Answer last_ = Answer::no;
};

}  // namespace

Printed print_by_asking(const SourceText& file, const Printing& print, Renames& renames,
                        const std::function<Answer(std::string_view)>& ask, bool& has_quit) {
  Dialogue dialogue(file, print, ask);
  Printed printed = dialogue.run(renames);
  has_quit = dialogue.has_quit();
  return printed;
}

}  // namespace pleach::internal::codemod
