#pragma once

#include "runnel/sketch/codegen/scope.hpp"

namespace runnel {

/// The code of one pass or metric, bound to the fields that it uses.
struct BoundPass {
    std::string name;
    Origin origin;
    /// It ends with the functions through which the engine calls it.
    UserCode code;
    Scope scope;
    Grid grid;
    int radius = 0;
    /// Tells its random draws from those of every other routine.
    uint32_t stream = 0;

    /// Read by offset. These include the written fields, whose old values start `next`.
    Fields nearby;
    Fields anywhere;
    /// Read as `other.NAME` in a pairs pass.
    Fields others;
    Fields written;
    Fields scattered;
    /// Nothing for a metric.
    std::optional<PassKind> kind;
    /// The type that pair() returns.
    std::optional<CellType> total;
    /// Of the positions in a neighbors pass.
    int dimensions = 0;

    /// Every field that it reads, once.
    Fields read() const;
    bool uses_arrays() const;
};

/// The code has loops, and the driver may cut them short.
bool may_lose_loops(const State& state, const BoundPass& routine);

/// A field on the routine's grid, best the viewed one, to show its cells in; empty if it has none.
std::string field_to_show(const State& state, const BoundPass& routine);

/// Refuses those that are too large to bind whole.
void require_one_block(const Fields& fields, const BoundPass& routine, const State& state);

BoundPass bind_pass(State& state, const PassSpec& pass, uint32_t stream);
BoundPass bind_metric(State& state, const MetricSpec& metric, uint32_t stream);

}  // namespace runnel
