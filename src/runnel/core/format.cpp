#include "runnel/core/format.hpp"

namespace runnel {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

}  // namespace runnel
