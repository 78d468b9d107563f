// Questions about an instruction's opcode, such as ld.shared.f32.
#pragma once

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <string>

namespace sim::cost {

class Opcode {
  public:
    explicit Opcode(std::string_view text) : text_(std::string(text) + '.') {}

    bool is(std::initializer_list<std::string_view> bases) const {
        const std::string_view base = std::string_view(text_).substr(0, text_.find('.'));
        return std::ranges::find(bases, base) != bases.end();
    }
    bool has(std::initializer_list<const char*> words) const {
        return std::ranges::any_of(words, [&](const char* word) {
            return text_.find('.' + std::string(word) + '.') != std::string::npos;
        });
    }
    bool is_float() const { return has({"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"}); }

    // The multiply-adds of a tensor-core instruction; 0 for any other.
    unsigned matrix_volume() const {
        if (!is({"mma"}) && !has({"mma"})) return 0;
        unsigned m, n, k;
        for (size_t at = 0; (at = text_.find(".m", at)) != std::string::npos; ++at)
            if (sscanf(text_.c_str() + at, ".m%3un%3uk%3u", &m, &n, &k) == 3) return m * n * k;
        return 0;
    }

  private:
    std::string text_;
};

}  // namespace sim::cost
