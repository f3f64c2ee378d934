// Changes that keep a text likely to parse, which changes of single bytes seldom do.
#pragma once

#include <random>
#include <string>

namespace pleach::internal::fuzz {

/// Puts one word, bracketed group or line of `text` in the place of another, or drops or repeats one.
[[nodiscard]] std::string with_part_moved(std::string text, std::minstd_rand& random);

/// A program of the property tests, with its terms.
[[nodiscard]] std::string random_program(std::minstd_rand& random);

}  // namespace pleach::internal::fuzz
