#include "runnel/ops/expr/fused_code.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

std::string numbered(const char* stem, size_t number) {
    std::string name = stem;
    if (number >= 10) name += std::to_string(number / 10);
    name += static_cast<char>('0' + number % 10);
    return name;
}

/// A view's layout is its offset and its strides, four to a uniform.
std::string layout_name(size_t view, size_t part) {
    return numbered("rn_view", view) + static_cast<char>('a' + part);
}

std::string position_glsl(size_t view, size_t rank) {
    std::string sum = layout_name(view, 0) + ".x";
    for (size_t axis = 0; axis < rank; ++axis) {
        sum += format_text(" + {}.{} * at{}", layout_name(view, (axis + 1) / 4),
                           "xyzw"[(axis + 1) % 4], axis);
    }
    return sum;
}

UniformValue uniform_of(const ExprNode& node) {
    std::array<std::byte, size_of(DType::complex128)> element{};
    if (store_number(node.number, node.dtype, element.data()) != nullptr &&
        !is_inexact(node.dtype)) {
        throw_error<OverflowError>("the number {} does not fit {}", describe_number(node.number),
                                   name_of(node.dtype));
    }
    const std::complex<double> value(load_number(node.dtype, element.data()));
    if (is_complex(node.dtype)) return std::array{value.real(), value.imag()};
    if (is_inexact(node.dtype)) return value.real();
    if (size_of(node.dtype) <= 4) return static_cast<int64_t>(value.real());
    std::array<uint32_t, 2> words{};
    std::memcpy(words.data(), element.data(), sizeof words);
    if (node.dtype == DType::uint64) return words;
    return std::bit_cast<std::array<int32_t, 2>>(words);
}

/// The length, multiplier and shift that `rn_split_index` takes.
std::array<uint64_t, 3> divider_of(uint64_t length) {
    const uint64_t shift = std::bit_width(length - 1);
    return {length, (((uint64_t{1} << shift) - length) << 32) / length + 1, shift};
}

/// The slots with which complex_math.glsl is written for floats and for doubles.
std::vector<Slots> complex_precisions() {
    return {{{"DOUBLE", "0"},
             {"PART", "float"},
             {"NUMBER", "vec2"},
             {"F", "f"},
             {"LF", ""},
             {"NAN", "rn_nanf()"},
             {"HALFPI", "rn_half_pif"}},
            {{"DOUBLE", "1"},
             {"PART", "double"},
             {"NUMBER", "dvec2"},
             {"F", ""},
             {"LF", "lf"},
             {"NAN", "rn_not_a_number()"},
             {"HALFPI", "rn_half_pi()"}}};
}

struct LoopAxis {
    int64_t length;
    /// The axis of the views that has its stride.
    size_t source;
};

/// The axes that a kernel walks, innermost first. Neighbors merge if every view allows it.
std::vector<LoopAxis> loop_axes(const Shape& shape, const std::vector<View>& views) {
    std::vector<LoopAxis> axes;
    axes.reserve(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
        if (shape[axis] <= 1) continue;
        const auto continues = [&](const View& view) {
            return view.strides[axis] == view.strides[axes.back().source] * axes.back().length;
        };
        if (axes.empty() || !std::ranges::all_of(views, continues)) axes.push_back({1, axis});
        axes.back().length *= shape[axis];
    }
    return axes;
}

}  // namespace

FusedCode::FusedCode(const Device& device, Node root) : device_(device), root_(std::move(root)) {
    steps_.reserve(16);
    reads_.reserve(8);
    arrays_.reserve(4);
    add_step(root_);
}

int FusedCode::add_array(const Array& array) {
    const auto found = std::ranges::find_if(arrays_, [&](const Array& other) {
        return other.shares_memory_with(array) && other.dtype() == array.dtype() &&
               other.size() == array.size();
    });
    if (found != arrays_.end() && !exceeds_block(device_, array))
        return static_cast<int>(found - arrays_.begin());
    arrays_.push_back(array);
    return static_cast<int>(arrays_.size()) - 1;
}

int FusedCode::add_step(const Node& node) {
    const auto known = std::ranges::find(steps_, node.get(), &Step::node);
    if (known != steps_.end()) return static_cast<int>(known - steps_.begin());
    if (node->has_base() && !node->arguments[0]->is_array()) is_complete_ = false;
    if (!is_complete_) return 0;

    Step step{node.get()};
    for (size_t index = node->has_base() ? 1 : 0; index < node->arguments.size(); ++index)
        step.arguments.at(index) = add_step(node->arguments[index]);
    if (node->is_array()) step.array = add_array(*node->array);
    if (node->has_base())
        step.array = add_array(reinterpreted(*node->arguments[0]->array, node->dtype));
    const bool has_view =
        node->opcode == ExprNode::Opcode::view || node->opcode == ExprNode::Opcode::positions;
    if (has_view || node->is_array()) {
        step.read = static_cast<int>(reads_.size());
        View view = has_view ? node->view : View::dense(node->shape);
        if (view.shape != root_->shape) view = view.broadcast_to(root_->shape);
        reads_.push_back({std::move(view), step.array});
    }
    steps_.push_back(step);
    if (steps_.size() > max_fused_nodes) is_complete_ = false;
    return static_cast<int>(steps_.size()) - 1;
}

bool FusedCode::fits(int other_arrays) const {
    const gl::Limits& limits = device_.engine().limits();
    // One binding is for the error record.
    const int bindings = std::min({limits.storage_blocks, limits.shader_outputs, limits.samplers});
    return is_complete_ && std::ssize(arrays_) + other_arrays < bindings;
}

// Parts are computed in a copy, because the caller may change its arrays and evaluate again.
Node FusedCode::fitted_copy(Device& device, const Node& node, int other_arrays, Backend backend,
                            std::map<const ExprNode*, Node>& copies) {
    if (node->arguments.empty() && node->is_array()) return node;
    if (const auto known = copies.find(node.get()); known != copies.end()) return known->second;
    Node copy = std::make_shared<ExprNode>(*node);
    for (Node& argument : copy->arguments)
        argument = fitted_copy(device, argument, other_arrays, backend, copies);
    const auto compute = [&](const Node& part) {
        *part = *Expr(evaluate(device, Expr(part), backend)).node();
    };
    if (copy->has_base() && !copy->arguments[0]->is_array()) compute(copy->arguments[0]);
    for (;;) {
        const FusedCode code(device, copy);
        if (code.fits(other_arrays)) return copies[node.get()] = copy;
        const auto weight = [&](const Node& argument) {
            const FusedCode part(device, argument);
            return std::pair(code.is_complete_ ? part.arrays_.size() : 0, part.steps_.size());
        };
        compute(std::ranges::max(copy->arguments, {}, weight));
    }
}

std::shared_ptr<FusedCode> FusedCode::fitted(Device& device, const Node& root, int other_arrays,
                                             Backend backend) {
    require_indexable(root->shape);
    auto code = std::make_shared<FusedCode>(device, root);
    if (code->fits(other_arrays)) return code;
    std::map<const ExprNode*, Node> copies;
    return std::make_shared<FusedCode>(device,
                                       fitted_copy(device, root, other_arrays, backend, copies));
}

bool FusedCode::conflicts_with(const Array& target, const View& view) const {
    return std::ranges::any_of(steps_, [&](const Step& step) {
        if (step.array < 0 || !arrays_[step.array].shares_memory_with(target)) return false;
        if (step.read < 0 || arrays_[step.array].dtype() != target.dtype()) return true;
        const View& own = reads_[step.read].view;
        // An update in place mostly ends here, and so copies no view.
        if (same_positions(own, view)) return false;
        const View read = own.broadcast_to(view.shape);
        return !same_positions(read, view) && may_overlap(read, view);
    });
}

int64_t FusedCode::work() const {
    int64_t cost = std::ssize(steps_) / 2;
    for (const Step& step : steps_) cost += step.node->cost;
    // Kernels copy light code to overlap its loads, and emulated doubles are never light.
    constexpr int64_t emulation_cost = 32;
    const auto emulates = [&](const Step& step) {
        return step.node->opcode == ExprNode::Opcode::function &&
               emulates_doubles(device_.engine().capabilities(), step.node->dtype);
    };
    if (std::ranges::any_of(steps_, emulates)) cost += emulation_cost;
    return 1 + cost / 8;
}

// The form is all that the GLSL depends on, beside the rank.
void FusedCode::append_form(std::string& key) const {
    for (const Step& step : steps_) {
        key += {static_cast<char>(step.node->dtype),  static_cast<char>(step.read),
                static_cast<char>(step.array),        static_cast<char>(step.arguments[0]),
                static_cast<char>(step.arguments[1]), static_cast<char>(step.arguments[2])};
        key.append(step.node->pattern).push_back(';');
    }
}

std::string FusedCode::launch_key(const Array& target, const View& view) const {
    std::string key;
    key.reserve(128 * (steps_.size() + 1));
    const auto append = [&](const auto& numbers) {
        const auto bytes = std::as_bytes(std::span(numbers));
        key += static_cast<char>(numbers.size());
        key.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    const auto append_array = [&](const Array& array) {
        key += {static_cast<char>(array.dtype()), static_cast<char>(array.packed())};
        append(std::array{array.size()});
    };
    const auto append_view = [&](const View& layout) {
        append(layout.shape);
        append(layout.strides);
        append(std::array{layout.offset});
    };
    key += static_cast<char>(steps_.size());
    append_form(key);
    for (const Step& step : steps_) {
        if (step.node->is_number()) append(uniform_of(*step.node).components);
    }
    std::ranges::for_each(arrays_, append_array);
    for (const Read& read : reads_) append_view(read.view);
    append_array(target);
    append_view(view);
    return key;
}

std::string FusedCode::value_of(const Step& step, size_t rank) const {
    if (step.node->opcode == ExprNode::Opcode::function) {
        std::string value = step.node->pattern;
        for (size_t index = 0; index < step.node->arguments.size(); ++index) {
            value = replace_all(value, format_text("{{{}}}", index),
                                numbered("rn_v", step.arguments.at(index)));
        }
        return value;
    }
    std::string position =
        step.read < 0 ? numbered("rn_v", step.arguments[1]) : position_glsl(step.read, rank);
    return step.array < 0 ? position : format_text("{}_at({})", array_name(step.array), position);
}

Lists FusedCode::lists(size_t rank, bool has_target) const {
    Lists lists{{"PRECISION", complex_precisions()},
                {"FUSEDUNIFORM", {}},
                {"FUSEDSTEP", {}},
                {"FUSEDTARGET", {}}};
    const auto declare = [&](const char* list, const std::string& type, const std::string& name,
                             const std::string& value = {}) {
        lists[list].push_back({{"TYPE", type}, {"NAME", name}, {"VALUE", value}});
    };
    for (size_t axis = 0; axis + 1 < rank; ++axis) {
        declare("FUSEDUNIFORM", "uvec3", numbered("rn_axis", axis));
        declare("FUSEDAXIS", "int", numbered("at", axis),
                format_text("rn_split_index(rest, rn_axis{})", axis));
    }
    declare("FUSEDAXIS", "int", numbered("at", rank - 1), "int(rest)");
    for (size_t view = 0; view < reads_.size() + (has_target ? 1 : 0); ++view) {
        for (size_t part = 0; part <= rank / 4; ++part)
            declare("FUSEDUNIFORM", "ivec4", layout_name(view, part));
    }
    for (size_t index = 0; index < steps_.size(); ++index) {
        const Step& step = steps_[index];
        const bool is_number = step.node->is_number();
        declare(is_number ? "FUSEDUNIFORM" : "FUSEDSTEP", glsl_type(step.node->dtype),
                numbered("rn_v", index), is_number ? "" : value_of(step, rank));
    }
    declare("FUSEDLAST", "", numbered("rn_v", steps_.size() - 1));
    if (has_target) lists["FUSEDTARGET"].push_back({{"PLACE", position_glsl(reads_.size(), rank)}});
    return lists;
}

void FusedCode::add_to(ArrayKernel& kernel, const std::string& name, const Shape& shape,
                       const std::vector<View>& views) const {
    const std::vector<LoopAxis> axes = loop_axes(shape, views);
    // Spare axes cost a few instructions, and save a compile when a slice stops merging.
    const size_t rank =
        shape.size() <= 1 ? 1 : std::max(axes.size(), std::clamp<size_t>(shape.size(), 3, 4));
    for (size_t axis = 0; axis + 1 < rank; ++axis)
        kernel.set(numbered("rn_axis", axis),
                   divider_of(axis < axes.size() ? axes[axis].length : 1));
    for (size_t index = 0; index < views.size(); ++index) {
        for (size_t part = 0; part <= rank / 4; ++part) {
            std::array<int64_t, 4> layout{views[index].offset};
            for (size_t item = part == 0 ? 1 : 0; item < 4; ++item) {
                const size_t axis = 4 * part + item - 1;
                layout[item] = axis < axes.size() ? views[index].strides[axes[axis].source] : 0;
            }
            kernel.set(layout_name(index, part), layout);
        }
    }

    const bool has_target = views.size() > reads_.size();
    std::string key{static_cast<char>(rank), static_cast<char>(has_target)};
    key.reserve(32 * steps_.size());
    append_form(key);
    unsigned libraries = 0;
    for (size_t index = 0; index < steps_.size(); ++index) {
        const ExprNode& node = *steps_[index].node;
        libraries |= node.libraries;
        if (node.is_number()) kernel.set(numbered("rn_v", index), uniform_of(node));
        if (!node.alarm.empty()) kernel.alarm(std::string(node.alarm));
    }
    kernel.include("ops/expr/arithmetic.glsl");
    if ((libraries & glsl_library::int64) != 0) kernel.include("ops/expr/int64.glsl");
    if ((libraries & glsl_library::real) != 0) kernel.include("ops/expr/real.glsl");
    if ((libraries & glsl_library::complex) != 0) kernel.include("ops/expr/complex.glsl");
    kernel.include("ops/expr/fused.glsl")
        .slot("FUSED", name)
        .slot("FUSEDTYPE", glsl_type(root_->dtype))
        .slot("FUSEDBITS", 8 * size_of(root_->dtype))
        .set(name + "_size", element_count(shape))
        .lists(key, [code = shared_from_this(), rank, has_target] {
            return code->lists(rank, has_target);
        });
}

}  // namespace runnel
