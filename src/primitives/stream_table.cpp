#include "primitives/stream_table.hpp"

#include <poll.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <cerrno>

namespace pleach::internal::primitives {

Stream::Stream(Budget& budget, std::string name, std::FILE* file, std::unique_ptr<AtomicFile> replacement)
    : budget_(budget), charge_(budget), name_(std::move(name)), file_(file), replacement_(std::move(replacement)) {}

Stream::~Stream() {
  if (file_ != nullptr && !is_standard()) std::fclose(file_);
}

void Stream::make_standard(std::string* held) {
  is_standard_ = true;
  held_ = held;
  if (held == nullptr && (file_ == stderr || (file_ == stdout && ::isatty(STDOUT_FILENO) == 1))) max_pending_ = 0;
}

bool Stream::can_read() const { return ::__freadable(file_) != 0; }
bool Stream::can_write() const { return ::__fwritable(file_) != 0; }

std::optional<char> Stream::read_byte() {
  if (buffered_) return offset_ < buffered_->text.size() ? std::optional(buffered_->text[offset_++]) : std::nullopt;
  do {
    if (const int byte = ::getc_unlocked(file_); byte != EOF) return static_cast<char>(byte);
  } while (may_read_again());
  return std::nullopt;
}

/// After a read that gave less than was asked for. False at the end.
bool Stream::may_read_again() {
  if (std::ferror(file_) == 0) return false;
  if (!wait_if_not_ready(::fileno(file_), POLLIN)) throw_io_error("read", name_);
  std::clearerr(file_);
  return true;
}

std::string Stream::read_rest() {
  if (buffered_) return buffered_->text.substr(std::exchange(offset_, buffered_->text.size()));
  std::string bytes;
  for (std::size_t wanted = BUFSIZ; std::feof(file_) == 0;) {
    const std::size_t size = bytes.size();
    budget_.require(size + wanted);
    bytes.resize(size + wanted);
    bytes.resize(size + std::fread(bytes.data() + size, 1, wanted, file_));
    if (!may_read_again()) wanted = std::min(2 * wanted, max_file_size / 1024);
    if (bytes.size() > max_file_size) {
      throw Error(error(Code::too_large, {}, "`{}` is larger than the limit of {}", name_, byte_size(max_file_size)));
    }
  }
  return bytes;
}

const Source& Stream::buffered() {
  if (!buffered_) buffered_ = make_source(name_, read_rest());
  charge_.set(buffered_->text.size());
  return buffered_;
}

void Stream::throw_write_error() const {
  if (errno == EPIPE) throw ClosedPipe();
  throw_io_error("write", name_);
}

void Stream::write(std::string_view bytes) {
  if (held_ != nullptr) return charge_.set(held_->append(bytes).size());
  if (!can_read()) return pending_.append(bytes).size() > max_pending_ ? flush() : void();
  if (::fwrite_unlocked(bytes.data(), 1, bytes.size(), file_) != bytes.size()) throw_write_error();
}

void Stream::flush() {
  if (held_ != nullptr || !can_write()) return;
  // What a program that embeds pleach has printed comes first.
  if (std::fflush(file_) != 0) throw_write_error();
  write_all(::fileno(file_), std::exchange(pending_, {}), name_);
}

void Stream::close() {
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

Stream* StreamTable::find(Word number) {
  const auto found = streams_.find(as_integer(number).value_or(-1));
  return found == streams_.end() ? nullptr : &found->second;
}

std::int64_t StreamTable::add(const std::string& name, std::FILE* file, std::unique_ptr<AtomicFile> replacement) {
  streams_.try_emplace(next_number_, host_.context().budget(), name, file, std::move(replacement));
  return next_number_++;
}

void StreamTable::close(std::int64_t number) {
  if (Stream& stream = streams_.at(number); stream.is_standard()) return stream.close();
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
