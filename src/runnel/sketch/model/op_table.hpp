#pragma once

#include <vector>

#include "runnel/core/dtype.hpp"
#include "runnel/core/origin.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

struct Sketch;

/// A sketch's `[op]` table.
struct SketchOpSpec {
    struct Input {
        /// A field.
        std::string name;
        bool is_optional = false;
    };
    struct Result {
        enum class Kind { field, metric, steps };

        std::string name;
        Kind kind = Kind::field;
        /// What the result is cast to.
        std::optional<DType> dtype;
        /// A NaN or an infinity in it is an error, unless an input had one.
        bool is_finite = true;
    };

    /// The name of the sketch's folder.
    std::string name;
    std::vector<Input> inputs;
    std::vector<Result> results;
    /// The params that a caller may set.
    std::vector<std::string> options;
    /// An input may have as few axes as this. It then gains leading ones of length 1, which the
    /// results lose again.
    std::optional<int> min_axes;
    /// The steps to take, or with `until` their limit.
    Formula steps{1};
    /// A condition on metrics and params, which is tested after `every` steps at a time.
    std::optional<Formula> until;
    Formula every{1};
    /// It is an error to reach the limit while `until` is false.
    bool must_converge = true;
    /// The sketch draws random numbers, so the op has a `seed`.
    bool takes_seed = false;
    /// Inputs of doubles go to `in_doubles`, which is the same sketch read with
    /// `precision = "double"`.
    bool follows_precision = true;
    std::shared_ptr<const Sketch> in_doubles;
    Origin origin;
};

}  // namespace runnel
