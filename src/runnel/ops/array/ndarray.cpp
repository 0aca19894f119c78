// Decides when an array's arithmetic runs, and keeps writes from reaching earlier values.
//
// A base's value is a node of the expression graph. It is "pending" until that node is computed:
// when it is viewed, used a second time or consumed by an op, or before an array that it reads is
// written. A write changes the node's buffer if nothing else holds either, and otherwise a new one.
#include "runnel/ops/array/ndarray.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/fused_code.hpp"
#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {
namespace {

using Nodes = std::vector<const Node*>;

void collect_nodes(const Node& node, Nodes& nodes) {
    const auto is_it = [&](const Node* other) { return *other == node; };
    if (std::ranges::any_of(nodes, is_it)) return;
    for (const Node& argument : node->arguments) collect_nodes(argument, nodes);
    nodes.push_back(&node);
}

/// The distinct nodes of a graph, each after its arguments.
Nodes nodes_of(const Node& root) {
    Nodes nodes;
    nodes.reserve(32);
    collect_nodes(root, nodes);
    return nodes;
}

bool reads_node(const Node& root, const Node& wanted) {
    return std::ranges::any_of(nodes_of(root), [&](const Node* node) { return *node == wanted; });
}

/// How many of the holders of `base` belong to this graph, whose root has `root_holders` in all. It
/// is 0 if something outside the graph holds a part that reads `base`.
int64_t holders_in_graph(const Node& root, int64_t root_holders, const Node& base) {
    if (root == base) return 1;
    const Nodes nodes = nodes_of(root);
    const auto holders = [&](const Node& held) {
        int64_t count = held == root ? root_holders : 0;
        for (const Node* node : nodes) count += std::ranges::count((*node)->arguments, held);
        return count;
    };
    for (const Node* node : nodes) {
        if (*node == base || (*node)->arguments.empty()) continue;
        if (node->use_count() > holders(*node) && reads_node(*node, base)) return 0;
    }
    return holders(base);
}

/// A pending value keeps the arrays that it reads alive, so only this many may wait at once.
size_t max_pending_arrays(const Device& device) {
    constexpr int64_t assumed_bytes = int64_t{4} << 30;
    const int64_t bytes = device.engine().capabilities().memory_bytes;
    return device.memory_in_use() > (bytes > 0 ? bytes : assumed_bytes) / 4 ? 4 : 16;
}

/// Where a program uses a value: the call, and the value's place among its operands.
struct OperandSite {
    uint64_t call;
    size_t place;

    uint64_t key() const { return call * 3 + place; }
    /// Whether the node is an earlier result of this call, which a loop has then carried.
    bool made(const Node* node) const { return call != 0 && (*node)->call_site == call; }
};

/// Whether to compute an operand now, in place of fusing it into a function's result.
bool ends_fusion(const Device& device, const Node& operand, bool is_broadcast, OperandSite site) {
    if (operand->arguments.empty() || operand->opcode == ExprNode::Opcode::view) return false;
    if (device.engine().carried_operands().contains(site.key())) return true;
    const Nodes nodes = nodes_of(operand);
    return nodes.size() > max_fused_nodes / 2 || std::ranges::any_of(nodes, [&](const Node* node) {
               return site.made(node) || (is_broadcast && (*node)->cost > 0);
           });
}

/// Notes an operand if a loop carries it. It is computed in all later passes, wherever it comes
/// from, or a loop that branches would compile a kernel for each sequence of its branches.
void note_if_carried(Device& device, const Node& operand, OperandSite site) {
    constexpr size_t max_sites = 4096;
    auto& sites = device.engine().carried_operands();
    if (sites.contains(site.key())) return;
    if (std::ranges::none_of(nodes_of(operand), [&](const Node* node) { return site.made(node); }))
        return;
    if (sites.size() >= max_sites) sites.clear();
    sites.insert(site.key());
}

/// Whether a graph is a longer chain than one kernel takes, as a loop of casts or gathers makes it.
bool is_too_deep(const Node& root) {
    const auto exceeds_kernel = [&] { return std::cmp_greater(root->depth, max_fused_nodes); };
    if (!exceeds_kernel()) return false;
    // The depths are counted again, since they include the parts that have been computed.
    for (const Node* node : nodes_of(root)) (*node)->count_depth();
    return exceeds_kernel();
}

/// Computes a function that may refuse its values, so that the error comes from its own statement.
void compute_and_check(Device& device, const Node& node) {
    const std::string_view refusal = node->alarm;
    compute_in_place(device, node);
    try {
        device.engine().errors().check_and_reset();
    } catch (const RunError& error) {
        if (error.what() != refusal) throw;
        throw InputError(error.what());
    }
}

}  // namespace

struct NdArray::Base : std::enable_shared_from_this<Base> {
    Base(Device& owner, Node value) : device(owner), node(std::move(value)) {}

    bool is_pending() const { return !node->arguments.empty(); }
    void compute() const { compute_in_place(device, node); }
    int64_t bytes() const { return element_count(node->shape) * size_of(node->dtype); }

    /// The pending bases of the device, oldest first.
    static std::vector<std::shared_ptr<Base>> all_pending(Device& device) {
        std::vector<std::shared_ptr<Base>> bases;
        std::erase_if(device.engine().pending_arrays(), [&](const std::weak_ptr<void>& entry) {
            auto base = std::static_pointer_cast<Base>(entry.lock());
            if (!base || !base->is_pending()) return true;
            if (std::ranges::count(bases, base) > 0) return true;
            bases.push_back(std::move(base));
            return false;
        });
        return bases;
    }

    void note_if_pending() {
        if (!is_pending()) return;
        const auto others = all_pending(device);
        device.engine().pending_arrays().push_back(weak_from_this());
        if (others.size() >= max_pending_arrays(device)) others.front()->compute();
    }

    /// Computes the pending values that read this base, apart from `spared`.
    void compute_readers(const Base* spared) const {
        if (node.use_count() == 1) return;
        for (const std::shared_ptr<Base>& other : all_pending(device)) {
            if (other.get() != spared && other.get() != this && reads_node(other->node, node))
                other->compute();
        }
    }

    bool is_shared(int64_t allowed_holders) const {
        return node.use_count() > 1 + allowed_holders || node->array->is_shared() ||
               node->array->packed();
    }

    void unshare() { node = Expr(copy_of(device, *node->array)).node(); }

    Device& device;
    Node node;
    /// An expression has taken the pending node, so another would repeat its work.
    bool is_used = false;
};

NdArray::NdArray(std::shared_ptr<Base> base, DType dtype, View view)
    : base_(std::move(base)), dtype_(dtype), view_(std::move(view)) {}

NdArray::NdArray(const NdArray& other, View view)
    : NdArray(other.base_, other.dtype_, std::move(view)) {
    is_read_only_ = !other.is_writable();
}

NdArray::NdArray(Device& device, const Expr& value)
    : NdArray(std::make_shared<Base>(device, cast(value, value.dtype()).node()), value.dtype(),
              View::dense(value.shape())) {
    require_indexable(shape());
    if (is_too_deep(base_->node)) compute();
    base_->note_if_pending();
}

NdArray NdArray::empty(Device& device, DType dtype, const Shape& shape) {
    require_indexable(shape);
    return {device, device.engine().allocate_pooled(dtype, shape)};
}

Device& NdArray::device() const {
    return base_->device;
}

bool NdArray::covers_base() const {
    return dtype_ == base_->node->dtype && view_.is_dense() &&
           size() == element_count(base_->node->shape);
}

bool NdArray::is_whole() const {
    return shape() == base_->node->shape && covers_base();
}

NdArray NdArray::viewed(View view) const {
    if (view.strides.size() != view.shape.size())
        throw_input_error("a view needs one stride for each axis");
    if (view.size() > 0 &&
        (view.lowest() < 0 || (view.highest() + 1) * size_of(dtype_) > base_->bytes())) {
        throw_input_error("a view of {} with strides ({}) reaches outside its array",
                          describe(view.shape), fmt::join(view.strides, ", "));
    }
    return {*this, std::move(view)};
}

NdArray NdArray::reshaped(const Shape& wanted) const {
    const Shape whole = completed_shape(wanted, shape());
    if (std::optional<View> view = view_.reshaped(whole)) return {*this, std::move(*view)};
    return {copy(), View::dense(whole)};
}

NdArray NdArray::reinterpreted(DType dtype) const {
    const int64_t from = size_of(dtype_);
    const int64_t to = size_of(dtype);
    NdArray result(*this, view_);
    result.dtype_ = dtype;
    View& view = result.view_;
    if (from == to) return result;
    bool fits =
        !view.shape.empty() && (view.shape.back() <= 1 || view.strides.back() == 1 || size() == 0);
    const auto rescale = [&](int64_t& elements) {
        fits = fits && elements * from % to == 0;
        elements = elements * from / to;
    };
    if (fits) {
        rescale(view.offset);
        rescale(view.shape.back());
        for (size_t axis = 0; axis + 1 < view.shape.size(); ++axis) rescale(view.strides[axis]);
        view.strides.back() = 1;
    }
    if (!fits) {
        throw_input_error(
            "cannot view {} of {} as {}: the last axis must be contiguous, and hold whole, aligned "
            "elements",
            describe(shape()), name_of(dtype_), name_of(dtype));
    }
    return result;
}

NdArray NdArray::copy() const {
    if (!covers_base()) return {device(), evaluate(device(), *this)};
    compute();
    return {std::make_shared<Base>(device(), base_->node), dtype_, view_};
}

NdArray NdArray::gather(const Expr& positions) const {
    compute();
    return {device(), Expr(gather_node(base_->node, positions, dtype_))};
}

NdArray::operator Expr() const {
    if (!is_whole()) {
        compute();
        return Expr(view_node(base_->node, view_, dtype_));
    }
    if (std::exchange(base_->is_used, true) && base_->is_pending()) compute();
    return Expr(base_->node);
}

Array NdArray::array() const {
    compute();
    const Expr value = *this;
    const std::optional<Array> dense = value.dense();
    return dense ? *dense : evaluate(device(), value);
}

void NdArray::compute() const {
    base_->compute();
}

void NdArray::require_writable() const {
    if (!is_writable())
        throw_input_error("the array is read-only, since it views an array that repeats elements");
}

StridedArray NdArray::writable() const {
    require_writable();
    compute();
    base_->compute_readers(nullptr);
    if (base_->is_shared(0)) base_->unshare();
    return {runnel::reinterpreted(*base_->node->array, dtype_), view_};
}

// `source` is the array that has the value, if one does.
void NdArray::store(Expr value, const NdArray* source) const {
    require_writable();
    if (value.shape() != shape()) View::dense(value.shape()).broadcast_to(shape());
    if (size() == 0) return;
    Base& base = *base_;
    const auto replace_buffer = [&] {
        const Array fresh = device().engine().allocate_pooled(dtype_, base.node->shape);
        runnel::assign(device(), {fresh, view_}, value);
        base.node = Expr(fresh).node();
    };
    if (covers_base() && !base.node->is_array()) return replace_buffer();
    compute();

    // A pending source that reads this base fuses with the write, and then becomes a view of what
    // was written. That needs it to be exactly what is written.
    Base* fused = source != nullptr && source->base_->is_pending() ? source->base_.get() : nullptr;
    if (fused != nullptr && !reads_node(fused->node, base.node)) fused = nullptr;
    if (fused != nullptr && (value.shape() != shape() || value.dtype() != dtype_)) {
        std::exchange(fused, nullptr)->compute();
    }
    if (!covers_base()) base.compute_readers(fused);
    const bool is_shared =
        base.is_shared(holders_in_graph(value.node(), fused != nullptr ? 2 : 1, base.node));
    const auto target = [&] {
        return StridedArray{runnel::reinterpreted(*base.node->array, dtype_), view_};
    };
    if (!covers_base()) {
        if (is_shared) base.unshare();
        runnel::assign(device(), target(), value);
    } else if (is_shared) {
        replace_buffer();
    } else if (const auto fresh = assign_or_evaluate(device(), target(), value)) {
        if (fresh->size() == size()) {
            base.node = Expr(fresh->reshaped(base.node->shape)).node();
        } else {
            runnel::assign(device(), target(), *fresh);
        }
    }
    if (fused != nullptr && fused->is_pending()) fused->node = view_node(base.node, view_, dtype_);
}

void NdArray::assign(Operand value) const {
    const auto* source = std::get_if<NdArray>(&value);
    if (source == nullptr) return store(std::move(std::get<Expr>(value)), nullptr);
    // Python ends `a[i] += b` by assigning a view to itself.
    if (shares_base_with(*source) && dtype_ == source->dtype_ &&
        same_positions(view_, source->view_))
        return require_writable();
    store(*source, source);
}

void NdArray::update(std::string_view function, const Operand& other) const {
    Expr result = call(function, {*this, expression_of(other)});
    if (kind_of(result.dtype()) > kind_of(dtype_)) {
        throw_error<TypeError>("{}: the result is {}, which cannot be stored in place in {}",
                               function, name_of(result.dtype()), name_of(dtype_));
    }
    if (result.shape() != shape()) {
        throw_input_error("{}: the result is {}, which cannot be stored in place in {}", function,
                          describe(result.shape()), describe(shape()));
    }
    if (!result.node()->alarm.empty()) compute_and_check(device(), result.node());
    store(std::move(result), nullptr);
}

NdArray apply(Device& device, std::string_view function, const std::vector<Operand>& operands,
              uint64_t call_site) {
    std::vector<Expr> arguments;
    arguments.reserve(operands.size());
    for (const Operand& operand : operands) {
        // An array that is given twice, as in `z * z`, is used only once.
        const auto* array = std::get_if<NdArray>(&operand);
        const auto earlier = std::ranges::find_if(arguments, [&](const Expr& argument) {
            return array != nullptr && argument.node() == array->base_->node && array->is_whole();
        });
        arguments.push_back(earlier != arguments.end() ? *earlier : expression_of(operand));
    }
    // Plain numbers alone get NumPy's default dtypes, and not Python's arithmetic.
    if (std::ranges::all_of(arguments,
                            [](const Expr& argument) { return argument.node()->weak; })) {
        for (Expr& argument : arguments) argument = cast(argument, argument.dtype());
    }
    const Expr result = call(function, arguments);
    for (size_t place = 0; place < arguments.size(); ++place) {
        const Expr& argument = arguments[place];
        const OperandSite site{call_site, place};
        const bool is_broadcast = element_count(argument.shape()) < element_count(result.shape());
        if (!ends_fusion(device, argument.node(), is_broadcast, site)) continue;
        note_if_carried(device, argument.node(), site);
        compute_in_place(device, argument.node());
    }
    if (!result.node()->alarm.empty()) compute_and_check(device, result.node());
    if (!result.node()->is_array()) result.node()->call_site = call_site;
    return {device, result};
}

bool only_records(const Device& device, std::string_view function,
                  const std::vector<Operand>& operands, uint64_t call_site) {
    const auto fuses = [&](const Operand& operand) {
        const OperandSite site{call_site, static_cast<size_t>(&operand - operands.data())};
        const auto* array = std::get_if<NdArray>(&operand);
        if (array == nullptr) return std::get<Expr>(operand).node()->is_number();
        const NdArray::Base& base = *array->base_;
        return base.node->is_array() ||
               (array->is_whole() && !base.is_used && !ends_fusion(device, base.node, true, site));
    };
    return !function.starts_with("pow") &&
           device.engine().pending_arrays().size() < max_pending_arrays(device) &&
           std::ranges::all_of(operands, fuses);
}

void compute_pending(Device& device) {
    for (const auto& base : NdArray::Base::all_pending(device)) base->compute();
}

Expr expression_of(const Operand& operand) {
    return std::visit([](const auto& value) -> Expr { return value; }, operand);
}

HostArray download(const NdArray& array) {
    Device& device = array.device();
    std::optional<StridedArray> stored = Expr(array).strided();
    if (!stored || !stored->view.is_dense() || stored->array.packed())
        return download(device, array.array());
    device.engine().errors().check_and_reset();
    HostArray values(array.dtype(), array.shape());
    buffer_of(stored->array).read(stored->view.offset * size_of(array.dtype()), values.bytes());
    return values;
}

}  // namespace runnel
