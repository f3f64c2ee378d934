#include "api/standalone.hpp"

#include "api/program.hpp"

namespace pleach::api {

Program load_standalone(const pleach::detail::Standalone& standalone, ProgramOptions options) {
  detail::BuiltIn built_in{.code = {{standalone.module, standalone.sorted_module, {standalone.disabled_passes}}}};
  for (const pleach::detail::EmbeddedFile& file : std::span(standalone.files, standalone.file_count)) {
    built_in.sources.push_back(make_source(file.path, std::string(file.text, file.size)));
  }
  if (standalone.by_specificity) options.order = Order::specificity;
  if (standalone.main_strategy != nullptr) {
    options.strategies = {standalone.main_strategy};
    options.grammar = standalone.grammar;
    options.start_sort = standalone.start_sort;
    for (const char* const* folder = standalone.include_folders; *folder != nullptr; ++folder) {
      options.include_folders.emplace_back(*folder);
    }
  }
  return detail::LoadedProgram::handle(std::make_shared<const detail::LoadedProgram>(
      standalone.files[0].path, nullptr, std::move(options), std::move(built_in)));
}

bool parses_own_arguments(const Program& program) {
  return exec::may_claim_io(*detail::LoadedProgram::of(program)->strategies().program);
}

}  // namespace pleach::api
