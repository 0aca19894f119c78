#include "runnel/compute/engine.hpp"

#include <algorithm>

#include "runnel/compute/device_choice.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/rewrites/word_arrays.hpp"

namespace runnel {
namespace {

/// Each expression and FFT length has its own kernel, so a long-lived process must drop some.
constexpr size_t max_cached_kernels = 2048;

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
    // The size is rounded up to whole vec4s, so that a kernel may load the tail as one.
    return round_up(std::max<int64_t>(1, element_count(shape) * size_of(dtype)), 16);
}

}  // namespace

Engine::Engine(const DeviceOptions& options)
    : context_(options.adopt != nullptr
                   ? std::make_shared<gl::Context>(options.adopt, options.strict)
                   : open_device(options.choice, options.strict)),
      programs_(context_, options.cache_folder) {}

Array Engine::allocate(DType dtype, const Shape& shape) {
    if (is_repeating()) return allocate_pooled(dtype, shape);
    const int64_t bytes = buffer_bytes(dtype, shape, largest_buffer_bytes(capabilities()));
    if (!context_->has_room_for(bytes)) pool_.release();
    return Storage::array(dtype, shape, std::make_shared<gl::Buffer>(context_, bytes));
}

Array Engine::allocate_pooled(DType dtype, const Shape& shape) {
    const int64_t limit = largest_buffer_bytes(capabilities());
    return Storage::array(dtype, shape,
                          pool_.take_buffer(buffer_bytes(dtype, shape, limit), limit));
}

Array Engine::allocate_packed(DType dtype, const Shape& shape, int components) {
    const int64_t cell_bytes = components * size_of(dtype);
    if (components < 1 || cell_bytes > 16 || cell_bytes % 4 != 0 ||
        element_count(shape) % components != 0) {
        throw_input_error("cannot pack {} of {} in cells of {}", describe(shape), name_of(dtype),
                          components);
    }
    require_fit(dtype, shape, largest_packed_bytes(capabilities(), cell_bytes), "texture");
    const auto [width, height] = packed_extent(element_count(shape) / components);
    return Storage::array(dtype, shape,
                          pool_.take_texture(width, height, static_cast<int>(cell_bytes / 4)));
}

Kernel Engine::compile(Shader shader) {
    shader = with_driver_macros(std::move(shader), capabilities());
    const std::optional<Shader> words = with_word_arrays(shader);
    const Shader& held = words ? *words : shader;
    const std::optional<Shader> emulated = with_emulated_doubles(held, capabilities());
    std::shared_ptr<const gl::Program> program;
    try {
        program = programs_.get(emulated ? *emulated : held);
    } catch (const ShaderError&) {
        // A mistake is explained in its author's operators, and not in the calls that replace them.
        if (emulated) programs_.get(shader);
        throw;
    }
    ++kernels_made_;
    return {std::move(program), std::make_shared<const Shader>(std::move(shader)),
            emulated.has_value()};
}

Kernel Engine::cached_kernel(const std::string& key, const std::function<Shader()>& generate) {
    if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
    if (kernels_.size() >= max_cached_kernels) kernels_.clear();
    return kernels_.emplace(key, compile(generate())).first->second;
}

Kernel Engine::kernel(const std::string& path, const Slots& slots) {
    return cached_kernel(template_key(path, slots),
                         [&] { return shader_from_templates({path}, slots); });
}

}  // namespace runnel
