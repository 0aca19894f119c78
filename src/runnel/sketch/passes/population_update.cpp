#include "runnel/sketch/passes/population_update.hpp"

#include <algorithm>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {
namespace {

/// The group size of sketch/passes/row_sources.comp.
constexpr int64_t source_threads = 256;

Arguments watch_capacity(State& state, const BoundPass& pass, const Turnover& turnover) {
    const std::string& set = turnover.count.name;
    const std::string& field = require_named(state.sketch.populations, set, "set").fields.front();
    const std::optional<std::string> param = state.field(field).spec().shape[0].lone_name();
    const std::string advice =
        param ? format_text("raise the param '{}'", *param) : "lengthen their fields";
    return state.errors.watch([&state, origin = pass.origin, name = pass.name, set, advice,
                               capacity = turnover.capacity](const DeviceErrors::Details& details) {
        const int32_t step = details[0];
        const int32_t survivors = details[1];
        const int32_t births = details[2];
        throw_run_error(
            "{}:{}: error: at step {}, '{}' adds {} to the {} live {}{}, and their capacity is {}; "
            "{}",
            origin.file, origin.line, step, name, births, survivors, set,
            state.for_member(details[3]), capacity, advice);
    });
}

}  // namespace

std::unique_ptr<PopulationUpdate> PopulationUpdate::of(State& state, const BoundPass& pass) {
    const bool scatters_to_rows = std::ranges::any_of(pass.scattered, [&](const auto& field) {
        return population_of(state.sketch, field.name) != nullptr;
    });
    if (pass.turnovers.empty() && !scatters_to_rows) return nullptr;
    return std::make_unique<PopulationUpdate>(state, pass);
}

PopulationUpdate::PopulationUpdate(State& state, const BoundPass& pass)
    : state_(state),
      pass_(pass),
      zero_(upload(state.device, HostArray(DType::int32, {1}))),
      repeated_(state.device.engine()) {
    for (const Turnover& turnover : pass.turnovers) {
        ledgers_.push_back({turnover,
                            state.device.allocate(DType::int32, {turnover.ledger_words()}),
                            watch_capacity(state, pass, turnover)});
    }
}

Arguments PopulationUpdate::open_ledgers(Arguments arguments) const {
    for (const auto& [turnover, words, alarm] : ledgers_) {
        if (turnover.parents) copy_elements(state_.device, zero_, 0, words, turnover.tallies(), 1);
        arguments.push_back({"rn_ledger_" + turnover.count.name, writes(words)});
    }
    return arguments;
}

void PopulationUpdate::settle(int64_t step) {
    repeated_.run([&] {
        for (const FieldLayout& field : pass_.scattered) clear_dead_rows(state_, field.name);
        for (const Ledger& ledger : ledgers_) {
            Field& count = state_.field(ledger.turnover.count.name);
            // [[init]] leaves particles that were given, or resumed, as they are.
            if (count.frozen || ledger.turnover.tallies() == 0) continue;
            const Array sources = find_sources(ledger, step);
            for (const FieldLayout& field : ledger.turnover.fields)
                move_rows(ledger, sources, field);
            count.swap();
        }
    });
    ++state_.version;
    if (!state_.debug) return;
    state_.device.finish();
    state_.errors.check_once();
}

Array PopulationUpdate::find_sources(const Ledger& ledger, int64_t step) {
    Device& device = state_.device;
    const Turnover& turnover = ledger.turnover;
    Field& count = state_.field(turnover.count.name);
    const Array sums = cumsum(device, ledger.words.viewed_as(DType::int32, {turnover.tallies()}));
    Array sources = device.engine().allocate_pooled(DType::int32, {turnover.capacity});
    Arguments arguments = ledger.alarm;
    arguments.insert(arguments.end(), {{"ledger", reads(ledger.words)},
                                       {"sums", reads(sums)},
                                       {"old_count", reads(unpack(device, count.values()))},
                                       {"new_count", writes(count.draft())},
                                       {"sources", writes(sources)},
                                       {"capacity", turnover.capacity},
                                       {"first_birth_tally", turnover.first_birth_tally()},
                                       {"tallies", turnover.tallies()},
                                       {"record_words", turnover.record_words()},
                                       {"step_index", step},
                                       {"member", state_.selected.value_or(0)}});
    device.engine()
        .kernel("sketch/passes/row_sources.comp")
        .dispatch_linear(ceil_div(turnover.capacity + 1, source_threads), arguments);
    return sources;
}

void PopulationUpdate::move_rows(const Ledger& ledger, const Array& sources,
                                 const FieldLayout& layout) {
    const Turnover& turnover = ledger.turnover;
    Field& field = state_.field(layout.name);
    const Array old = unpack(state_.device, field.values()).as_words();
    const bool is_staged = find_named(turnover.staged, layout.name) != nullptr;
    ArrayKernel(state_.device, "sketch/passes/moved_rows.glsl")
        .slot("WORDS", layout.type.words())
        .gather("old", old)
        .gather("sources", sources)
        .gather("ledger", ledger.words)
        .scatter("result", field.draft().as_words())
        .set("first_record", turnover.tallies() + 1)
        .set("record_words", turnover.record_words())
        .set("staged_word", is_staged ? turnover.word_of(layout.name) : -1)
        .set("inherits", turnover.inherits)
        .store(old.size(), 2);
    field.swap();
}

}  // namespace runnel
