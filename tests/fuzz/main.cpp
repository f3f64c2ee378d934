// libFuzzer's entry points. $PLEACH_FUZZ_TARGET chooses the target; tests/fuzz/run sets it.
#include <functional>
#include <map>

#include "mutation.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "targets.hpp"

namespace pleach::internal::fuzz {
namespace {

const std::string_view target_name = environment("PLEACH_FUZZ_TARGET");
std::size_t programs_compared = 0;

const std::map<std::string_view, std::function<void(std::string_view)>> targets = {
    {"tram", [](std::string_view text) { read_rules("fuzz.trm", text); }},
    {"rec", [](std::string_view text) { read_rules("fuzz.rec", text); }},
    {"ari", [](std::string_view text) { read_rules("fuzz.ari", text); }},
    {"stratego", parse_strategies},
    {"stratego-compiler", compile_strategies},
    {"ag", read_grammar},
    {"sdf3", read_sdf3},
    {"source", read_source},
    {"aterm", [](std::string_view text) { read_data(Format::aterm, text); }},
    {"sexpr", [](std::string_view text) { read_data(Format::sexpr, text); }},
    {"json", [](std::string_view text) { read_data(Format::json, text); }},
    {"lsp", read_lsp_messages},
    {"passes", [](std::string_view text) { programs_compared += compare_runs(text, false) ? 1 : 0; }},
    {"engines", [](std::string_view text) { programs_compared += compare_runs(text, true) ? 1 : 0; }},
};

bool runs_programs() { return target_name == "passes" || target_name == "engines"; }

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* /*unused*/, char*** /*unused*/) {
  if (runs_programs()) std::atexit([] { std::fprintf(stderr, "stat::programs_compared: %zu\n", programs_compared); });
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  targets.at(target_name)({data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % (runs_programs() ? 8 : 2) == 0) return LLVMFuzzerMutate(data, size, max_size);
  const bool starts_afresh = runs_programs() && random() % 8 == 0;
  return (starts_afresh ? random_program(random) : with_part_moved({data, size}, random)).copy(data, max_size);
}
}

}  // namespace pleach::internal::fuzz
