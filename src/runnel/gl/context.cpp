#include "runnel/gl/context.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/device_memory.hpp"
#include "runnel/gl/egl_context.hpp"
#include "runnel/gl/host_state.hpp"
#include "runnel/gl/staging.hpp"

namespace runnel::gl {
namespace {

/// OpenGL 4.5's GL_CONTEXT_LOST, which KHR_robustness raises too.
constexpr GLenum context_lost = 0x0507;

/// The barrier bit of each `Path`.
constexpr std::array<GLbitfield, path_count> barrier_bits{
    GL_SHADER_STORAGE_BARRIER_BIT, GL_TEXTURE_FETCH_BARRIER_BIT, GL_BUFFER_UPDATE_BARRIER_BIT,
    GL_FRAMEBUFFER_BARRIER_BIT,    GL_PIXEL_BUFFER_BARRIER_BIT,  GL_TEXTURE_UPDATE_BARRIER_BIT};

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
    : egl_(std::make_unique<EglContext>(device_index, strict)) {
    if (strict) collect_debug_errors();
    start(strict);
}

Context::Context(Loader loader, bool strict) {
    // Load the function pointers only once, because other threads may already be using them.
    [[maybe_unused]] static const bool loaded = [loader] {
        if (gladLoadGL(loader) == 0)
            throw_run_error("no OpenGL context is current, so none can be adopted");
        if (GLAD_GL_VERSION_4_3 == 0)
            throw_run_error("the current OpenGL context is older than 4.3");
        return true;
    }();
    start(strict);
}

Context::~Context() {
    if (egl_) return;
    glDeleteVertexArrays(1, &vertex_array_);
    glDeleteFramebuffers(1, &framebuffer_);
}

void Context::start(bool strict) {
    capabilities_ = query_capabilities(strict);
    glGenVertexArrays(1, &vertex_array_);
    glGenFramebuffers(1, &framebuffer_);
    const StateGuard guard(*this);
    bind_offscreen_state();
    check("starting OpenGL");
}

void Context::collect_debug_errors() {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(collect_error, &debug_errors_);
}

void Context::bind_offscreen_state() const {
    glBindVertexArray(vertex_array_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glEnablei(GL_SCISSOR_TEST, 0);
}

void Context::use_texture_unit(int unit) {
    host_ ? host_->take_texture_unit(unit) : glActiveTexture(GL_TEXTURE0 + unit);
}

void Context::use_storage_slot(int slot) {
    if (host_) host_->take_storage_slot(slot);
}

bool Context::try_activate() const noexcept {
    // Under a guard, only Runnel can have made another context current.
    const bool is_current = !egl_ || (guards_ > 0 && egl_->was_made_current());
    if (!is_current && !egl_->make_current()) return false;
    issue_held_dispatch();
    return true;
}

void Context::issue_held_dispatch() const noexcept {
    if (const auto groups = std::exchange(held_dispatch_, std::nullopt))
        glDispatchCompute((*groups)[0], (*groups)[1], (*groups)[2]);
}

void Context::dispatch(const std::array<int64_t, 3>& groups) {
    if (holds_dispatches && !strict()) {
        held_dispatch_ = groups;
        return;
    }
    glDispatchCompute(groups[0], groups[1], groups[2]);
    if (strict()) check("dispatching a kernel");
}

void Context::release() const noexcept {
    if (egl_) egl_->release();
}

void Context::activate() const {
    require_not_lost();
    if (!try_activate()) throw_run_error("the device is lost, or in use by another thread");
}

void Context::require_not_lost() const {
    if (!lost_) return;
    throw_run_error(
        "the driver reset the device, and all that was on it is lost. A kernel may have run past "
        "the system's watchdog, or the GPU may have failed");
}

void Context::prepare(std::span<const Access> accesses) {
    const PathSet paths = hazards_.next_command(accesses);
    GLbitfield bits = 0;
    for (size_t path = 0; path < path_count; ++path) {
        if ((paths & bit(static_cast<Path>(path))) != 0) bits |= barrier_bits[path];
    }
    if (bits != 0) glMemoryBarrier(bits);
}

SideBySide::SideBySide(Context& context) : context_(context) {
    context.activate();
    if (context.hazards_.begin_side_by_side() != 0) glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void Context::check(std::string_view doing) {
    const GLenum error = glGetError();
    const std::string details = std::exchange(debug_errors_, {});
    lost_ = lost_ || error == context_lost ||
            (GLAD_GL_ARB_robustness != 0 && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    require_not_lost();
    if (error == GL_OUT_OF_MEMORY) {
        throw_run_error("the device ran out of memory while {}, with {} in use", doing,
                        describe_bytes(memory_in_use_));
    }
    if (error != GL_NO_ERROR || !details.empty()) {
        throw_run_error("OpenGL error {:#x} while {}{}", error, doing, details);
    }
}

void Context::pace(double share) {
    unflushed_share_ += share;
    if (unflushed_share_ + share > 1) flush();
}

void Context::flush() {
    activate();
    glFlush();
    unflushed_share_ = 0;
    if (between_pieces) between_pieces();
}

Fence Context::place_fence() {
    Fence fence(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), glDeleteSync);
    glFlush();
    unflushed_share_ = 0;
    return fence;
}

// Waiting on a fence reports whether it succeeded. NVIDIA's driver may abandon an implicit wait
// behind a long queue, and return from a download without the data.
void Context::wait_for(const Fence& fence) {
    constexpr GLuint64 tenth_second = 100'000'000;
    while (glClientWaitSync(static_cast<GLsync>(fence.get()), GL_SYNC_FLUSH_COMMANDS_BIT,
                            tenth_second) == GL_TIMEOUT_EXPIRED) {
        check("running kernels");
        if (between_pieces) between_pieces();
    }
    check("running kernels");
}

void Context::finish() {
    const StateGuard guard(*this);
    count_wait();
    wait_for(place_fence());
    finished_ = hazards_.last_command();
}

void Context::finish(const Milestone& milestone) {
    wait_for(milestone.first);
    finished_ = std::max(finished_, milestone.second);
}

Staging& Context::staging() {
    if (!staging_) staging_ = std::make_unique<Staging>(*this);
    return *staging_;
}

Readback& Context::readback() {
    if (!readback_) readback_ = std::make_unique<Readback>(*this);
    return *readback_;
}

int64_t Context::staging_bytes() const {
    return staging_ ? staging_->bytes() : 0;
}

bool Context::has_room_for(int64_t bytes) const {
    return capabilities_.memory_bytes == 0 || bytes <= capabilities_.memory_bytes - memory_in_use_;
}

void Context::add_object(int64_t bytes) {
    if (!has_room_for(bytes)) {
        throw_input_error("an array of {} does not fit: the device has {}, and {} is in use",
                          describe_bytes(bytes), describe_memory(capabilities_),
                          describe_bytes(memory_in_use_));
    }
    ++live_objects_;
    if (bytes > 0) ++allocations_;
    memory_in_use_ += bytes;
    peak_memory_ = std::max(peak_memory_, memory_in_use_);
}

void Context::remove_object(int64_t bytes) {
    --live_objects_;
    memory_in_use_ -= bytes;
}

StateGuard::StateGuard(Context& context) : context_(&context) {
    context.activate();
    if (!context.egl_ && !context.host_) {
        context.host_ = std::make_unique<HostState>(context.capabilities_.limits.draw_buffers,
                                                    context.strict());
        if (context.strict()) context.collect_debug_errors();
        context.bind_offscreen_state();
    }
    ++context.guards_;
}

StateGuard::StateGuard(StateGuard&& other) noexcept
    : context_(std::exchange(other.context_, nullptr)) {}

StateGuard::~StateGuard() {
    if (context_ != nullptr && --context_->guards_ == 0) context_->host_.reset();
}

Handle::Handle(std::shared_ptr<Context> context, Create create, Destroy destroy, int64_t bytes)
    : context_(std::move(context)), destroy_(destroy), bytes_(bytes) {
    context_->activate();
    context_->add_object(bytes);
    name_ = create();
}

void Handle::swap(Handle& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(name_, other.name_);
}

Handle::~Handle() {
    if (!context_) return;
    context_->remove_object(bytes_);
    if (context_->try_activate()) destroy_(name_);
}

}  // namespace runnel::gl
