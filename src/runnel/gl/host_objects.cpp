#include "runnel/gl/host_objects.hpp"

#include <glad/gl.h>

#include "runnel/core/fail.hpp"
#include "runnel/gl/host_state.hpp"

namespace runnel::gl {
namespace {

/// Issues the barriers for a copy. The application's shaders may have just written its object.
void prepare_copy(Buffer& own, Path own_path, Path host_path) {
    Context& context = own.handle().context();
    AccessHistory unknown;
    const Access store{&unknown, Path::storage, true};
    context.prepare({&store, 1});
    context.prepare(std::array{Access{&unknown, host_path}, Access{&own.history(), own_path}});
}

void copy_buffer(Buffer& own, GLuint name, int64_t offset, int64_t bytes, bool to_host) {
    const StateGuard guard(own.handle().context());
    if (glIsBuffer(name) == GL_FALSE)
        throw_input_error("{} names no buffer in this OpenGL context", name);
    prepare_copy(own, Path::buffer_update, Path::buffer_update);
    // Any two binding targets would do; these are two that StateGuard restores.
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, own.handle().name());
    GLint64 size = 0;
    glGetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    if (offset < 0 || offset > size - bytes) {
        throw_input_error("buffer {} has {} bytes, and the copy needs {} from byte {}", name, size,
                          bytes, offset);
    }
    if (to_host) {
        glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_SHADER_STORAGE_BUFFER, 0, offset, bytes);
    } else {
        glCopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, bytes);
    }
    own.handle().context().check("copying a buffer");
}

/// Binds the application's texture, and returns its size.
std::array<int, 2> bind_texture(GLuint name) {
    if (glIsTexture(name) == GL_FALSE)
        throw_input_error("{} names no texture in this OpenGL context", name);
    glBindTexture(GL_TEXTURE_2D, name);
    const auto property = [](GLenum which) {
        GLint value = 0;
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, which, &value);
        return value;
    };
    const GLint type = property(GL_TEXTURE_RED_TYPE);
    if (glGetError() != GL_NO_ERROR || type == GL_NONE || type == GL_INT ||
        type == GL_UNSIGNED_INT) {
        throw_input_error("texture {} is not a 2-D texture of floats or normalised colours", name);
    }
    return {property(GL_TEXTURE_WIDTH), property(GL_TEXTURE_HEIGHT)};
}

}  // namespace

void copy_from_host_buffer(unsigned name, int64_t offset, Buffer& to, int64_t bytes) {
    copy_buffer(to, name, offset, bytes, false);
}

void copy_to_host_buffer(Buffer& from, int64_t bytes, unsigned name, int64_t offset) {
    copy_buffer(from, name, offset, bytes, true);
}

std::array<int, 2> host_texture_size(Context& context, unsigned name) {
    const StateGuard guard(context);
    return bind_texture(name);
}

void copy_from_host_texture(unsigned name, Buffer& to) {
    const StateGuard guard(to.handle().context());
    bind_texture(name);
    prepare_copy(to, Path::pixel_transfer, Path::texture_update);
    const TightPixels target(TightPixels::Way::out_of_texture, to.handle().name());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, nullptr);
    to.handle().context().check("copying a texture");
}

void copy_to_host_texture(Buffer& from, int floats, unsigned name) {
    constexpr std::array<GLenum, 5> formats{GL_RGBA, GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const StateGuard guard(from.handle().context());
    const auto [width, height] = bind_texture(name);
    prepare_copy(from, Path::pixel_transfer, Path::texture_update);
    const TightPixels source(TightPixels::Way::into_texture, from.handle().name());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, formats.at(floats),
                    floats == 0 ? GL_UNSIGNED_BYTE : GL_FLOAT, nullptr);
    from.handle().context().check("copying into a texture");
}

}  // namespace runnel::gl
