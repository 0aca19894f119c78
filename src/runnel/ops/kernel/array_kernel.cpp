#include "runnel/ops/kernel/array_kernel.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// Window sizes are multiples of this, so that they are aligned and hold whole groups' ranges.
constexpr int64_t window_unit = 16384;
/// Up to this work per element, a thread computes several elements so that their loads overlap.
/// Heavier elements are bound by arithmetic, and their copies would be slow to compile.
constexpr int64_t max_work_to_overlap = 4;

void require_indexable(const Shape& shape) {
    if (element_count(shape) <= max_array_elements) return;
    throw_input_error("an array of {} is too large: ops take at most {} elements", describe(shape),
                      max_array_elements);
}

}  // namespace

std::string glsl_type(DType dtype) {
    constexpr std::array names{"float", "double", "int", "uint", "vec2"};
    return names.at(static_cast<size_t>(dtype));
}

ArrayKernel& ArrayKernel::slot(const std::string& name, std::string value) {
    slots_[name] = std::move(value);
    return *this;
}

ArrayKernel& ArrayKernel::slot(const std::string& name, int64_t value) {
    return slot(name, std::to_string(value));
}

ArrayKernel& ArrayKernel::lists(std::string key, std::function<Lists()> make) {
    lists_key_ = std::move(key);
    make_lists_ = std::move(make);
    return *this;
}

ArrayKernel& ArrayKernel::append(KernelCode code) {
    user_code_ = std::move(code);
    return *this;
}

ArrayKernel& ArrayKernel::add(std::string name, const Array& array, Use use) {
    require_indexable(array.shape());
    Operand& operand = operands_.emplace_back(Operand{std::move(name), array, use});
    if (array.packed() || (use == Use::gather && is_windowed(operand))) {
        operand.array = pack(device_, array);
    }
    return *this;
}

ArrayKernel& ArrayKernel::gather(std::string name, const Array& array) {
    return add(std::move(name), array, Use::gather);
}

ArrayKernel& ArrayKernel::stream(std::string name, const Array& array) {
    return add(std::move(name), array, Use::stream);
}

ArrayKernel& ArrayKernel::scatter(std::string name, const Array& array) {
    return add(std::move(name), array, Use::scatter);
}

ArrayKernel& ArrayKernel::accumulate(std::string name, const Array& array) {
    return add(std::move(name), array, Use::accumulate);
}

ArrayKernel& ArrayKernel::sample(std::string name, const gl::Image& image) {
    uniforms_.push_back({std::move(name), &image});
    return *this;
}

ArrayKernel& ArrayKernel::set(std::string name, const UniformValue& value) {
    uniforms_.push_back({std::move(name), value});
    return *this;
}

ArrayKernel& ArrayKernel::alarm(std::string message) {
    alarm_ = std::move(message);
    return *this;
}

bool ArrayKernel::is_windowed(const Operand& operand) const {
    return !operand.array.packed() &&
           operand.array.bytes() > device_.engine().limits().storage_block_bytes / 16 * 16;
}

Kernel ArrayKernel::compile(const std::string& frame) {
    slot("ALARMED", flag(!alarm_.empty()));
    const bool shuffles = frame == "ops/kernel/groups.comp" &&
                          device_.engine().capabilities().features.shuffles_in_warps;
    slot("SHUFFLES", flag(shuffles));
    std::string key = template_key(frame + path_ + lists_key_, slots_);
    for (const Operand& operand : operands_) {
        key.append(" ").append(operand.name).append(name_of(operand.array.dtype()));
        key +=
            {static_cast<char>('0' + static_cast<int>(operand.use)), operand.array.packed() ? 'p'
                                                                     : is_windowed(operand) ? 'w'
                                                                                            : 'b'};
    }
    if (user_code_.in_doubles) key += " in doubles";
    for (const SourceLine& line : user_code_.text) key.append("\n").append(line.code);

    Kernel kernel = device_.engine().cached_kernel(key, [&] {
        Lists lists = make_lists_ ? make_lists_() : Lists{};
        std::vector<Slots>& arrays = lists["ARRAY"];
        for (const Operand& operand : operands_) {
            const char* access = operand.use == Use::scatter ? "writeonly" : "";
            arrays.push_back({{"NAME", operand.name},
                              {"TYPE", glsl_type(operand.array.dtype())},
                              {"WORDS", std::to_string(size_of(operand.array.dtype()) / 4)},
                              {"PACKED", flag(operand.array.packed())},
                              {"WINDOWED", flag(is_windowed(operand))},
                              {"ACCESS", operand.written() ? access : "readonly"},
                              {"READS", flag(!operand.written())},
                              {"ADDS", flag(operand.use == Use::accumulate)}});
        }
        Shader shader =
            shader_from_templates({"ops/kernel/arrays.glsl", frame, path_}, slots_, lists);
        if (shuffles) shader.require_shuffles();
        if (!user_code_.text.empty()) shader.add(edit_kernel_code(user_code_).text);
        return shader;
    });
    if (kernel.rounds_doubles() && !edit_kernel_code(user_code_).arrays_may_round) {
        throw_input_error(
            "{}: this driver would round the doubles that it keeps in an array to floats",
            user_code_.text.empty() ? path_ : user_code_.text.back().origin.file);
    }
    return kernel;
}

Arguments ArrayKernel::arguments(int64_t window_first, int64_t window_size) {
    Arguments all = alarm_.empty() ? Arguments{} : device_.engine().errors().watch(alarm_);
    all.insert(all.end(), uniforms_.begin(), uniforms_.end());
    all.insert(
        all.end(),
        {{"rn_window_first", window_first}, {"rn_window_size", window_size}, {"rn_zero", 0}});
    for (const Operand& operand : operands_) {
        const int64_t size = operand.array.size();
        ArrayUse use = operand.written() ? writes(operand.array) : reads(operand.array);
        if (is_windowed(operand)) {
            const int64_t first = window_first < size ? window_first : 0;
            use = use.window(first, std::min(window_size, size - first));
        }
        all.push_back({operand.name + "_data", use});
        all.push_back({operand.name + "_size", size});
    }
    return all;
}

void ArrayKernel::dispatch(const std::string& frame, int64_t groups, int64_t work,
                           int64_t elements_per_group) {
    if (groups == 0) return;
    const Kernel kernel = compile(frame);
    int64_t window = max_array_elements;
    int64_t longest = 1;
    for (const Operand& operand : operands_) {
        if (!is_windowed(operand)) continue;
        const int64_t fitting = device_.engine().window_bytes() / size_of(operand.array.dtype());
        window = std::min(window, fitting / window_unit * window_unit);
        longest = std::max(longest, operand.array.size());
    }
    for (int64_t first = 0; first < longest; first += window) {
        const bool follows = elements_per_group > 0;
        const int64_t end =
            follows ? std::min(groups, (first + window) / elements_per_group) : groups;
        const int64_t begin = follows ? first / elements_per_group : 0;
        const Cost cost = load_cost * (threads * work);
        launch_in_ranges(device_.engine(), {begin, end - begin}, cost, [&](IndexRange range) {
            Arguments all = arguments(first, window);
            all.insert(all.end(), {{"rn_first_group", range.first}, {"rn_end_group", range.end()}});
            kernel.dispatch_linear(range.count, all);
        });
    }
}

void ArrayKernel::run(int64_t groups, int64_t work, int64_t elements_per_group) {
    dispatch("ops/kernel/groups.comp", groups, work, elements_per_group);
}

Array ArrayKernel::draw(DType dtype, const Shape& shape, int64_t work) {
    for (Operand& operand : operands_) operand.array = pack(device_, operand.array);
    Array result = device_.engine().allocate_packed(dtype, shape);
    if (result.size() == 0) return result;
    const gl::Texture& target = texture_of(result);
    slot("RESULTWORDS", target.layers()).set("rn_width", target.width());
    set("result_size", result.size());
    const Kernel kernel = compile("ops/kernel/each.frag");
    draw_in_bands(device_.engine(), kernel, {result}, {target.width(), target.height()},
                  arguments(0, 0), load_cost * (4 * work));
    return result;
}

Array ArrayKernel::each(DType dtype, const Shape& shape, int64_t work, Backend backend) {
    require_indexable(shape);
    slot("RESULT", glsl_type(dtype));
    if (backend == Backend::fragment) return draw(dtype, shape, work);
    const bool overlaps = work <= max_work_to_overlap && !device_.engine().capabilities().software;
    const int64_t per_thread = overlaps ? 4 : 1;
    Array result = device_.engine().allocate_pooled(dtype, shape);
    slot("PERTHREAD", per_thread).scatter("result", result);
    dispatch("ops/kernel/each.comp", ceil_div(result.size(), threads * per_thread),
             work * per_thread, threads * per_thread);
    return result;
}

}  // namespace runnel
