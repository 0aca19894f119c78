#include "runnel/sketch/run/rank_agreement.hpp"

#include <algorithm>
#include <cstdlib>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "runnel/sketch/plan/packing.hpp"
#include "runnel/sketch/plan/splitting.hpp"
#include "runnel/sketch/run/rank_speeds.hpp"

namespace runnel {
namespace {

/// Random draws, and the counts of partial sums, have room for so many cells.
constexpr double max_split_cells = 0x1p44;

std::vector<double> measured_shares(Communicator& ranks, Device& device, const PlanInputs& inputs,
                                    const SplitSurvey& survey) {
    const int64_t memory = inputs.device.memory_bytes;
    const int64_t own_memory =
        memory > 0 ? std::max<int64_t>(1, memory / ranks.ranks_on_device - device.memory_in_use())
                   : 0;
    const std::vector<double> rooms =
        gather_values(ranks, largest_share(inputs, survey.grids, own_memory));
    const std::vector<double> speeds = measure_speeds(ranks, device, survey);
    std::vector<RankAbility> abilities;
    abilities.reserve(rooms.size());
    for (size_t rank = 0; rank < rooms.size(); ++rank)
        abilities.push_back({speeds[rank], rooms[rank]});
    return balance_shares(abilities);
}

/// An op outside the steps gathers its fields on every rank.
void require_room_for_ops(const PlanInputs& inputs, const Split& split) {
    visit_all_passes(inputs.sketch, [&](const PassSpec& pass) {
        const auto* op = pass.as<OpPassSpec>();
        if (op == nullptr) return;
        for (const std::string& name : concatenated(op->inputs, pass.writes)) {
            const FieldLayout field = inputs.field(name);
            if (!split.of(field.grid).is_split() ||
                2 * field.bytes() <= largest_buffer_bytes(inputs.device))
                continue;
            throw_input_error(
                pass.origin,
                "this sketch cannot be split between ranks: '{}' runs an op, which needs all of "
                "'{}' on one device, and that takes {}",
                pass.name, name, describe_bytes(field.bytes()));
        }
    });
}

}  // namespace

bool exchanges_with_itself() {
    const char* setting = std::getenv("RUNNEL_SELF_EXCHANGE");
    return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

bool splits_runs(const Communicator* ranks) {
    return ranks != nullptr && (ranks->size() > 1 || exchanges_with_itself());
}

std::vector<double> shares_by_environment(Communicator& ranks) {
    const char* setting = std::getenv("RUNNEL_SHARES");
    const std::string text = broadcast_text(ranks, setting != nullptr ? setting : "");
    std::vector<double> shares;
    if (text.empty()) return shares;
    for (const std::string_view part : split(text, ','))
        shares.push_back(parse_number(trim(part)).value_or(-1));
    const auto is_share = [](double share) { return share >= 0 && share < 1e100; };
    if (std::ssize(shares) != ranks.size() || !std::ranges::all_of(shares, is_share) ||
        std::ranges::max(shares) == 0) {
        throw_input_error(
            "RUNNEL_SHARES is '{}'; it needs a number of 0 or more for each of the {} ranks, with "
            "commas between, and not all of them 0",
            text, ranks.size());
    }
    return shares;
}

Split agree_on_split(Communicator& ranks, Device& device, const PlanInputs& inputs,
                     const std::vector<double>& given) {
    for (const FieldSpec& field : inputs.sketch.fields) {
        const Grid grid = grid_of(field, inputs.params);
        if (static_cast<double>(grid.row_cells()) * static_cast<double>(grid.rows()) >
            max_split_cells)
            throw_input_error(
                "the field '{}' is too large at {}: a split field has at most 2^44 cells",
                field.name, describe(grid.shape()));
    }
    const SplitSurvey survey = survey_split(inputs);
    Split split{ranks.rank(), given, survey.grids, survey.sources};
    if (split.shares.empty()) split.shares = shares_by_environment(ranks);
    if (split.shares.empty()) split.shares = measured_shares(ranks, device, inputs, survey);
    const gl::Capabilities& own = inputs.device;
    const std::string kind = format_text("{} {} {}", own.renderer, own.version, own.strict);
    split.has_like_devices = std::ranges::count(gather_texts(ranks, kind), kind) == ranks.size();
    split.draws = !any_rank(ranks, !packs_fields(inputs));
    split.sends_to_itself = ranks.size() == 1;
    split.particle_sets = survey.particle_sets;
    split.storage_blocks = std::ranges::min(
        gather_values(ranks, std::min(own.limits.storage_blocks, own.limits.shader_outputs)));
    require_room_for_ops(inputs, split);
    return split;
}

StepPlan agree_on_plan(Communicator* ranks, PlanInputs& inputs) {
    if (ranks == nullptr) return plan_sketch(inputs);
    const Split& split = inputs.split;
    const std::vector<IndexRange> slabs = *split.of(split.grids.front()).slabs;
    const bool leads =
        std::ranges::max_element(slabs, {}, &IndexRange::count) - slabs.begin() == split.rank;
    // A rank with no rows has no halos, and need not compile fused kernels.
    const bool is_idle = !leads && std::ranges::all_of(split.grids, [&](const Grid& grid) {
        return split.of(grid).own.count == 0;
    });
    std::optional<StepPlan> plan;
    if (leads) plan = plan_sketch(inputs);
    std::vector<FusionOutline> agreed = gather_lists<FusionOutline>(
        *ranks, plan ? outline_of(*plan) : std::vector<FusionOutline>{});
    while (true) {
        inputs.agreed_fusion = is_idle ? std::vector<FusionOutline>{} : agreed;
        if (!plan || (!is_idle && outline_of(*plan) != agreed)) plan = plan_sketch(inputs);
        const std::vector<FusionOutline> made = outline_of(*plan);
        std::vector<FusionOutline> failed = *inputs.agreed_fusion;
        std::erase_if(failed, [&](const FusionOutline& group) {
            return std::ranges::count(made, group) > 0;
        });
        failed = gather_lists<FusionOutline>(*ranks, failed);
        if (failed.empty()) return std::move(*plan);
        std::erase_if(agreed, [&](const FusionOutline& group) {
            return std::ranges::count(failed, group) > 0;
        });
    }
}

}  // namespace runnel
