#include "runnel/gl/screen.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "runnel/gl/host_state.hpp"

namespace runnel::gl {

DisplayTexture::DisplayTexture(const std::shared_ptr<Context>& context, int width, int height)
    : handle_(new_texture(context, int64_t{4} * width * height)), width_(width), height_(height) {
    const StateGuard guard(*context);
    glBindTexture(GL_TEXTURE_2D, name());
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    context->check("allocating a picture");
}

void DisplayTexture::copy_from(Buffer& pixels, bool smooth) {
    const StateGuard guard(handle_.context());
    const Access access{&pixels.history(), Path::pixel_transfer};
    handle_.context().prepare({&access, 1});
    glBindTexture(GL_TEXTURE_2D, name());
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
        glTexParameteri(GL_TEXTURE_2D, filter, smooth ? GL_LINEAR : GL_NEAREST);
    }
    const TightPixels source(TightPixels::Way::into_texture, pixels.handle().name());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    handle_.context().check("showing a picture");
}

void draw_on_window(Context& context, uint32_t color, const std::function<void()>& draw) {
    const StateGuard guard(context);
    struct Restore {
        const Context& context;
        ~Restore() { context.bind_offscreen_state(); }
    } const restore{context};
    const auto channel = [&](unsigned shift) {
        return static_cast<float>(color >> shift & 255U) / 255;
    };
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_SCISSOR_TEST);
    context.use_texture_unit(0);
    glClearColor(channel(0), channel(8), channel(16), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw();
}

unsigned exchange_sampler(unsigned sampler) {
    GLint before = 0;
    glGetIntegerv(GL_SAMPLER_BINDING, &before);
    glBindSampler(0, sampler);
    return before;
}

std::vector<uint32_t> read_window(int width, int height) {
    std::vector<uint32_t> pixels(static_cast<size_t>(width) * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const auto row = [&](int y) { return pixels.begin() + std::ptrdiff_t{y} * width; };
    for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
    return pixels;
}

}  // namespace runnel::gl
