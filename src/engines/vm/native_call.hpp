// Calls from the VM to compiled code.
#pragma once

#include <utility>

#include "engines/vm/bytecode.hpp"

namespace pleach::internal::vm {

template <std::size_t... index>
Word call_directly(Word code, detail::Machine& m, [[maybe_unused]] const Word* first,
                   [[maybe_unused]] std::ptrdiff_t step, std::index_sequence<index...> /*unused*/) {
  using Signature = Word(detail::Machine&, decltype(Word{index})...);
  return reinterpret_cast<Signature*>(code)(m, first[step * static_cast<std::ptrdiff_t>(index)]...);
}

/// Calls the native code of `callee`. Its arguments are `first[0]`, `first[step]` and so on.
template <std::size_t arity = 0>
Word call_native(const Callee& callee, detail::Machine& m, const Word* first, std::ptrdiff_t step) {
  if constexpr (arity <= detail::max_direct_arity) {
    return callee.arity == arity ? call_directly(callee.native, m, first, step, std::make_index_sequence<arity>())
                                 : call_native<arity + 1>(callee, m, first, step);
  } else {
    auto* all = static_cast<Word*>(__builtin_alloca(callee.arity * sizeof(Word)));
    for (std::uint32_t i = 0; i < callee.arity; ++i) all[i] = first[step * i];
    return reinterpret_cast<Word (*)(detail::Machine&, const Word*)>(callee.native)(m, all);
  }
}

}  // namespace pleach::internal::vm
