#include "runnel/ops/linalg/matmul_forms.hpp"

#include <algorithm>
#include <bit>

#include "runnel/ops/linalg/matmul_launch.hpp"

namespace runnel {
namespace {

using namespace launch_tiles;
using namespace matmul_launch;

constexpr int64_t group_size = 256;

/// The cost of a multiply-add falls as each load is shared by more of them. The plain forms pay
/// `load_cost`.
constexpr Cost tiled_cost{.operations = 64, .tiled = true};
constexpr Cost tuned_cost{.operations = 16, .tiled = true};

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

/// How the dot form shares out its sums.
struct Lanes {
    int64_t group_threads;
    /// The threads that share one sum.
    int64_t count;
    /// They are neighbors, since the larger factor is contiguous along the terms.
    bool adjacent;
};

/// Enough threads to keep the memory of the reference GPU busy.
constexpr int64_t threads_to_fill_a_gpu = int64_t{1} << 19;

Lanes choose_lanes(const gl::Capabilities& device, const MatmulJob& job) {
    constexpr int64_t warp = 32;
    constexpr int64_t min_terms_per_lane = 8;
    const int64_t elements = elements_in(job.extent);
    const Operand& larger = job.extent[row] >= job.extent[column] ? job.a : job.b;
    const bool adjacent = larger.stride[depth] == 1 || elements == 1;
    // The largest groups would leave most GPUs too few registers for doubles.
    const bool is_cramped = real_dtype(job.dtype()) == DType::float64 &&
                            device.hardware.registers < gl::reference_registers;
    const int64_t threads = adjacent || is_cramped ? 256 : 1024;
    // Lanes that lie apart leave room for neighbors that load at least half a cache line.
    const int64_t most = adjacent ? threads : threads / std::min(elements, warp / 2);
    const int64_t wanted = std::min(device.scaled(threads_to_fill_a_gpu) / elements,
                                    job.extent[depth] / min_terms_per_lane);
    const auto count = static_cast<uint64_t>(std::clamp(wanted, adjacent ? warp : 4, most));
    return {threads, static_cast<int64_t>(std::bit_floor(count)), adjacent};
}

void run_lanes(Device& device, const MatmulJob& job) {
    const Lanes lanes = choose_lanes(device.engine().capabilities(), job);
    const Kernel kernel =
        kernel_for(device, job, "matmul_dot.comp", {{"THREADS", lanes.group_threads}});
    const Capacity capacity{
        .tile = {1, 1, 1, lanes.count},
        .longest = {unlimited, unlimited, unlimited, lanes.count * terms_per_thread(device, 1)},
        .cost = load_cost};
    for_each_box(device, job, capacity, [&](const Box& box) {
        Arguments arguments = buffer_arguments(job, box);
        arguments.push_back({"lanes", lanes.count});
        arguments.push_back({"lanes_adjacent", lanes.adjacent});
        kernel.dispatch_linear(ceil_div(elements_in(box.count) * lanes.count, lanes.group_threads),
                               arguments);
    });
}

/// True if the box has whole, aligned vectors of four along the operand's `axis`.
bool is_aligned(const Operand& operand, Axis axis, const Box& box) {
    Axes stride = operand.strides_in(box);
    stride[axis] = 0;
    return box.count[axis] % 4 == 0 && operand.first_element(box) % 4 == 0 &&
           std::ranges::all_of(stride, [](int64_t step) { return step % 4 == 0; });
}

/// Whether a, b and the result move in vectors of four. Either all that are contiguous that way do,
/// or none, so that slices of changing sizes need only two kernels.
std::array<bool, 3> in_quads(const MatmulJob& job, const Box& box) {
    if (is_pair(job.dtype())) return {};
    const std::array contiguous{job.a.stride[row] == 1, job.b.stride[column] == 1,
                                job.result.stride[column] == 1};
    const bool aligned = (!contiguous[0] || is_aligned(job.a, row, box)) &&
                         (!contiguous[1] || is_aligned(job.b, column, box)) &&
                         (!contiguous[2] || is_aligned(job.result, column, box));
    return aligned ? contiguous : std::array<bool, 3>{};
}

/// An upper bound on loop iterations per term, if the compiler unrolls nothing. The driver counts a
/// loop of n trips as n + 1.
int64_t passes_per_term(const MatmulTiles& tiles) {
    const int64_t down = tiles.thread_rows / 4;
    const int64_t across = tiles.thread_columns / 4;
    const int64_t staging = ceil_div(tiles.rows + tiles.columns, int64_t{2} * tiles.threads()) + 2;
    return 4 + down + across + tiles.thread_rows * (across + 2) + staging;
}

/// The job that does only this box.
MatmulJob part_of(MatmulJob job, const Box& box) {
    for (Operand* operand : {&job.a, &job.b, &job.result})
        operand->offset = operand->first_element(box);
    job.extent = box.count;
    if (box.first[depth] > 0) job.beta = 1;
    return job;
}

void run_tiles(Device& device, const MatmulJob& job, const MatmulTiles& tiles) {
    Capacity capacity{.tile = {1, tiles.rows, tiles.columns, tiles.depth}, .cost = tuned_cost};
    capacity.longest = longest_grid(device, capacity.tile);
    capacity.longest[depth] =
        terms_per_thread(device, passes_per_term(tiles)) / tiles.depth * tiles.depth;
    for_each_box(device, job, capacity, [&](const Box& box) {
        const std::array quads = in_quads(job, box);
        const Kernel kernel = kernel_for(device, job, "matmul_tuned.comp",
                                         {{"TILE_ROWS", tiles.rows},
                                          {"TILE_COLUMNS", tiles.columns},
                                          {"TILE_DEPTH", tiles.depth},
                                          {"THREAD_ROWS", tiles.thread_rows},
                                          {"THREAD_COLUMNS", tiles.thread_columns},
                                          {"THREADS", tiles.threads()},
                                          {"STRIP", tiles.strip},
                                          {"A_ALONG_K", job.a.stride[depth] == 1},
                                          {"B_ALONG_K", job.b.stride[depth] == 1},
                                          {"A_IN_QUADS", quads[0]},
                                          {"B_IN_QUADS", quads[1]},
                                          {"RESULT_IN_QUADS", quads[2]}});
        // A driver that moves the sums out of its registers may round them to floats.
        if (kernel.rounds_doubles()) return run_compute(device, part_of(job, box));
        kernel.dispatch(grid_of(box, capacity.tile), buffer_arguments(job, box));
    });
}

/// Split-K: the parts of the sums, each of `length` terms, become a batch of products, which are
/// added in a fixed order.
void run_in_parts(Device& device, const MatmulJob& job, int64_t length,
                  const std::function<void(const MatmulJob&)>& run_batch) {
    const auto [batches, rows, columns, terms] = job.extent;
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
    run_batch(split);

    MatmulJob total = job;
    total.extent[depth] = parts;
    total.a = total.b = {partial, {0, columns, 1, rows * columns}};
    total.adds_up_b = true;
    parts >= 32 ? run_lanes(device, total) : run_compute(device, total);

    MatmulJob rest = job;
    rest.extent[depth] = terms % length;
    rest.beta = 1;
    for (Operand* factor : {&rest.a, &rest.b})
        factor->offset += parts * length * factor->stride[depth];
    if (rest.extent[depth] > 0) run_compute(device, rest);
}

void run_dot(Device& device, MatmulJob job) {
    // Splitting costs more launches, so it waits until each thread has many terms.
    constexpr int64_t min_terms_to_split = 128;
    constexpr int64_t min_terms_in_part = 16;
    constexpr int64_t max_parts = 512;
    const int64_t lanes = choose_lanes(device.engine().capabilities(), job).count;
    const int64_t terms = job.extent[depth];
    const int64_t parts = std::min({device.engine().capabilities().scaled(threads_to_fill_a_gpu) /
                                        (elements_in(job.extent) * lanes),
                                    terms / (lanes * min_terms_in_part), max_parts});
    // The parts need the batch axis. To this form all axes are alike, so any of length 1 will do.
    const auto spare = std::find(job.extent.begin(), job.extent.end() - 1, 1) - job.extent.begin();
    if (parts < 4 || terms / lanes < min_terms_to_split || spare == depth)
        return run_lanes(device, job);
    for (Axes* axes : {&job.extent, &job.a.stride, &job.b.stride, &job.result.stride})
        std::swap((*axes)[batch], (*axes)[spare]);
    run_in_parts(device, job, terms / parts,
                 [&](const MatmulJob& split) { run_lanes(device, split); });
}

void run_tuned(Device& device, const MatmulJob& job) {
    const MatmulTiles tiles =
        job.tiles ? *job.tiles
                  : choose_tiles(device.engine().capabilities(), job.dtype(), job.extent);
    check_tiles(tiles, job.dtype(), device.engine().limits());
    if (tiles.parts == 1 || job.extent[batch] > 1) return run_tiles(device, job, tiles);
    run_in_parts(device, job, tiles.part_length(job.extent[depth]),
                 [&](const MatmulJob& split) { run_tiles(device, split, tiles); });
}

}  // namespace

MatmulForm fastest_form(const gl::Capabilities& device, DType dtype, const Axes& extent) {
    const int64_t narrow_side = std::min(extent[row], extent[column]);
    const bool is_long = extent[depth] >= 256;
    // A product this small takes less time than its launch, and tiles would only add to that.
    const bool is_small = elements_in(extent) <= (1 << 20) / std::max<int64_t>(1, extent[depth]);
    // Emulated doubles take far longer than their loads, so tiles would only be slow to compile.
    const bool emulates = emulates_doubles(device, dtype);
    if (device.software && !emulates)
        return narrow_side == 1 || is_small ? MatmulForm::compute : MatmulForm::fragment;
    const bool few_elements = elements_in(extent) <= 16384;
    const bool splits_well =
        !emulates && extent[batch] == 1 && narrow_side >= 16 && extent[depth] >= 4096;
    if (is_long && (narrow_side <= 4 || few_elements) && !splits_well) return MatmulForm::dot;
    const int64_t wide_side = std::max(extent[row], extent[column]);
    const bool fills_tiles = narrow_side >= 16 && wide_side > 16;
    const bool tiles_pay = splits_well || (is_long ? wide_side >= 16 : fills_tiles && !is_small);
    return tiles_pay && !emulates ? MatmulForm::tuned : MatmulForm::compute;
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
