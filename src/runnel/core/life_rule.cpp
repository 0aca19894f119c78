#include "runnel/core/life_rule.hpp"

#include <cmath>
#include <map>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr int neighbor_counts = 9;

std::string digits_of(int mask) {
    std::string digits;
    for (int count = 0; count < neighbor_counts; ++count) {
        if ((mask >> count & 1) != 0) digits += static_cast<char>('0' + count);
    }
    return digits;
}

}  // namespace

std::optional<std::array<int64_t, 2>> life_rule_torus(std::string_view text) {
    const size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const std::string grid = replace_all(lower_case(text.substr(colon + 1)), " ", "");
    const auto unsupported = [&](std::string_view topology) {
        throw_input_error(
            "the rule '{}' asks for {}, and only a plain torus such as :T40,30 is supported; --set "
            "rule={} runs on the sketch's own grid",
            text, topology, trim(text.substr(0, colon)));
    };
    static const std::map<char, std::string_view> others{{'p', "a bounded plane"},
                                                         {'k', "a Klein bottle"},
                                                         {'c', "a cross-surface"},
                                                         {'s', "a sphere"}};
    if (!grid.starts_with('t'))
        unsupported(others.contains(grid[0]) ? others.at(grid[0]) : "an unknown grid");
    if (grid.find_first_of("+-") != std::string::npos) unsupported("a shifted torus");
    const std::vector<std::string_view> sides = split(std::string_view(grid).substr(1), ',');
    const auto length_of = [&](std::string_view side) {
        const double length = parse_number(side).value_or(-1);
        if (length == 0) unsupported("an infinite tube");
        if (sides.size() > 2 || length < 0 || length > INT32_MAX || length != std::trunc(length))
            unsupported("an unknown grid");
        return static_cast<int64_t>(length);
    };
    return std::array{length_of(sides.front()), length_of(sides.back())};
}

int parse_life_rule(std::string_view text) {
    if (const auto torus = life_rule_torus(text)) {
        throw_input_error(
            "'{}' also sizes the grid; give the rule without it, and set the width to {} and the "
            "height to {}",
            text, (*torus)[0], (*torus)[1]);
    }
    std::string rule = replace_all(lower_case(text), " ", "");
    if (rule == "life" || rule == "conway") rule = "b3/s23";
    if (const auto parts = split(rule, '/');
        parts.size() == 2 && rule.find_first_of("bs") == std::string::npos) {
        rule = format_text("b{}/s{}", parts[1], parts[0]);
    }
    const auto once = [&](char letter) {
        return rule.find(letter) != std::string::npos && rule.find(letter) == rule.rfind(letter);
    };
    if (rule.find_first_not_of("bs/012345678") != std::string::npos || !once('b') || !once('s') ||
        rule.find_first_of("bs") != 0 || split(rule, '/').size() > 2) {
        throw_input_error("'{}' is not a two-state rule of births and survivals such as B3/S23",
                          text);
    }
    int bits = 0;
    int shift = 0;
    for (const char c : rule) {
        if (c == 'b' || c == 's') shift = c == 'b' ? 0 : neighbor_counts;
        if (c >= '0' && c <= '8') bits |= 1 << (shift + c - '0');
    }
    return bits;
}

std::string format_life_rule(int rule) {
    const auto [birth, survival] = life_rule_masks(rule);
    return format_text("B{}/S{}", digits_of(birth), digits_of(survival));
}

std::array<int, 2> life_rule_masks(int rule) {
    return {rule & ((1 << neighbor_counts) - 1), rule >> neighbor_counts};
}

}  // namespace runnel
