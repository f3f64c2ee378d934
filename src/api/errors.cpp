#include "api/errors.hpp"

#include "platform/file.hpp"
#include "primitives/host.hpp"
#include "support/render.hpp"

namespace pleach::api::detail {
namespace {

Error error_with(Error::Kind kind, std::vector<Message> messages) {
  std::string text;
  for (const Message& message : messages) {
    if (message.is_error) text += message.text;
  }
  return {kind, text, std::move(messages)};
}

Message::Place public_place(const Span& span, const std::string& text) {
  if (!span.file) return {};
  const auto at = [&](std::size_t wanted) {
    // An error at the end of a file may mark a character that is not there.
    const std::size_t offset = std::min(wanted, span.file->text.size());
    const Position position = position_of({span.file, static_cast<std::uint32_t>(offset)});
    return Message::Position{position.line, position.column, offset + span.file->mark_size};
  };
  return {span.file->path, at(span.offset), at(std::size_t{span.offset} + span.length), text};
}

}  // namespace

Message message_of(const Diagnostic& diagnostic) {
  const Message::Place place = public_place(diagnostic.span, {});
  Message message{.is_error = diagnostic.severity == Severity::error,
                  .path = place.path,
                  .line = place.start.line,
                  .column = place.start.column,
                  .summary = diagnostic.message,
                  .text = render(diagnostic),
                  .coloured_text = render(diagnostic, true),
                  .offset = place.start.offset,
                  .end = place.end,
                  .code = std::string(name_of(diagnostic.code)),
                  .notes = diagnostic.notes,
                  .help = diagnostic.advice};
  for (const auto& [span, text] : diagnostic.related) message.related.push_back(public_place(span, text));
  if (const auto& [span, text] = diagnostic.replacement; span.file) message.replacement = public_place(span, text);
  return message;
}

Error misuse(std::string_view what) {
  return error_with(Error::Kind::rejected, {message_of(error(Code::usage, {}, "{}", what))});
}

void translate_errors(const std::function<void()>& work, const std::vector<Message>& reported) {
  const auto ending = [&](const Diagnostic& last) {
    std::vector<Message> messages = reported;
    messages.push_back(message_of(last));
    const Error::Kind kind = is_limit(last.code)     ? Error::Kind::limit
                             : is_failure(last.code) ? Error::Kind::aborted
                                                     : Error::Kind::rejected;
    return error_with(kind, std::move(messages));
  };
  try {
    work();
  } catch (const internal::Error& failure) {
    throw ending(failure.diagnostic());
  } catch (const Rejected&) {
    throw error_with(Error::Kind::rejected, reported);
  } catch (const primitives::Exit& exit) {
    throw Error(Error::Kind::exited, formatted("the program exited with status {}", exit.status), {}, exit.status);
  } catch (const ClosedPipe&) {
    throw Error(Error::Kind::closed_pipe, "the output is a pipe that nobody reads");
  }
}

std::vector<Message> gather_diagnostics(const std::function<void(Diagnostics&)>& work) {
  std::vector<Message> reported;
  Diagnostics diagnostics([&](const Diagnostic& each) { reported.push_back(message_of(each)); });
  translate_errors([&] { work(diagnostics); }, reported);
  return reported;
}

void stream_diagnostics(const std::function<void(Diagnostics&)>& work,
                        const std::function<void(const Message&)>& on_warning) {
  std::vector<Message> failure;
  Diagnostics diagnostics([&](const Diagnostic& each) {
    Message message = message_of(each);
    if (message.is_error || !failure.empty()) {
      failure.push_back(std::move(message));
    } else if (on_warning) {
      on_warning(message);
    }
  });
  translate_errors([&] { work(diagnostics); }, failure);
}

}  // namespace pleach::api::detail
