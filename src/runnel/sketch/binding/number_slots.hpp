#pragma once

#include "runnel/sketch/model/ensemble.hpp"

namespace runnel {

/// The layout of the table of numbers that kernels read from the device, and not from uniforms:
/// the metrics, and whatever differs between the members of an ensemble. Each member has a row of
/// slots. sketch/codegen/numbers.glsl has the layout of one.
class NumberSlots {
public:
    static constexpr int words_per_slot = 4;

    NumberSlots(const Sketch& sketch, const Variation& variation);

    int count() const { return count_; }
    /// Each of these gives the first of its subject's slots, or nothing if a uniform has it.
    std::optional<int> of_metric(const std::string& name) const { return find("metric " + name); }
    /// A slot for each component.
    std::optional<int> of_param(const std::string& name) const { return find("param " + name); }
    /// The constants beyond the low side of each axis, and then beyond the high ones.
    std::optional<int> of_edges(const std::string& field) const { return find("edges " + field); }
    /// The members of a Timeline, in order.
    std::optional<int> of_timeline() const { return find("timeline"); }
    /// The seed's low and high word.
    std::optional<int> of_seed() const { return find("seed"); }

private:
    void add(const std::string& subject, int slots);
    std::optional<int> find(const std::string& subject) const;

    std::map<std::string, int> first_slots_;
    int count_ = 0;
};

/// GLSL for the scalar or vector of this type that starts at a slot.
std::string glsl_lookup(const std::string& type, int first_slot);

}  // namespace runnel
