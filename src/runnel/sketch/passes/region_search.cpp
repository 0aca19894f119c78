#include "runnel/sketch/passes/region_search.hpp"

#include <bit>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/short_keys.hpp"
#include "runnel/sketch/state/particle_records.hpp"

namespace runnel {
namespace {

/// Particles migrate once there are so many times the ghosts that compact regions would have.
constexpr double tolerated_ghosts = 1.2;
/// Another axis is tried this often. Nearly every particle must move for it, so it is taken only if
/// it leaves less than this part of the ghosts.
constexpr int64_t searches_between_trials = 256;
constexpr double worthwhile_ghosts = 0.7;

int bits_for(int64_t largest) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(largest)));
}

/// Whether one rank has both sets, as a GPU beside CPUs has. A run that times its messages does
/// not.
bool is_on_one_rank(const BoundPass& pass) {
    const int owner = pass.partition.owner_of(0);
    return !pass.partition.sends_to_itself &&
           pass.partition.slabs->at(owner).count == pass.grid.cells() &&
           pass.other_partition.slabs->at(owner).count == pass.partners;
}

/// A kernel that includes region_points.glsl.
ArrayKernel points_kernel(Device& device, const char* path, const Columns& positions,
                          const CellType& type, const Bins& bins) {
    ArrayKernel kernel(device, path);
    kernel.slot("DIMENSIONS", std::min(3, type.components));
    kernel.slot("DOUBLEFIELD", flag(type.has_doubles()));
    kernel.slot("DOUBLEPOINTS", flag(bins.in_doubles));
    kernel.slot("POINT", bins.in_doubles ? "dvec" : "vec");
    for (const auto& [name, value] : bin_arguments(bins))
        kernel.set(name, std::get<UniformValue>(value));
    kernel.gather("table", positions.words);
    kernel.set("row_words", positions.row_words).set("position_word", positions.first);
    return kernel;
}

}  // namespace

/// Where the particles of one field of positions are.
struct RegionSearch::Counted {
    Census census;
    /// This rank's rows, in the order of their slices.
    Array by_slice;
};

struct RegionSearch::Survey {
    Slicing slicing;
    Counted own;
    Counted others;
    ParticleTrade ghosts;
    /// How many ghosts there would be after a migration.
    int64_t fewest_ghosts = 0;
};

RegionSearch::RegionSearch(State& state, const BoundPass& pass)
    : state_(state), pass_(pass), record_(pass) {
    if (const auto set = pass.order.own ? pass.order.own : pass.order.others)
        leader_ = &state.particle_sets.at(*set);
}

RegionSearch::Counted RegionSearch::count(const Field& positions, const Bins& bins,
                                          const Slicing& slicing) const {
    Device& device = state_.device;
    Counted counted{{}, device.engine().allocate_pooled(DType::int32, {0})};
    std::vector<SliceCount> own;
    if (const int64_t rows = positions.grid().cells(); rows > 0) {
        std::array<int, 3> along{};
        along.at(slicing.axis) = 1;
        const Array keys = points_kernel(device, "sketch/passes/region_slices.glsl",
                                         columns_of(positions), positions.type(), bins)
                               .set("along", along)
                               .set("slices_per_layer", slicing.slices_per_layer)
                               .each(DType::uint32, {rows}, 8);
        counted.by_slice = argsort_low_bits(device, keys, bits_for(slicing.slices()));
        const HostArray found =
            download(device, ArrayKernel(device, "sketch/passes/region_census.glsl")
                                 .gather("keys", keys)
                                 .gather("order", counted.by_slice)
                                 .each(DType::int32, {slicing.slices() + 2}, 64));
        const std::span<const int32_t> starts = found.values<int32_t>();
        for (int32_t slice = 0; slice <= slicing.slices(); ++slice) {
            if (starts[slice + 1] > starts[slice])
                own.push_back({slice, starts[slice + 1] - starts[slice]});
        }
    }
    std::ranges::transform(state_.ranks->all_gather(std::as_bytes(std::span(own))),
                           std::back_inserter(counted.census), values_in<SliceCount>);
    return counted;
}

RegionSearch::Survey RegionSearch::survey(const Bins& bins, int axis) const {
    const Slicing slicing(bins, axis);
    const RowOrder& order = pass_.order;
    const int rank = state_.ranks->rank();
    const Counted own = count(state_.field(pass_.position), bins, slicing);
    const bool is_one_set = pass_.listed_position() == pass_.position;
    const Counted others =
        is_one_set ? own : count(state_.field(pass_.listed_position()), bins, slicing);
    const Census own_after = order.own ? sorted_census(own.census) : own.census;
    // One set's second positions move with its first, and are taken to lie near those.
    const Census others_after = !order.others               ? others.census
                                : order.others == order.own ? own_after
                                                            : sorted_census(others.census);
    return {slicing, own, others, plan_ghosts(slicing, own.census, others.census, rank),
            plan_ghosts(slicing, own_after, others_after, rank).total};
}

RegionSearch::Survey RegionSearch::survey_best_axis(const Bins& bins) {
    const int last = pass_.dimensions - 1;
    if (leader_ == nullptr) return survey(bins, last);
    const bool has_axis = leader_->axis && *leader_->axis <= last;
    const int present = has_axis ? *leader_->axis : last;
    Survey best = survey(bins, present);
    if (has_axis && ++leader_->searches_on_axis % searches_between_trials != 0) return best;
    double bound = static_cast<double>(best.fewest_ghosts) * (has_axis ? worthwhile_ghosts : 1);
    for (int axis = last; axis >= 0; --axis) {
        if (axis == present) continue;
        Survey trial = survey(bins, axis);
        if (static_cast<double>(trial.fewest_ghosts) >= bound) continue;
        bound = static_cast<double>(trial.fewest_ghosts);
        best = std::move(trial);
    }
    leader_->axis = best.slicing.axis;
    return best;
}

bool RegionSearch::migrate(const Survey& survey) {
    const int64_t before = traffic_.migrants;
    const auto move = [&](size_t index, const Counted& counted) {
        const ParticleTrade trade = plan_migration(counted.census, state_.ranks->rank());
        ParticleSet& set = state_.particle_sets.at(index);
        set.migrate(trade, counted.by_slice);
        set.axis = survey.slicing.axis;
        traffic_.migrants += trade.total;
    };
    const RowOrder& order = pass_.order;
    if (order.own) move(*order.own, survey.own);
    if (order.others && order.others != order.own) move(*order.others, survey.others);
    return traffic_.migrants > before;
}

Array RegionSearch::own_records(int64_t spare) const {
    Device& device = state_.device;
    const Field& positions = state_.field(pass_.listed_position());
    const int64_t rows = positions.grid().cells();
    const int words = record_.sent_words;
    Array records = device.engine().allocate_pooled(DType::uint32, {(rows + spare) * words});
    if (rows == 0) return records;
    const Field& ids = state_.particle_set_of(positions)->ids();
    copy_columns(device, columns_of(ids), {records, words}, rows, 1);
    for (const auto& [name, first] : record_.first_words) {
        const Field& field = state_.field(name);
        copy_columns(device, columns_of(field), {records, words, first}, rows,
                     field.type().words());
    }
    return records;
}

RegionList RegionSearch::sort(const Array& records, const Bins& bins, int axis,
                              IndexRange layers) const {
    Device& device = state_.device;
    const int64_t particles = records.size() / record_.sent_words;
    Bins listed = bins;
    listed.counts.at(axis) = layers.count;
    std::array<int64_t, 3> first_bin{};
    first_bin.at(axis) = layers.first;
    const int64_t first_record_word = cell_list_words(particles, listed);
    const int64_t words = first_record_word + particles * record_.bound_words;
    if (4 * words > device.engine().window_bytes()) {
        throw_run_error(
            "{}:{}: error: at step {}, the cell list of '{}' takes {} for a rank's {} particles "
            "and ghosts, and a storage block on its device holds {}. Use more ranks",
            pass_.origin.file, pass_.origin.line, state_.step, pass_.name,
            describe_bytes(4 * words), particles, describe_bytes(device.engine().window_bytes()));
    }
    const auto described = [&](const Array& list) {
        Arguments arguments = bin_arguments(bins);
        arguments.insert(arguments.end(), {{"rn_list", reads(list)},
                                           {"rn_listed", particles},
                                           {"rn_first_record", first_record_word / 4},
                                           {"rn_first_bin", first_bin},
                                           {"rn_listed_bins", listed.counts}});
        return RegionList{std::move(arguments), list, particles, listed};
    };
    if (particles == 0) {
        const Array empty = device.engine().allocate_pooled(DType::uint32, {words});
        fill_with_zeros(empty);
        return described(empty);
    }

    const std::string& name = pass_.listed_position();
    std::optional<Array> by_id;
    if (particles > pass_.other_partition.own.count || !state_.is_at_home(state_.field(name))) {
        const Array ids = device.engine().allocate_pooled(DType::uint32, {particles});
        copy_columns(device, {records, record_.sent_words}, {ids}, particles, 1);
        by_id = argsort_low_bits(device, ids, bits_for(pass_.partners));
    }
    const auto kernel = [&](bool gives_keys) {
        ArrayKernel made =
            points_kernel(device, "sketch/passes/region_list.glsl",
                          {records, record_.sent_words, record_.first_words.at(name)},
                          state_.field(name).type(), bins);
        made.slot("KEYS", flag(gives_keys)).slot("ENTRYWORDS", bins.entry_words());
        made.slot("SHUFFLED", flag(by_id.has_value()));
        if (by_id) made.gather("by_id", *by_id);
        return made;
    };
    const Array keys = kernel(true)
                           .set("rn_first_bin", first_bin)
                           .set("rn_listed_bins", listed.counts)
                           .each(DType::uint32, {particles}, 8);
    const Array list =
        kernel(false)
            .gather("keys", keys)
            .gather("order", argsort_low_bits(device, keys, bits_for(listed.count())))
            .set("first_record_word", first_record_word)
            .set("record_words", record_.bound_words)
            .each(DType::uint32, {words}, 8);
    return described(list);
}

RegionList RegionSearch::empty_list(const Bins& bins) const {
    return sort(state_.device.engine().allocate_pooled(DType::uint32, {0}), bins, 0, {0, 1});
}

RegionList RegionSearch::list(const Bins& bins) {
    if (!pass_.partition.is_split() || is_on_one_rank(pass_)) {
        return pass_.own_cells() > 0 ? sort(own_records(0), bins, 0, {0, bins.counts[0]})
                                     : empty_list(bins);
    }
    Survey found = survey_best_axis(bins);
    if (static_cast<double>(found.ghosts.total) >
            tolerated_ghosts * static_cast<double>(found.fewest_ghosts) &&
        migrate(found)) {
        found = survey(bins, found.slicing.axis);
    }

    Device& device = state_.device;
    const ParticleTrade& trade = found.ghosts;
    const int words = record_.sent_words;
    const Array records = own_records(std::reduce(trade.received.begin(), trade.received.end()));
    const Array rows = rows_sent(device, trade, found.others.by_slice);
    const Array sent = device.engine().allocate_pooled(DType::uint32, {rows.size() * words});
    copy_columns(device, {records, words, 0, rows}, {sent, words}, rows.size(), words);
    trade_records(device, *state_.ranks, trade, words, sent, records,
                  pass_.other_partition.own.count);
    traffic_.ghosts += trade.total;
    return sort(records, bins, found.slicing.axis,
                layers_searched(found.slicing, found.own.census.at(state_.ranks->rank())));
}

}  // namespace runnel
