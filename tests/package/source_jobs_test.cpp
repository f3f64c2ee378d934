// The jobs on source code, used as a program outside pleach would use them.
#include "support.hpp"

namespace {

class SourceJobs : public testing::TestWithParam<pleach::Engine> {
 protected:
  static pleach::JobOptions options() { return {.context = {.engine = GetParam()}}; }

  template <class Job>
  Job job_on(const ScratchFile& file) {
    Job job;
    job.files.paths = {file.path};
    job.on_output = [this](std::string_view text) { output += text; };
    job.on_file_message = [this](const pleach::Message& message) { messages += message.text; };
    return job;
  }

  std::string output;
  std::string messages;
};

TEST_P(SourceJobs, ARewriteChangesNoFileUnlessItIsAskedTo) {
  const ScratchFile source("a.py", "if len(xs) == 0:  # none\n    pass\n");
  auto job = job_on<pleach::RewriteJob>(source);
  job.pattern = "len($x) == 0";
  job.replacement = "not $x";
  EXPECT_EQ(perform(job, options()).affected, 1);
  EXPECT_NE(output.find("\n+if not xs:  # none\n"), std::string::npos);
  EXPECT_EQ(source.text(), "if len(xs) == 0:  # none\n    pass\n");

  job.writes = true;
  EXPECT_EQ(perform(job, options()).statistics.engine, GetParam() == pleach::Engine::vm ? "vm" : "native");
  EXPECT_EQ(source.text(), "if not xs:  # none\n    pass\n");
}

TEST_P(SourceJobs, ASearchCountsItsMatches) {
  const ScratchFile source("a.py", "f(1)\ng(f(2))\n");
  auto job = job_on<pleach::SearchJob>(source);
  job.pattern = "f($x)";
  EXPECT_EQ(perform(job, options()).matches, 2);
  EXPECT_EQ(output, source.path + ":1:1: f(1)\n" + source.path + ":2:3: g(f(2))\n");
}

TEST_P(SourceJobs, ALintReportsItsFindingsOrFixesThem) {
  const ScratchFile source("a.py", "f(1)\n");
  const ScratchFile rules("r.str", "module r\nrules\n@warning(\"drop $x\")\nR: |[ f($x) ]| -> |[ g() ]|\n");
  auto job = job_on<pleach::LintJob>(source);
  job.rules = rules.path;
  EXPECT_EQ(perform(job, options()).findings.fixable, 1);
  EXPECT_TRUE(output.starts_with(source.path + ":1:1: warning: drop 1 [R]\n"));

  job.fixes = true;
  EXPECT_EQ(perform(job, options()).findings.fixed, 1);
  EXPECT_EQ(source.text(), "g()\n");
}

TEST_P(SourceJobs, RulesMayNotUseFilesByDefault) {
  const ScratchFile source("a.py", "f(1)\n");
  const ScratchFile rules("r.str", "module r imports strategolib strategies main = where(<readdir> \".\")");
  auto job = job_on<pleach::RewriteJob>(source);
  job.rules = rules.path;
  const pleach::SourceJob::Summary refused = perform(job, options());
  ASSERT_EQ(refused.skipped.size(), 1);
  EXPECT_TRUE(refused.skipped[0].is_error);
  EXPECT_NE(messages.find("may not use the file system"), std::string::npos);

  job.rules_may_use_files = true;
  EXPECT_TRUE(perform(job, options()).skipped.empty());
}

TEST_P(SourceJobs, MistakesInTheRulesOrTheJobAreThrown) {
  const ScratchFile source("a.py", "f(1)\n");
  auto job = job_on<pleach::RewriteJob>(source);
  const auto run = [&] { return perform(job, options()); };
  EXPECT_TRUE(mentions(error_of(run), "either a file of rules or a pattern"));
  job.pattern = "f($x)";
  EXPECT_TRUE(mentions(error_of(run), "must be given together"));
  job.replacement = "g($y)";
  EXPECT_EQ(error_of(run).messages().at(0).path, "<replacement>");
  job.verify = " ";
  EXPECT_TRUE(mentions(error_of(run), "needs a command"));
  job.verify.reset();
  job.files.language = "pyton";
  EXPECT_TRUE(mentions(error_of(run), "pyton"));
  job.files = {};
  EXPECT_TRUE(mentions(error_of(run), "names no files"));
  EXPECT_EQ(source.text(), "f(1)\n");
}

INSTANTIATE_TEST_SUITE_P(Engines, SourceJobs, testing::Values(pleach::Engine::vm, pleach::Engine::native));

TEST(ParseJob, WritesTheTermButNeverOverItsInput) {
  const ScratchFile source("a.json", "[]");
  const ScratchFile term("a.aterm");
  perform(pleach::ParseJob{.input = source.path, .output = term.path, .to = pleach::Format::aterm});
  EXPECT_NE(term.text().find("Array([])"), std::string::npos);
  EXPECT_TRUE(mentions(error_of([&] { perform(pleach::ParseJob{.input = source.path, .output = source.path}); }),
                       "would replace the input"));
}

}  // namespace
