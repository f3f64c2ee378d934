// Primitives that read and write text and terms. They identify a stream by its number in the StreamTable, which the
// Stratego library wraps as `Stream(number)`.

#include <algorithm>
#include <filesystem>

#include "formats/aterm.hpp"
#include "formats/sexpr.hpp"
#include "formats/term_format.hpp"
#include "platform/atomic_file.hpp"
#include "platform/c_stream.hpp"
#include "platform/file.hpp"
#include "primitives/grammars.hpp"
#include "primitives/origins.hpp"
#include "primitives/stream_table.hpp"
#include "primitives/system_calls.hpp"
#include "support/render.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

StreamTable& streams(Host& host) { return host.state<StreamTable>(); }

OpenStream* readable(Host& host, Word number) {
  OpenStream* stream = streams(host).find(number);
  return stream != nullptr && stream->can_read() ? stream : nullptr;
}

template <typename Produce>
Word write_to(Host& host, Word number, const Produce& produce) {
  OpenStream* stream = streams(host).find(number);
  if (stream == nullptr || !stream->can_write()) return fail_with(host, EBADF);
  streams(host).write(*stream, produce);
  return retain(number);
}

void report(Host& host, const Error& failure) {
  streams(host).write(streams(host).standard_error(), [&](Output& out) { out.put(render(failure.diagnostic())); });
}

Word open_stream(Host& host, Word path_term, Word mode_term) {
  const auto path = as_c_string(path_term);
  const auto mode = as_c_string(mode_term);
  if (!path || !mode) return fail_with(host, EINVAL);
  // C opens a directory for reading, and fails only at the first read.
  if (std::error_code ignored; std::filesystem::is_directory(*path, ignored)) return fail_with(host, EISDIR);
  // Reopening a path such as /dev/stdout would truncate its file, or overwrite what the descriptor writes.
  const std::optional<int> descriptor = mode->starts_with('r') ? std::nullopt : descriptor_named(*path);
  if (descriptor) streams(host).standard_output().flush();
  std::FILE* file = descriptor ? c_stream::open_for_writing(*descriptor) : c_stream::open(*path, *mode);
  return file == nullptr ? fail_with(host, errno) : host.integer(streams(host).add(*path, file));
}

/// Opens a stream whose contents replace the file `path_term` when it is closed, and returns its number. A new file
/// gets the permissions in `mode`, less the umask. On failure it also prints the reason to stderr.
Word open_replacement(Host& host, Word path_term, Word mode) {
  const auto path = as_c_string(path_term);
  if (!path) return fail_with(host, EINVAL);
  // The path may lead to stdout, as /dev/stdout does, so earlier output must go out first.
  streams(host).standard_output().flush();
  std::unique_ptr<AtomicFile> replacement;
  try {
    replacement = std::make_unique<AtomicFile>(*path, static_cast<unsigned>(as_integer(mode).value_or(0) & 0777));
  } catch (const Error& failure) {
    const int reason = errno;
    report(host, failure);
    return fail_with(host, reason);
  }
  std::FILE* file = replacement->open_c_stream();
  return host.integer(streams(host).add(*path, file, std::move(replacement)));
}

Word close_stream(Host& host, Word number) {
  if (streams(host).find(number) == nullptr) return fail_with(host, EBADF);
  streams(host).close(integer_value(unboxed(number)));
  return retain(number);
}

Word discard_stream(Host& host, Word number) {
  if (streams(host).find(number) != nullptr) streams(host).discard(integer_value(unboxed(number)));
  return retain(number);
}

Word flush_stream(Host& host, Word number) {
  OpenStream* stream = streams(host).find(number);
  if (stream == nullptr) return fail_with(host, EBADF);
  stream->flush();
  return retain(number);
}

Word read_byte(Host& host, Word number) {
  OpenStream* stream = readable(host, number);
  const auto byte = stream != nullptr ? stream->read_byte() : std::nullopt;
  return byte ? host.integer(static_cast<unsigned char>(*byte)) : no_term;
}

Word read_line(Host& host, Word number) {
  OpenStream* stream = readable(host, number);
  auto byte = stream != nullptr ? stream->read_byte() : std::nullopt;
  if (!byte) return no_term;
  std::string line;
  for (; byte && *byte != '\n'; byte = stream->read_byte()) {
    if (line.size() == max_file_size) {
      throw Error(error(Code::too_large, {}, "a line is longer than the limit of {}", byte_size(max_file_size)));
    }
    if (line.size() == line.capacity()) host.require(line.size());
    line += *byte;
  }
  if (byte && line.ends_with('\r')) line.pop_back();
  return host.string(line);
}

Word read_text(Host& host, Word number) {
  OpenStream* stream = readable(host, number);
  return stream != nullptr ? host.string(stream->read_rest()) : no_term;
}

/// Writes the rest of the stream `from` to the stream `to`, a piece at a time. Returns `to`.
Word copy_stream(Host& host, Word from, Word to) {
  OpenStream* source = readable(host, from);
  if (source == nullptr) return fail_with(host, EBADF);
  return write_to(host, to, [&](Output& out) {
    while (const std::optional<char> byte = source->read_byte()) out.put(*byte);
  });
}

/// Whether reading a term failed on a limit, and not on malformed text. Such an error must end the run.
bool exceeds_a_limit(const Error& failure) {
  return is_limit(failure.diagnostic().code) || failure.diagnostic().code == Code::too_large;
}

/// Calls `read` with the stream `number` and its buffered text, and returns the result. On bad input it prints the
/// error and fails, so that the program can recover.
template <typename Read>
Word read_or_report(Host& host, Word number, const Read& read) {
  OpenStream* stream = readable(host, number);
  if (stream == nullptr) return no_term;
  try {
    return read(*stream, stream->buffered());
  } catch (const Error& failure) {
    if (exceeds_a_limit(failure)) throw;
    report(host, failure);
    return no_term;
  }
}

Word read_next_term(Host& host, Word number) {
  return read_or_report(host, number, [&](OpenStream& stream, const Source& source) {
    auto term = read_next_aterm(source, stream.offset(), host.heap(), host.symbols());
    return term ? term->release() : no_term;
  });
}

Word read_only_term(Host& host, Word number) {
  return read_or_report(host, number, [&](OpenStream& stream, const Source& source) {
    stream.offset() = source->text.size();
    return read_aterm(source, host.heap(), host.symbols()).release();
  });
}

Word parse_term(Host& host, Word text) {
  const auto bytes = as_string(text);
  if (!bytes) return no_term;
  try {
    return read_aterm(make_source("<string>", std::string(*bytes)), host.heap(), host.symbols()).release();
  } catch (const Error& failure) {
    if (exceeds_a_limit(failure)) throw;
    return no_term;
  }
}

Word read_sexprs(Host& host, Word text) {
  const auto bytes = as_string(text);
  if (!bytes) return no_term;
  return read_sexpr(make_source("<string>", std::string(*bytes)), host.heap(), host.symbols(), true).release();
}

Word write_sexprs(Host& host, Word forms) {
  return host.string(streams(host).collect([&](Output& out) { write_sexpr(forms, host.symbols(), out); }));
}

/// Returns the format that the string `name_term` names, or nothing if the name is empty.
std::optional<Format> chosen_format(Word name_term) {
  const std::string_view name = as_string(name_term).value_or("");
  if (name.empty()) return std::nullopt;
  const auto* found = std::ranges::find(format_names, name);
  if (found != format_names.end()) return static_cast<Format>(found - format_names.begin());
  throw Error(
      error(Code::usage, {}, "the formats are aterm, json, pretty, sexpr, dot, svg and source, not `{}`", name));
}

/// Reads the program's input term from the file `path_term`. `format` is the name of its format, or empty for the
/// default. Bad input is an error that ends the run, not a failure.
Word read_input(Host& host, Word path_term, Word format) {
  const auto path = as_c_string(path_term);
  if (!path) return no_term;
  return read_program_input(chosen_format(format), read_source(*path), host.context(),
                            origins_for(host.context().program()))
      .release();
}

Word write_output(Host& host, Word number, Word term, Word path, Word format) {
  const Format chosen = chosen_format(format).value_or(format_of(as_string(path).value_or("")));
  return write_to(host, number,
                  [&](Output& out) { write_program_output(chosen, term, host.context(), out, [&] { host.poll(); }); });
}

Word write_byte(Host& host, Word number, Word byte) {
  const auto value = as_integer(byte);
  if (!value) return no_term;
  return write_to(host, number, [&](Output& out) { out.put(static_cast<char>(*value)); });
}

Word write_text(Host& host, Word number, Word text) {
  const auto bytes = as_string(text);
  return bytes ? write_to(host, number, [&](Output& out) { out.put(*bytes); }) : no_term;
}

Word write_one_term(Host& host, Word number, Word term) {
  return write_to(host, number, [&](Output& out) { write_aterm(term, host.symbols(), out); });
}

/// Writes the list `parts` to the stream `number`: strings as they are, other elements as ATerm text. Then writes the
/// string `ending`. Returns `number`.
Word print(Host& host, Word number, Word parts, Word ending) {
  if (!is_list(parts)) return no_term;
  return write_to(host, number, [&](Output& out) {
    for (const Word part : Elements(parts)) {
      const auto bytes = as_string(part);
      bytes ? out.put(*bytes) : write_aterm(part, host.symbols(), out);
    }
    out.put(as_string(ending).value_or(""));
  });
}

Word term_text(Host& host, Word term) {
  return host.string(streams(host).collect([&](Output& out) { write_aterm(term, host.symbols(), out); }));
}

/// Writes the string `text` to `stream`, which is `Stream(number)` or just the number. Users' programs call this
/// primitive directly, as `SSL_fputs`.
Word put_string(Host& host, Word text, Word stream) {
  const auto wrapped = as_application(stream);
  const bool is_wrapped = wrapped && wrapped->symbol == host.symbols().find("Stream", 1);
  return write_text(host, is_wrapped ? wrapped->arguments[0] : stream, text);
}

constexpr std::array stream_listing = {
    primitive<open_stream>("open_stream", Effects::files),
    primitive<open_replacement>("open_replacement", Effects::files),
    primitive<close_stream>("close_stream", Effects::outside),
    primitive<discard_stream>("discard_stream", Effects::outside),
    primitive<flush_stream>("flush_stream", Effects::outside),
    primitive<read_byte>("read_byte", Effects::outside),
    primitive<read_line>("read_line", Effects::outside),
    primitive<read_text>("read_text", Effects::outside),
    primitive<copy_stream>("copy_stream", Effects::outside),
    primitive<read_next_term>("read_next_term", Effects::outside),
    primitive<read_only_term>("read_only_term", Effects::outside),
    primitive<read_sexprs>("read_sexprs", Effects::errors),
    primitive<write_sexprs>("write_sexprs", Effects::errors),
    primitive<read_input>("read_input", Effects::files),
    primitive<parse_term>("parse_term", Effects::errors),
    primitive<write_byte>("write_byte", Effects::outside),
    primitive<write_text>("write_text", Effects::outside),
    primitive<write_one_term>("write_term", Effects::outside),
    primitive<write_output>("write_output", Effects::outside),
    primitive<print>("print", Effects::outside),
    primitive<term_text>("term_text", Effects::errors),
    primitive<put_string>("SSL_fputs", Effects::outside),
};

}  // namespace

std::span<const Primitive> stream_primitives() { return stream_listing; }

}  // namespace pleach::internal::primitives
