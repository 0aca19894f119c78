#include "runnel/compute/backend.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

std::string_view name_of(Backend backend) {
    return backend_names.at(static_cast<size_t>(backend));
}

Backend parse_backend(std::string_view name) {
    for (size_t index = 0; index < backend_names.size(); ++index) {
        if (backend_names[index] == lower_case(name)) return static_cast<Backend>(index);
    }
    throw_input_error("unknown back end '{}'; choose from {}", name,
                      fmt::join(backend_names, ", "));
}

}  // namespace runnel
