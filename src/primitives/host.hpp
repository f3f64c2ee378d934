// What primitives may touch: the context of one running program, and the state that they keep in it.
#pragma once

#include <array>
#include <memory>

#include "primitives/primitive.hpp"
#include "runtime/context.hpp"
#include "term/string_cache.hpp"
#include "term/values.hpp"

namespace pleach::internal::primitives {

/// Thrown by the primitive `exit`. It is not an Error, so nothing reports it.
struct Exit {
  int status;
};

/// State that a group of primitives keeps. A subclass declares a `static constexpr Part part`, and has a constructor
/// that takes the Host.
class State {
 public:
  enum class Part : std::uint8_t {
    keys,
    tables,
    names,
    numbers,
    streams,
    last_error,
    rule_sets,
    literals,
    sorts,
    count
  };

  virtual ~State() = default;

  /// Called once when the program ends, however it ends, so that buffered output can be written. May throw Error.
  virtual void finish() {}

  /// Returns a function that copies this state into the Host of another program, so that it lasts from one line of
  /// `pleach repl` to the next. Only state that holds no terms can do this. By default, returns null.
  [[nodiscard]] virtual std::function<void(Host&)> restorer() const { return nullptr; }
};

/// Strings that capture what a program writes to stdout and stderr. If one is null, the real stream is used.
struct StandardOutputs {
  std::string* output = nullptr;
  std::string* errors = nullptr;
};

/// What primitives ask of the session that runs their program.
class Services {
 public:
  /// Counts one step. Throws Error at the step limit.
  virtual void count_step() = 0;

  /// Calls the strategy written in C++ that has the number `index`. `terms` is a list of the term to apply it to,
  /// followed by its arguments. Returns a reference to the result, or no_term if the strategy fails.
  virtual Word call_external(std::size_t index, Word terms) = 0;

  /// Returns the report of where and on what term a strategy last failed, as text.
  virtual std::string describe_failure() = 0;

  /// Notes that the program reads its input and writes its result itself.
  virtual void claim_io() = 0;

 protected:
  ~Services() = default;
};

class Host {
 public:
  /// Without `services`, the primitives that need them must not be called.
  explicit Host(Context& context, Services* services = nullptr, StandardOutputs outputs = {})
      : context_(context), services_(services), outputs_(outputs), strings_(context.heap()) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  [[nodiscard]] Context& context() { return context_; }
  [[nodiscard]] Heap& heap() { return context_.heap(); }
  [[nodiscard]] SymbolTable& symbols() { return context_.symbols(); }
  [[nodiscard]] Services& services() { return *services_; }
  [[nodiscard]] StandardOutputs outputs() const { return outputs_; }

  /// Returns the program's one object of `Kept`, a subclass of State. It is made on first use.
  template <typename Kept>
  [[nodiscard]] Kept& state() {
    std::unique_ptr<State>& kept = states_[static_cast<std::size_t>(Kept::part)];
    if (!kept) kept = std::make_unique<Kept>(*this);
    return static_cast<Kept&>(*kept);
  }

  [[nodiscard]] std::vector<std::function<void(Host&)>> restorers() const {
    std::vector<std::function<void(Host&)>> all;
    for (const std::unique_ptr<State>& state : states_) {
      if (auto restorer = state ? state->restorer() : nullptr) all.push_back(std::move(restorer));
    }
    return all;
  }

  void finish() {
    for (const std::unique_ptr<State>& state : states_) {
      if (state) state->finish();
    }
  }

  /// Throws at a limit, or on Ctrl-C. Call it in any loop that can run long.
  void poll() { context_.poll_if_overdue(); }

  /// Throws Error if a buffer of this size would go far over the memory limit.
  void require(std::size_t bytes) { context_.budget().require(bytes); }

  [[nodiscard]] bool equal(Word left, Word right) {
    if (left == right) return true;
    const std::optional<bool> are_equal = equal_at_a_glance(left, right);
    return are_equal ? *are_equal : context_.equal_nodes(context_, left, right);
  }

  // These two make a term, and return a new reference to it.

  [[nodiscard]] Word integer(std::int64_t value) { return make_integer(heap(), value); }
  [[nodiscard]] Word string(std::string_view bytes) { return strings_.make(bytes); }

  /// Builds `name(arguments...)`, and takes over the references to the arguments. An empty name makes a tuple.
  [[nodiscard]] Word application(std::string_view name, std::span<const Word> arguments) {
    const SymbolId symbol = symbols().intern(name, static_cast<std::uint32_t>(arguments.size()));
    return make_application(heap(), symbols(), symbol, arguments);
  }
  [[nodiscard]] Word application(std::string_view name, std::initializer_list<Word> arguments) {
    return application(name, std::span(arguments));
  }

 private:
  Context& context_;
  Services* services_;
  StandardOutputs outputs_;
  StringCache strings_;
  std::array<std::unique_ptr<State>, static_cast<std::size_t>(State::Part::count)> states_;
};

}  // namespace pleach::internal::primitives
