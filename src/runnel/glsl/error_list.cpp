#include "runnel/glsl/error_list.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr size_t max_listed_errors = 20;
constexpr std::string_view more_errors = "There are more errors.";

}  // namespace

void ErrorList::add(std::string_view message) {
    std::vector<std::string> found;
    for (const std::string_view line : split(message, '\n')) {
        const bool starts_error =
            !line.starts_with(' ') && line.find(": error: ") != std::string_view::npos;
        if (line == more_errors) {
            has_more_ = true;
        } else if (starts_error || found.empty()) {
            found.emplace_back(line);
        } else {
            found.back().append("\n").append(line);
        }
    }
    for (std::string& error : found) {
        if (std::ranges::count(errors_, error) > 0) continue;
        has_more_ |= errors_.size() == max_listed_errors;
        if (errors_.size() < max_listed_errors) errors_.push_back(std::move(error));
    }
}

std::string ErrorList::text() const {
    return format_text("{}{}{}", fmt::join(errors_, "\n"), has_more_ ? "\n" : "",
                       has_more_ ? more_errors : "");
}

void ErrorList::throw_if_any() const {
    if (!empty()) throw InputError(text());
}

}  // namespace runnel
