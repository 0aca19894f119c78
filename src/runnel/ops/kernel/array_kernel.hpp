#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/ops/kernel/kernel_code.hpp"

namespace runnel {

/// Kernels index with 32-bit integers, and round their ranges up to whole groups.
constexpr int64_t max_array_elements = (int64_t{1} << 31) - (int64_t{1} << 20);

/// "float", "double", "int", "uint", or "vec2" for complex numbers.
std::string glsl_type(DType dtype);

/// One run of a template from shaders/ops on whole arrays, however large they are.
/// ops/kernel/arrays.glsl has the accessors that it gives the kernel.
class ArrayKernel {
public:
    /// As in ops/kernel/groups.comp.
    static constexpr int64_t threads = 256;

    ArrayKernel(Device& device, std::string path) : device_(device), path_(std::move(path)) {}

    ArrayKernel& slot(const std::string& name, std::string value);
    ArrayKernel& slot(const std::string& name, int64_t value);
    /// `key` stands for what `make` gives, which is called only to compile.
    ArrayKernel& lists(std::string key, std::function<Lists()> make);
    /// A user's GLSL, to follow the template.
    ArrayKernel& append(KernelCode code);

    /// Read at any index.
    ArrayKernel& gather(std::string name, const Array& array);
    /// Read by `each` at the element's own index alone, or by `run` in the group's own run.
    ArrayKernel& stream(std::string name, const Array& array);
    /// Written at any index. The kernel may run more than once, for each part of a large array.
    ArrayKernel& scatter(std::string name, const Array& array);
    /// The same, with atomic adds to integers too.
    ArrayKernel& accumulate(std::string name, const Array& array);
    /// For a `sampler2D`. The image must last until the kernel has been run.
    ArrayKernel& sample(std::string name, const gl::Image& image);
    ArrayKernel& set(std::string name, const UniformValue& value);
    /// The error that the kernel's `raise_alarm()` stands for.
    ArrayKernel& alarm(std::string message);

    /// Calls the kernel's `run_group()`. `work` is a rough count of what one thread loads. With
    /// `elements_per_group`, a group keeps to its own run of each array that it streams or writes.
    void run(int64_t groups, int64_t work = 16, int64_t elements_per_group = 0);
    /// The array of the kernel's `element()`s; with the fragment back end, a packed one.
    Array each(DType dtype, const Shape& shape, int64_t work = 1,
               Backend backend = Backend::compute);

private:
    enum class Use { gather, stream, scatter, accumulate };
    struct Operand {
        std::string name;
        Array array;
        Use use;

        bool written() const { return use == Use::scatter || use == Use::accumulate; }
    };

    ArrayKernel& add(std::string name, const Array& array, Use use);
    bool is_windowed(const Operand& operand) const;
    Kernel compile(const std::string& frame);
    Arguments arguments(int64_t window_first, int64_t window_size);
    void dispatch(const std::string& frame, int64_t groups, int64_t work,
                  int64_t elements_per_group);
    Array draw(DType dtype, const Shape& shape, int64_t work);

    Device& device_;
    std::string path_;
    Slots slots_;
    std::string lists_key_;
    std::function<Lists()> make_lists_;
    KernelCode user_code_;
    std::vector<Operand> operands_;
    Arguments uniforms_;
    std::string alarm_;
};

}  // namespace runnel
