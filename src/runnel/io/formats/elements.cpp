#include "runnel/io/formats/elements.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

struct Element {
    std::string_view symbol;
    double weight;
};

/// IUPAC's standard weights, in the edition that ASE uses for the momenta that it writes.
constexpr std::array<Element, 94> periodic_table{{
    {"h", 1.008},        {"he", 4.002602},  {"li", 6.94},         {"be", 9.0121831},
    {"b", 10.81},        {"c", 12.011},     {"n", 14.007},        {"o", 15.999},
    {"f", 18.998403163}, {"ne", 20.1797},   {"na", 22.98976928},  {"mg", 24.305},
    {"al", 26.9815385},  {"si", 28.085},    {"p", 30.973761998},  {"s", 32.06},
    {"cl", 35.45},       {"ar", 39.948},    {"k", 39.0983},       {"ca", 40.078},
    {"sc", 44.955908},   {"ti", 47.867},    {"v", 50.9415},       {"cr", 51.9961},
    {"mn", 54.938044},   {"fe", 55.845},    {"co", 58.933194},    {"ni", 58.6934},
    {"cu", 63.546},      {"zn", 65.38},     {"ga", 69.723},       {"ge", 72.63},
    {"as", 74.921595},   {"se", 78.971},    {"br", 79.904},       {"kr", 83.798},
    {"rb", 85.4678},     {"sr", 87.62},     {"y", 88.90584},      {"zr", 91.224},
    {"nb", 92.90637},    {"mo", 95.95},     {"tc", 97.90721},     {"ru", 101.07},
    {"rh", 102.9055},    {"pd", 106.42},    {"ag", 107.8682},     {"cd", 112.414},
    {"in", 114.818},     {"sn", 118.71},    {"sb", 121.76},       {"te", 127.6},
    {"i", 126.90447},    {"xe", 131.293},   {"cs", 132.90545196}, {"ba", 137.327},
    {"la", 138.90547},   {"ce", 140.116},   {"pr", 140.90766},    {"nd", 144.242},
    {"pm", 144.91276},   {"sm", 150.36},    {"eu", 151.964},      {"gd", 157.25},
    {"tb", 158.92535},   {"dy", 162.5},     {"ho", 164.93033},    {"er", 167.259},
    {"tm", 168.93422},   {"yb", 173.054},   {"lu", 174.9668},     {"hf", 178.49},
    {"ta", 180.94788},   {"w", 183.84},     {"re", 186.207},      {"os", 190.23},
    {"ir", 192.217},     {"pt", 195.084},   {"au", 196.966569},   {"hg", 200.592},
    {"tl", 204.38},      {"pb", 207.2},     {"bi", 208.9804},     {"po", 208.98243},
    {"at", 209.98715},   {"rn", 222.01758}, {"fr", 223.01974},    {"ra", 226.02541},
    {"ac", 227.02775},   {"th", 232.0377},  {"pa", 231.03588},    {"u", 238.02891},
    {"np", 237.04817},   {"pu", 244.06421},
}};

}  // namespace

std::optional<int> atomic_number(std::string_view symbol) {
    const auto* found = std::ranges::find(periodic_table, lower_case(symbol), &Element::symbol);
    if (found == periodic_table.end()) return std::nullopt;
    return static_cast<int>(found - periodic_table.begin()) + 1;
}

std::optional<double> atomic_weight(std::string_view symbol) {
    const std::optional<int> number = atomic_number(symbol);
    return number ? std::optional(periodic_table.at(*number - 1).weight) : std::nullopt;
}

}  // namespace runnel
