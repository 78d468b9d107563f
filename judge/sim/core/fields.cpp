#include "fields.h"

#include "json.h"
#include "text.h"

namespace sim {

Value::Value(std::string_view name) : json_(json_string(name)) {}

Value Value::object(const Fields& fields) {
    Members members;
    for (const Field& field : fields) members.add(field.name, field.value.json());
    Value value;
    value.json_ = members.object();
    return value;
}

Value phrase(std::string_view table, std::string_view name, Fields fields) {
    fields.push_back({"phrase", text({table, ".", name})});
    return Value::object(fields);
}

}  // namespace sim
