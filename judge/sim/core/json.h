// Writing JSON.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace sim {

inline std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const unsigned char c : text) {
        char escape[8];
        snprintf(escape, sizeof escape, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
        json += escape;
    }
    return json + '"';
}

// The members of a JSON object or array.
class Members {
  public:
    Members& add(const std::string& json) {
        text_ += (text_.empty() ? "" : ",") + json;
        return *this;
    }
    Members& add(std::string_view key, const std::string& json) {
        return add(json_string(key) + ':' + json);
    }
    Members& add(std::string_view key, uint64_t number) { return add(key, std::to_string(number)); }
    std::string object() const { return '{' + text_ + '}'; }
    std::string array() const { return '[' + text_ + ']'; }

  private:
    std::string text_;
};

}  // namespace sim
