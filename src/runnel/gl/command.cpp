#include "runnel/gl/command.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>

namespace runnel::gl {
namespace {

template <typename T, typename Setter>
void set_uniform(const Variable& uniform, const std::array<double, 4>& value,
                 const std::array<Setter, 4>& setters) {
    std::array<T, 4> converted{};
    std::ranges::transform(value, converted.begin(), [](double x) { return static_cast<T>(x); });
    setters[uniform.components - 1](uniform.slot, 1, converted.data());
}

}  // namespace

Command::Command(const Program& program) : context_(program.handle().context()), guard_(context_) {
    context_.count_launch();
    accesses_.reserve(program.variables().size());
    glUseProgram(program.handle().name());
}

void Command::set(const Variable& uniform, const std::array<double, 4>& value) {
    const auto bits = std::bit_cast<std::array<uint64_t, 4>>(value);
    if (uniform.last_value == bits) return;
    uniform.last_value = bits;
    switch (uniform.scalar) {
        case Scalar::float32:
            return set_uniform<GLfloat>(
                uniform, value, std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv});
        case Scalar::float64:
            return set_uniform<GLdouble>(
                uniform, value, std::array{glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv});
        case Scalar::uint32:
            return set_uniform<GLuint>(
                uniform, value,
                std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv});
        default:
            return set_uniform<GLint>(
                uniform, value, std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv});
    }
}

void Command::bind(const Variable& storage, Buffer& buffer, int64_t offset, int64_t bytes,
                   bool stores) {
    context_.use_storage_slot(storage.slot);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, storage.slot, buffer.handle().name(), offset,
                      bytes);
    accesses_.push_back({&buffer.history(), Path::storage, stores});
}

void Command::bind(const Variable& sampler, Texture& texture) {
    context_.use_texture_unit(sampler.slot);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture.handle().name());
    accesses_.push_back({&texture.history(), Path::texture_fetch});
}

void Command::bind(const Variable& sampler, const Image& image) {
    context_.use_texture_unit(sampler.slot);
    image.bind();
}

void Command::draw_into(Texture& texture) {
    targets_.push_back(&texture);
    accesses_.push_back({&texture.history(), Path::framebuffer});
}

void Command::dispatch(const std::array<int64_t, 3>& groups) {
    context_.prepare(accesses_);
    context_.dispatch(groups);
}

void Command::draw(int first_row, int rows) {
    context_.prepare(accesses_);
    std::vector<GLenum> attachments;
    for (const Texture* target : targets_) {
        for (int layer = 0; layer < target->layers(); ++layer) {
            attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
            glFramebufferTextureLayer(GL_FRAMEBUFFER, attachments.back(), target->handle().name(),
                                      0, layer);
        }
    }
    glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
    cover(targets_.front()->width(), targets_.front()->height(), first_row, rows);
    // A target left attached would form a feedback loop when the next pass samples it.
    for (const GLenum attachment : attachments) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, 0, 0, 0);
    }
}

void Command::draw(const Image& target, int layer) {
    context_.prepare(accesses_);
    target.attach(layer);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    cover(target.width(), target.height(), 0, target.height());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
    if (layer + 1 == target.extent().layers()) target.refresh_mipmaps();
}

void Command::rasterize(int width, int height, int first_row, int rows) {
    context_.prepare(accesses_);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, width);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, height);
    glDrawBuffer(GL_NONE);
    cover(width, height, first_row, rows);
}

void Command::cover(int width, int height, int first_row, int rows) {
    glViewportIndexedf(0, 0, 0, static_cast<float>(width), static_cast<float>(height));
    glScissorIndexed(0, 0, first_row, width, rows);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (context_.strict()) context_.check("drawing a kernel");
}

}  // namespace runnel::gl
