#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "compute/special_doubles.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

/// Dividends and divisors in turn.
std::vector<double> division_operands() {
    using Limits = std::numeric_limits<double>;
    std::vector<double> operands;
    const auto add = [&](double a, double b) { operands.insert(operands.end(), {a, b}); };
    for (const auto& [a, b] : special_pairs()) add(a, b);
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> significand(1, 2);
    for (int n = 1; n <= 10'000; ++n) {
        add(3.0 * n, n);
        add(1.0 * n * n, n);
        add(std::bit_cast<double>(random()), std::bit_cast<double>(random()));
        add(std::bit_cast<double>(random() >> (11 + n % 53)), significand(random));
        add(std::bit_cast<double>(random() >> (11 + n % 53)), 1 << (n % 5));
        add(significand(random), significand(random));
        // These quotients and roots lie very near to halfway between two doubles.
        add(1.0, 2.0 - n * Limits::epsilon());
        add(1.0 + n * Limits::epsilon(), 1.0 - n * Limits::epsilon() / 2);
        add(4.0 - n * 2 * Limits::epsilon(), 2.0 - n * Limits::epsilon());
    }
    return operands;
}

}  // namespace

TEST_CASE("quotients and roots have the bits of IEEE 754, also when they start from floats") {
    const bool from_floats = GENERATE(true, false);
    constexpr std::string_view text = R"(
        #if FROM_FLOATS && !defined(RN_INEXACT_DOUBLES)
        #error a strict device must not trust the driver
        #endif
        layout(local_size_x = 64) in;
        layout(std430) buffer Values { double values[]; };
        uniform uint count;
        void main() {
            uint at = 2u * gl_GlobalInvocationID.x;
            if (at >= count) return;
            double a = values[at];
            values[at] = rn_quotient(a, values[at + 1u]);
            values[at + 1u] = rn_root(a);
        })";
    Shader shader(Stage::compute);
    shader.add_line("#define FROM_FLOATS " + flag(from_floats));
    shader.add_file("compute/doubles.glsl").add(expand_includes(text, {"divide.glsl", 1}, {}));
    Device tested({.strict = from_floats});
    const std::vector<double> operands = division_operands();
    const int64_t count = std::ssize(operands);
    const Array array = upload(tested, HostArray({count}, operands));
    tested.engine().compile(shader).dispatch({ceil_div(count, 128), 1, 1},
                                             {{"values", writes(array)}, {"count", count}});
    const HostArray found = download(tested, array);
    for (int64_t at = 0; at < count; at += 2) {
        const double a = operands[at];
        const double b = operands[at + 1];
        const double quotient = found.values<double>()[at];
        const double root = found.values<double>()[at + 1];
        if (is_same_double(quotient, a / b) && is_same_double(root, std::sqrt(a))) continue;
        FAIL(format_text("{} / {} gave {}, and its root {}", a, b, quotient, root));
    }
}
