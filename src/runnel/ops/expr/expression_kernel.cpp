// Turns an expression into the statements of ops/expr/elementwise.glsl.
#include <algorithm>
#include <set>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

using Node = std::shared_ptr<const ExprNode>;

/// This limit bounds a kernel's uniforms and its compile time.
constexpr size_t max_fused_nodes = 160;

bool is_same(const Array& a, const Array& b) {
    return a.shares_memory_with(b) && a.shape() == b.shape() && a.dtype() == b.dtype();
}

/// The index of `array` in `arrays`, to which it is added if missing.
size_t place_among(std::vector<Array>& arrays, const Array& array) {
    const auto found =
        std::ranges::find_if(arrays, [&](const Array& other) { return is_same(other, array); });
    if (found != arrays.end()) return found - arrays.begin();
    arrays.push_back(array);
    return arrays.size() - 1;
}

UniformValue uniform_of(const ExprNode& node) {
    const double real = node.number.real();
    if (node.dtype == DType::complex64) return std::array{real, node.number.imag()};
    if (!is_integer(node.dtype)) return real;
    if (real < INT32_MIN || real > (node.dtype == DType::int32 ? INT32_MAX : UINT32_MAX)) {
        throw_input_error("the number {} does not fit {}", real, name_of(node.dtype));
    }
    return static_cast<int64_t>(real);
}

class Fuser {
public:
    Fuser(Device& device, const Node& root)
        : root_(root), kernel_(device, "ops/expr/elementwise.glsl") {}

    Array run(Backend backend) {
        const std::string last = emit(root_);
        const std::vector<Slots> body = std::exchange(lists_["STATEMENT"], {});
        lists_["UNIFORM"];
        load_arrays();
        for (const Slots& statement : body) lists_["STATEMENT"].push_back(statement);
        kernel_.slot("LAST", last).lists(key_, [this] { return lists_; });
        return kernel_.each(root_->dtype, root_->shape, 1 + cost_ / 8, backend);
    }

private:
    void declare(const char* list, const std::string& type, const std::string& name,
                 const std::string& value = {}) {
        lists_[list].push_back({{"TYPE", type}, {"NAME", name}, {"VALUE", value}});
        key_ += format_text("{} {} {};", type, name, value);
    }

    std::string emit(const Node& node) {
        if (node->array) return format_text("a{}", place_among(arrays_, *node->array));
        if (const auto known = names_.find(node.get()); known != names_.end()) return known->second;
        std::string value = node->pattern;
        for (size_t index = 0; index < node->arguments.size(); ++index) {
            value = replace_all(value, format_text("{{{}}}", index), emit(node->arguments[index]));
        }
        const std::string name = format_text("v{}", names_.size());
        // Numbers are uniforms, so that one kernel serves every value and the compiler folds none.
        if (node->is_number()) kernel_.set(name, uniform_of(*node));
        declare(node->is_number() ? "UNIFORM" : "STATEMENT",
                node->boolean ? "bool" : glsl_type(node->dtype), name, value);
        if (!node->alarm.empty()) kernel_.alarm(node->alarm);
        cost_ += node->cost;
        return names_[node.get()] = name;
    }

    /// The result's axes, innermost first, with the arrays that have each. Neighboring axes are
    /// merged if every array has both or neither.
    std::vector<std::pair<int64_t, std::vector<bool>>> merged_axes() const {
        const Shape& shape = root_->shape;
        std::vector<std::pair<int64_t, std::vector<bool>>> axes;
        for (size_t back = 1; back <= shape.size(); ++back) {
            const int64_t length = shape[shape.size() - back];
            if (length == 1) continue;
            std::vector<bool> present;
            for (const Array& array : arrays_) {
                const Shape& own = array.shape();
                present.push_back(back <= own.size() && own[own.size() - back] != 1);
            }
            if (axes.empty() || axes.back().second != present) axes.emplace_back(1, present);
            axes.back().first *= length;
        }
        return axes;
    }

    void load_arrays() {
        const auto axes = merged_axes();
        std::string rest = "uint(index)";
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            const std::string extent = format_text("extent{}", axis);
            declare("UNIFORM", "uint", extent);
            kernel_.set(extent, axes[axis].first);
            declare("STATEMENT", "uint", format_text("at{}", axis),
                    axis + 1 < axes.size() ? format_text("{} % {}", rest, extent) : rest);
            rest += " / " + extent;
        }
        for (size_t number = 0; number < arrays_.size(); ++number) {
            const Array& array = arrays_[number];
            const std::string name = format_text("x{}", number);
            std::string index = "0u";
            for (size_t axis = axes.size(); axis-- > 0;) {
                if (axes[axis].second[number])
                    index = format_text("({0} * extent{1} + at{1})", index, axis);
            }
            const bool whole = array.size() == element_count(root_->shape);
            whole ? kernel_.stream(name, array) : kernel_.gather(name, array);
            declare("STATEMENT", glsl_type(array.dtype()), format_text("a{}", number),
                    format_text("{}_at(int({}))", name, whole ? "index" : index));
        }
    }

    const Node& root_;
    ArrayKernel kernel_;
    Lists lists_;
    std::string key_;
    std::vector<Array> arrays_;
    std::map<const ExprNode*, std::string> names_;
    int cost_ = 0;
};

/// Evaluates parts of an expression until the rest fits one kernel.
class Splitter {
public:
    Splitter(Device& device, Backend backend)
        : device_(device),
          backend_(backend),
          // One binding is for the result, and one for the error record.
          max_arrays_(std::min({device.engine().limits().storage_blocks,
                                device.engine().limits().shader_outputs,
                                device.engine().limits().samplers}) -
                      2) {}

    Node fitted(const Node& node) { return part_of(node).node; }

private:
    struct Part {
        Node node;
        std::vector<Array> arrays;
        std::set<const ExprNode*> nodes;
    };

    static Part joined(const std::vector<Part*>& parts) {
        Part all;
        for (const Part* part : parts) {
            for (const Array& array : part->arrays) place_among(all.arrays, array);
            all.nodes.insert(part->nodes.begin(), part->nodes.end());
        }
        return all;
    }

    void work_out(Part& part) {
        const Array array = Fuser(device_, part.node).run(backend_);
        const Expr stored = part.node->boolean ? call("bool", {array}) : Expr(array);
        part = {stored.node(), {array}, {}};
    }

    Part& part_of(const Node& node) {
        if (const auto known = parts_.find(node.get()); known != parts_.end()) return known->second;
        std::vector<Part*> parts;
        parts.reserve(node->arguments.size());
        for (const Node& argument : node->arguments) parts.push_back(&part_of(argument));
        Part all = joined(parts);
        for (; all.arrays.size() > max_arrays_ || all.nodes.size() > max_fused_nodes;
             all = joined(parts)) {
            const bool by_arrays = all.arrays.size() > max_arrays_;
            work_out(*std::ranges::max(parts, {}, [&](const Part* part) {
                return by_arrays ? part->arrays.size() : part->nodes.size();
            }));
        }
        auto rebuilt = std::make_shared<ExprNode>(*node);
        std::ranges::transform(parts, rebuilt->arguments.begin(), &Part::node);
        if (node->array) all.arrays.push_back(*node->array);
        all.nodes.insert(rebuilt.get());
        all.node = std::move(rebuilt);
        return parts_[node.get()] = std::move(all);
    }

    Device& device_;
    Backend backend_;
    size_t max_arrays_;
    std::map<const ExprNode*, Part> parts_;
};

}  // namespace

Array as_dtype(Device& device, const Array& array, DType dtype) {
    return array.dtype() == dtype ? array : evaluate(device, cast(array, dtype));
}

Array evaluate(Device& device, const Expr& expression, Backend backend) {
    if (element_count(expression.shape()) == 0)
        return device.engine().allocate_pooled(expression.dtype(), expression.shape());
    const Node fitted = Splitter(device, backend).fitted(expression.node());
    return unpack(device, Fuser(device, fitted).run(backend));
}

}  // namespace runnel
