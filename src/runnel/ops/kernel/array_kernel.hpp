#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/ops/kernel/kernel_code.hpp"

namespace runnel {

/// The limit on an op's arrays. Kernels index with 32-bit integers, rounded up to whole groups.
constexpr int64_t max_array_elements = (int64_t{1} << 31) - (int64_t{1} << 20);
void require_indexable(const Shape& shape);

/// The type of an element's value in a kernel; see `DTypeInfo::glsl`.
std::string glsl_type(DType dtype);

/// Whether the array is in a buffer that is too large for one storage block.
bool exceeds_block(const Device& device, const Array& array);
/// Extends the range back to an element at which a binding may start. In a kernel that is given
/// such a part of an array, indices count from its first element. It must fit a storage block.
IndexRange bindable_part(IndexRange elements);

/// Builds and runs one kernel from a template under shaders/, on arrays of any size. The template
/// reaches the arrays through the accessors of ops/kernel/arrays.glsl.
class ArrayKernel {
public:
    /// The threads in a group. It must match ops/kernel/groups.comp.
    static constexpr int64_t threads = 256;

    ArrayKernel(Device& device, std::string_view path);
    ArrayKernel(const ArrayKernel&) = default;
    ArrayKernel(ArrayKernel&&) = default;
    ~ArrayKernel();

    ArrayKernel& slot(std::string_view name, std::string_view value);
    ArrayKernel& slot(std::string_view name, int64_t value);
    /// Adds to the template's lists. `make` runs only on a cache miss; `key` identifies its result.
    ArrayKernel& lists(std::string_view key, std::function<Lists()> make);
    /// Adds a file under shaders/ before the template. It is filled from the same slots and lists.
    ArrayKernel& include(const char* path);
    /// Adds a user's GLSL after the template.
    ArrayKernel& append(KernelCode code);

    /// Adds an array that the kernel reads at any index.
    ArrayKernel& gather(std::string name, const Array& array);
    /// Adds an array that is read only at the element's own index (`each`), or only within the
    /// group's own range (`run`). A large one can then be bound a window at a time.
    ArrayKernel& stream(std::string name, const Array& array);
    /// Adds an array that is written at any index. For a large one, the kernel runs once per
    /// window.
    ArrayKernel& scatter(std::string name, const Array& array);
    /// Like `scatter`, and the kernel may also add to integers atomically.
    ArrayKernel& accumulate(std::string name, const Array& array);
    /// Adds a part of an array that is read and written at any index, and whose memory the other
    /// arrays may share.
    ArrayKernel& update(std::string name, const Array& array, IndexRange part);
    /// Adds a part of an array that is read at any index.
    ArrayKernel& gather(std::string name, const Array& array, IndexRange part);
    /// Binds an image to a `sampler2D`. The image must live until the kernel has run.
    ArrayKernel& sample(std::string name, const gl::Image& image);
    ArrayKernel& set(std::string name, const UniformValue& value);
    /// Sets the message of the error that the kernel reports by calling `raise_alarm()`.
    ArrayKernel& alarm(std::string message);
    /// Keeps the launch in the `LaunchCache`, if there is just one and it takes the arrays as
    /// given.
    ArrayKernel& keep_launch(std::string key);

    /// Calls the template's `run_group()` for each group. `work` estimates one thread's loads. With
    /// `elements_per_group`, each group stays in its own range of the arrays it streams or writes.
    void run(int64_t groups, int64_t work = 16, int64_t elements_per_group = 0);
    /// Returns the array of the template's `element()` values; packed, for the fragment back end.
    Array each(DType dtype, const Shape& shape, int64_t work = 1,
               Backend backend = Backend::compute);
    /// For each index below `count`, stores the template's `element()` at its `place()` in the
    /// array that was added as "result".
    void store(int64_t count, int64_t work = 1) { store_each(count, work, true); }

private:
    enum class Use { gather, stream, scatter, accumulate, update };
    struct Operand {
        std::string name;
        Array array;
        Use use;
        /// The dtype and the elements that the kernel sees. `array` may hold them as packed words.
        DType dtype;
        IndexRange part;

        bool written() const { return use != Use::gather && use != Use::stream; }
    };

    ArrayKernel& add(std::string name, const Array& array, Use use, IndexRange part);
    void pack_operand(Operand& operand);
    Slots slots_of(const Operand& operand) const;
    bool is_windowed(const Operand& operand) const;
    bool is_repeatable() const;
    Kernel compile(std::string_view frame);
    Shader generate(std::string_view frame, int lanes) const;
    /// Calls `launch` with the arguments of one window.
    void with_arguments(int64_t window_first, int64_t window_size, const auto& launch);
    void dispatch(std::string_view frame, int64_t groups, int64_t work, int64_t elements_per_group);
    void store_each(int64_t count, int64_t work, bool is_placed);
    Array draw(DType dtype, const Shape& shape, int64_t work);

    Device& device_;
    /// The template's path, and then NAME=VALUE for each slot; a later value overrides.
    /// A cache key is made from it far more often than a shader is, so it is not kept as a map.
    std::string settings_;
    std::string lists_key_;
    std::vector<std::function<Lists()>> make_lists_;
    std::vector<const char*> includes_;
    KernelCode user_code_;
    std::vector<Operand> operands_;
    Arguments uniforms_;
    std::string alarm_;
    std::string launch_key_;
};

}  // namespace runnel
