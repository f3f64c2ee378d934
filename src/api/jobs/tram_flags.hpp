// The flags of TRAM.1, for TramJob and for `pleach tram --help`.
#pragma once

#include <array>
#include <string_view>

namespace pleach::api {

struct TramFlag {
  char letter;
  std::string_view value;  // Empty if it takes none.
  std::string_view help;
};

inline constexpr std::array<TramFlag, 18> tram_flags = {{
    {'P', "FILE", "Load the program"},
    {'p', "FILE", "Load a segment of a program"},
    {'C', "", "Join the segments, in order, as the program"},
    {'T', "FILE", "Read the subject"},
    {'t', "FILE", "Keep a term"},
    {'s', "FILE", "Keep a file's text, as str('a',str('b',eos))"},
    {'b', "FILE", "Keep a file's bytes, as such a str chain"},
    {'M', "FILE", "Read the subject, where %n is the nth thing kept"},
    {'m', "FILE", "Keep a term, where %n is the nth thing kept"},
    {'r', "", "Reduce the subject"},
    {'I', "", "Print the program"},
    {'i', "", "Print the subject"},
    {'O', "", "Print the result"},
    {'R', "", "Print the result, which is rl(left,right,...), as rules"},
    {'S', "FILE", "Write the result, which is a str chain, as text; - is stdout"},
    {'B', "FILE", "Write the result, which is a str chain, as bytes; - is stdout"},
    {'D', "LEVEL", "1: print str chains as \"text\", and mark each reduction; 3: print each step too"},
    {'X', "SIZE", "Ignored; see --max-memory"},
}};

}  // namespace pleach::api
