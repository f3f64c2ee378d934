#include "exec/tiering.hpp"

#include <thread>

#include "engines/native/native_code.hpp"

namespace pleach::internal::exec {
namespace {

// How many seconds the VM runs before the C++ compiler is started. A program on one thread leaves cores idle, so
// compiling early costs little. Several threads compete with the compiler, so they wait about as long as it takes.
constexpr double delay_for_one_thread = 0.2;
constexpr double delay_for_several_threads = 1;

constexpr std::chrono::milliseconds compiler_poll_interval{2};

}  // namespace

Tiering::Tiering(const ir::Module& module, EngineChoice engine, unsigned threads) : engine_(engine) {
  if (engine == EngineChoice::automatic) delay_ = threads > 1 ? delay_for_several_threads : delay_for_one_thread;
  if (engine == EngineChoice::vm) return;
  try {
    native_ = std::make_unique<native::NativeCode>(module);
    code_ = native_->module();
  } catch (const Error&) {
    if (engine == EngineChoice::native) throw;
    engine_ = EngineChoice::vm;
  }
}

Tiering::Tiering(const detail::Module* linked) : code_(linked) {}

Tiering::~Tiering() = default;

bool Tiering::poll() {
  if (engine_ == EngineChoice::vm || code() != nullptr || vm_seconds_ < delay_) return true;
  // If another thread is polling just now, this one need not wait for it.
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && Clock::now() >= next_poll_) {
    advance();
    next_poll_ = Clock::now() + compiler_poll_interval;
    if (failure_ && engine_ == EngineChoice::native) throw Error(*failure_);
  }
  return engine_ == EngineChoice::automatic || code() != nullptr;
}

void Tiering::wait(const std::function<void()>& meanwhile) {
  while (!poll()) {
    meanwhile();
    std::this_thread::sleep_for(compiler_poll_interval);
  }
}

void Tiering::advance() {
  if (!native_ || code() != nullptr) return;
  if (!is_compiling_.exchange(true)) compile_start_ = Clock::now();
  try {
    native_->advance();
    if (native_->module() == nullptr) return;
    compile_time_ = Clock::now() - compile_start_;
    code_ = native_->module();
  } catch (const Error& failure) {
    failure_ = failure.diagnostic();
  } catch (const std::system_error& failure) {
    failure_ = error(Code::io, {}, "{}", failure.what());
  }
  if (failure_) native_.reset();
  is_compiling_ = false;
}

void Tiering::add_vm_time(Seconds time) {
  if (engine_ == EngineChoice::automatic) vm_seconds_ += time.count();
}

std::optional<Seconds> Tiering::compile_time() const {
  const std::scoped_lock lock(mutex_);
  return compile_time_;
}

}  // namespace pleach::internal::exec
