#include "runnel/sketch/binding/row_order.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/sketch/binding/reach.hpp"

namespace runnel {
namespace {

/// The fields that the pass reads as `other`'s, or searches.
NameSet fields_of_partners(const BoundPass& pass) {
    NameSet names;
    for (const FieldLayout& field : pass.others) names.insert(field.name);
    if (!pass.other_set.empty()) names.insert(pass.other_set);
    return names;
}

/// The fields whose rows are the pass's own elements.
NameSet fields_of_elements(const BoundPass& pass) {
    NameSet names = pass.other_set.empty() ? fields_of_partners(pass) : NameSet{};
    for (const std::string& name : concatenated(names_of(pass.written), names_of(pass.nearby)))
        names.insert(name);
    return names;
}

/// Adds a group, and merges into it those that share a field with it.
void join_groups(std::vector<NameSet>& groups, NameSet names) {
    std::erase_if(groups, [&](const NameSet& group) {
        const bool meets =
            std::ranges::any_of(group, [&](const auto& name) { return names.contains(name); });
        if (meets) names.insert(group.begin(), group.end());
        return meets;
    });
    groups.push_back(std::move(names));
}

bool names_its_cell(const BoundPass& pass) {
    return pass.scope.draws_random_numbers || pass.debug ||
           std::ranges::any_of(tokenize(pass.code.text), [](const Token& token) {
               return token.text == "cell" || token.text == "rn_user_cell";
           });
}

/// Whether each of the pass's kernels can bind one field more, on every rank's device.
bool has_room_for_ids(const BoundPass& pass, const Split& split) {
    // The sums of one set find their ids in the cell list.
    if (pass.kind == PassKind::neighbors && pass.other_set.empty()) return true;
    const size_t results = pass.total                ? 3
                           : !pass.scattered.empty() ? pass.written.size() + pass.scattered.size()
                                                     : 1;
    const size_t errors_and_ids = 2;
    return std::cmp_less_equal(
        pass.read().size() + results + errors_and_ids + (pass.reads_remote_cells() ? 1 : 0),
        split.storage_blocks);
}

}  // namespace

std::vector<NameSet> find_particle_sets(const std::vector<BoundPass>& passes,
                                        const std::vector<Grid>& grids) {
    std::vector<NameSet> groups;
    NameSet searched;
    for (const BoundPass& pass : passes) {
        join_groups(groups, fields_of_elements(pass));
        join_groups(groups, fields_of_partners(pass));
        const Grid partners{1, {pass.partners, 1, 1}};
        if (pass.kind != PassKind::neighbors || std::ranges::count(grids, partners) == 0) continue;
        if (!pass.other_set.empty()) searched.insert(pass.other_set);
        if (std::ranges::count(grids, pass.grid) > 0) searched.insert(pass.position);
    }
    std::erase_if(groups, [&](const NameSet& group) {
        return std::ranges::none_of(group,
                                    [&](const auto& name) { return searched.contains(name); });
    });
    return groups;
}

void bind_row_order(BoundPass& pass, const PlanInputs& inputs) {
    const Split& split = inputs.split;
    if (split.particle_sets.empty()) return;
    RowOrder& order = pass.order;
    const auto keep_home = [&](std::optional<size_t> set) {
        if (set) order.at_home.insert(*set);
    };
    // Rows of different sets match only at home. The brush can join them, as can a const param.
    const auto common_set = [&](const NameSet& names) -> std::optional<size_t> {
        std::set<std::optional<size_t>> sets;
        for (const std::string& name : names) sets.insert(split.particle_set_of(name));
        if (sets.size() == 1) return *sets.begin();
        std::ranges::for_each(sets, keep_home);
        return std::nullopt;
    };
    order.own = common_set(fields_of_elements(pass));
    if (pass.total)
        order.others = pass.other_set.empty() ? order.own : common_set(fields_of_partners(pass));
    for (const std::string& name : concatenated(names_of(pass.anywhere), names_of(pass.scattered)))
        keep_home(split.particle_set_of(name));
    if (pass.radius > 0) keep_home(order.own);
    if (pass.kind == PassKind::pairs) keep_home(order.others);
    const bool has_room = has_room_for_ids(pass, split);
    const bool needs_ids = names_its_cell(pass);
    if (needs_ids && !has_room) keep_home(order.own);
    for (std::optional<size_t>* set : {&order.own, &order.others}) {
        if (*set && order.at_home.contains(**set)) set->reset();
    }

    // The message of a fault names its cell.
    const bool may_fault = may_stray(pass) || !pass.scattered.empty();
    if (!order.own || !has_room || !(needs_ids || may_fault)) return;
    FieldLayout ids = inputs.lay_out({.name = "rn_ids", .type = {"int", DType::int32}}, pass.grid);
    ids.particle_set = order.own;
    pass.nearby.push_back(std::move(ids));
}

}  // namespace runnel
