// Doubles as they are computed on a GPU that has none, against the host's own.
#include "runnel/glsl/rewrites/soft_doubles.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <random>

#include "compute/special_doubles.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

DoublePairs awkward_pairs() {
    DoublePairs pairs = special_pairs();
    std::mt19937_64 random(2);
    std::uniform_real_distribution<double> signed_unit(-1, 1);
    const auto any_bits = [&] { return std::bit_cast<double>(random()); };
    // Few digits make exact results and ties.
    const auto short_number = [&](int power) {
        return std::ldexp(std::trunc(0x1p27 * signed_unit(random)), power - 27);
    };
    for (int n = 0; n < 8000; ++n) {
        const double x = signed_unit(random);
        pairs.push_back({any_bits(), any_bits()});
        pairs.push_back({x, std::ldexp(signed_unit(random), n % 130 - 65)});
        pairs.push_back({x, -x * (1 + std::ldexp(signed_unit(random), -n % 56))});
        pairs.push_back({short_number(n % 60), short_number(n % 31)});
        pairs.push_back(
            {std::ldexp(x, -1000 - n % 80), std::ldexp(signed_unit(random), n % 90 - 30)});
        pairs.push_back(
            {std::ldexp(x, -1015 - n % 60), std::ldexp(signed_unit(random), -1015 - n % 47)});
        pairs.push_back(
            {std::ldexp(x, 1024 - n % 3), std::ldexp(signed_unit(random), n % 2 * 1021 + 3)});
        pairs.push_back({short_number(n % 300 - 160), x});
    }
    return pairs;
}

/// `body` sets the double `r` from `a` and `b`.
Shader shader_of_pairs(const std::string& body, const std::string& declarations = "") {
    const std::string text = declarations + R"(
        layout(local_size_x = 64) in;
        layout(std430) buffer Values { double values[]; };
        uniform uint count;
        void main() {
            uint at = 2u * gl_GlobalInvocationID.x;
            if (at >= count) return;
            double a = values[at], b = values[at + 1u], r;
            )" + body + R"(;
            values[at] = r;
        })";
    return Shader(Stage::compute).add(expand_includes(text, {"pairs.glsl", 1}, {}));
}

std::vector<double> soft_results(const Shader& shader, const DoublePairs& pairs) {
    const std::optional<Shader> soft = with_soft_doubles(shader);
    REQUIRE(soft);
    CHECK(soft->lines().size() == shader.lines().size());
    std::vector<double> flat;
    for (const auto& pair : pairs) flat.insert(flat.end(), pair.begin(), pair.end());
    const int64_t count = std::ssize(flat);
    const Array array = upload(device(), HostArray({count}, flat));
    Engine& engine = device().engine();
    // A device without doubles makes this rewrite itself.
    engine.compile(engine.capabilities().quirks.emulated_doubles ? shader : soft.value())
        .dispatch({ceil_div(count, 128), 1, 1}, {{"values", writes(array)}, {"count", count}});
    const HostArray found = download(device(), array);
    std::vector<double> results;
    for (int64_t at = 0; at < count; at += 2) results.push_back(found.values<double>()[at]);
    return results;
}

/// Rounds a product on its own, whatever the compiler would fuse.
double rounded_product(double a, double b) {
    const volatile double product = a * b;
    return product;
}

double as_number(bool holds) {
    return holds ? 1 : 0;
}

}  // namespace

TEST_CASE("doubles in integers have the bits of IEEE 754") {
    using Function = std::function<double(double, double)>;
    const auto low_word = [](double x) {
        return static_cast<uint32_t>(std::bit_cast<uint64_t>(x));
    };
    const std::vector<std::pair<std::string, Function>> cases{
        {"r = a + b", std::plus()},
        {"r = a - b", std::minus()},
        {"r = a * b", std::multiplies()},
        {"r = a / b", std::divides()},
        {"int power; r = frexp(a, power) + power",
         [](double a, double) {
             int power = 0;
             const double fraction = std::frexp(a, &power);
             return fraction + power;
         }},
        {"r = fma(a, b, -b)", [](double a, double b) { return rounded_product(a, b) - b; }},
        {"r = -abs(a)", [](double a, double) { return -std::abs(a); }},
        {"r = floor(a)", [](double a, double) { return std::floor(a); }},
        {"r = ceil(a)", [](double a, double) { return std::ceil(a); }},
        {"r = trunc(a)", [](double a, double) { return std::trunc(a); }},
        {"r = roundEven(a)", [](double a, double) { return std::nearbyint(a); }},
        {"r = fract(a)", [](double a, double) { return a - std::floor(a); }},
        {"r = min(a, b) + 0.0lf",
         [](double a, double b) { return (std::isnan(a) || b < a ? b : a) + 0.0; }},
        {"r = max(a, b) + 0.0lf",
         [](double a, double b) { return (std::isnan(a) || b > a ? b : a) + 0.0; }},
        {"r = int(a < b) + 2 * int(a <= b) + 4 * int(a == b) + 8 * int(a != b) + 16 * int(a > b) + "
         "32 * int(a >= b)",
         [](double a, double b) {
             return as_number(a < b) + 2 * as_number(a <= b) + 4 * as_number(a == b) +
                    8 * as_number(a != b) + 16 * as_number(a > b) + 32 * as_number(a >= b);
         }},
        {"r = uint(isnan(a)) + 2u * uint(isinf(a)) + 4u * uint(bool(a))",
         [](double a, double) {
             return as_number(std::isnan(a)) + 2 * as_number(std::isinf(a)) + 4 * as_number(a != 0);
         }},
        {"r = float(a)", [](double a, double) { return static_cast<float>(a); }},
        {"r = uintBitsToFloat(unpackDouble2x32(a).x)",
         [&](double a, double) { return std::bit_cast<float>(low_word(a)); }},
        {"r = unpackDouble2x32(a).x", [&](double a, double) { return low_word(a); }},
        {"r = int(unpackDouble2x32(a).x)",
         [&](double a, double) { return static_cast<int32_t>(low_word(a)); }},
        {"r = abs(a) < 2147483648.0lf ? int(a) : 7",
         [](double a, double) { return std::abs(a) < 0x1p31 ? static_cast<int>(a) : 7; }},
        {"r = a >= 0 && a < 4294967296.0lf ? uint(a) : 7u",
         [](double a, double) { return a >= 0 && a < 0x1p32 ? static_cast<uint32_t>(a) : 7; }}};
    const DoublePairs pairs = awkward_pairs();
    for (const auto& [body, function] : cases) {
        const std::vector<double> found = soft_results(shader_of_pairs(body), pairs);
        for (size_t at = 0; at < pairs.size(); ++at) {
            const auto [a, b] = pairs[at];
            const double wanted = function(a, b);
            if (is_same_double(wanted, found[at])) continue;
            FAIL_CHECK(format_text("{} of {:a} and {:a} gave {:a}, not {:a}", body, a, b, found[at],
                                   wanted));
            break;
        }
    }
}

TEST_CASE("emulated doubles follow GLSL through vectors, matrices, structs and conversions") {
    const std::string declarations = R"(
        #define TWICE(x) ((x) + (x))
        const double third = 1.5lf / 4.5lf, sizes[2] = double[](2, 3.0 * 2);
        struct Body { dvec2 place; float mass; };
        double weigh(Body body) { return body.mass * body.place.y; }
        double weigh(double x) { return -x; }
        void grow(inout double x, out int whole) { x *= 3; whole = int(x); }
        double seven() { return 7; })";
    const auto [body, wanted] = GENERATE(table<std::string, double>({
        {"r = a - b - 1 - -a * 2.5", 3 - 5 - 1 + 7.5},
        {"r = TWICE(a) * sizes[1] + round(third * a) + seven()", 44},
        {"dvec3 v = dvec3(a, b, 1) * a - vec3(b); v.zx += b * ivec2(1, 2); r = dot(v, dvec3(1, 10, "
         "100))",
         14 + 100 + 300},
        {"dmat2 m = dmat2(a, b, 1, 2); r = (m * dvec2(b, 1)).y + 100 * (dvec2(b, 1) * m).x",
         27 + 2000},
        {"dmat2 m = dmat2(a, b, 1, 2); m *= m - 1; m += m; r = m[0].y + 100 * m[1].x", 36 + 200},
        {"r = outerProduct(dvec3(a, b, 2), dvec2(b, 7))[1].y + (dmat2x3(a) * dmat3x2(b))[1].y",
         35 + 15},
        {"double whole; r = cross(dvec3(a, b, 1), dvec3(2, 7, 4)).x + reflect(dvec2(a, b), "
         "dvec2(0, 1)).y * modf(b / 4, whole) + whole",
         13 - 1.25 + 1},
        {"dmat2 m = dmat2(a, b, 1, 2); r = inverse(m)[0].y + 10 * inverse(m)[1].x + determinant(m)",
         -5 - 10 + 1},
        {"dmat3 m = dmat3(a, 1, 2, b, 2, 4, 7, 3, 8); r = determinant(m) + 10 * int(m * "
         "(inverse(m) * dvec3(1, 2, 7)) == dvec3(1, 2, 7))",
         12},
        {"dmat4 m = dmat4(a, 1, 2, 1, b, 2, 4, 3, 7, 3, 8, 6, 3, 2, 6, 8); r = determinant(m) + 10 "
         "* int(m * (inverse(m) * dvec4(1, 2, 7, 9)) == dvec4(1, 2, 7, 9))",
         14},
        {"dvec2 v = dvec2(a, b); r = a++; r += 10 * --b; r += 100 * (v--).y; r += a + v.x",
         3 + 40 + 500 + 4 + 2},
        {"r = a * 1e-20lf; ++r; r--", 0},
        {"r = weigh(Body(vec2(1, b), float(a))) + weigh(1) + weigh(float(a))", 15 - 1 - 3},
        {"int whole; grow(a, whole); r = whole > 8 ? a + whole : float(b)", 18},
        {"r = clamp(dvec2(a, b), 0, 4.5).y + mix(a, b, 0.25) + step(4, b) + sign(-a) + mix(a, b, "
         "true)",
         4.5 + 3.5 + 5},
        {"dvec2 v = dvec2(a, b); r = int(v == dvec2(3, 5)) + 2 * int(v != v.yx) + 4 * "
         "int(lessThan(v, v.yx).x)",
         7},
        {"r = 0; for (double x = 0; x < b; x += 0.5) r += x; r -= determinant(dmat2(a)) / a; r++",
         22.5 - 3 + 1},
    }));
    INFO(body);
    CHECK(soft_results(shader_of_pairs(body, declarations), {{3, 5}}).front() == wanted);
}

TEST_CASE("a shader that only moves doubles, or never calls their arithmetic, is left as it is") {
    CHECK(!with_soft_doubles(shader_of_pairs("r = at > 4u ? a : 2.0lf * 3")));
    const std::string overloads =
        "double twice(double x) { return 2 * x; }\nuint twice(uint x) { return 2u * x; }";
    CHECK(!with_soft_doubles(shader_of_pairs("r = values[twice(at)]", overloads)));
    CHECK(with_soft_doubles(shader_of_pairs("r = twice(a)", overloads)));
}

TEST_CASE("emulating doubles accepts no conversion that GLSL refuses") {
    const std::string body = GENERATE("int whole = a; r = whole", "float part; part = a; r = part");
    CHECK_THROWS_AS(soft_results(shader_of_pairs(body), {{3, 5}}), ShaderError);
}
