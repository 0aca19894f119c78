#include "runnel/core/origin.hpp"

#include <charconv>

#include "runnel/core/fail.hpp"

namespace runnel {

void throw_input_error(const Origin& origin, std::string_view message) {
    throw_input_error("{}:{}: error: {}", origin.file, origin.line, message);
}

std::optional<Origin> origin_of(std::string_view message) {
    message = message.substr(0, message.find('\n'));
    const size_t end = message.find(": error: ");
    const size_t colon = message.substr(0, end).rfind(':');
    if (end == std::string_view::npos || colon == std::string_view::npos) return std::nullopt;
    Origin origin{std::string(message.substr(0, colon))};
    const char* past = message.data() + end;
    if (std::from_chars(message.data() + colon + 1, past, origin.line).ptr != past) {
        return std::nullopt;
    }
    return origin;
}

}  // namespace runnel
