// The ids of the IR. Each has a type of its own, so that the compiler rejects a block where a function is meant.
#pragma once

#include <compare>
#include <cstdint>

#include "support/ids.hpp"

namespace pleach::internal::ir {

enum class Var : std::uint32_t {};          // A variable of a function. The parameters have the lowest numbers.
enum class BlockId : std::uint32_t {};      // An index into Function::blocks.
enum class FunctionId : std::uint32_t {};   // An index into Module::functions.
enum class LoopId : std::uint32_t {};       // An index into Module::loops.
enum class TableId : std::uint32_t {};      // An index into Module::tables.
enum class MemoId : std::uint32_t {};       // An index into Program::memo_arities.
enum class PrimitiveId : std::uint32_t {};  // An index into Program::primitives.
enum class GroundId : std::uint32_t {};     // An index into Program::grounds.

constexpr BlockId entry_block{0};

/// What an instruction refers to besides its operands: one id, tagged with its type.
class EntityId {
 public:
  /// SymbolId, FamilyId and RuleId are all plain integers, so they share the tag `plain`.
  enum class Kind : std::uint8_t { none, plain, function, table, memo, primitive, ground };

  EntityId() = default;
  EntityId(Kind kind, std::uint32_t index) : kind_(kind), index_(index) {}
  EntityId(std::uint32_t id) : kind_(Kind::plain), index_(id) {}
  EntityId(FunctionId id) : kind_(Kind::function), index_(index_of(id)) {}
  EntityId(TableId id) : kind_(Kind::table), index_(index_of(id)) {}
  EntityId(MemoId id) : kind_(Kind::memo), index_(index_of(id)) {}
  EntityId(PrimitiveId id) : kind_(Kind::primitive), index_(index_of(id)) {}
  EntityId(GroundId id) : kind_(Kind::ground), index_(index_of(id)) {}

  [[nodiscard]] Kind kind() const { return kind_; }

  /// Throws std::logic_error unless the id is of the `expected` kind.
  [[nodiscard]] std::uint32_t index(Kind expected) const {
    if (kind_ != expected) throw_wrong_kind();
    return index_;
  }

  auto operator<=>(const EntityId&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.

 private:
  [[noreturn]] static void throw_wrong_kind();

  Kind kind_ = Kind::none;
  std::uint32_t index_ = 0;
};

}  // namespace pleach::internal::ir
