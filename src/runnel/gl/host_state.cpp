#include "runnel/gl/host_state.hpp"

#include <glad/gl.h>

#include <array>

namespace runnel::gl {
namespace {

// These exist only in a compatibility profile, so the loader's header lacks them.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;

/// OpenGL guarantees this many clip distances, and few drivers have more.
constexpr int clip_distances = 8;

GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

void set_enabled(GLenum what, bool enabled) {
    enabled ? glEnable(what) : glDisable(what);
}

bool is_compatibility_profile() {
    return (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
}

}  // namespace

HostState::HostState(int draw_buffers, bool with_debug_output) {
    // Discard the application's errors, so that no kernel is blamed for them. The loop is bounded
    // because a lost context never stops reporting.
    for (int flag = 0; flag < 8 && glGetError() != GL_NO_ERROR; ++flag) {
    }
    take_switches(draw_buffers);
    take_geometry();
    take_bindings();
    if (with_debug_output) take_debug_output();
}

HostState::~HostState() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

// Depth, stencil and multisampling are left alone: Runnel's framebuffer has no such attachments.
void HostState::take_switches(int draw_buffers) {
    std::vector<GLenum> switches{GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP,
                                 GL_POLYGON_SMOOTH};
    for (int plane = 0; plane < clip_distances; ++plane)
        switches.push_back(GL_CLIP_DISTANCE0 + plane);
    if (is_compatibility_profile()) switches.insert(switches.end(), {alpha_test, polygon_stipple});
    for (const GLenum what : switches) {
        if (glIsEnabled(what) == GL_FALSE) continue;
        glDisable(what);
        undo_.emplace_back([what] { glEnable(what); });
    }
    undo_.emplace_back([seamless = glIsEnabled(GL_TEXTURE_CUBE_MAP_SEAMLESS) == GL_TRUE] {
        set_enabled(GL_TEXTURE_CUBE_MAP_SEAMLESS, seamless);
    });
    for (int target = 0; target < draw_buffers; ++target) {
        if (glIsEnabledi(GL_BLEND, target) == GL_TRUE) {
            glDisablei(GL_BLEND, target);
            undo_.emplace_back([target] { glEnablei(GL_BLEND, target); });
        }
        std::array<GLboolean, 4> mask{};
        glGetBooleani_v(GL_COLOR_WRITEMASK, target, mask.data());
        glColorMaski(target, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        undo_.emplace_back([=] { glColorMaski(target, mask[0], mask[1], mask[2], mask[3]); });
    }
}

// Kernels use only the first viewport, so the others are not saved.
void HostState::take_geometry() {
    std::array<GLfloat, 4> viewport{};
    std::array<GLint, 4> scissor{};
    std::array<GLint, 2> modes{};
    glGetFloati_v(GL_VIEWPORT, 0, viewport.data());
    glGetIntegeri_v(GL_SCISSOR_BOX, 0, scissor.data());
    glGetIntegerv(GL_POLYGON_MODE, modes.data());
    const bool scissors = glIsEnabledi(GL_SCISSOR_TEST, 0) == GL_TRUE;
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    undo_.emplace_back([=] {
        glViewportIndexedfv(0, viewport.data());
        glScissorIndexedv(0, scissor.data());
        scissors ? glEnablei(GL_SCISSOR_TEST, 0) : glDisablei(GL_SCISSOR_TEST, 0);
        glPolygonMode(GL_FRONT_AND_BACK, modes[0]);
        if (modes[1] != 0 && modes[1] != modes[0]) glPolygonMode(GL_BACK, modes[1]);
    });
}

void HostState::take_bindings() {
    undo_.emplace_back(
        [program = integer(GL_CURRENT_PROGRAM), vertices = integer(GL_VERTEX_ARRAY_BINDING),
         drawn = integer(GL_DRAW_FRAMEBUFFER_BINDING), read = integer(GL_READ_FRAMEBUFFER_BINDING),
         copied = integer(GL_COPY_WRITE_BUFFER), staged = integer(GL_COPY_READ_BUFFER),
         storage = integer(GL_SHADER_STORAGE_BUFFER_BINDING), unit = integer(GL_ACTIVE_TEXTURE)] {
            // If the application deleted its program while it was in use, it no longer exists.
            glUseProgram(glIsProgram(program) == GL_TRUE ? program : 0);
            glBindVertexArray(vertices);
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn);
            glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
            glBindBuffer(GL_COPY_WRITE_BUFFER, copied);
            glBindBuffer(GL_COPY_READ_BUFFER, staged);
            glBindBuffer(GL_SHADER_STORAGE_BUFFER, storage);
            glActiveTexture(unit);
        });
    take_texture_unit(0);
}

void HostState::take_debug_output() {
    void* callback = nullptr;
    void* argument = nullptr;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &argument);
    undo_.emplace_back([=, on = glIsEnabled(GL_DEBUG_OUTPUT) == GL_TRUE,
                        at_once = glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS) == GL_TRUE] {
        glDebugMessageCallback(reinterpret_cast<GLDEBUGPROC>(callback), argument);
        set_enabled(GL_DEBUG_OUTPUT, on);
        set_enabled(GL_DEBUG_OUTPUT_SYNCHRONOUS, at_once);
    });
}

void HostState::take_texture_unit(int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    if (!taken_units_.insert(unit).second) return;
    undo_.emplace_back([unit, flat = integer(GL_TEXTURE_BINDING_2D),
                        layered = integer(GL_TEXTURE_BINDING_2D_ARRAY),
                        cube = integer(GL_TEXTURE_BINDING_CUBE_MAP),
                        volume = integer(GL_TEXTURE_BINDING_3D),
                        sampler = integer(GL_SAMPLER_BINDING)] {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, flat);
        glBindTexture(GL_TEXTURE_2D_ARRAY, layered);
        glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
        glBindTexture(GL_TEXTURE_3D, volume);
        glBindSampler(unit, sampler);
    });
    glBindSampler(unit, 0);
}

void HostState::take_storage_slot(int slot) {
    if (!taken_slots_.insert(slot).second) return;
    GLint buffer = 0;
    GLint64 start = 0;
    GLint64 size = 0;
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, slot, &buffer);
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, slot, &start);
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, slot, &size);
    undo_.emplace_back([=] {
        if (size <= 0) return glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot, buffer);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, slot, buffer, start, size);
    });
}

TightPixels::TightPixels(Way way, unsigned buffer)
    : target_(way == Way::into_texture ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER),
      buffer_(integer(way == Way::into_texture ? GL_PIXEL_UNPACK_BUFFER_BINDING
                                               : GL_PIXEL_PACK_BUFFER_BINDING)) {
    constexpr std::array<GLenum, 6> unpacking{GL_UNPACK_ALIGNMENT,  GL_UNPACK_ROW_LENGTH,
                                              GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_PIXELS,
                                              GL_UNPACK_SWAP_BYTES, GL_UNPACK_SKIP_IMAGES};
    constexpr std::array<GLenum, 6> packing{GL_PACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,
                                            GL_PACK_SKIP_ROWS,  GL_PACK_SKIP_PIXELS,
                                            GL_PACK_SWAP_BYTES, GL_PACK_SKIP_IMAGES};
    const auto& names = way == Way::into_texture ? unpacking : packing;
    for (const GLenum name : names) {
        settings_[name] = integer(name);
        glPixelStorei(name, name == names[0] ? 4 : 0);
    }
    glBindBuffer(target_, buffer);
}

TightPixels::~TightPixels() {
    for (const auto& [name, value] : settings_) glPixelStorei(name, value);
    glBindBuffer(target_, buffer_);
}

}  // namespace runnel::gl
