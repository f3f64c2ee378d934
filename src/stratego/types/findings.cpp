#include "stratego/types/findings.hpp"

namespace pleach::internal::stratego::types {

std::set<const names::Strategy*> reached_by(const std::vector<Call>& calls, bool Call::*seed, bool Call::*link) {
  std::multimap<const names::Strategy*, const names::Strategy*> passes_to;
  std::vector<const names::Strategy*> waiting;
  for (const Call& call : calls) {
    if (call.*seed) waiting.push_back(call.callee);
    if (call.*link) passes_to.emplace(call.caller, call.callee);
  }
  std::set<const names::Strategy*> reached;
  while (!waiting.empty()) {
    const names::Strategy* next = waiting.back();
    waiting.pop_back();
    if (!reached.insert(next).second) continue;
    for (auto [each, end] = passes_to.equal_range(next); each != end; ++each) waiting.push_back(each->second);
  }
  return reached;
}

}  // namespace pleach::internal::stratego::types
