#include "runnel/sketch/state/row_copies.hpp"

#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/plan/halo_plan.hpp"

namespace runnel {
namespace {

/// A launch of its own would cost a GPU about as much as a copy does. Each takes two bindings.
constexpr int64_t copies_per_launch = 4;
constexpr int64_t copying_threads = 256;
/// So many groups fill the link to the host. More would keep the next kernel from starting beside
/// them.
constexpr int64_t message_groups = 12;
constexpr int64_t max_elements_a_thread = 1024;

void launch_copies(Device& device, const FieldLayout& field, std::span<const RowCopy> copies) {
    const int items = std::popcount(all_items(field.type));
    const int64_t row_bytes = field.grid.row_cells() * field.cell_bytes();
    const int64_t run_bytes = field.grid.size[0] * field.cell_bytes() / items;
    int64_t sizes = 0;
    for (const RowCopy& copy : copies) {
        sizes |= copy.from.byte | copy.to.byte |
                 (copy.items == all_items(field.type) ? copy.rows * row_bytes : run_bytes);
    }
    const int64_t unit = sizes % 16 == 0 ? 16 : sizes % 4 == 0 ? 4 : 2;
    Arguments arguments{{"run", run_bytes / unit}, {"items", items}};
    int64_t all_groups = 0;
    for (size_t index = 0; index < copies.size(); ++index) {
        const RowCopy& copy = copies[index];
        const int64_t bytes = copy.rows * row_bytes / items * std::popcount(copy.items);
        const auto bind = [&](const RowsAt& at, bool written) {
            const int64_t words =
                ceil_div(at.byte % 4 + (at.is_message ? bytes : copy.rows * row_bytes), 4);
            return ArrayUse{at.array.as_words(), written, at.byte / 4, words, false};
        };
        int64_t groups = ceil_div(bytes / unit, copying_threads);
        if (copy.to.is_message)
            groups = std::clamp(message_groups, ceil_div(groups, max_elements_a_thread), groups);
        const std::string number = std::to_string(index);
        arguments.insert(
            arguments.end(),
            {{"from" + number, bind(copy.from, false)},
             {"to" + number, bind(copy.to, true)},
             {"extent" + number, std::array{all_groups, groups, bytes / unit}},
             {"picked" + number, std::array{copy.items & UINT32_MAX, copy.items >> 32U}},
             {"packs" + number, copy.to.is_message}});
        if (unit == 2)
            arguments.push_back(
                {"skews" + number, std::array{copy.from.byte % 4 / 2, copy.to.byte % 4 / 2}});
        all_groups += groups;
    }
    device.engine()
        .kernel("sketch/state/move_rows.comp", {{"COUNT", std::to_string(copies.size())},
                                                {"ELEMENT", unit == 16 ? "uvec4" : "uint"},
                                                {"HALVES", flag(unit == 2)}})
        .dispatch_linear(all_groups, arguments);
}

}  // namespace

void copy_rows(Device& device, const FieldLayout& field, std::span<const RowCopy> copies) {
    for (const IndexRange& batch : split_evenly({0, std::ssize(copies)}, copies_per_launch))
        launch_copies(device, field, copies.subspan(batch.first, batch.count));
}

}  // namespace runnel
