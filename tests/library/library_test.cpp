// The library's tests are one translation unit, since most of their cost is in the templates that they share.
#include "parts/attributes.hpp"
#include "parts/depth.hpp"
#include "parts/in_place.hpp"
#include "parts/laws.hpp"
#include "parts/other_data.hpp"
#include "parts/rewriters.hpp"
#include "parts/shapes.hpp"

// These tests only combine code that the parts above already run, and are the slowest to compile with sanitizers.
#ifndef __SANITIZE_ADDRESS__
#include "parts/combinators.hpp"
#include "parts/definitions.hpp"
#endif
