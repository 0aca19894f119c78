#include "runnel/sketch/passes/planned_kernel.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/launcher.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/rewrites/word_arrays.hpp"
#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/passes/kernel_checks.hpp"
#include "runnel/sketch/plan/members.hpp"
#include "runnel/sketch/plan/pair_sums.hpp"
#include "runnel/sketch/plan/raw_kernel.hpp"

namespace runnel {
namespace {

UniformValue edge_values(const FieldLayout& field, int side, const ParamValues& params) {
    std::array<double, 3> values{};
    for (size_t axis = 0; axis < values.size(); ++axis)
        values[axis] = evaluate(field.edges[axis][side].value, params);
    UniformValue value(values);
    if (is_integer(field.type.dtype)) value.kind = UniformValue::Kind::integer;
    return value;
}

/// The rows of a field's copy from these rows of the first member to the same of the last.
IndexRange rows_of_members(const FieldLayout& field, IndexRange members, IndexRange rows) {
    const int64_t each = field.grid.rows();
    return {members.first * each + rows.first, (members.count - 1) * each + rows.count};
}

/// NVIDIA's compiler refuses an index that it knows to be out of range, even in a branch that never
/// runs. Such code compiles once its loops' counters are left unknown.
Kernel compile_with_counters(Engine& engine, Shader& shader) {
    try {
        return engine.compile(shader);
    } catch (const ShaderError& error) {
        if (std::string_view(error.what()).find("out of bounds") == std::string_view::npos) throw;
    }
    shader.predefine("RN_PLAIN_COUNTERS");
    return engine.compile(shader);
}

/// Where the driver would round the doubles in the kernel's arrays, they are held as words. Strict
/// mode does that for computed indices, so that tests reach it without NVIDIA's driver.
Kernel compile_keeping_doubles(Engine& engine, const BoundPass& pass, Shader shader) {
    const gl::Capabilities& device = engine.capabilities();
    Kernel kernel = compile_with_counters(engine, shader);
    const bool pretends = device.strict && !pass.emulates_doubles && pass.code.uses_doubles &&
                          pass.code.size.has_varying_indices;
    if (!kernel.rounds_doubles() && !pretends) return kernel;
    shader.predefine(word_arrays_macro);
    try {
        return compile_with_counters(engine, shader);
    } catch (const ShaderError&) {
        // The caller refuses a kernel that rounds, and says what to write.
        if (!kernel.rounds_doubles()) throw;
        return kernel;
    }
}

Kernel compile(State& state, const BoundPass& pass, Shader shader) {
    try {
        return compile_keeping_doubles(state.device.engine(), pass, std::move(shader));
    } catch (const ShaderError& error) {
        throw ShaderError(in_users_words(error.what(), state.sketch, pass), error.glsl);
    }
}

std::shared_ptr<KernelChecks> checks_for(State& state, const BoundPass& pass,
                                         const KernelPlan& plan) {
    if (!state.debug) return nullptr;
    return std::make_shared<KernelChecks>(
        state, pass, plan, std::bind_front(compile, std::ref(state), std::cref(pass)));
}

}  // namespace

/// Writes arguments over those of an earlier launch. It leaves no array in them.
class PlannedKernel::ArgumentWriter {
public:
    using Value = decltype(Argument::value);

    explicit ArgumentWriter(Arguments& arguments) : arguments_(arguments) {}
    ArgumentWriter(const ArgumentWriter&) = delete;
    ArgumentWriter& operator=(const ArgumentWriter&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): assigning a pointer to a variant cannot throw.
    ~ArgumentWriter() {
        const gl::Image* no_array = nullptr;
        for (Argument& argument : arguments_) argument.value = no_array;
    }

    /// The name is the `pieces` joined.
    void add(std::initializer_list<std::string_view> pieces, Value value) {
        if (count_ == arguments_.size()) arguments_.push_back({"", 0});
        Argument& argument = arguments_[count_++];
        argument.name.clear();
        for (const std::string_view piece : pieces) argument.name += piece;
        argument.value = std::move(value);
    }
    /// The arguments so far are those that every launch starts with.
    void end_shared() { shared_ = count_; }
    const Arguments& end_launch() {
        arguments_.erase(arguments_.begin() + static_cast<std::ptrdiff_t>(count_),
                         arguments_.end());
        count_ = shared_;
        return arguments_;
    }

private:
    Arguments& arguments_;
    size_t count_ = 0;
    size_t shared_ = 0;
};

PlannedKernel::PlannedKernel(State& state, const BoundPass& pass, const KernelPlan& plan,
                             Field* total)
    : state_(state),
      pass_(pass),
      plan_(plan),
      total_(total),
      checks_(checks_for(state, pass, plan)),
      kernel_(checks_ ? checks_->kernel() : compile(state, pass, generate_shader(pass, plan))) {
    if (pass.code.unread_line) throw_input_error(*pass.code.unread_line, "this is not GLSL 4.30");
    // An array that the user declared as floats may hold floats.
    const auto is_double_array = [](const FieldLayout& field) {
        return field.type.is_array && field.type.dtype == DType::float64;
    };
    if (kernel_.rounds_doubles() && (pass.code.has_double_arrays || !pass.code.in_doubles ||
                                     std::ranges::any_of(pass.fields(), is_double_array))) {
        throw_input_error(
            pass.origin,
            "this driver would round the doubles that '{}' keeps in an array to floats. Index "
            "it with constants, or store unpackDouble2x32(value) in an array of uvec2",
            pass.name);
    }
    FaultSite site{kernel_, pass.name, pass.origin, pass.grid.rank, pass.radius, pass.shown_field};
    for (const FieldLayout& field : pass.scattered)
        site.scattered.emplace_back(field.name, field.grid);
    for (const BoundPass& part : pass.parts) site.parts.emplace_back(part.name, part.radius);
    fault_arguments_ = watch_faults(state.errors, std::move(site));
    max_members_ = members_per_launch(state.device.engine().capabilities(), pass, plan);
    state.kernels.emplace_back(pass.name, kernel_);
    state.float_params.insert(pass.scope.float_params.begin(), pass.scope.float_params.end());
    state.float_metrics.insert(pass.scope.float_metrics.begin(), pass.scope.float_metrics.end());
}

const Kernel& PlannedKernel::kernel() const {
    return checks_ ? checks_->kernel() : kernel_;
}

Field& PlannedKernel::field(const FieldLayout& layout) const {
    if (layout.particle_set) return state_.particle_sets[*layout.particle_set].ids();
    return std::cmp_less(layout.number, state_.fields.size()) ? state_.fields[layout.number]
                                                              : *total_;
}

bool PlannedKernel::place_drafts() const {
    std::optional<int64_t> first_row;
    for (const FieldLayout& output : plan_.outputs) {
        if (const auto donor = plan_.overwrites.find(output.name); donor != plan_.overwrites.end())
            field(output).write_over(field(donor->second));
        if (!plan_.streamed.contains(output.name)) continue;
        if (!first_row) first_row = field(output).stored().first_row == 0 ? output.slack_rows : 0;
        field(output).stream_to(*first_row);
    }
    return first_row > 0;
}

void PlannedKernel::add_shared(const Clock& clock, const Arguments& given, IndexRange members,
                               ArgumentWriter& writer) const {
    for (const Arguments* list : {&given, &fault_arguments_}) {
        for (const auto& [name, value] : *list) writer.add({name}, value);
    }
    writer.add({"rn_clock"}, clock.numbers());
    writer.add({"rn_opaque_zero"}, 0);
    if (pass_.scope.reads_numbers) {
        for (const auto& [name, value] :
             state_.numbers.value().arguments(state_.selected.value_or(members.first)))
            writer.add({name}, value);
    }
    if (pass_.code.builds_doubles()) writer.add({"rn_zero"}, 0);
    if (pass_.scope.draws_random_numbers)
        writer.add({"rn_seed"}, std::array{state_.seed & UINT32_MAX, state_.seed >> 32U});
    for (const FieldLayout& input : plan_.inputs) {
        if (input.windowed()) continue;
        const Field& from = field(input);
        writer.add({"rn_in_", input.name, "_words"},
                   from.rows_of(from.stored(), rows_of_members(input, members, input.bound_rows()),
                                false));
    }
    for (const FieldLayouts* fields : {&pass_.nearby, &pass_.anywhere, &pass_.others}) {
        for (const FieldLayout& input : *fields) {
            if (!input.has_constant_edge()) continue;
            writer.add({"rn_below_", input.name}, edge_values(input, 0, state_.params));
            writer.add({"rn_above_", input.name}, edge_values(input, 1, state_.params));
        }
    }
    for (const FieldLayout& output : plan_.outputs) {
        if (plan_.writes_slabs() || plan_.draws_into(output)) continue;
        Field& to = field(output);
        writer.add({"rn_out_", output.name, "_words"},
                   output.packed
                       ? writes(to.draft()).as_words()
                       : to.rows_of(to.spare(),
                                    rows_of_members(output, members, output.bound_rows()), true));
    }
    for (const FieldLayout& target : pass_.scattered) {
        const ArrayUse draft = writes(field(target).draft());
        writer.add({"rn_scatter_", target.name},
                   is_integer(target.type.dtype) ? draft : draft.as_words());
    }
    if (state_.debug) {
        const int64_t room = std::clamp<int64_t>(state_.debug->room, 0, max_printed_lines);
        // Every rank runs the cells of a whole grid, but pairs them only with its own others.
        const bool repeats = state_.ranks != nullptr && state_.ranks->rank() > 0 &&
                             !pass_.partition.is_split() && !reads_records(pass_, plan_);
        const bool is_muted =
            plan_.muted || repeats || state_.is_rehearsing || checks_->is_tracing();
        writer.add({"rn_print_room"}, is_muted ? -1 : room);
        for (const auto& [name, value] : checks_->arguments()) writer.add({name}, value);
    }
    writer.end_shared();
}

void PlannedKernel::run(const Clock& clock, const Arguments& arguments,
                        std::span<const FieldCopy> taps) const {
    const bool is_raw_compute = pass_.kind == PassKind::compute;
    const bool has_seams = !plan_.seams.edges.empty() || plan_.seams.has_messages();
    if (pass_.grid.cells() == 0 || (plan_.launches.empty() && !is_raw_compute && !has_seams))
        return;
    const bool goes_up = place_drafts();
    const auto run_for = [&](IndexRange members) {
        ArgumentWriter writer(arguments_);
        add_shared(clock, arguments, members, writer);
        if (is_raw_compute) dispatch_raw(clock.step, writer);
        // For a run that traces, the seams are still full.
        if (has_seams && !(checks_ && checks_->is_tracing()))
            return run_with_seams(goes_up, writer, taps);
        const auto run_in_order = [&](const auto& launches) {
            run_launches(state_.device.engine(), launches, plan_.row_cost * members.count,
                         [&](const KernelLaunch& each) { launch(each, members, taps, writer); });
        };
        if (goes_up) {
            run_in_order(std::vector(plan_.launches.rbegin(), plan_.launches.rend()));
        } else {
            run_in_order(plan_.launches);
        }
    };
    if (pass_.scope.members == 1) {
        run_for({0, 1});
    } else {
        for (const IndexRange& active : state_.active_members)
            std::ranges::for_each(split_evenly(active, max_members_), run_for);
    }
    if (checks_) checks_->collect(clock.step, [&] { run(clock, arguments, taps); });
}

void PlannedKernel::run_with_seams(bool goes_up, ArgumentWriter& writer,
                                   std::span<const FieldCopy> taps) const {
    Engine& engine = state_.device.engine();
    gl::Context& context = *engine.context();
    const gl::StateGuard guard(context);
    std::vector<const KernelLaunch*> inner;
    std::vector<const KernelLaunch*> edges;
    for (const KernelLaunch& each : plan_.launches)
        (each.seam_row ? edges : inner).push_back(&each);
    if (goes_up) std::ranges::reverse(inner);
    const auto run = [&](std::span<const KernelLaunch* const> launches) {
        for (const KernelLaunch* each : launches) {
            launch(*each, {0, 1}, taps, writer);
            engine.pace(plan_.row_cost * each->count);
        }
    };
    // A software renderer works only while the host waits, so it trades first, and keeps no other
    // rank waiting. A strict one stands in for a GPU.
    const bool overlaps = !engine.capabilities().software || engine.strict();
    const size_t early = overlaps && inner.size() > 1 ? 1 : 0;
    Seams& seams = state_.seams;
    {
        // A streamed field's first launch lands on its slack, and so spares the rows being packed.
        const gl::SideBySide packing(context);
        seams.pack(plan_, state_.fields);
        run(std::span(inner).first(early));
    }
    seams.mark_packed();
    if (!overlaps) seams.trade(state_.ranks);
    {
        // Each further streamed launch lands on rows that the one before it reads.
        std::optional<gl::SideBySide> unordered;
        if (plan_.streamed.empty()) unordered.emplace(context);
        run(std::span(inner).subspan(early));
        if (overlaps) seams.trade(state_.ranks);
        seams.unpack();
    }
    const gl::SideBySide both_ends(context);
    run(edges);
}

void PlannedKernel::warm(const Arguments& arguments, std::span<const FieldCopy> taps) const {
    // A raw pass cannot be launched on no cells: the user's code decides what a thread does.
    if (plan_.launches.empty() || pass_.is_raw()) return;
    state_.seams.warm(plan_, state_.fields);
    place_drafts();
    ArgumentWriter writer(arguments_);
    add_shared({}, arguments, {0, 1}, writer);
    launch({{pass_.partition.own.first, 0}, {}, 1, plan_.launches.front().uniforms}, {0, 1}, taps,
           writer);
    for (const FieldLayout& output : plan_.outputs) field(output).abandon_draft();
}

void PlannedKernel::launch(const KernelLaunch& launch, IndexRange members,
                           std::span<const FieldCopy> taps, ArgumentWriter& writer) const {
    if (plan_.frame) {
        std::vector<Array> targets;
        for (const FieldLayout& output : plan_.outputs) {
            if (plan_.draws_into(output)) targets.push_back(*field(output).spare().memory);
        }
        return draw_rows(kernel(), targets, *plan_.frame, writer.end_launch(), launch);
    }
    writer.add({"rn_first_row"}, launch.first);
    writer.add({"rn_rows"}, launch.count);
    for (const auto& [name, value] : launch.uniforms) writer.add({name}, value);
    for (const FieldLayout& input : plan_.inputs) {
        if (input.windowed()) add_window(input, launch, writer);
    }
    const auto add_output = [&](const FieldLayout& output, const FieldCopy& copy) {
        writer.add({"rn_out_", output.name, "_words"},
                   field(output).rows_of(copy, rows_of_members(output, members, launch), true));
    };
    for (const FieldLayout& output : plan_.outputs) {
        if (plan_.writes_slabs()) add_output(output, field(output).spare());
    }
    for (size_t tap = 0; tap < taps.size(); ++tap) add_output(plan_.taps[tap], taps[tap]);
    if (plan_.draws_slabs()) {
        const auto [width, height] = packed_extent(4 * launch.count * pass_.grid.row_cells());
        writer.add({"rn_frame_width"}, width);
        return kernel().rasterize(width, height, writer.end_launch(), 0, height);
    }
    kernel().dispatch_linear(launch.groups, writer.end_launch(), members.count);
}

void PlannedKernel::add_window(const FieldLayout& input, const KernelLaunch& launch,
                               ArgumentWriter& writer) const {
    const Field& from = field(input);
    const bool has_seam = launch.count > 0 && plan_.seams.items.contains(input.name);
    const int64_t halo = has_seam ? plan_.halo : 0;
    // The threads of a cell list take any of the rank's rows.
    const IndexRange rows = std::holds_alternative<NeighborSumsForm>(plan_.form)
                                ? input.partition.own
                                : IndexRange{launch.first - halo, launch.count + 2 * halo};
    const std::optional<int64_t> seam_row = has_seam ? launch.seam_row : std::nullopt;
    writer.add({"rn_in_", input.name, "_words"},
               seam_row ? state_.seams.rows_of(plan_, input, {*seam_row, rows.count})
                        : from.rows_of(from.stored(), rows, false));
    const int64_t all_rows = pass_.grid.rows();
    writer.add({"rn_window_", input.name}, (rows.first % all_rows + all_rows) % all_rows);
    if (input.half)
        writer.add({"rn_skew_", input.name},
                   seam_row.value_or(rows.first - input.partition.own.first) % 2);
}

void PlannedKernel::dispatch_raw(int64_t step, ArgumentWriter& writer) const {
    Engine& engine = state_.device.engine();
    const std::array<int, 3> size = kernel_.group_size();
    const Cost cell = cost_per_cell(pass_, plan_);
    const auto dispatches = plan_raw_dispatches(engine.capabilities(), pass_.grid, cell, size);
    GroupWatch* watch = checks_ ? checks_->groups() : nullptr;
    run_launches(engine, watch != nullptr ? watch->split(dispatches) : dispatches, cell,
                 [&](const RawDispatch& box) {
                     std::array<int64_t, 3> first_thread{};
                     std::array<int64_t, 3> all_groups{};
                     for (size_t axis = 0; axis < 3; ++axis) {
                         first_thread[axis] = box.first_group[axis] * size[axis];
                         all_groups[axis] = ceil_div(pass_.grid.size[axis], size[axis]);
                     }
                     writer.add({"rn_first_group"}, box.first_group);
                     writer.add({"rn_first_thread"}, first_thread);
                     writer.add({"rn_group_count"}, all_groups);
                     if (watch != nullptr) return watch->dispatch(box, writer.end_launch(), step);
                     kernel().dispatch(box.groups, writer.end_launch());
                 });
}

CellUpdate::CellUpdate(State& state, const PassPlan& plan, Field* total)
    : state_(state), plan_(plan), populations_(PopulationUpdate::of(state, plan.bound)) {
    for (const KernelPlan& kernel : plan.kernels)
        kernels_.emplace_back(state, plan.bound, kernel, total);
    const BoundPass& pass = plan.bound;
    if (pass.reads_remote_cells()) remote_ = std::make_unique<RemoteCells>(state, pass);
    for (const FieldLayout& target : pass.scattered) {
        if (pass.partition.is_split())
            joined_.push_back(std::make_unique<JoinedScatter>(state, pass, target));
    }
}

void CellUpdate::run(const Clock& clock, const Arguments& arguments) const {
    state_.send_home(plan_.bound.order);
    const auto run_kernels = [&](const Arguments& given) {
        for (const FieldLayout& field : plan_.copied) state_.field(field.name).fill_draft();
        for (const auto& [field, source] : plan_.shared)
            state_.fields[field.number].share(state_.fields[source.number]);
        for (const auto& scatter : joined_) scatter->begin();
        const Arguments& all = populations_ ? populations_->open_ledgers(given) : given;
        for (const PlannedKernel& kernel : kernels_) kernel.run(clock, all);
    };
    remote_ ? remote_->run(arguments, run_kernels) : run_kernels(arguments);
    for (const auto& scatter : joined_) scatter->join();
    state_.commit(plan_.swapped);
    if (populations_) populations_->settle(clock.step);
}

void CellUpdate::warm(const Arguments& arguments) const {
    const Arguments& all = populations_ ? populations_->open_ledgers(arguments) : arguments;
    for (const PlannedKernel& kernel : kernels_)
        kernel.warm(remote_ ? remote_->with_table(all) : all);
    for (const FieldLayout& field : plan_.copied) state_.field(field.name).abandon_draft();
}

Arguments scope_arguments(const State& state, const Scope& scope) {
    Arguments arguments;
    for (const ParamSpec* param : scope.params) {
        arguments.push_back(
            {scope.uniform_prefix + param->name, uniform_value(*param, state.params)});
    }
    if (scope.takes_timeline) {
        const Timeline& timeline = state.members.front().timeline;
        arguments.insert(arguments.end(), {{"rn_time_origin", timeline.origin},
                                           {"rn_origin_step", timeline.origin_step},
                                           {"rn_time_step", timeline.dt}});
    }
    if (state.selected) return arguments;
    for (const std::string& name : scope.metrics) state.measure(name);
    if (scope.reads_adaptive_dt) state.measure("dt");
    return arguments;
}

}  // namespace runnel
