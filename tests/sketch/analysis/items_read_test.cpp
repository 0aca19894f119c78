// Which items of a field a halo must carry. An item that is wrongly left out gives wrong results
// without a word, so most cases here try to hide a read.
#include "runnel/sketch/analysis/items_read.hpp"

#include "runnel/core/named.hpp"
#include "runnel/glsl/rewrites/known_counters.hpp"
#include "runnel/glsl/rewrites/loop_exits.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Sides = std::array<ItemSet, 2>;

ItemSet item_set(std::initializer_list<int> items) {
    ItemSet set = 0;
    for (const int item : items) set |= ItemSet{1} << item;
    return set;
}

/// What the sketch's first step reads. Devices rewrite loops in their own ways, and their ranks
/// must still agree.
Sides items_of_step(const Sketch& sketch, const std::string& name) {
    const FieldSpec& field = require_named(sketch.fields, name, "field");
    const PassSpec& pass = sketch.step.at(0);
    const ParamValues params = resolve_params(sketch, {});
    CodeRules rules{.kind = PassKind::stencil,
                    .writes = pass.writes,
                    .axes = static_cast<int>(field.shape.size())};
    for (const std::string& param : constant_params(sketch))
        rules.constants[param] = params.at(param);
    UserCode code = prepare_user_code(pass.as<CodePassSpec>()->code, sketch, rules);
    REQUIRE(!code.unread_line);
    const Sides read = items_read_in_other_rows(code, field, sketch, params);
    spell_out_counters(code.text, {});
    add_loop_exits(code.text);
    CHECK(items_read_in_other_rows(code, field, sketch, params) == read);
    return read;
}

Sides items_of_code(const std::string& glsl, const std::string& type = "float[5]",
                    const std::string& shape = "[8, 8]") {
    INFO(glsl);
    return items_of_step(sketch_of(format_text(R"([params]
three = {{ default = 3, const = true }}
real = {{ default = 2.0, const = true }}
loose = {{ default = 1 }}
wind = {{ default = [1, -1], type = "ivec2", const = true }}
[fields.f]
type = "{}"
shape = {}
[fields.sum]
type = "float"
shape = {}
[[step]]
stencil = "pass.glsl"
radius = 3
writes = ["sum"]
)",
                                               type, shape, shape),
                                   {{"pass.glsl", glsl}}),
                         "f");
}

/// Runs `body` beside the tables of D2Q5, whose items 3 and 4 move along y.
Sides items_of_body(const std::string& body, const std::string& globals = "") {
    return items_of_code(R"(
const ivec2 c[5] = ivec2[](ivec2(0), ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
const int opposite[5] = {0, 2, 1, 4, 3};
)" + globals + "\nvoid update() { float s = 0.0;\n" +
                         body + "\nnext.sum = s; }");
}

struct ReadCase {
    std::string body;
    std::string globals;
};

constexpr ItemSet all_five = 31;

}  // namespace

TEST_CASE("the built-in lattices read only the items that cross a row") {
    CHECK(items_of_step(load_builtin_sketch("lbm3d"), "f") ==
          Sides{item_set({5, 11, 14, 15, 18}), item_set({6, 12, 13, 16, 17})});
    for (const char* name : {"cavity", "wind-tunnel"}) {
        CHECK(items_of_step(load_builtin_sketch(name), "f") ==
              Sides{item_set({2, 3, 8}), item_set({4, 6, 7})});
    }
}

TEST_CASE("streaming is understood however it is written") {
    const std::string each = "for (int i = 0; i < 5; ++i) ";
    const std::vector<ReadCase> cases{
        {each + "s += f(-c[i])[i];"},
        {each + "s += 0.5 * f(-c[i].x, -c[i][1])[i];"},
        {each + "s += f(c[opposite[i]])[i];"},
        {each + "s += f(c[i])[opposite[i]];"},
        {each + "{ ivec2 d = c[i].yx * -1; int j = i; s += f(d.gr)[j]; }"},
        {each + "s += sum(-c[i]) > 0.0 ? f[opposite[i]] : f(-c[i])[i];"},
        {each + "s += f(-cx[i], -cy[i])[i];",
         "const int cx[] = int[](0, 1, -1, 0, 0), cy[] = int[5](0, 0, 0, 1, -1);"},
        {each + "s += f(-e[i][0], -e[i][1])[i];",
         "const int e[5][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};"},
        {each + "s += f(-ivec2(e[i]))[i];",
         "const vec2[5] e = {vec2(0.0), vec2(1.0, 0.0), vec2(-1, 0), {0, 1}, -vec2(0.0, 1.0)};"},
        {each + "s += pull(i, s);",
         "float pull(int k, float unused) { ivec2 d = -c[k]; return f(d)[k]; }"},
        {each + "s += f(c[back(i)])[i];",
         "int back(int i) { if (i == 0) return 0; return i % 2 == 1 ? i + 1 : i - 1; }"},
        {each + "s += PULL(i);", "#define PULL(k) f(-c[k])[k]"},
        {each + "{ if (i == 0) continue; s += f(-c[i - 1 + 1])[i]; }"},
        {each + "switch (i) { case 3: s += f(0, -1)[i]; break; case 4: s += f(0, 1)[i]; }"},
        {"for (uint i = 0u; i < 5u; i++) s += f(-c[i])[i];"},
        {"for (int i = c.length() - 1; i >= 0; i -= 1) s += f(-c[i])[i];"},
        {"for (int i = 0; i < f.length() && s < 9.0; i++) s += f(-c[i])[i];"},
        {"for (int i = three; i <= three + 1; ++i) s += f(-c[i])[i];"},
        {"s = f(wind)[6 / three + 1] + f(-wind)[4];"},
        {"for (int i = 1; i < 5; i += 2) s += f(-c[i])[i] + f(c[i])[i + 1];"},
        {"s = f[0] + f(-1, 0)[1] + f(1, 0)[2] + f(0, -1)[3] + f(0,\n1)[4];"},
        {"s = f(loose, -1)[3] + f(ivec2(cell.x & 1, 2))[4] + f(loose, 0)[loose];"},
        {"struct S { int k; } a; precise float b = f(0, -1)[3]; s = b + f(0, 1)[4];"}};
    for (const auto& [body, globals] : cases) {
        INFO(body);
        CHECK(items_of_body(body, globals) == Sides{item_set({3}), item_set({4})});
    }
}

TEST_CASE("D3Q27 reads nine items from each side") {
    for (const std::string loop :
         {"for (int i = 0; i < 27; ++i) next.sum += f(1 - ivec3(i % 3, i / 3 % 3, i / 9))[i];",
          "for (int k = -1; k <= 1; ++k) for (int j = -1; j <= 1; ++j) for (int i = -1; i < 2; ++i)"
          " next.sum += f(-i, -j, -k)[13 + i + 3 * j + 9 * k];"}) {
        CHECK(items_of_code("void update() {" + loop + "}", "float[27]", "[4, 4, 4]") ==
              Sides{ItemSet{511} << 18U, 511});
    }
}

TEST_CASE("a read whose side is not proved counts on both") {
    // Each of these can read item 2 at an offset of either sign.
    const std::vector<ReadCase> cases{
        {"s = f(0, loose)[2];"},
        {"s = f(0, cell.y % 3 - 1)[2];"},
        {"s = f(ivec2(wind))[2] + f(0, 1)[2];"},
        {"int d = 1; if (sum > 0.0) d = -1; s = f(0, d)[2];"},
        {"int d = 1; while (s < 1.0) { s += f(0, d)[2]; d -= 2; }"},
        {"int d = 1; do s += f(0, d)[2]; while (--d > -2);"},
        {"int d = 0; s = f(0, ++(d))[2]; ((d)) = -1; s += f(0, d)[2];"},
        {"ivec2 d = ivec2(1); s = f(d)[2]; d.yx[0] *= -1; s += f(d)[2];"},
        {"int d = 3; s = f(0, d - 2)[2]; d %= 2 + loose; s += f(0, d - 2)[2];"},
        {"int d = 1; s = f(0, d)[2]; flip(d); s += f(0, d)[2];",
         "void flip(inout int k) { k = -k; }"},
        {"int d = 1; s = f(0, d)[2]; put(0.0, (d)); s += f(0, d)[2];",
         "void put(int a, int k) {} void put(float a, out int k) { k = -1; }"},
        {"int d = 1; s = f(0, d)[2]; s += frexp(0.25, d); s += f(0, d)[2];"},
        {"float d = 1.0; s = f(0, int(d))[2]; s += modf(-1.5, d); s += f(0, int(d))[2];"},
        {"s = f(0, d)[2]; flip(); s += f(0, d)[2];", "int d = 1; void flip() { d = -1; }"},
        {"s = f(0, e[0])[2]; e[0] = -1; s += f(0, e[0])[2];", "int e[2] = {1, 1};"},
        {"int e[2] = {1, 1}; s = f(0, e[0])[2]; e[loose] = -1; s += f(0, e[0])[2];"},
        {"for (int i = 1; i < 2; ++i) { s += f(0, i)[2]; if (s < 1.0) i -= 3; }"},
        {"for (int i = 1; i < 2; ++i) { s += f(0, i)[2]; back(i); }",
         "void back(inout int k) { if (sum > 0.0) k -= 3; }"},
        {"for (int i = 1; i-- > -1;) s += f(0, 2 * i + 1)[2];"},
        {"for (int i = 1; s < 1.0; s > 0.0 ? i-- : i++) s += f(0, i)[2];"},
        {"for (int i = 1, j = 0; j < 2; ++j, i -= 2) s += f(0, i)[2];"},
        {"for (int i = 1; i > -2; s += f(0, i)[2], i -= 2) {}"},
        {"for (int i = 1; f(0, i)[2] > 0.0; i -= 2) {}"},
        {"for (int i = 0; i < 1000; ++i) s += f(0, i < 999 ? 1 : -1)[2];"},
        {"for (int i = 0; i < 1 || s < 1.0; ++i) s += f(0, i == 0 ? 1 : -1)[2];"},
        {"int d = 1; for (int i = 0; i < 2; ++i, d = -1) s += f(0, d)[2];"},
        {"int d = 1; for (int i = 0; i < 9; ++i) if (i == 7) d = -1; s = f(0, d)[2] + f(0, 1)[2];"},
        {"int d = 1; { int d = -1; s = f(0, d)[2]; } s += f(0, d)[2];"},
        {"int d = 1; { int d = d -= 2; } s = f(0, d)[2] + f(0, 1)[2];"},
        {"int d = -1; if (sum > 0.0) int d = 1; s = f(0, d)[2] + f(0, 1)[2];"},
        {"s = f(0, three)[2]; int three = -1; s += f(0, three)[2];"},
        {"int d = 1; s = f(0, d)[2] + far();",
         "const int d = -1; float far() { return f(0, d)[2]; }"},
        {"s = f(c[3])[2]; const ivec2 c[4] = {{0, 0}, {0, 0}, {0, 0}, {0, -1}}; s += f(c[3])[2];"},
        {"s = pull(1) + pull(-1);", "float pull(int d) { return f(0, d)[2]; }"},
        {"s = pull(1) + f(0, 1)[2];", "float pull(int d) { d = -d; return f(0, d)[2]; }"},
        {"s = pull(1) + pull(sum);",
         "float pull(int d) { return f(0, 1)[2]; } float pull(float d) { return f(0, -1)[2]; }"},
        {"s = f(0, side(1))[2];", "int side(int d) { if (sum > 0.0) return d; return -d; }"},
        {"s = f(0, side(1))[2];",
         "int side(int d) { for (;;) { if (sum > 0.0) break; return d; } return -d; }"},
        {"s = f(0, side(1))[2];",
         "int side(int d) { switch (loose) { case 0: return d; case 1: break; } return -d; }"},
        {"s = f(0, sign(loose))[2];", "int sign(ivec2 v, int w) { return 1; }"},
        {"switch (1) { case 1: s = f(0, 1)[2]; case 2: s += f(0, -1)[2]; }"},
        {"s = early + f(0, 1)[2];",
         "float far(); float early = far(); "
         "float far() { return f(0, -1)[2]; }"},
        {"S a = S(-1); s = f(0, a.y)[2] + f(0, 1)[2];", "struct S { int y; };"},
        {"s = f(0, 1)[2] + f(0, 2147483647 + three > 0 ? 1 : -1)[2];"},
        {"s = f(0, 1)[2] + f(0, 0u - 1u < 1u ? 1 : -1)[2];"},
        {"s = f(0, 1)[2] + f(0, -1 < 1u ? 1 : -1)[2];"},
        {"s = f(0, 1)[2] + f(0, 5 - int(3 / real * 4))[2];"},
        {"s = f(0, 1)[2] + f(0, 9 - 010 - 0x2)[2];"},
        {"s = f(0, 1)[2] + f(0, 1 - (-1) % 3)[2];"},
        {"s = f(0, 1)[2] + f(ivec2(mat2(0, 1, -1, 0) * vec2(-1, 1)))[2];"},
        {"s = f(0, 1)[2] + f(ivec3(cell, 1).xy - 1)[2];"},
        {"s = f(0, 1)[2] + f(0, (1, -1))[2];"}};
    for (const auto& [body, globals] : cases) {
        INFO(body);
        CHECK(items_of_body(body, globals) == Sides{item_set({2}), item_set({2})});
    }
}

TEST_CASE("a read whose item is not proved counts for all, on its own side") {
    for (const std::string body :
         {"s = f(0, 1)[loose];", "float whole[5] = f(0, 1); s = whole[2];",
          "float whole[5] = f(c[3]); s = whole[2];", "s = (f(0, 2))[2];",
          "int k = 2; k += loose; s = f(0, 1)[k];", "s = f(0, 1)[opposite[loose]];",
          "for (int i = 0; i < loose; ++i) s += f(0, 1)[i];"}) {
        INFO(body);
        CHECK(items_of_body(body) == Sides{0, all_five});
    }
    CHECK(items_of_body("s = f(0, 1)[int(f(0, -1)[1])];") == Sides{item_set({1}), all_five});
}

TEST_CASE("a field that is no array has one item for each side") {
    const auto read = [](const std::string& value, const std::string& shape) {
        return items_of_code("void update() { next.sum = " + value + "; }", "vec2", shape);
    };
    CHECK(read("f.x + f(1, 0)[1]", "[8, 8]") == Sides{0, 0});
    CHECK(read("f(0, -1)[1]", "[8, 8]") == Sides{1, 0});
    CHECK(read("f(ivec3(0, -1, 1)).x", "[8, 8, 8]") == Sides{0, 1});
    CHECK(read("f(-2).y", "[8]") == Sides{1, 0});
    CHECK(read("f.at(0, 0).y", "[8, 8]") == Sides{1, 1});
    CHECK(items_of_code("void update() { next.sum = f(1)[63]; }", "float[64]", "[8]") ==
          Sides{0, item_set({63})});
}

TEST_CASE("code that is too long to follow counts as reading all") {
    std::string functions = "float g0() { return f(0, 1)[2]; }\n";
    for (int level = 1; level <= 40; ++level)
        functions += format_text("float g{0}() {{ return g{1}() + g{1}(); }}\n", level, level - 1);
    CHECK(items_of_body("s = g40();", functions) == Sides{all_five, all_five});
}
