#include "primitives/stream_table.hpp"

#include <cerrno>

#include "platform/atomic_file.hpp"
#include "platform/c_stream.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace pleach::internal::primitives {

OpenStream::OpenStream(Budget& budget, std::string name, std::FILE* file, std::unique_ptr<AtomicFile> replacement)
    : budget_(budget), charge_(budget), name_(std::move(name)), file_(file), replacement_(std::move(replacement)) {}

OpenStream::~OpenStream() {
  if (file_ != nullptr && !is_standard()) std::fclose(file_);
}

void OpenStream::make_standard(std::string* captured) {
  is_standard_ = true;
  captured_ = captured;
  if (captured == nullptr && (file_ == stderr || (file_ == stdout && is_terminal(Stream::output)))) max_pending_ = 0;
}

bool OpenStream::can_read() const { return c_stream::is_readable(file_); }
bool OpenStream::can_write() const { return c_stream::is_writable(file_); }

std::optional<char> OpenStream::read_byte() {
  if (buffered_) return offset_ < buffered_->text.size() ? std::optional(buffered_->text[offset_++]) : std::nullopt;
  do {
    if (const int byte = c_stream::read_byte(file_); byte != EOF) return static_cast<char>(byte);
  } while (may_read_again());
  return std::nullopt;
}

/// Call this after a short read. Returns false at the end of the stream, and true if the read should be retried.
bool OpenStream::may_read_again() {
  if (std::ferror(file_) == 0) return false;
  if (!c_stream::wait_for_input(file_)) throw_io_error("read", name_);
  std::clearerr(file_);
  return true;
}

std::string OpenStream::read_rest() {
  if (buffered_) return buffered_->text.substr(std::exchange(offset_, buffered_->text.size()));
  std::string bytes;
  for (std::size_t wanted = BUFSIZ; std::feof(file_) == 0;) {
    const std::size_t size = bytes.size();
    budget_.require(size + wanted);
    bytes.resize(size + wanted);
    bytes.resize(size + std::fread(bytes.data() + size, 1, wanted, file_));
    if (!may_read_again()) wanted = std::min(2 * wanted, max_file_size / 1024);
    check_file_size(bytes.size(), name_);
  }
  return bytes;
}

const Source& OpenStream::buffered() {
  if (!buffered_) buffered_ = make_source(name_, read_rest());
  charge_.set(buffered_->text.size());
  return buffered_;
}

void OpenStream::throw_write_error() const {
  if (errno == EPIPE) throw ClosedPipe();
  throw_io_error("write", name_);
}

void OpenStream::write(std::string_view bytes) {
  if (captured_ != nullptr) return charge_.set(captured_->append(bytes).size());
  if (!can_read()) return pending_.append(bytes).size() > max_pending_ ? flush() : void();
  if (!c_stream::write(file_, bytes)) throw_write_error();
}

void OpenStream::flush() {
  if (captured_ != nullptr || !can_write()) return;
  // Anything that a program embedding pleach has left in the C stream's buffer must come out first.
  if (std::fflush(file_) != 0) throw_write_error();
  c_stream::write_unbuffered(file_, std::exchange(pending_, {}), name_);
}

void OpenStream::close() {
  flush();
  if (is_standard()) return;
  if (std::fclose(std::exchange(file_, nullptr)) != 0) throw_write_error();
  if (replacement_) replacement_->commit();
}

StreamTable::StreamTable(Host& host)
    : host_(host), output_([this](std::string_view bytes) { deliver(bytes); }), charge_(host.context().budget()) {
  streams_.at(add("<stdin>", stdin)).make_standard(nullptr);
  streams_.at(add("<stdout>", stdout)).make_standard(host.outputs().output);
  streams_.at(add("<stderr>", stderr)).make_standard(host.outputs().errors);
}

void StreamTable::finish() {
  while (!streams_.rbegin()->second.is_standard()) discard(streams_.rbegin()->first);
  standard_output().flush();
}

void StreamTable::close_all() {
  while (!streams_.rbegin()->second.is_standard()) close(streams_.rbegin()->first);
}

OpenStream* StreamTable::find(Word number) {
  const auto found = streams_.find(as_integer(number).value_or(-1));
  return found == streams_.end() ? nullptr : &found->second;
}

std::int64_t StreamTable::add(const std::string& name, std::FILE* file, std::unique_ptr<AtomicFile> replacement) {
  streams_.try_emplace(next_number_, host_.context().budget(), name, file, std::move(replacement));
  return next_number_++;
}

void StreamTable::close(std::int64_t number) {
  if (OpenStream& stream = streams_.at(number); stream.is_standard()) return stream.close();
  streams_.extract(number).mapped().close();
}

void StreamTable::discard(std::int64_t number) {
  if (!streams_.at(number).is_replacement()) return close(number);
  streams_.erase(number);
}

void StreamTable::deliver(std::string_view bytes) {
  if (target_ != nullptr) {
    target_->write(bytes);
    if (host_.context().watcher != nullptr && target_ == &standard_error()) host_.context().watcher->logged(bytes);
  } else if (collected_.append(bytes).size() > max_file_size) {
    throw Error(error(Code::too_large, {}, "the text of this term is longer than {}", byte_size(max_file_size)));
  }
  charge_.set(collected_.size());
  // The text of a term with shared parts can be exponentially longer than the term.
  if (bytes.size() >= Output::capacity) host_.poll();
}

}  // namespace pleach::internal::primitives
