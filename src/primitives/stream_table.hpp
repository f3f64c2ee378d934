// The streams that a program has open, by number. 0, 1 and 2 are the standard ones, and no number is used twice.
//
// Nothing that is written is lost in silence: a write that fails throws, at the latest when the program ends.
#pragma once

#include <cstdio>
#include <map>

#include "formats/output.hpp"
#include "platform/file.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {

class Stream {
 public:
  /// Takes charge of `file`, unless it is a standard stream. If it writes to a `replacement`, close() commits that.
  Stream(Budget& budget, std::string name, std::FILE* file, std::unique_ptr<AtomicFile> replacement = {});
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] bool is_standard() const { return is_standard_; }
  /// What is written then goes to `held`, if that is not null.
  void make_standard(std::string* held);
  [[nodiscard]] bool is_replacement() const { return replacement_ != nullptr; }
  [[nodiscard]] bool can_read() const;
  [[nodiscard]] bool can_write() const;

  /// Nothing at the end.
  [[nodiscard]] std::optional<char> read_byte();
  [[nodiscard]] std::string read_rest();

  /// Terms are parsed from memory. This takes all that is left there, and later reads go on from offset().
  [[nodiscard]] const Source& buffered();
  [[nodiscard]] std::size_t& offset() { return offset_; }

  void write(std::string_view bytes);
  void flush();

  /// Only the destructor may follow, but for a standard stream, which stays open.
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

  // C's streams drop their buffer when a descriptor is not ready, so one that is only written has a buffer here.
  std::string pending_;
  std::size_t max_pending_ = BUFSIZ;
  std::string* held_ = nullptr;
};

class StreamTable : public State {
 public:
  static constexpr Part part = Part::streams;

  explicit StreamTable(Host& host);

  /// Closes what is still open. A file that was being replaced stays as it was.
  void finish() override;

  /// For a program that exits with success: what it has written so far is what it meant to write.
  void close_all();

  /// Null unless `number` is that of an open stream.
  [[nodiscard]] Stream* find(Word number);
  [[nodiscard]] Stream& standard_output() { return streams_.at(1); }
  [[nodiscard]] Stream& standard_error() { return streams_.at(2); }

  [[nodiscard]] std::int64_t add(const std::string& name, std::FILE* file,
                                 std::unique_ptr<AtomicFile> replacement = {});
  void close(std::int64_t number);

  /// Gives up a replacement, so that its file stays as it was. Closes any other stream.
  void discard(std::int64_t number);

  /// Calls `produce` with an Output that leads to `stream`. What stdout holds is written before anything is to stderr.
  template <typename Produce>
  void write(Stream& stream, const Produce& produce) {
    if (&stream == &standard_error()) standard_output().flush();
    target_ = &stream;
    produce(output_);
    output_.flush();
  }

  /// The same, into a string that holds until the next call.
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
  std::map<std::int64_t, Stream> streams_;
  std::int64_t next_number_ = 0;
  Output output_;
  Stream* target_ = nullptr;
  std::string collected_;
  Charge charge_;
};

}  // namespace pleach::internal::primitives
