// The engine as a library: load rules or a Stratego program, make terms, and run them. Link pleach::pleach.
//
//   const auto program = pleach::Program::from_file("simplify.str");
//   const pleach::Context context(program);
//   std::cout << context.run("main", context.parse("Add(Int(1),Int(2))"))->text();
#pragma once

#include "engine/analysis.hpp"
#include "engine/api.hpp"
#include "engine/convert.hpp"
#include "engine/grammar.hpp"
#include "engine/jobs.hpp"
#include "engine/source_jobs.hpp"

namespace pleach {

using api::AnalysisJob;
using api::Bindings;
using api::check_cases;
using api::check_confluence;
using api::check_termination;
using api::CheckJob;
using api::CheckQuotationsJob;
using api::CompileJob;
using api::Context;
using api::ContextOptions;
using api::ConvertJob;
using api::Engine;
using api::Error;
using api::External;
using api::Format;
using api::FormatJob;
using api::from_term;
using api::Grammar;
using api::JobOptions;
using api::LintJob;
using api::Message;
using api::Order;
using api::ParseJob;
using api::ParseTextJob;
using api::perform;
using api::Program;
using api::ProgramOptions;
using api::Progress;
using api::Redex;
using api::ReduceJob;
using api::RewriteJob;
using api::RunJob;
using api::SearchJob;
using api::SourceFiles;
using api::SourceJob;
using api::SourceTestJob;
using api::Statistics;
using api::Term;
using api::TestJob;
using api::TextOptions;
using api::to_term;
using api::TramJob;
using api::Verdict;
using api::WatchOptions;

}  // namespace pleach
