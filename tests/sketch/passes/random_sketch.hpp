#pragma once

#include "sketch/passes/lopsided.hpp"

namespace runnel::test {

/// Several lopsided passes on one grid, made from a seed. The fields differ in type, storage and
/// boundaries. The passes read each other's results, draw random numbers, copy fields, return
/// early and repeat, and their files have the same global names.
struct RandomSketch {
    struct Field {
        std::string name;
        std::string type;
        int components = 1;
        bool half = false;
        std::vector<std::array<std::string, 2>> edges;
    };
    /// A weight times one component of a field, at an offset.
    struct Term {
        double weight = 0;
        size_t field = 0;
        int component = 0;
        std::array<int64_t, 3> offset{};
    };
    /// How a pass sets one field.
    struct Result {
        size_t field = 0;
        /// The result is this field's old value, and the rest does not apply.
        std::optional<size_t> copy_of;
        /// A quarter of the old `next` is added.
        bool builds_on_old = false;
        bool draws = false;
        /// By component.
        std::vector<std::vector<Term>> terms;
    };
    struct Pass {
        int radius = 0;
        int repeat = 1;
        /// Some cells return before they set anything.
        bool returns_early = false;
        /// The offsets are not literals, so Runnel must allow for any within the radius.
        bool computes_offsets = false;
        std::vector<Result> results;
    };

    explicit RandomSketch(unsigned seed);

    std::string toml() const;
    Files files() const;
    /// Seeded starting values, by field.
    std::map<std::string, HostArray> start() const;
    /// Every field after so many steps, worked out in float64 on the host, with the seed 0.
    std::map<std::string, std::vector<double>> expected(int steps) const;
    /// The error that rounding to the coarsest of the fields' types may leave.
    double tolerance() const;

    Shape shape;
    std::vector<Field> fields;
    std::vector<Pass> passes;
    /// A pass before this one, or after the last, writes two cells of `recorded` into "traces".
    std::optional<size_t> recorder_place;
    size_t recorded = 0;

    static constexpr int max_steps = 12;
};

}  // namespace runnel::test
