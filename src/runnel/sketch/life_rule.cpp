#include "runnel/sketch/life_rule.hpp"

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

int parse_life_rule(std::string_view text) {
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
        refuse("'{}' is not a two-state rule of births and survivals such as B3/S23", text);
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
