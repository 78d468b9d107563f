// Joining strings and numbers: text({"(", x, ", ", y, ")"}).
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace sim {

struct Piece {
    Piece(std::string_view words) : words(words) {}
    Piece(const char* words) : words(words) {}
    Piece(const std::string& words) : words(words) {}
    Piece(std::integral auto number) : digits(std::to_string(number)) {}

    std::string_view words;
    std::string digits;
};

std::string text(std::initializer_list<Piece> pieces);

// A mangled function's or variable's name as the learner wrote it, with no scope or arguments.
std::string plain_name(const std::string& mangled);

}  // namespace sim
