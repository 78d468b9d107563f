#include "text.h"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>

namespace sim {

std::string text(std::initializer_list<Piece> pieces) {
    std::string result;
    for (const Piece& piece : pieces) result.append(piece.words).append(piece.digits);
    return result;
}

std::string plain_name(const std::string& mangled) {
    // With separate compilation, a static kernel's name follows an identifier of its file.
    unsigned length = 0;
    int start = 0;
    if (std::sscanf(mangled.c_str(), "__nv_static_%4u_%n", &length, &start) == 1 &&
        start + length < mangled.size())
        return plain_name(mangled.substr(start + length + 1));
    if (!mangled.starts_with("_Z")) return mangled;
    char* full = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
    if (!full) return mangled;
    std::string name;
    int depth = 0;
    for (const char letter : std::string_view(full)) {
        if (letter == '(' || letter == '<') ++depth;
        if (depth == 0) name = letter == ':' || letter == ' ' ? "" : name + letter;
        if (letter == ')' || letter == '>') --depth;
    }
    std::free(full);
    return name.empty() ? mangled : name;
}

}  // namespace sim
