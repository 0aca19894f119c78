#include "runnel/ops/kernel/array_kernel.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// Window sizes are multiples of this, so that they are aligned and hold whole groups' ranges.
constexpr int64_t window_unit = 16384;
/// OpenGL lets a driver ask for bindings that start at a multiple of up to this many bytes.
constexpr int64_t max_alignment = 256;
/// Up to this work per element, a thread computes several elements so that their loads overlap.
/// Heavier elements are bound by arithmetic, and their copies would be slow to compile.
constexpr int64_t max_work_to_overlap = 4;

}  // namespace

void require_indexable(const Shape& shape) {
    if (element_count(shape) <= max_array_elements) return;
    throw_input_error("an array of {} is too large: ops take at most {} elements", describe(shape),
                      max_array_elements);
}

std::string glsl_type(DType dtype) {
    return std::string(info_of(dtype).glsl);
}

bool exceeds_block(const Device& device, const Array& array) {
    return !array.packed() &&
           array.bytes() > device.engine().limits().storage_block_bytes / 16 * 16;
}

IndexRange bindable_part(IndexRange elements) {
    const int64_t first = elements.first / max_alignment * max_alignment;
    return {first, elements.end() - first};
}

ArrayKernel& ArrayKernel::slot(const std::string& name, std::string value) {
    slots_[name] = std::move(value);
    return *this;
}

ArrayKernel& ArrayKernel::slot(const std::string& name, int64_t value) {
    return slot(name, std::to_string(value));
}

ArrayKernel& ArrayKernel::lists(std::string_view key, std::function<Lists()> make) {
    lists_key_ += key;
    make_lists_.push_back(std::move(make));
    return *this;
}

ArrayKernel& ArrayKernel::include(std::string path) {
    includes_.push_back(std::move(path));
    return *this;
}

ArrayKernel& ArrayKernel::append(KernelCode code) {
    user_code_ = std::move(code);
    return *this;
}

void ArrayKernel::pack_operand(Operand& operand) {
    const bool shares_words = size_of(operand.array.dtype()) < 4;
    operand.array = pack(device_, shares_words ? operand.array.as_words() : operand.array);
}

ArrayKernel& ArrayKernel::add(std::string name, const Array& array, Use use, IndexRange part) {
    require_indexable(array.shape());
    Operand& operand =
        operands_.emplace_back(Operand{std::move(name), array, use, array.dtype(), part});
    if (array.packed() || (use == Use::gather && is_windowed(operand))) pack_operand(operand);
    return *this;
}

ArrayKernel& ArrayKernel::gather(std::string name, const Array& array) {
    return add(std::move(name), array, Use::gather, {0, array.size()});
}

ArrayKernel& ArrayKernel::gather(std::string name, const Array& array, IndexRange part) {
    return add(std::move(name), array, Use::gather, part);
}

ArrayKernel& ArrayKernel::stream(std::string name, const Array& array) {
    return add(std::move(name), array, Use::stream, {0, array.size()});
}

ArrayKernel& ArrayKernel::scatter(std::string name, const Array& array) {
    return add(std::move(name), array, Use::scatter, {0, array.size()});
}

ArrayKernel& ArrayKernel::accumulate(std::string name, const Array& array) {
    return add(std::move(name), array, Use::accumulate, {0, array.size()});
}

ArrayKernel& ArrayKernel::update(std::string name, const Array& array, IndexRange part) {
    return add(std::move(name), array, Use::update, part);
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
    return operand.part.count == operand.array.size() && exceeds_block(device_, operand.array);
}

Slots ArrayKernel::slots_of(const Operand& operand) const {
    const int64_t bytes = size_of(operand.dtype);
    const bool may_alias = std::ranges::count(operands_, Use::update, &Operand::use) > 0;
    std::string access = may_alias ? "" : "restrict ";
    if (!operand.written()) access += "readonly";
    // Narrow elements are stored by atomics, which also read.
    if (operand.use == Use::scatter && bytes >= 4) access += "writeonly";
    return {{"NAME", operand.name},
            {"TYPE", glsl_type(operand.dtype)},
            {"WORDS", std::to_string(ceil_div(bytes, 4))},
            {"BITS", std::to_string(8 * bytes)},
            {"PERWORD", std::to_string(ceil_div(4, bytes))},
            {"BOOL", flag(operand.dtype == DType::boolean)},
            {"PACKED", flag(operand.array.packed())},
            {"WINDOWED", flag(is_windowed(operand))},
            {"ACCESS", access},
            {"READS", flag(!operand.written() || operand.use == Use::update)},
            {"WRITES", flag(operand.written())},
            {"ADDS", flag(operand.use == Use::accumulate)}};
}

Kernel ArrayKernel::compile(const std::string& frame) {
    slot("ALARMED", flag(!alarm_.empty()));
    const bool shuffles = frame == "ops/kernel/groups.comp" &&
                          device_.engine().capabilities().features.shuffles_in_warps;
    slot("SHUFFLES", flag(shuffles));
    std::string key = template_key(frame + path_ + lists_key_, slots_);
    for (const std::string& path : includes_) key += path;
    for (const Operand& operand : operands_) {
        key.append(" ").append(operand.name).append(name_of(operand.dtype));
        key +=
            {static_cast<char>('0' + static_cast<int>(operand.use)), operand.array.packed() ? 'p'
                                                                     : is_windowed(operand) ? 'w'
                                                                                            : 'b'};
    }
    if (user_code_.in_doubles) key += " in doubles";
    for (const SourceLine& line : user_code_.text) key.append("\n").append(line.code);

    Kernel kernel = device_.engine().cached_kernel(key, [&] {
        Lists lists;
        for (const auto& make : make_lists_) lists.merge(make());
        std::vector<Slots>& arrays = lists["ARRAY"];
        for (const Operand& operand : operands_) arrays.push_back(slots_of(operand));
        std::vector<std::string> paths{"ops/kernel/arrays.glsl"};
        paths.insert(paths.end(), includes_.begin(), includes_.end());
        paths.insert(paths.end(), {frame, path_});
        Shader shader = shader_from_templates(paths, slots_, lists);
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
        } else if (!operand.array.packed()) {
            use.first = operand.part.first;
            use.count = operand.part.count;
        }
        all.push_back({operand.name + "_data", std::move(use)});
        all.push_back({operand.name + "_size", operand.part.count});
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
    for (Operand& operand : operands_) pack_operand(operand);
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
    if (backend == Backend::fragment) {
        Array drawn = draw(word_dtype(dtype), shape, work);
        if (drawn.dtype() == dtype) return drawn;
        return ArrayKernel(device_, "ops/kernel/copy.glsl").stream("x", drawn).each(dtype, shape);
    }
    Array result = device_.engine().allocate_pooled(dtype, shape);
    scatter("result", result).slot("PLACED", "0").store(result.size(), work);
    return result;
}

void ArrayKernel::store(int64_t count, int64_t work) {
    const DType dtype = std::ranges::find(operands_, "result", &Operand::name)->dtype;
    const bool overlaps = work <= max_work_to_overlap && !device_.engine().capabilities().software;
    const int64_t per_word = 4 / size_of(dtype);
    const int64_t per_thread = per_word > 1 ? per_word : overlaps ? 4 : 1;
    slots_.try_emplace("PLACED", "1");
    slot("RESULT", glsl_type(dtype)).slot("PERTHREAD", per_thread).set("rn_count", count);
    dispatch("ops/kernel/each.comp", ceil_div(count, threads * per_thread), work * per_thread,
             threads * per_thread);
}

}  // namespace runnel
