#include "runnel/gl/staging.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/shape.hpp"
#include "runnel/gl/context.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel::gl {
namespace {

constexpr int64_t slots = StagingPlan::slots;
constexpr std::byte marker{0xa5};

int crew_size(const StagingPlan& plan) {
    return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, plan.max_threads);
}

}  // namespace

StagingPlan plan_staging(const Capabilities& device) {
    // With no PCIe link to fill, the ring and its threads only compete with the device for memory.
    const bool shares_memory = device.integrated || device.software;
    return {
        .slot_bytes = int64_t{shares_memory ? 2 : 8} << 20,
        .max_threads = shares_memory ? 4 : 16,
        // OpenGL promises the data only after the fence, and no other driver is known to do more.
        .watches_scalars = has_nvidia_driver(device)};
}

std::byte* give_pinned_memory(Context& context, unsigned buffer, int64_t bytes) {
    // The read bit makes the driver choose memory that the CPU caches. Without it radeonsi takes
    // write-combined memory, which is very slow to read. A coherent mapping needs fences, but no
    // barrier of its own.
    constexpr GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBufferStorage(GL_COPY_READ_BUFFER, bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
    void* mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes, access);
    context.check("pinning host memory");
    if (mapped == nullptr) throw_run_error("the driver did not map the memory for a transfer");
    return static_cast<std::byte*>(mapped);
}

PinnedBuffer::PinnedBuffer(Context& context, int64_t bytes) : context_(context) {
    glGenBuffers(1, &buffer_);
    try {
        mapped_ = give_pinned_memory(context, buffer_, bytes);
    } catch (...) {
        glDeleteBuffers(1, &buffer_);
        throw;
    }
}

PinnedBuffer::~PinnedBuffer() {
    if (context_.try_activate()) glDeleteBuffers(1, &buffer_);
}

Staging::Staging(Context& context)
    : context_(context),
      plan_(plan_staging(context.capabilities())),
      crew_(crew_size(plan_)),
      pinned_(context, bytes()) {}

int64_t Staging::slot_start(int64_t piece) const {
    return piece % slots * plan_.slot_bytes;
}

template <typename Bytes>
Bytes Staging::piece_of(Bytes data, int64_t piece) const {
    const Bytes rest = data.subspan(piece * plan_.slot_bytes);
    return rest.first(std::min<size_t>(plan_.slot_bytes, rest.size()));
}

void Staging::upload(unsigned buffer, int64_t offset, std::span<const std::byte> data) {
    const int64_t slot_bytes = plan_.slot_bytes;
    // An abandoned transfer may have left copies queued.
    context_.finish();
    glBindBuffer(GL_COPY_READ_BUFFER, pinned_.name());
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    std::array<Fence, slots> copied;
    for (int64_t piece = 0; piece * slot_bytes < std::ssize(data); ++piece) {
        const std::span<const std::byte> bytes = piece_of(data, piece);
        if (piece >= slots) context_.wait_for(copied[piece % slots]);
        crew_.copy(bytes, pinned_.data() + slot_start(piece));
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, slot_start(piece),
                            offset + piece * slot_bytes, std::ssize(bytes));
        copied[piece % slots] = context_.place_fence();
    }
}

void Staging::download(unsigned buffer, int64_t offset, std::span<std::byte> data) {
    glBindBuffer(GL_COPY_READ_BUFFER, pinned_.name());
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    const int64_t slot_bytes = plan_.slot_bytes;
    const int64_t pieces = ceil_div(std::ssize(data), slot_bytes);
    std::array<Fence, slots> copied;
    const auto fetch = [&](int64_t piece) {
        if (piece >= pieces) return;
        glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, offset + piece * slot_bytes,
                            slot_start(piece), std::ssize(piece_of(data, piece)));
        copied[piece % slots] = context_.place_fence();
    };
    for (int64_t piece = 0; piece < slots; ++piece) fetch(piece);
    for (int64_t piece = 0; piece < pieces; ++piece) {
        const std::span<std::byte> bytes = piece_of(data, piece);
        context_.wait_for(copied[piece % slots]);
        crew_.copy({pinned_.data() + slot_start(piece), bytes.size()}, bytes.data());
        fetch(piece + slots);
    }
}

Readback::Readback(Context& context)
    : context_(context),
      pinned_(context, max_bytes),
      watches_scalars_(plan_staging(context.capabilities()).watches_scalars) {}

// A scalar arrives several microseconds before a fence behind it is seen. So the memory is first
// filled with a marker, and the download is done once no byte has that value.
bool Readback::has_arrived_early(size_t bytes) const {
    constexpr std::chrono::microseconds patience{100};
    const volatile std::byte* arrived = pinned_.data();
    const auto give_up = std::chrono::steady_clock::now() + patience;
    size_t unchanged = bytes;
    while (unchanged == bytes && std::chrono::steady_clock::now() < give_up) {
        unchanged = 0;
        for (size_t at = 0; at < bytes; ++at) unchanged += arrived[at] == marker ? 1 : 0;
    }
    std::atomic_thread_fence(std::memory_order_acquire);
    return unchanged == 0;
}

void Readback::download(int64_t offset, std::span<std::byte> data) {
    constexpr size_t max_watched_bytes = 64;
    // An abandoned download may have left its copy queued.
    if (std::exchange(is_copying_, true)) context_.finish();
    const bool watches = watches_scalars_ && data.size() <= max_watched_bytes;
    if (watches) std::fill_n(pinned_.data(), data.size(), marker);
    glBindBuffer(GL_COPY_READ_BUFFER, pinned_.name());
    glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, offset, 0, std::ssize(data));
    // The device starts first, and works while the driver is asked for errors.
    context_.flush();
    context_.check("downloading");
    if (watches && has_arrived_early(data.size())) {
        context_.count_wait();
    } else {
        context_.finish();
    }
    is_copying_ = false;
    std::copy_n(pinned_.data(), data.size(), data.begin());
}

}  // namespace runnel::gl
