#include "runnel/glsl/preprocessor.hpp"

#include "runnel/glsl/tokens.hpp"
#include "support/catch.hpp"

using namespace runnel;

namespace {

/// The tokens that are left, with a bar after each line that has some.
std::string expanded(const std::string& text) {
    std::string result;
    for (const SourceLine& line : preprocess(expand_includes(text, {"f", 1}, {}), {{"ONE", 1}})) {
        const std::vector<Token> tokens = tokenize({line});
        for (const Token& token : tokens) result += token.text + " ";
        if (!tokens.empty()) result += "| ";
    }
    return result;
}

}  // namespace

TEST_CASE("macros expand as in C") {
    CHECK(expanded("#define f(a) a*g\n#define g(a) f(a)\n#define x x+ONE\nf(x) f") ==
          "x + 1 * g f | ");
    CHECK(expanded("#define cat(a,b) a##b\n#define N 2\n#define two(a,b) cat(a,b)\ncat(v,N) "
                   "two(v,N) cat(,y) cat(1,.)") == "vN v2 y 1. | ");
    CHECK(expanded("#define P (a)\n#define Q() -\nP Q()-1") == "( a ) - - 1 | ");
    CHECK(expanded("#define F(a, b) b \\\n  a\nF((1, 2),\n3) end\nF(F(1,2),3)") ==
          "3 ( 1 , 2 ) | end | 3 2 1 | ");
    CHECK(expanded("#define A 1\nA\n#undef A\nA\n#pragma A") == "1 | A | # pragma A | ");
}

TEST_CASE("conditionals choose one branch") {
    CHECK(expanded("#if 7 / 2 == 3 && !defined(X) && defined ONE && (1 << 4 | 0x1) == 17 + "
                   "NONE\na\n#else\nb\n#endif") == "a | ");
    CHECK(expanded("#ifndef ONE\n#if 1.5\n\xC3\xA9\n#else\na\n#endif\n#elif -ONE < 0\nb\n#elif "
                   "1\nc\n#else\nd\n#endif") == "b | ");
}

TEST_CASE("a mistake in a directive or a macro's call has its line") {
    for (const std::string text :
         {"\n#if 1\n", "\n#endif", "\n#if 1 +\n#endif", "#define f(a) a\nf(1, 2)",
          "#define f(a) a\nf(1", "#define d(a) a a a a a a a a\nd(d(d(d(d(d(d(d(d(x)))))))))"}) {
        CHECK(error_of([&] { expanded(text); }).starts_with("f:2: error: "));
    }
}
