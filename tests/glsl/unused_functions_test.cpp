#include "runnel/glsl/unused_functions.hpp"

#include "support/catch.hpp"

using namespace runnel;

namespace {

std::string pruned(const std::string& library, const std::string& user_code = "") {
    const auto lines_of = [](const std::string& text) {
        return expand_includes(text, {"test.glsl", 1}, read_embedded);
    };
    std::string text;
    for (const SourceLine& line : without_unused_functions(lines_of(library), lines_of(user_code)))
        text += line.code + "|";
    return text;
}

}  // namespace

TEST_CASE("functions that nothing reaches are blanked, and lines keep their numbers") {
    CHECK(pruned("int a() { return 1; }\nint b() {\n  if (true) { return a(); }\n}\n"
                 "int c() { return a(); }\nvoid main() { c(); }") ==
          "int a() { return 1; }||||int c() { return a(); }|void main() { c(); }|");
}

TEST_CASE("the user's code and macros keep the functions that they name") {
    CHECK(pruned("int a() { return 1; }\nint b() { return 2; }", "int c = b();") ==
          "|int b() { return 2; }|");
    CHECK(pruned("int a() { return 1; }\n#define B a()") == "int a() { return 1; }|#define B a()|");
}

TEST_CASE("a macro still ends where it did when its functions are blanked") {
    CHECK(pruned("#define M(T) \\\n  T a() { return 1; } \\\n  T b() { return 2; }\nM(int)") ==
          "#define M(T) \\|\\||M(int)|");
}

TEST_CASE("prototypes stay, as do definitions with directives or other code on their lines") {
    CHECK(pruned("int a();\nint b() { return 1; } int c;\nint d() {\n#if 1\n#endif\n}") ==
          "int a();|int b() { return 1; } int c;|int d() {|#if 1|#endif|}|");
}
