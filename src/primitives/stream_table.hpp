// The streams that a program has open, by number. 0, 1 and 2 are the standard ones, and no number is used twice.
//
// Output is never lost silently: a write that fails throws, at the latest when the program ends.
#pragma once

#include <cstdio>
#include <map>

#include "formats/output.hpp"
#include "platform/atomic_file.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {

class OpenStream {
 public:
  /// Takes ownership of `file`, unless make_standard() is called. If `replacement` is not null, `file` writes to that
  /// AtomicFile, and close() commits it.
  OpenStream(Budget& budget, std::string name, std::FILE* file, std::unique_ptr<AtomicFile> replacement = {});
  OpenStream(const OpenStream&) = delete;
  OpenStream& operator=(const OpenStream&) = delete;
  ~OpenStream();

  [[nodiscard]] bool is_standard() const { return is_standard_; }
  /// Marks this as stdin, stdout or stderr. If `captured` is not null, output is appended to that string instead.
  void make_standard(std::string* captured);
  [[nodiscard]] bool is_replacement() const { return replacement_ != nullptr; }
  [[nodiscard]] bool can_read() const;
  [[nodiscard]] bool can_write() const;

  /// Returns the next byte, or nothing at the end of the stream.
  [[nodiscard]] std::optional<char> read_byte();
  [[nodiscard]] std::string read_rest();

  /// Reads the rest of the stream into memory, once, and returns that text so that terms can be parsed from it. Later
  /// reads take their bytes from it, starting at offset().
  [[nodiscard]] const Source& buffered();
  [[nodiscard]] std::size_t& offset() { return offset_; }

  void write(std::string_view bytes);
  void flush();

  /// Closes the stream, which may then only be destroyed. A standard stream is only flushed, and stays open.
  void close();

 private:
  [[noreturn]] void throw_write_error() const;
  [[nodiscard]] bool may_read_again();

  Budget& budget_;
  Charge charge_;
  std::string name_;
  std::FILE* file_;
  std::unique_ptr<AtomicFile> replacement_;
  Source buffered_;
  std::size_t offset_ = 0;
  bool is_standard_ = false;

  // A C stream loses its buffer when a non-blocking descriptor is full, so write-only streams are buffered here.
  std::string pending_;
  std::size_t max_pending_ = BUFSIZ;
  std::string* captured_ = nullptr;
};

class StreamTable : public State {
 public:
  static constexpr Part part = Part::streams;

  explicit StreamTable(Host& host);

  /// Closes the streams that are still open. One that was to replace a file is discarded, so the file is unchanged.
  void finish() override;

  /// Closes every stream and commits the files that are being replaced. For a program that exits with status 0.
  void close_all();

  /// The open stream with this number, or null.
  [[nodiscard]] OpenStream* find(Word number);
  [[nodiscard]] OpenStream& standard_output() { return streams_.at(1); }
  [[nodiscard]] OpenStream& standard_error() { return streams_.at(2); }

  [[nodiscard]] std::int64_t add(const std::string& name, std::FILE* file,
                                 std::unique_ptr<AtomicFile> replacement = {});
  void close(std::int64_t number);

  /// Closes the stream `number`. If it was to replace a file, its contents are discarded and the file stays as it was.
  void discard(std::int64_t number);

  /// Calls `produce` with an Output that writes to `stream`. Before a write to stderr, stdout is flushed.
  template <typename Produce>
  void write(OpenStream& stream, const Produce& produce) {
    if (&stream == &standard_error()) standard_output().flush();
    target_ = &stream;
    produce(output_);
    output_.flush();
  }

  /// Calls `produce` with an Output, and returns the text that it wrote there. The text is valid until the next call.
  template <typename Produce>
  [[nodiscard]] std::string_view collect(const Produce& produce) {
    target_ = nullptr;
    collected_.clear();
    produce(output_);
    output_.flush();
    return collected_;
  }

 private:
  void deliver(std::string_view bytes);

  Host& host_;
  std::map<std::int64_t, OpenStream> streams_;
  std::int64_t next_number_ = 0;
  Output output_;
  OpenStream* target_ = nullptr;
  std::string collected_;
  Charge charge_;
};

}  // namespace pleach::internal::primitives
