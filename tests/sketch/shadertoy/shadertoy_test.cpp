#include <nlohmann/json.hpp>

#include "runnel/core/text.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;
using nlohmann::json;

namespace {

using Cells = std::vector<double>;

const RunOptions small{.params = {{"width", "4"}, {"height", "2"}}};

std::string main_image(const std::string& body) {
    return "void mainImage(out vec4 o, in vec2 p) {\n" + body + "\n}";
}

Sketch shadertoy_of(const std::string& text, const std::string& name = "toy.glsl") {
    const TempFolder folder;
    return load_sketch(folder.write(name, text));
}

json input_of(int channel, const std::string& type, const json& id,
              const json& sampler = json::object()) {
    return {{"channel", channel}, {"type", type}, {"id", id}, {"sampler", sampler}};
}

json pass_of(const std::string& type, const std::string& name, const std::string& code,
             const std::vector<json>& inputs = {}, const json& id = "none") {
    return {{"type", type},
            {"name", name},
            {"code", code},
            {"inputs", inputs},
            {"outputs", json::array({{{"id", id}}})}};
}

std::string export_of(const std::vector<json>& passes) {
    return json{{"ver", "0.1"}, {"info", {{"name", "Test"}}}, {"renderpass", passes}}.dump();
}

/// The top left cell's.
Cells first_color(const Sketch& sketch, const RunOptions& options, int64_t steps = 1,
                  const std::string& field = "image") {
    SketchRun simulation(device(), sketch, options);
    simulation.step(steps);
    Cells cells = doubles_of(simulation.read(field));
    cells.resize(4);
    return cells;
}

}  // namespace

TEST_CASE("a toy's picture is opaque and the right way up, at 60 frames a second") {
    const Sketch sketch = shadertoy_of(main_image("o = vec4(p / iResolution.xy, iTime, 0.0);"));
    Cells expected;
    for (const double y : {0.75, 0.25}) {
        for (const double x : {0.125, 0.375, 0.625, 0.875})
            expected.insert(expected.end(), {x, y, 0.5, 1});
    }
    for (const Backend backend : {Backend::automatic, Backend::fragment}) {
        SketchRun simulation(device(), sketch, {.backend = backend, .params = small.params});
        simulation.step(31);
        CHECK(worst_error(simulation.read("image"), expected) < 1e-6);
    }
}

TEST_CASE("a toy may count on what WebGL does") {
    const Sketch sketch =
        shadertoy_of("\xEF\xBB\xBF// \xC3\xA9\r\n" + replace_all(R"(precision highp float;
        #define HALF (0.25 /* a comment
            over two lines */ + 0.25)
        float total;
        float noise2(vec2 p) { return 0.25; }
        float fma(float a, float b, float c) { return 0.0; }
        #if HW_PERFORMANCE == 1
        float scale(float a, float b) {
        #else
        float scale(float a) {
        #endif
            return a; }
        float other(float a, float b) { return a + b; }
        void add(out float sum) { sum += 0.125; }
        void mainImage(out vec4 o, vec2 p) {
            float buffer, cell, next, pi, random, image, width, shared = HALF;
            for (float i; i++ < 4.;) o.r += 0.125;
            add(total);
            o.g += total + noise2(p) + fma(1., 1., 1.) + scale(buffer, 1.);
            o.b = uintBitsToFloat(0x7fc00000u + uint(iFrame));
        })",
                                                                 "\n", "\r\n"),
                     "Toy.GLSL");
    CHECK(first_color(sketch, small) == Cells{0.5, 0.375, 0, 1});
}

TEST_CASE("golfed and wrapped toys mean what they do in WebGL") {
    const std::string wrapper =
        "#define mainImage inner(out vec4, vec2); void mainImage(out vec4 O, vec2 U) { inner(O, "
        "U); O *= 2.; } void inner\n";
    for (const std::string& text : std::vector<std::string>{
             "#define Main void mainImage(out highp vec4 Q, vec2 U)\nMain { Q += .5; }",
             "#define V vec4\n#define L(n) for (float i; i++ < n;)\n" +
                 main_image("V c; L(4.) c += .125; o = c;"),
             "#define mainImage(o, u) o += .5", wrapper + main_image("o += .25;"),
             "#if 0\n\xC3\xA9t\xC3\xA9\n#endif\n" + main_image("o += .5; // and \\\no += .5;"),
             "const int N = 2;\nstruct Hit { float d, e[N + 1]; vec2 c; };\n" +
                 main_image("Hit h[N]; int i; while (bool more = i < 2) h[i++].e[iFrame] += .25; o "
                            "+= h[0].e[0] + h[1].e[0] + h[1].c.y;")}) {
        INFO(text);
        CHECK(first_color(shadertoy_of(text), small) == Cells{0.5, 0.5, 0.5, 1});
    }
    CHECK_THAT(step_error(shadertoy_of(main_image("o = texture(iChannel0, vec3(p, 1));")), small),
               mentions("has two axes"));
}

TEST_CASE("a buffer sees this frame of those before it, and the last of the rest") {
    const std::string text = export_of(
        {pass_of("image", "Image", main_image("o = vec4(AT(0).r, AT(1).r, AT(0).a, 0) / 64.;"),
                 {input_of(0, "buffer", "4dXGR8"), input_of(1, "buffer", "XdfGR8")}),
         pass_of("buffer", "Buffer A", main_image("o = vec4(AT(0).r + AT(2).r + 1., -3, 1e9, 32);"),
                 {input_of(0, "buffer", "4dXGR8"), input_of(2, "buffer", "XdfGR8")}, "4dXGR8"),
         pass_of("buffer", "Buffer D", main_image("o = 2. * AT(3);"),
                 {input_of(3, "buffer", "4dXGR8")}, "XdfGR8"),
         pass_of("common", "Common", "#define AT(n) texelFetch(iChannel##n, ivec2(p), 0)")});
    std::string api_form = replace_all(text, R"({},"type")", R"({},"ctype")");
    api_form = replace_all(replace_all(api_form, R"("4dXGR8")", "257"), R"("XdfGR8")", "260");
    for (const std::string& form : {text, "[" + text + "]", R"({"Shader":)" + api_form + "}"}) {
        // A goes 1, 4, 13, and D is twice that.
        const Sketch sketch = shadertoy_of(form, "toy.json");
        CHECK(first_color(sketch, small, 3) == Cells{13 / 64.0, 26 / 64.0, 0.5, 1});
        CHECK(first_color(sketch, small, 3, "buffer_d") == Cells{26, -6, 2e9, 64});
    }
}

TEST_CASE("each channel has its own filter and wrap") {
    const auto sampled = [](const json& sampler, const std::string& call) {
        const std::string text = export_of(
            {pass_of("buffer", "Buffer A", main_image("o = vec4(floor(p), 0, 0) / 4.;"), {}, "a"),
             pass_of("image", "Image", main_image("o = " + call + ";"),
                     {input_of(1, "buffer", "a", sampler)})});
        const Cells color = first_color(shadertoy_of(text, "toy.json"), small);
        return Cells{4 * color[0], 4 * color[1]};
    };
    const std::string call = "texture(iChannel1, vec2(1.3125, 0.75))";
    CHECK(sampled({{"filter", "nearest"}, {"wrap", "clamp"}, {"vflip", "true"}}, call) ==
          Cells{3, 1});
    CHECK(sampled({{"filter", "nearest"}, {"wrap", "repeat"}, {"vflip", "false"}}, call) ==
          Cells{1, 1});
    CHECK(sampled({{"filter", "linear"}, {"wrap", "repeat"}}, call) == Cells{0.75, 1});
    CHECK(sampled({{"filter", "mipmap"}}, "textureLod(iChannel1, vec2(0), 9.)") == Cells{1.5, 0.5});
    CHECK(sampled(json::object(), "vec4(iChannelResolution[1] + iChannelResolution[0], 0) / 4.") ==
          Cells{4, 2});
}

TEST_CASE("pictures, the keyboard and the mouse reach a toy") {
    const TempFolder folder;
    stage_picture(folder / "wood.png",
                  HostArray({2, 1}, std::vector<uint32_t>{0xff0000ff, 0xff00ff00}))
        .commit();
    const auto with_picture = [&](const std::string& vflip) {
        json input = input_of(0, "texture", "x", {{"filter", "nearest"}, {"vflip", vflip}});
        input["filepath"] = "/media/a/wood.png";
        const json image = pass_of(
            "image", "Image", main_image("o = texture(iChannel0, p / iResolution.xy);"), {input});
        return first_color(load_sketch(folder.write("toy.json", export_of({image}))), small);
    };
    CHECK(with_picture("true") == Cells{1, 0, 0, 1});
    CHECK(with_picture("false") == Cells{0, 1, 0, 1});

    const Sketch lone = shadertoy_of(main_image("o = texelFetch(iChannel2, ivec2(0, 1), 0);"));
    CHECK_THAT(SketchRun(device(), lone, small).notes().at(0),
               mentions("iChannel2, whose media is missing"));
    RunOptions given = small;
    given.inputs.emplace("iChannel2", load_field(lone, "iChannel2", folder / "wood.png"));
    CHECK(SketchRun(device(), lone, given).notes().empty());
    CHECK(first_color(lone, given) == Cells{1, 0, 0, 1});

    const json keys = pass_of(
        "image", "Image",
        main_image("o = vec4(texelFetch(iChannel0, ivec2(65, 2), 0).x, iMouse.yz / 8., 0);"),
        {input_of(0, "keyboard", "4dXGRr", {{"vflip", "true"}})});
    HostArray keyboard(DType::float32, {3, 256});
    keyboard.values<float>()[2 * 256 + 65] = 1;
    const RunOptions pressed =
        with_inputs({{"keyboard", keyboard}}, {.params = {{"mouse_y", "2"}, {"mouse_z", "4"}}});
    CHECK(first_color(shadertoy_of(export_of({keys}), "keys.json"), pressed) ==
          Cells{1, 0.25, 0.5, 1});
}

TEST_CASE("sound is named as unsupported, and what is no shader is refused") {
    const std::string reads = main_image("o = texture(iChannel0, p);");
    const std::string with_sound =
        export_of({pass_of("image", "Image", reads), pass_of("sound", "Sound", "")});
    CHECK_THAT(shadertoy_of(with_sound, "toy.json").notes.at(0), mentions("sound is unsupported"));
    CHECK_THAT(error_of([] { shadertoy_of("vec2 mainSound(int s, float t) { return vec2(0); }"); }),
               mentions("sound shaders are unsupported"));
    CHECK_THAT(error_of([] { shadertoy_of("void update() {}"); }), mentions("has a mainImage"));
    for (const std::string text :
         {"", "{", "[]", "3", R"({"renderpass": 1})", R"({"renderpass": [{"type": "image"}]})"}) {
        CHECK_THAT(error_of([&] { shadertoy_of(text, "toy.json"); }), mentions("toy.json"));
    }
}

TEST_CASE("a toy's errors, prints and cut loops are reported at its own lines") {
    const std::string typo = export_of({pass_of("common", "Common", "\n\nfloat f() { return 1.; }"),
                                        pass_of("image", "Image", main_image("o = vec4(g());"))});
    CHECK_THAT(step_error(shadertoy_of(typo, "toy.json"), small),
               mentions("toy.json (Image):2: error: "));

    const RunOptions options = debugged(small);
    const Sketch noisy = shadertoy_of(main_image(
        R"(if (p.x > 3. && p.y < 1.) printf("%g", p); o = vec4(1) / float(iFrame < 1);)"));
    SketchRun simulation(device(), noisy, options);
    CHECK_THAT(error_of<CheckFailure>([&] { simulation.step(2); }),
               mentions("at step 1, cell (0, 0), 'image' sets 'image' to (inf"));
    REQUIRE(options.debug->lines.size() == 2);
    CHECK_THAT(options.debug->lines[0], mentions("toy.glsl:2: step 0, cell (3, 0): (3.5, 0.5)"));

    const Sketch long_loop =
        shadertoy_of(main_image("for (float i; i++ < 131072. + iTime;) o.r += 1. / 262144.;"));
    if (device().engine().capabilities().quirks.loop_cap) {
        CHECK_THAT(step_error<RunError>(long_loop, small), mentions("cut short"));
    } else {
        CHECK(first_color(long_loop, small) == Cells{0.5, 0, 0, 1});
    }
}
