// The parameters of a finding, as JSON values. The core writes no sentences: the templates that
// use these parameters are in judge/result/wording/en/simulator.toml.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

struct Field;
using Fields = std::vector<Field>;

class Value {
  public:
    Value() : json_("null") {}
    Value(std::integral auto number) : json_(std::to_string(number)) {}
    Value(std::string_view name);
    Value(const char* name) : Value(std::string_view(name)) {}
    Value(const std::string& name) : Value(std::string_view(name)) {}
    static Value object(const Fields& fields);

    const std::string& json() const { return json_; }
    bool operator==(const Value&) const = default;

  private:
    std::string json_;
};

struct Field {
    std::string_view name;
    Value value;

    bool operator==(const Field&) const = default;
};

// A part of a sentence: the template `table.name`, with parameters of its own.
Value phrase(std::string_view table, std::string_view name, Fields fields = {});

}  // namespace sim
