#include "runnel/gl/context.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::gl {
namespace {

/// In the order of `Path`.
constexpr std::array<GLbitfield, path_count> barrier_bits{
    GL_SHADER_STORAGE_BARRIER_BIT, GL_TEXTURE_FETCH_BARRIER_BIT, GL_BUFFER_UPDATE_BARRIER_BIT,
    GL_FRAMEBUFFER_BARRIER_BIT, GL_PIXEL_BUFFER_BARRIER_BIT};

void GLAD_API_PTR collect_error(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                GLsizei /*length*/, const GLchar* message, const void* errors) {
    // Compile errors are reported from the compiler's log.
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return;
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) {
        static_cast<std::string*>(const_cast<void*>(errors))->append("\n  ").append(message);
    }
}

}  // namespace

Context::Context(int device_index, bool strict)
    : egl_(std::in_place, device_index, strict), strict_(strict) {
    start();
}

Context::Context(Loader loader, bool strict) : strict_(strict) {
    // Once, because the pointers are shared with threads that are already using them.
    static const bool loaded = gladLoadGL(loader) != 0 && GLAD_GL_VERSION_4_3 != 0;
    if (!loaded) fail("the current OpenGL context is older than 4.3");
    start();
}

Context::~Context() {
    if (egl_) return;
    glDebugMessageCallback(nullptr, nullptr);
    glDeleteVertexArrays(1, &vertex_array_);
    glDeleteFramebuffers(1, &framebuffer_);
}

void Context::start() {
    capabilities_ = query_capabilities(strict_);
    if (strict_) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(collect_error, &debug_errors_);
    }
    glGenVertexArrays(1, &vertex_array_);
    glGenFramebuffers(1, &framebuffer_);
    bind_offscreen_state();
    check("starting OpenGL");
}

void Context::bind_offscreen_state() const {
    glBindVertexArray(vertex_array_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glEnable(GL_SCISSOR_TEST);
}

void Context::activate() const {
    if (!try_activate()) fail("the device is lost, or in use by another thread");
}

void Context::prepare(std::span<const Access> accesses) {
    activate();
    const PathSet paths = hazards_.next_command(accesses);
    GLbitfield bits = 0;
    for (size_t path = 0; path < path_count; ++path) {
        if ((paths & bit(static_cast<Path>(path))) != 0) bits |= barrier_bits[path];
    }
    if (bits != 0) glMemoryBarrier(bits);
}

void Context::check(std::string_view doing) {
    const GLenum error = glGetError();
    const std::string details = std::exchange(debug_errors_, {});
    if (error == GL_OUT_OF_MEMORY) {
        fail("the device ran out of memory while {}, with {} in use", doing,
             describe_bytes(memory_in_use_));
    }
    if (error != GL_NO_ERROR || !details.empty()) {
        fail("OpenGL error {:#x} while {}{}", error, doing, details);
    }
}

void Context::flush() const {
    activate();
    glFlush();
}

void Context::finish() {
    activate();
    // A fence says whether the wait succeeded. NVIDIA's driver may give up an implicit wait behind
    // a long queue, and return from a download without the data.
    constexpr GLuint64 one_second = 1'000'000'000;
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    GLenum status = GL_TIMEOUT_EXPIRED;
    while (status == GL_TIMEOUT_EXPIRED) {
        status = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, one_second);
    }
    glDeleteSync(fence);
    check("running kernels");
}

bool Context::has_room_for(int64_t bytes) const {
    return capabilities_.memory_bytes == 0 || bytes <= capabilities_.memory_bytes - memory_in_use_;
}

void Context::add_object(int64_t bytes) {
    if (!has_room_for(bytes)) {
        refuse("an array of {} does not fit: the device has {}, and {} is in use",
               describe_bytes(bytes), describe_bytes(capabilities_.memory_bytes),
               describe_bytes(memory_in_use_));
    }
    ++live_objects_;
    memory_in_use_ += bytes;
    peak_memory_ = std::max(peak_memory_, memory_in_use_);
}

void Context::remove_object(int64_t bytes) {
    --live_objects_;
    memory_in_use_ -= bytes;
}

Handle::Handle(std::shared_ptr<Context> context, Create create, Destroy destroy, int64_t bytes)
    : context_(std::move(context)), destroy_(destroy), bytes_(bytes) {
    context_->activate();
    context_->add_object(bytes);
    name_ = create();
}

Handle::~Handle() {
    if (!context_) return;
    context_->remove_object(bytes_);
    if (context_->try_activate()) destroy_(name_);
}

}  // namespace runnel::gl
