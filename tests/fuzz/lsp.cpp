// The language server's framing, and its reading of each message.
#include "cli/lsp/message.hpp"
#include "targets.hpp"

namespace pleach::internal::fuzz {
namespace {

std::vector<lsp::Frame> frames_in(std::string_view text, std::size_t piece_size) {
  lsp::FrameReader reader;
  std::vector<lsp::Frame> frames;
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    reader.add(text.substr(at, piece_size));
    while (std::optional<lsp::Frame> frame = reader.next()) frames.push_back(std::move(*frame));
  }
  return frames;
}

}  // namespace

void read_lsp_messages(std::string_view text) {
  const std::vector<lsp::Frame> frames = frames_in(text, text.size());
  if (frames != frames_in(text, 1 + text.size() % 7)) report_fault("the frames depend on how the input is cut");
  const std::string twice = lsp::framed(text) + lsp::framed(text);
  if (frames_in(twice, twice.size()) != std::vector(2, lsp::Frame{std::string(text)}))
    report_fault("a body does not come back as it was sent");
  for (const lsp::Frame& each : frames) {
    const lsp::Message message = lsp::read_message(each);
    if (lsp::Json::parse(lsp::written(message.params)) != message.params)
      report_fault("the parameters change when they are written");
  }
}

}  // namespace pleach::internal::fuzz
