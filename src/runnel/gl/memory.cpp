#include "runnel/gl/memory.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <utility>

#include "runnel/gl/imported_memory.hpp"
#include "runnel/gl/staging.hpp"

namespace runnel::gl {
namespace {

/// This word is a NaN as a float, and two of them are a NaN as a double.
constexpr uint32_t poison = 0x7ff8dead;
/// A large clear is cut into parts of this size, to stay within the watchdog's limit.
constexpr int64_t bytes_per_clear = int64_t{1} << 28;

/// Importing takes a tenth of a second to start, and a small working set gains nothing from it.
bool wants_import(const Context& context, int64_t bytes) {
    constexpr int64_t min_bytes = int64_t{16} << 20;
    constexpr int64_t min_in_use = int64_t{256} << 20;
    const Features::Import imports = context.capabilities().features.imports;
    if (imports != Features::Import::large) return imports == Features::Import::all;
    return bytes >= min_bytes && context.memory_in_use() >= min_in_use;
}

GLuint create_buffer() {
    GLuint name = 0;
    glGenBuffers(1, &name);
    return name;
}

}  // namespace

Handle new_texture(const std::shared_ptr<Context>& context, int64_t bytes) {
    const auto create = [] {
        GLuint name = 0;
        glGenTextures(1, &name);
        return name;
    };
    return {context, create, [](GLuint name) { glDeleteTextures(1, &name); }, bytes};
}

Buffer::Buffer(const std::shared_ptr<Context>& context, int64_t bytes)
    : handle_(
          context, create_buffer, [](GLuint name) { glDeleteBuffers(1, &name); }, bytes) {
    const StateGuard guard(*context);
    glBindBuffer(GL_COPY_WRITE_BUFFER, handle_.name());
    if (wants_import(*context, bytes)) {
        context->check("running kernels");
        imported_ = give_imported_memory(GL_COPY_WRITE_BUFFER, bytes);
    }
    // With a READ hint, NVIDIA's driver would keep the buffer in host memory.
    if (!imported_) glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, GL_STATIC_DRAW);
    context->check("allocating a buffer");
    poison_if_strict();
}

Buffer::Buffer(const std::shared_ptr<Context>& context, int64_t bytes, Place place)
    : handle_(
          context, create_buffer, [](GLuint name) { glDeleteBuffers(1, &name); },
          place == Place::device ? bytes : 0),
      is_direct_(true) {
    const StateGuard guard(*context);
    if (place == Place::host) {
        mapped_ = give_pinned_memory(*context, handle_.name(), bytes);
        bytes_on_host_ = bytes;
        return;
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, handle_.name());
    glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, GL_STATIC_DRAW);
    context->check("allocating a buffer");
    poison_if_strict();
}

// The driver frees imported memory at once, even under kernels that are still queued.
Buffer::~Buffer() {
    if (!imported_ || !handle_.context().try_activate()) return;
    constexpr GLuint64 second = 1'000'000'000;
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(fence);
}

void Buffer::poison_if_strict() {
    if (handle_.context().strict()) fill(poison);
}

void Buffer::bind_for_update(bool stores) {
    const Access access{&history_, Path::buffer_update, stores};
    handle_.context().prepare({&access, 1});
    glBindBuffer(GL_COPY_WRITE_BUFFER, handle_.name());
}

// Imported storage is immutable, so the host may not write it directly. On a software renderer the
// ring would only make the host copy everything twice.
bool Buffer::needs_staging(int64_t bytes) const {
    const Capabilities& device = handle_.context().capabilities();
    return imported_ || (!is_direct_ && device.features.pins_memory && !device.software &&
                         bytes >= Staging::min_bytes);
}

void Buffer::fill(uint32_t word) {
    const StateGuard guard(handle_.context());
    // llvmpipe lets a clear overtake a queued draw that reads the buffer. Counting the clear as a
    // store puts a barrier after earlier reads too.
    bind_for_update(true);
    for (int64_t first = 0; first < bytes(); first += bytes_per_clear) {
        if (first > 0) handle_.context().flush();
        glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, first,
                             std::min(bytes_per_clear, bytes() - first), GL_RED_INTEGER,
                             GL_UNSIGNED_INT, &word);
    }
    handle_.context().check("clearing a buffer");
}

void Buffer::write(int64_t offset, std::span<const std::byte> data) {
    if (data.empty()) return;
    const StateGuard guard(handle_.context());
    // NVIDIA's driver lets an upload overtake a queued kernel or clear, whatever barrier lies
    // between them.
    if (handle_.context().may_be_in_use(history_)) handle_.context().finish();
    bind_for_update();
    if (needs_staging(std::ssize(data))) {
        handle_.context().staging().upload(handle_.name(), offset, data);
    } else {
        glBufferSubData(GL_COPY_WRITE_BUFFER, offset, std::ssize(data), data.data());
    }
    handle_.context().check("uploading");
}

void Buffer::read(int64_t offset, std::span<std::byte> data) {
    if (data.empty()) return;
    const StateGuard guard(handle_.context());
    bind_for_update();
    if (handle_.context().capabilities().features.pins_memory &&
        std::ssize(data) <= Readback::max_bytes)
        return handle_.context().readback().download(offset, data);
    handle_.context().finish();
    if (needs_staging(std::ssize(data))) {
        handle_.context().staging().download(handle_.name(), offset, data);
    } else {
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, offset, std::ssize(data), data.data());
    }
    handle_.context().check("downloading");
}

void Buffer::swap(Buffer& other) noexcept {
    handle_.swap(other.handle_);
    std::swap(history_, other.history_);
    std::swap(imported_, other.imported_);
}

Texture::Texture(const std::shared_ptr<Context>& context, int width, int height, int layers)
    : handle_(new_texture(context, int64_t{16} * width * height * layers)),
      width_(width),
      height_(height),
      layers_(layers) {
    const StateGuard guard(*context);
    glBindTexture(GL_TEXTURE_2D_ARRAY, handle_.name());
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA32UI, width, height, layers);
    // An integer texture is incomplete with any other filter.
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    context->check("allocating a texture");
    poison_if_strict();
}

void Texture::poison_if_strict() {
    if (handle_.context().strict()) fill(poison);
}

void Texture::fill(uint32_t word) {
    const StateGuard guard(handle_.context());
    const Access access{&history_, Path::framebuffer};
    handle_.context().prepare({&access, 1});
    const std::array<GLuint, 4> texel{word, word, word, word};
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glScissorIndexed(0, 0, 0, width_, height_);
    for (int layer = 0; layer < layers_; ++layer) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, handle_.name(), 0, layer);
        glClearBufferuiv(GL_COLOR, 0, texel.data());
    }
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
    handle_.context().check("clearing a texture");
}

}  // namespace runnel::gl
