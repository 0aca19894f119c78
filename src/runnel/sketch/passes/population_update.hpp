#pragma once

#include "runnel/compute/repeated_work.hpp"
#include "runnel/sketch/binding/bound_pass.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// Carries out the births and deaths that a pass's kernel has entered in its ledgers, and drops
/// what it scattered to dead rows. All of that stays on the device.
class PopulationUpdate {
public:
    /// Null if the pass needs none. The arguments must outlive the result.
    static std::unique_ptr<PopulationUpdate> of(State& state, const BoundPass& pass);

    PopulationUpdate(State& state, const BoundPass& pass);

    /// Empties the ledgers, and returns the `arguments` with those added.
    Arguments open_ledgers(Arguments arguments) const;
    /// Call this once the pass's own results are in their fields.
    void settle(int64_t step);

private:
    struct Ledger {
        const Turnover& turnover;
        Array words;
        /// The arguments through which a kernel reports that the capacity has run out.
        Arguments alarm;
    };

    /// Drafts the new count, and returns where each row comes from.
    Array find_sources(const Ledger& ledger, int64_t step);
    void move_rows(const Ledger& ledger, const Array& sources, const FieldLayout& layout);

    State& state_;
    const BoundPass& pass_;
    std::vector<Ledger> ledgers_;
    Array zero_;
    RepeatedWork repeated_;
};

}  // namespace runnel
