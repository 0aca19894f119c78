#include "runnel/sketch/state/number_table.hpp"

#include <cmath>
#include <limits>

#include "runnel/compute/storage.hpp"
#include "runnel/sketch/binding/scope.hpp"

namespace runnel {
namespace {

struct Slot {
    double as_double = 0;
    float as_float = 0;
    uint32_t as_integer = 0;
};
static_assert(sizeof(Slot) == size_t{4} * NumberSlots::words_per_slot);

Slot slot_of(double value) {
    Slot slot{value};
    if (std::abs(value) <= std::numeric_limits<float>::max())
        slot.as_float = static_cast<float>(value);
    if (std::abs(value) <= UINT32_MAX)
        slot.as_integer = static_cast<uint32_t>(static_cast<int64_t>(value));
    return slot;
}

void fill_row(const Sketch& sketch, const NumberSlots& slots, const RunMember& member,
              std::span<Slot> row) {
    const auto put = [&](std::optional<int> first, std::span<const double> values) {
        if (first) std::ranges::transform(values, row.begin() + *first, slot_of);
    };
    for (const ParamSpec& param : sketch.params) {
        if (const auto first = slots.of_param(param.name))
            put(first, uniform_value(param, member.params).components);
    }
    for (const FieldSpec& field : sketch.fields) {
        std::array<double, 6> constants{};
        for (size_t index = 0; index < constants.size(); ++index)
            constants.at(index) =
                evaluate(field.edges.at(index % 3).at(index / 3).value, member.params);
        put(slots.of_edges(field.name), constants);
    }
    const auto& [origin, origin_step, dt] = member.timeline;
    put(slots.of_timeline(), std::array{origin, static_cast<double>(origin_step), dt});
    if (sketch.time) put(slots.of_metric("t"), std::array{origin});
    put(slots.of_seed(), std::array{static_cast<double>(member.seed & UINT32_MAX),
                                    static_cast<double>(member.seed >> 32U)});
}

}  // namespace

NumberTable::NumberTable(const Sketch& sketch, const Variation& variation, int64_t first_word,
                         DeviceErrors& errors)
    : sketch_(sketch),
      members_(variation.members),
      slots_(sketch, variation),
      first_word_(first_word),
      errors_(errors) {}

int64_t NumberTable::end_word() const {
    return first_word_ + members_ * row_words();
}

Arguments NumberTable::arguments(int64_t first_member) const {
    return {{"rn_number_table", std::array{first_word_, row_words()}},
            {"rn_first_member", first_member}};
}

void NumberTable::upload(const std::vector<RunMember>& members) const {
    if (slots_.count() == 0) return;
    std::vector<Slot> table(members_ * slots_.count());
    for (size_t index = 0; index < members.size(); ++index)
        fill_row(sketch_, slots_, members[index], std::span(table).subspan(index * slots_.count()));
    buffer_of(errors_.record()).write(4 * first_word_, std::as_bytes(std::span(table)));
}

std::vector<double> NumberTable::download(int slot) const {
    std::vector<Slot> table(members_ * slots_.count());
    buffer_of(errors_.record()).read(4 * first_word_, std::as_writable_bytes(std::span(table)));
    std::vector<double> values;
    for (size_t at = slot; at < table.size(); at += slots_.count())
        values.push_back(table[at].as_double);
    return values;
}

}  // namespace runnel
