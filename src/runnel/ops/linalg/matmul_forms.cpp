#include "runnel/ops/linalg/matmul_forms.hpp"

#include "runnel/compute/engine.hpp"

#include <algorithm>

namespace runnel {
namespace {

using namespace launch_tiles;

constexpr int64_t group_size = 256;

/// The cost of a multiply-add falls as each load is shared by more of them. The plain forms pay
/// `load_cost`.
constexpr Cost tiled_cost{.operations = 64, .tiled = true};
constexpr Cost tuned_cost{.operations = 16, .tiled = true};
/// Most GPUs are far slower in float64.
constexpr int64_t float64_slowdown = 8;
/// The max terms that one thread adds in one launch, however few threads there are.
constexpr int64_t longest_sum = 16384;
/// Loop iterations reserved for what a kernel does before and after its sum.
constexpr int64_t passes_outside_sum = 1024;

/// The terms that a thread can add in one launch, if each takes this many loop iterations.
int64_t terms_per_thread(const Device& device, int64_t passes_per_term) {
    if (!device.engine().capabilities().quirks.loop_cap) return longest_sum;
    return std::min(longest_sum, (gl::capped_loop_passes - passes_outside_sum) / passes_per_term);
}

void for_each_box(Device& device, const MatmulJob& job, Capacity capacity,
                  const std::function<void(const Box&)>& launch) {
    if (job.dtype() == DType::float64) capacity.cost = capacity.cost * float64_slowdown;
    for_each(device, job.extent, {job.a, job.b, job.result}, capacity, launch);
}

Kernel kernel_for(Device& device, const MatmulJob& job, const std::string& file,
                  std::initializer_list<std::pair<const char*, int64_t>> constants = {}) {
    Slots slots{{"DOUBLE", flag(job.dtype() == DType::float64)},
                {"ADDS_UP_B", flag(job.adds_up_b)},
                {"RESULT_IN_QUADS", "0"}};
    for (const auto& [name, value] : constants) slots[name] = std::to_string(value);
    return device.engine().kernel("ops/linalg/" + file, slots);
}

/// Appends the arguments of matmul_result.glsl to `others`.
Arguments with_result(const MatmulJob& job, const Box& box, Arguments others) {
    others.insert(others.end(), {{"extent", box.count},
                                 {"result", job.result.written_by(box)},
                                 {"result_stride", job.result.strides_in(box)},
                                 {"alpha", job.alpha},
                                 // Later boxes along the depth add to the earlier ones.
                                 {"beta", box.first[depth] == 0 ? job.beta : 1.0}});
    return others;
}

Arguments buffer_arguments(const MatmulJob& job, const Box& box) {
    return with_result(job, box,
                       {{"a", job.a.read_by(box)},
                        {"a_stride", job.a.strides_in(box)},
                        {"b", job.b.read_by(box)},
                        {"b_stride", job.b.strides_in(box)}});
}

Array pack_factor(Device& device, const MatmulJob& job, const Operand& factor, Axis line,
                  const Box& box) {
    const Axes stride = factor.strides_in(box);
    const int64_t batches = stride[batch] == 0 ? 1 : box.count[batch];
    Array packed = device.engine().allocate_packed(
        job.dtype(), {batches, ceil_div(box.count[line], 4), box.count[depth], 4});
    kernel_for(device, job, "matmul_pack.frag")
        .draw({packed}, {{"factor", factor.read_by(box)},
                         {"size", std::array{batches, box.count[line], box.count[depth]}},
                         {"stride", std::array{stride[batch], stride[line], stride[depth]}},
                         {"width", texture_of(packed).width()}});
    return packed;
}

void draw_box(Device& device, const MatmulJob& job, const Box& box) {
    const Array a = pack_factor(device, job, job.a, row, box);
    const Array b = pack_factor(device, job, job.b, column, box);
    const std::array blocks{box.count[batch], ceil_div(box.count[row], 4),
                            ceil_div(box.count[column], 4)};
    const int64_t block_count = blocks[0] * blocks[1] * blocks[2];

    std::vector<Array> block_rows;
    Arguments drawn{{"blocks", blocks}};
    for (const char* name : {"row0", "row1", "row2", "row3"}) {
        block_rows.push_back(device.engine().allocate_packed(job.dtype(), {block_count, 4}));
        drawn.push_back({name, reads(block_rows.back())});
    }
    const std::array<int, 2> batched{a.shape()[0] > 1, b.shape()[0] > 1};
    kernel_for(device, job, "matmul.frag")
        .draw(block_rows, {{"a", reads(a)},
                           {"b", reads(b)},
                           {"extent", box.count},
                           {"blocks", blocks},
                           {"batched", batched},
                           {"width", texture_of(block_rows[0]).width()}});
    kernel_for(device, job, "matmul_unpack.comp", {{"THREADS", group_size}})
        .dispatch_linear(ceil_div(block_count, group_size), with_result(job, box, drawn));
}

void run_fragment(Device& device, const MatmulJob& job) {
    constexpr int64_t texture_elements = int64_t{1} << 24;
    const Capacity capacity{
        .tile = {1, 4, 4, 1},
        .longest = {unlimited, unlimited, unlimited, terms_per_thread(device, 1)},
        .cost = load_cost,
        .face = texture_elements};
    for_each_box(device, job, capacity, [&](const Box& box) { draw_box(device, job, box); });
}

void run_compute(Device& device, const MatmulJob& job) {
    const Kernel kernel = kernel_for(device, job, "matmul_compute.comp", {{"THREADS", group_size}});
    const Capacity capacity{
        .longest = {unlimited, unlimited, unlimited, terms_per_thread(device, 1)},
        .cost = load_cost};
    for_each_box(device, job, capacity, [&](const Box& box) {
        kernel.dispatch_linear(ceil_div(elements_in(box.count), group_size),
                               buffer_arguments(job, box));
    });
}

void run_tiled(Device& device, const MatmulJob& job) {
    constexpr int64_t side = 16;
    const Kernel kernel = kernel_for(device, job, "matmul_tiled.comp", {{"TILE", side}});
    Capacity capacity{.tile = {1, side, side, side}, .cost = tiled_cost};
    capacity.longest = longest_grid(device, capacity.tile);
    capacity.longest[depth] = terms_per_thread(device, 2) / side * side;
    for_each_box(device, job, capacity, [&](const Box& box) {
        kernel.dispatch(grid_of(box, capacity.tile), buffer_arguments(job, box));
    });
}

void run_dot(Device& device, const MatmulJob& job) {
    constexpr int64_t threads = 1024;
    const Operand& larger = job.extent[row] >= job.extent[column] ? job.a : job.b;
    const bool lanes_adjacent = larger.stride[depth] == 1;
    const bool few_sums = elements_in(job.extent) < 256;
    const int64_t lanes = few_sums ? threads : 32;
    const int64_t elements = threads / lanes;
    const Kernel kernel =
        kernel_for(device, job, "matmul_dot.comp",
                   {{"THREADS", threads}, {"LANES", lanes}, {"LANES_ADJACENT", lanes_adjacent}});
    const Capacity capacity{
        .tile = {1, 1, 1, lanes},
        .longest = {unlimited, unlimited, unlimited, lanes * terms_per_thread(device, 1)},
        .cost = load_cost};
    for_each_box(device, job, capacity, [&](const Box& box) {
        kernel.dispatch_linear(ceil_div(elements_in(box.count), elements),
                               buffer_arguments(job, box));
    });
}

/// True if the box can load the operand in whole, aligned vectors of four along `axis`.
bool in_quads(const Operand& operand, Axis axis, const Box& box) {
    Axes stride = operand.strides_in(box);
    if (stride[axis] != 1) return false;
    stride[axis] = 0;
    return box.count[axis] % 4 == 0 && operand.first_element(box) % 4 == 0 &&
           std::ranges::all_of(stride, [](int64_t step) { return step % 4 == 0; });
}

/// An upper bound on loop iterations per term, if the compiler unrolls nothing. The driver counts a
/// loop of n trips as n + 1.
int64_t passes_per_term(const MatmulTiles& tiles) {
    const int64_t down = tiles.thread_rows / 4;
    const int64_t across = tiles.thread_columns / 4;
    const int64_t staging = ceil_div(tiles.rows + tiles.columns, int64_t{2} * tiles.threads()) + 2;
    return 4 + down + across + tiles.thread_rows * (across + 2) + staging;
}

void run_tiles(Device& device, const MatmulJob& job, const MatmulTiles& tiles) {
    Capacity capacity{.tile = {1, tiles.rows, tiles.columns, tiles.depth}, .cost = tuned_cost};
    capacity.longest = longest_grid(device, capacity.tile);
    capacity.longest[depth] =
        terms_per_thread(device, passes_per_term(tiles)) / tiles.depth * tiles.depth;
    for_each_box(device, job, capacity, [&](const Box& box) {
        kernel_for(device, job, "matmul_tuned.comp",
                   {{"TILE_ROWS", tiles.rows},
                    {"TILE_COLUMNS", tiles.columns},
                    {"TILE_DEPTH", tiles.depth},
                    {"THREAD_ROWS", tiles.thread_rows},
                    {"THREAD_COLUMNS", tiles.thread_columns},
                    {"THREADS", tiles.threads()},
                    {"STRIP", tiles.strip},
                    {"A_ALONG_K", job.a.stride[depth] == 1},
                    {"B_ALONG_K", job.b.stride[depth] == 1},
                    {"A_IN_QUADS", in_quads(job.a, row, box)},
                    {"B_IN_QUADS", in_quads(job.b, column, box)},
                    {"RESULT_IN_QUADS", in_quads(job.result, column, box)}})
            .dispatch(grid_of(box, capacity.tile), buffer_arguments(job, box));
    });
}

/// Split-K: the parts of the sums become a batch of products, which are added in a fixed order.
void run_in_parts(Device& device, const MatmulJob& job, const MatmulTiles& tiles) {
    const auto [batches, rows, columns, terms] = job.extent;
    const int64_t length = tiles.part_length(terms);
    const int64_t parts = terms / length;
    const Array partial = device.engine().allocate_pooled(job.dtype(), {parts, rows, columns});
    MatmulJob split{{parts, rows, columns, length},
                    job.a,
                    job.b,
                    {partial, {rows * columns, columns, 1, 0}},
                    1,
                    0};
    for (Operand* factor : {&split.a, &split.b})
        factor->stride[batch] = length * factor->stride[depth];
    run_tiles(device, split, tiles);

    MatmulJob total = job;
    total.extent[depth] = parts;
    total.a = total.b = {partial, {0, columns, 1, rows * columns}};
    total.adds_up_b = true;
    parts >= 32 ? run_dot(device, total) : run_compute(device, total);

    MatmulJob rest = job;
    rest.extent[depth] = terms % length;
    rest.beta = 1;
    for (Operand* factor : {&rest.a, &rest.b})
        factor->offset += parts * length * factor->stride[depth];
    run_compute(device, rest);
}

void run_tuned(Device& device, const MatmulJob& job) {
    const MatmulTiles tiles =
        job.tiles.value_or(choose_tiles(device.engine().capabilities(), job.dtype(), job.extent));
    check_tiles(tiles, job.dtype(), device.engine().limits());
    const bool splits = tiles.parts > 1 && job.extent[batch] == 1;
    splits ? run_in_parts(device, job, tiles) : run_tiles(device, job, tiles);
}

}  // namespace

MatmulForm fastest_form(const gl::Capabilities& device, const Axes& extent) {
    const int64_t narrow_side = std::min(extent[row], extent[column]);
    if (device.software) return narrow_side == 1 ? MatmulForm::compute : MatmulForm::fragment;
    const bool few_elements = elements_in(extent) <= 16384;
    const bool splits_well = extent[batch] == 1 && narrow_side >= 16 && extent[depth] >= 4096;
    if (extent[depth] >= 256 && (narrow_side <= 4 || few_elements) && !splits_well) {
        return MatmulForm::dot;
    }
    return narrow_side < 16 ? MatmulForm::compute : MatmulForm::tuned;
}

void run_matmul_job(Device& device, const MatmulJob& job, MatmulForm form) {
    switch (form) {
        case MatmulForm::fragment: return run_fragment(device, job);
        case MatmulForm::compute: return run_compute(device, job);
        case MatmulForm::tiled: return run_tiled(device, job);
        case MatmulForm::tuned: return run_tuned(device, job);
        case MatmulForm::dot: return run_dot(device, job);
    }
}

}  // namespace runnel
