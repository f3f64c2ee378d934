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

}  // namespace

Message message_of(const Diagnostic& diagnostic) {
  const Span& span = diagnostic.span;
  const Position position = span.file ? position_of(span) : Position{};
  return {.is_error = diagnostic.severity == Severity::error,
          .path = span.file ? span.file->path : "",
          .line = position.line,
          .column = position.column,
          .summary = diagnostic.message,
          .text = render(diagnostic),
          .coloured_text = render(diagnostic, true)};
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
