#include "stratego/syntax/parser.hpp"
