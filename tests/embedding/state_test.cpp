#include "host.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

// An application's own glad has these names, so Runnel's must not.
extern "C" {
int GLAD_GL_VERSION_4_3 = 0;
void* glad_glDispatchCompute = nullptr;
}

namespace {

constexpr int units = 6;

GLuint make(void (*generate)(GLsizei, GLuint*)) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

void bind_unhelpful_objects() {
    const GLuint buffer = make(HOST(glGenBuffers));
    for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_COPY_WRITE_BUFFER,
                                GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER}) {
        HOST(glBindBuffer)(target, buffer);
    }
    HOST(glBufferData)(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
    // Its filter makes an integer texture incomplete.
    const GLuint sampler = make(HOST(glGenSamplers));
    for (int unit = 0; unit < units; ++unit) {
        HOST(glBindBufferRange)(GL_SHADER_STORAGE_BUFFER, unit, buffer, GLintptr{256} * unit, 64);
        HOST(glActiveTexture)(GL_TEXTURE0 + unit);
        HOST(glBindSampler)(unit, sampler);
        HOST(glBindTexture)(GL_TEXTURE_2D, make(HOST(glGenTextures)));
        HOST(glBindTexture)(GL_TEXTURE_2D_ARRAY, make(HOST(glGenTextures)));
    }
    HOST(glBindBufferBase)(GL_SHADER_STORAGE_BUFFER, 1, buffer);
    HOST(glBindBuffer)(GL_SHADER_STORAGE_BUFFER, make(HOST(glGenBuffers)));
    HOST(glBindVertexArray)(make(HOST(glGenVertexArrays)));
    HOST(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, make(HOST(glGenFramebuffers)));
    HOST(glBindFramebuffer)(GL_READ_FRAMEBUFFER, make(HOST(glGenFramebuffers)));
    const char* code =
        "#version 430\nout gl_PerVertex { vec4 gl_Position; };\n"
        "void main() { gl_Position = vec4(0); }";
    HOST(glUseProgram)(HOST(glCreateShaderProgramv)(GL_VERTEX_SHADER, 1, &code));
}

constexpr std::array<GLenum, 12> switches{
    GL_BLEND,          GL_SCISSOR_TEST,       GL_DEPTH_TEST,       GL_STENCIL_TEST,
    GL_CULL_FACE,      GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP,   GL_POLYGON_SMOOTH,
    GL_CLIP_DISTANCE0, GL_SAMPLE_COVERAGE,    GL_FRAMEBUFFER_SRGB, GL_SAMPLE_ALPHA_TO_COVERAGE};
constexpr std::array<GLenum, 8> pixel_settings{
    GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES, GL_UNPACK_ALIGNMENT,
    GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES,   GL_PACK_ALIGNMENT};

void set_unhelpful_state() {
    bind_unhelpful_objects();
    for (const GLenum what : switches) HOST(glEnable)(what);
    for (const GLenum setting : pixel_settings) HOST(glPixelStorei)(setting, 8);
    HOST(glDisablei)(GL_BLEND, 2);
    HOST(glDisablei)(GL_SCISSOR_TEST, 1);
    HOST(glBlendFunc)(GL_ZERO, GL_ONE);
    HOST(glLogicOp)(GL_CLEAR);
    HOST(glCullFace)(GL_FRONT_AND_BACK);
    HOST(glDepthFunc)(GL_NEVER);
    HOST(glStencilFunc)(GL_NEVER, 0, 0);
    HOST(glSampleCoverage)(0, GL_FALSE);
    HOST(glPolygonMode)(GL_FRONT_AND_BACK, GL_POINT);
    HOST(glColorMask)(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    HOST(glScissor)(1, 2, 1, 1);
    HOST(glViewport)(3, 4, 1, 2);
    REQUIRE(HOST(glGetError)() == GL_NO_ERROR);
}

/// By name and index.
std::map<std::pair<GLenum, int>, std::array<GLint64, 4>> host_state() {
    std::map<std::pair<GLenum, int>, std::array<GLint64, 4>> state;
    const auto note = [&](GLenum name, int unit = -1) {
        HOST(glGetInteger64v)(name, state[{name, unit}].data());
    };
    for (const GLenum name : switches) note(name);
    for (const GLenum name : pixel_settings) note(name);
    for (const GLenum name :
         {GL_ACTIVE_TEXTURE, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_POLYGON_MODE,
          GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING,
          GL_PIXEL_UNPACK_BUFFER_BINDING, GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER,
          GL_SHADER_STORAGE_BUFFER_BINDING, GL_DRAW_BUFFER0, GL_DEBUG_OUTPUT}) {
        note(name);
    }
    for (int index = 0; index < units; ++index) {
        for (const GLenum name :
             {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
              GL_SHADER_STORAGE_BUFFER_SIZE, GL_VIEWPORT, GL_SCISSOR_BOX, GL_COLOR_WRITEMASK}) {
            HOST(glGetInteger64i_v)(name, index, state[{name, index}].data());
        }
        for (const GLenum name : {GL_BLEND, GL_SCISSOR_TEST})
            state[{name, index}][0] = HOST(glIsEnabledi)(name, index);
        HOST(glActiveTexture)(GL_TEXTURE0 + index);
        for (const GLenum name :
             {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_BINDING})
            note(name, index);
    }
    HOST(glActiveTexture)(state[{GL_ACTIVE_TEXTURE, -1}][0]);
    REQUIRE(HOST(glGetError)() == GL_NO_ERROR);
    return state;
}

/// Between them, these take every way that Runnel has of drawing and binding.
std::vector<HostArray> results_on(Device& device) {
    std::vector<HostArray> results;
    const Array a = upload(device, random_array<float>({37, 37}, 1));
    for (const Backend backend : all_backends) {
        results.push_back(download(device, matmul(device, a, a, {.backend = backend}).array));
        SketchRun reaction(device, load_sketch("gray-scott"),
                           {.backend = backend, .params = {{"width", "40"}, {"height", "30"}}});
        reaction.step(5);
        results.push_back(reaction.read("v"));
        results.push_back(
            download(device, draw_view(device, reaction, {.width = 40, .height = 30}).pixels));
    }
    results.push_back(
        download(device, run_op(device, "radon", {a}, {{"detectors", 40.0}}).arrays[0]));
    return results;
}

GLuint texture_of(GLenum format, int width, int height) {
    GLint before = 0;
    HOST(glGetIntegerv)(GL_TEXTURE_BINDING_2D, &before);
    const GLuint texture = make(HOST(glGenTextures));
    HOST(glBindTexture)(GL_TEXTURE_2D, texture);
    HOST(glTexStorage2D)(GL_TEXTURE_2D, 1, format, width, height);
    HOST(glBindTexture)(GL_TEXTURE_2D, before);
    return texture;
}

}  // namespace

TEST_CASE("an application's state changes no result, and is as it was afterwards") {
    Device own({.choice = "0"});
    const std::vector<HostArray> expected = results_on(own);
    enter_host();
    set_unhelpful_state();
    const auto before = host_state();
    {
        // An error that the application has not collected.
        HOST(glEnable)(0);
        Device adopted({.adopt = host_loader()});
        const std::vector<HostArray> results = results_on(adopted);
        for (size_t index = 0; index < results.size(); ++index) {
            CAPTURE(index);
            CHECK(same_bits(results[index], expected[index]));
        }
        CHECK(host_state() == before);
        {
            const Device::StateGuard turn = adopted.take_turn();
            CHECK(same_bits(results_on(adopted).front(), expected.front()));
        }
        CHECK_THAT(error_of([&] {
                       map(adopted, {.code = "float map() { ? }", .shape = Shape{1}},
                           DType::float32);
                   }),
                   mentions("error"));
    }
    CHECK(host_state() == before);
    CHECK(GLAD_GL_VERSION_4_3 == 0);
    CHECK(glad_glDispatchCompute == nullptr);
}

TEST_CASE("arrays are copied to and from an application's buffers") {
    enter_host();
    Device device({.adopt = host_loader()});
    std::vector<float> values{1, 2, 3, 4, 5};
    const GLuint buffer = make(HOST(glGenBuffers));
    HOST(glBindBuffer)(GL_UNIFORM_BUFFER, buffer);
    HOST(glBufferData)(GL_UNIFORM_BUFFER, 20, values.data(), GL_STATIC_DRAW);
    set_unhelpful_state();
    const auto before = host_state();

    const Array tail = copy_from_gl_buffer(device, buffer, DType::float32, {2}, 12);
    copy_to_gl_buffer(device, evaluate(device, tail * 10), buffer, 4);
    HOST(glGetBufferSubData)(GL_UNIFORM_BUFFER, 0, 20, values.data());
    CHECK(values == std::vector<float>{1, 40, 50, 4, 5});
    CHECK_THAT(error_of([&] { copy_to_gl_buffer(device, tail, buffer, 16); }),
               mentions("has 20 bytes"));
    CHECK_THAT(error_of([&] { copy_to_gl_buffer(device, tail, 99999); }), mentions("no buffer"));
    CHECK(host_state() == before);
}

TEST_CASE("arrays are copied to and from an application's textures") {
    enter_host();
    Device device({.adopt = host_loader()});
    set_unhelpful_state();
    const auto before = host_state();

    const GLuint floats = texture_of(GL_RGBA32F, 3, 5);
    const HostArray colors = random_array<float>({5, 3, 4}, 2);
    copy_to_gl_texture(device, upload(device, colors), floats);
    CHECK(same_bits(download(device, copy_from_gl_texture(device, floats)), colors));

    const GLuint bytes = texture_of(GL_RGBA8, 1, 2);
    const Array pixels =
        upload(device, HostArray({2, 1}, std::vector<uint32_t>{0xff0000ff, 0xff00}));
    copy_to_gl_texture(device, pixels, bytes);
    CHECK(same_bits(download(device, copy_from_gl_texture(device, bytes)),
                    HostArray({2, 1, 4}, std::vector<float>{1, 0, 0, 1, 0, 1, 0, 0})));

    CHECK_THAT(error_of([&] { copy_to_gl_texture(device, pixels, floats); }), mentions("5x3"));
    CHECK_THAT(error_of([&] { copy_from_gl_texture(device, texture_of(GL_R32UI, 1, 1)); }),
               mentions("not a 2-D texture of floats"));
    CHECK(host_state() == before);
}
