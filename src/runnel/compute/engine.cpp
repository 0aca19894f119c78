#include "runnel/compute/engine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runnel/compute/device_choice.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Shaders index with 32-bit integers.
constexpr int64_t max_packed_cells = (int64_t{1} << 31) - 4;
/// llvmpipe addresses a texture's bytes with them too.
constexpr int64_t largest_software_texture = (int64_t{1} << 31) - (int64_t{1} << 26);

/// Each expression and each length of an FFT has one, so a long-lived process must let go of some.
constexpr size_t max_generated_kernels = 512;

void require_fit(DType dtype, const Shape& shape, int64_t limit, std::string_view where) {
    const int64_t bytes = element_count(shape) * size_of(dtype);
    if (bytes > limit) {
        throw_input_error("a {} array of {} takes {}, and one {} on this device holds at most {}",
                          name_of(dtype), describe(shape), describe_bytes(bytes), where,
                          describe_bytes(limit));
    }
}

int64_t buffer_bytes(DType dtype, const Shape& shape, int64_t limit) {
    require_fit(dtype, shape, limit, "buffer");
    // Whole vec4s, so that a kernel may load the tail as one.
    return round_up(std::max<int64_t>(1, element_count(shape) * size_of(dtype)), 16);
}

}  // namespace

// Near square, and a power of two wide so that shaders find a texel by shifting.
std::array<int, 2> packed_extent(int64_t cells) {
    const int64_t texels = std::max<int64_t>(1, ceil_div(cells, 4));
    const auto width = static_cast<int>(
        std::bit_ceil(static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(texels))))));
    return {width, static_cast<int>(ceil_div(texels, width))};
}

Engine::Engine(const DeviceOptions& options)
    : context_(options.adopt != nullptr
                   ? std::make_shared<gl::Context>(options.adopt, options.strict)
                   : open_device(options.choice, options.strict)),
      programs_(context_, options.cache_folder) {}

int64_t Engine::window_bytes() const {
    return limits().storage_block_bytes / 16 * 16 - limits().storage_alignment;
}

int64_t Engine::largest_buffer_bytes() const {
    const int64_t memory = capabilities().memory_bytes;
    const int64_t driver_limit =
        capabilities().quirks.buffers_under_4gib ? (int64_t{1} << 32) - 4096 : int64_t{1} << 40;
    return memory > 0 ? std::min(memory, driver_limit) : driver_limit;
}

int64_t Engine::largest_packed_bytes(int64_t cell_bytes) const {
    const int64_t side = limits().texture_size;
    const int64_t bytes = std::min(4 * side * side, max_packed_cells) * cell_bytes;
    return capabilities().software ? std::min(bytes, largest_software_texture) : bytes;
}

Array Engine::allocate(DType dtype, const Shape& shape) {
    const int64_t bytes = buffer_bytes(dtype, shape, largest_buffer_bytes());
    if (!context_->has_room_for(bytes)) pool_.release();
    return Storage::array(dtype, shape, std::make_shared<gl::Buffer>(context_, bytes));
}

Array Engine::allocate_pooled(DType dtype, const Shape& shape) {
    return Storage::array(dtype, shape,
                          pool_.take(buffer_bytes(dtype, shape, largest_buffer_bytes())));
}

Array Engine::allocate_packed(DType dtype, const Shape& shape, int components) {
    const int64_t cell_bytes = components * size_of(dtype);
    if (components < 1 || cell_bytes > 16 || element_count(shape) % components != 0) {
        throw_input_error("cannot pack {} of {} in cells of {}", describe(shape), name_of(dtype),
                          components);
    }
    require_fit(dtype, shape, largest_packed_bytes(cell_bytes), "texture");
    const auto [width, height] = packed_extent(element_count(shape) / components);
    return Storage::array(dtype, shape,
                          std::make_shared<gl::Texture>(context_, width, height, cell_bytes / 4));
}

Kernel Engine::compile(Shader shader) {
    if (capabilities().quirks.inexact_doubles) shader.predefine("RN_INEXACT_DOUBLES");
    if (capabilities().quirks.roots_misround) shader.predefine("RN_ROOTS_MISROUND");
    auto program = programs_.get(shader);
    return {std::move(program), std::make_shared<const Shader>(std::move(shader))};
}

Kernel Engine::generated_kernel(const std::string& key, const std::function<Shader()>& generate) {
    if (const auto known = generated_kernels_.find(key); known != generated_kernels_.end()) {
        return known->second;
    }
    if (generated_kernels_.size() >= max_generated_kernels) generated_kernels_.clear();
    return generated_kernels_.emplace(key, compile(generate())).first->second;
}

const Kernel& Engine::kernel(const std::string& path, const Defines& defines) {
    std::pair key{path, defines};
    if (const auto known = engine_kernels_.find(key); known != engine_kernels_.end()) {
        return known->second;
    }
    Shader shader(path.ends_with(".frag") ? Stage::fragment : Stage::compute);
    for (const auto& [name, value] : defines) shader.define(name, value);
    shader.add_file(path);
    return engine_kernels_.emplace(std::move(key), compile(std::move(shader))).first->second;
}

}  // namespace runnel
