#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/glsl/code_parser.hpp"
#include "runnel/glsl/shader.hpp"
#include "support/catch.hpp"

using namespace runnel;

namespace {

constexpr std::string_view globals =
    "float a, b, c, d, x, list[4]; vec3 v, w; int i; uint n; mat3 m; double wide; "
    "const float two = 2.0; float draw() { return a++; } ";

/// The code after the edits. `rate` is a param.
std::string edited(const std::string& code, const ArithmeticRules& rules = {}) {
    SourceText text = expand_includes(std::string(globals) + code, {"test.glsl", 1}, read_embedded);
    const std::vector<Token> tokens = tokenize(text);
    const OuterNames outer{.find = [](const std::string& name) {
        const Symbol param{.type = {GlslType::Base::float32}, .uniform = true};
        return name == "rate" ? std::optional(param) : std::nullopt;
    }};
    const ParsedCode parsed = parse_code(text, tokens, outer, rules);
    REQUIRE_FALSE(parsed.syntax_error);
    apply_edits(text, tokens, parsed.edits.combined(tokens));
    std::string result;
    for (const SourceLine& line : text) result += line.code + "\n";
    return result;
}

/// One statement after the edits, with no spaces, and with `t0` for the first addend's variable.
std::string fused(const std::string& statement) {
    const std::string code = edited("void f() { {" + statement + ";} }");
    const size_t first = code.rfind('{') + 1;
    std::string text = code.substr(first, code.rfind(';') - first);
    text = replace_all(replace_all(text, "rn_addend_", "t"), "RN_NOTHING", "");
    return replace_all(text, " ", "");
}

int64_t count_fused(const std::string& code, const ArithmeticRules& rules = {}) {
    return std::ranges::count(tokenize(expand_includes(edited(code, rules), {}, read_embedded)),
                              "fma", &Token::text);
}

}  // namespace

TEST_CASE("a product fuses with the sum or difference around it") {
    CHECK(fused("x = a * b + c") == "x=fma(a,b,c)");
    CHECK(fused("x = a * b - c / d") == "x=fma(a,b,-(c/d))");
    CHECK(fused("x = c + a * b") == "x=(t0=c,fma(a,b,t0))");
    CHECK(fused("x = c - a / d * b") == "x=(t0=c,fma(-(a/d),b,t0))");
    CHECK(fused("x += a * b") == "x=fma(a,b,x)");
    CHECK(fused("list[i % 3] -= a * b") == "list[rn_mod(i,3)]=fma(-(a),b,list[rn_mod(i,3)])");
    CHECK(fused("x = ((a * b)) + c") == "x=fma(a,b,c)");
    CHECK(fused("x = c - -(a * b)") == "x=(t0=c,fma(a,b,t0))");
    CHECK(fused("x = (a * b + c) * d + x") == "x=fma((fma(a,b,c)),d,x)");
    CHECK(fused("x = c + a * b + a * d") == "x=(t1=(t0=c,fma(a,b,t0)),fma(a,d,t1))");
}

TEST_CASE("the arguments of a fused multiply-add take the sum's type") {
    CHECK(fused("v = a * w + 1") == "v=fma(vec3(a),w,vec3(1))");
    CHECK(fused("v += a * b") == "v=fma(vec3(a),vec3(b),v)");
    CHECK(fused("x = i * a - n") == "x=fma(float(i),a,-(float(n)))");
    CHECK(fused("x = i * i + a * b") == "x=(t0=float(i*i),fma(a,b,t0))");
}

TEST_CASE("some products never fuse") {
    const std::string statement = GENERATE(
        "x=a*b-c*d", "x=(a*b)+-(c*d)", "x=two*two-a*b", "v=m*w+v", "m+=m*a", "v+=w*m", "i=i*i+1",
        "x=i*i+a", "wide+=a*b", "wide=wide*a+b", "wide=a*b+wide", "x=a+rate*rate", "x=two*3.0+a",
        "x=(v*w).x+a", "list[i++]+=a*b", "list[int(draw())]+=a*b", "x=v*w+v.xy", "x=unknown*a+b");
    CHECK(fused(statement) == statement);
}

TEST_CASE("fusing keeps lines, keywords and constants") {
    CHECK_THAT(edited("float f() {\nreturn c\n+ a\n* b;\n}"),
               Catch::Matchers::EndsWith("{ float rn_addend_0;\nreturn  (rn_addend_0 = c\n"
                                         ", fma( a\n, b, rn_addend_0));\n}\n"));
    CHECK_THAT(edited("float f() { return(a*b)+c; }"),
               Catch::Matchers::EndsWith("return fma(a,b,c); }\n"));
    CHECK(count_fused("float outside = c + a * b;") == 0);
    CHECK(count_fused("void f() { const float s = 1.0 + 2.0 * sin(two); float e[int(s)]; }") == 0);
}

TEST_CASE("nothing fuses in doubles, metrics or stream kernels, or where fma is hidden") {
    const std::string code = "void f() { x = a * b + c; }";
    CHECK(count_fused(code) == 1);
    CHECK(count_fused(code, {.in_doubles = true}) == 0);
    CHECK(count_fused(code, {.is_metric = true}) == 0);
    CHECK(count_fused(code, {.fuses_multiply_adds = false}) == 0);
    CHECK(count_fused("float fma;" + code) == 1);
    CHECK(count_fused("float fma(float y) { return y; }" + code) == 1);
    CHECK(count_fused("float g() { return fma(a, b, c); }" + code) == 2);
}

TEST_CASE("nothing that feeds a precise variable fuses") {
    const std::string code = GENERATE(
        "void f() { precise float y = a * b - c; }",
        "void f() { float y = 0.0; y += a * b; precise float z; z = y; }",
        "void f() { float y = a * b + c; precise y; }",
        "void f() { vec2 y; (y).x = a * b + c; precise float z = y.x; }",
        "float g(float y) { return y * y + c; } void f() { precise float z = g(a * b + c); }",
        "void g(float y) { precise float z = y; } void f() { x = a * b + c; g(x); }",
        "void g(out float y) { y = a * b + c; } void f() { g(x); precise float z = x; }",
        "void g(precise out float y) { y = a * b + c; }", "precise float g() { return a * b + c; }",
        "struct S { precise float y; }; void f() { S s; s.y = a * b + c; }",
        "void f() { float y; modf(a * b + c, y); precise float z = y; }");
    CAPTURE(code);
    CHECK(count_fused(code) == 0);
    CHECK(count_fused(replace_all(replace_all(code, "precise y;", ""), "precise", "")) > 0);
}

TEST_CASE("code beside and after a precise variable still fuses") {
    CHECK(count_fused("void f() { precise float y = a * b - c; x = y * y + d; }") == 1);
    CHECK(count_fused("void f() { precise float y = a; } void g() { float y = a * b + c; }") == 1);
}
