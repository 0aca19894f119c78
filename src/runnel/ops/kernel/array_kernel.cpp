#include "runnel/ops/kernel/array_kernel.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/unused_functions.hpp"

namespace runnel {
namespace {

/// Window sizes are multiples of this, so that they are aligned and hold whole groups' ranges.
constexpr int64_t window_unit = 16384;
/// OpenGL lets a driver ask for bindings that start at a multiple of up to this many bytes.
constexpr int64_t max_alignment = 256;
/// No slot's value has this character.
constexpr char setting_separator = '\1';

/// An empty list that keeps its memory between kernels, as it is too large for malloc's fast path.
thread_local Arguments spare_arguments;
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

ArrayKernel::ArrayKernel(Device& device, std::string_view path) : device_(device) {
    // Room for most kernels, since growing these is much of the cost of a small call.
    settings_.reserve(256);
    operands_.reserve(4);
    uniforms_.swap(spare_arguments);
    settings_ = path;
}

ArrayKernel::~ArrayKernel() {
    uniforms_.clear();
    if (uniforms_.capacity() > spare_arguments.capacity()) uniforms_.swap(spare_arguments);
}

ArrayKernel& ArrayKernel::slot(std::string_view name, std::string_view value) {
    settings_ += setting_separator;
    settings_ += name;
    settings_ += '=';
    settings_ += value;
    return *this;
}

ArrayKernel& ArrayKernel::slot(std::string_view name, int64_t value) {
    return slot(name, std::to_string(value));
}

ArrayKernel& ArrayKernel::lists(std::string_view key, std::function<Lists()> make) {
    lists_key_ += key;
    make_lists_.push_back(std::move(make));
    return *this;
}

ArrayKernel& ArrayKernel::include(const char* path) {
    includes_.push_back(path);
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

ArrayKernel& ArrayKernel::keep_launch(std::string key) {
    launch_key_ = std::move(key);
    return *this;
}

// An alarm has to be watched anew for each launch.
bool ArrayKernel::is_repeatable() const {
    const auto is_plain = [&](const Operand& operand) {
        return !operand.array.packed() && !exceeds_block(device_, operand.array);
    };
    return !launch_key_.empty() && alarm_.empty() && std::ranges::all_of(operands_, is_plain);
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

Shader ArrayKernel::generate(std::string_view frame, int lanes) const {
    const std::vector<std::string_view> settings = split(settings_, setting_separator);
    Slots slots{{"ALARMED", flag(!alarm_.empty())}, {"SHUFFLELANES", std::to_string(lanes)}};
    for (const std::string_view setting : std::span(settings).subspan(1)) {
        const size_t equals = setting.find('=');
        slots[std::string(setting.substr(0, equals))] = setting.substr(equals + 1);
    }
    Lists lists;
    for (const auto& make : make_lists_) lists.merge(make());
    std::vector<Slots>& arrays = lists["ARRAY"];
    for (const Operand& operand : operands_) arrays.push_back(slots_of(operand));
    // A template whose threads read each other's stores after a barrier sets this slot.
    if (slots.contains("COHERENT")) {
        for (Slots& array : arrays) array["ACCESS"] += " coherent";
    }
    std::vector<std::string> paths{"ops/kernel/arrays.glsl"};
    paths.insert(paths.end(), includes_.begin(), includes_.end());
    paths.insert(paths.end(), {std::string(frame), std::string(settings.front())});
    SourceText text;
    for (const std::string& path : paths)
        std::ranges::move(fill_template(path, slots, lists), std::back_inserter(text));
    const SourceText user_text =
        user_code_.text.empty() ? SourceText{} : edit_kernel_code(user_code_).text;
    Shader shader(frame.ends_with(".frag") ? Stage::fragment : Stage::compute);
    if (lanes > 0) shader.require_shuffles();
    shader.add(without_unused_functions(std::move(text), user_text)).add(user_text);
    return shader;
}

Kernel ArrayKernel::compile(std::string_view frame) {
    std::string key;
    key.reserve(settings_.size() + lists_key_.size() + 256);
    key.append(frame).append(settings_).append(lists_key_) += alarm_.empty() ? '.' : '!';
    for (const char* path : includes_) key += path;
    for (const Operand& operand : operands_) {
        const char storage = operand.array.packed() ? 'p' : is_windowed(operand) ? 'w' : 'b';
        key += {' ', static_cast<char>(operand.dtype), static_cast<char>(operand.use), storage};
        key += operand.name;
    }
    if (user_code_.in_doubles) key += " in doubles";
    for (const SourceLine& line : user_code_.text) key.append("\n").append(line.code);

    Kernel kernel = device_.engine().cached_kernel(key, [this, &frame] {
        const int lanes = device_.engine().capabilities().features.shuffle_lanes;
        return generate(frame, frame == "ops/kernel/groups.comp" ? lanes : 0);
    });
    if (kernel.rounds_doubles() && !edit_kernel_code(user_code_).arrays_may_round) {
        throw_input_error(
            "{}: this driver would round the doubles that it keeps in an array to floats",
            user_code_.text.empty() ? split(settings_, setting_separator).front()
                                    : user_code_.text.back().origin.file);
    }
    return kernel;
}

// The window's arguments join the uniforms for the launch, which saves copying those.
void ArrayKernel::with_arguments(int64_t window_first, int64_t window_size, const auto& launch) {
    Arguments& all = uniforms_;
    const auto own = std::ssize(all);
    if (!alarm_.empty())
        std::ranges::move(device_.engine().errors().watch(alarm_), std::back_inserter(all));
    set("rn_window_first", window_first).set("rn_window_size", window_size).set("rn_zero", 0);
    for (const Operand& operand : operands_) {
        const int64_t size = operand.array.size();
        IndexRange bound = operand.array.packed() ? IndexRange{0, size} : operand.part;
        if (is_windowed(operand)) {
            bound.first = window_first < size ? window_first : 0;
            bound.count = std::min(window_size, size - bound.first);
        }
        all.push_back({operand.name + "_data",
                       ArrayUse{operand.array, operand.written(), bound.first, bound.count}});
        set(operand.name + "_size", operand.part.count);
    }
    launch(all);
    all.erase(all.begin() + own, all.end());
}

void ArrayKernel::dispatch(std::string_view frame, int64_t groups, int64_t work,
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
        const Cost cost = load_cost.emulating(kernel.emulates_doubles()) * (threads * work);
        launch_in_ranges(device_.engine(), {begin, end - begin}, cost, [&](IndexRange range) {
            with_arguments(first, window, [&](const Arguments& all) {
                set("rn_first_group", range.first).set("rn_end_group", range.end());
                kernel.dispatch_linear(range.count, all);
                if (range.count == groups && is_repeatable())
                    device_.engine().launch_cache().keep(launch_key_, kernel, all, groups,
                                                         cost * groups);
            });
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
    with_arguments(0, 0, [&](const Arguments& all) {
        draw_in_bands(device_.engine(), kernel, {result}, {target.width(), target.height()}, all,
                      load_cost.emulating(kernel.emulates_doubles()) * (4 * work));
    });
    return result;
}

Array ArrayKernel::each(DType dtype, const Shape& shape, int64_t work, Backend backend) {
    require_indexable(shape);
    if (backend == Backend::fragment) {
        slot("RESULT", glsl_type(dtype));
        Array drawn = draw(word_dtype(dtype), shape, work);
        if (drawn.dtype() == dtype) return drawn;
        return ArrayKernel(device_, "ops/kernel/copy.glsl").stream("x", drawn).each(dtype, shape);
    }
    Array result = device_.engine().allocate_pooled(dtype, shape);
    scatter("result", result).store_each(result.size(), work, false);
    return result;
}

void ArrayKernel::store_each(int64_t count, int64_t work, bool is_placed) {
    const DType dtype = std::ranges::find(operands_, "result", &Operand::name)->dtype;
    const gl::Capabilities& device = device_.engine().capabilities();
    const bool emulates = std::ranges::any_of(
        operands_, [&](const Operand& operand) { return emulates_doubles(device, operand.dtype); });
    const bool overlaps = work <= max_work_to_overlap && !device.software && !emulates;
    const int64_t per_word = 4 / size_of(dtype);
    const int64_t per_thread = per_word > 1 ? per_word : overlaps ? 4 : 1;
    slot("PLACED", flag(is_placed));
    slot("RESULT", glsl_type(dtype)).slot("PERTHREAD", per_thread).set("rn_count", count);
    dispatch("ops/kernel/each.comp", ceil_div(count, threads * per_thread), work * per_thread,
             threads * per_thread);
}

}  // namespace runnel
