#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;

namespace {

using Files = std::map<std::string, std::string>;

Shader shader_of(const Files& files) {
    const FileReader read = [&](const std::string& path) -> std::optional<std::string> {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
    Shader shader(Stage::compute);
    shader.add_line("layout(local_size_x = 1) in;");
    shader.add(expand_includes(files.at("main.glsl"), {"main.glsl", 1}, read));
    return shader;
}

}  // namespace

TEST_CASE("a typo in a nested include is reported at its own file and line") {
    const Files files{{"main.glsl", "// one\n#include \"lib/a.glsl\"\nvoid main() { f(); }"},
                      {"lib/a.glsl", "/* two\nlines */\n#include \"b.glsl\"\n"},
                      {"lib/b.glsl", "\n\nfloat f() { return typo; }\n"}};
    const std::string message =
        error_of([&] { test::device().engine().compile(shader_of(files)); });
    CHECK(message.starts_with("lib/b.glsl:3: error: "));
    CHECK_THAT(message, mentions("float f() { return typo; }"));
}

TEST_CASE("files compile as editors save them, and count once when included twice") {
    const Files files{{"main.glsl",
                       "\xEF\xBB\xBF#version 430\r\n// \xE2\x88\x87 #include \"gone\"\r\n"
                       "#include \"a.glsl\"\r\n # include \"./a.glsl\"\r\nvoid main() { f(); }"},
                      {"a.glsl", "void f() {}"}};
    CHECK_NOTHROW(test::device().engine().compile(shader_of(files)));
}

TEST_CASE("missing and circular includes are errors") {
    const Files missing{{"main.glsl", "\n#include \"gone.glsl\""}};
    CHECK_THAT(error_of([&] { shader_of(missing); }), mentions("main.glsl:2: error: cannot find"));
    const Files circle{{"main.glsl", "#include \"a.glsl\""}, {"a.glsl", "#include \"main.glsl\""}};
    CHECK_THAT(error_of([&] { shader_of(circle); }), mentions("main.glsl -> a.glsl -> main.glsl"));
}

TEST_CASE("each vendor's log format leads to the line") {
    const Shader shader = shader_of({{"main.glsl", "first\nsecond"}});
    const char* log = GENERATE("0:3(1): warning: fine\n0:4(12): error: bad thing\n",
                               "0:4(1): preprocessor error: bad thing",
                               "0(3) : warning C7050: fine\n0(4) : error C1503: bad thing",
                               "ERROR: 0:4: bad thing\nERROR: 1 compilation errors.");
    CHECK(shader.explain(log) == "main.glsl:2: error: bad thing\n    second");
    CHECK(shader.explain("out of registers\n") ==
          "main.glsl:2: error: out of registers\n    second");
}
