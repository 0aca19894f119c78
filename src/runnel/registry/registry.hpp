#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/io/arrays/records.hpp"
#include "runnel/registry/named_ops.hpp"

namespace runnel {

struct OpInput {
    std::string name;
    std::string help;
    bool required = true;

    enum class Kind {
        array,
        /// A table of one row or column is a vector, as `numpy.loadtxt` has it.
        vector,
        /// The same, and it is taken as complex64: so is a sketch's vec2 field.
        complex,
        /// It stands for three arrays, as in HostSparse. The option "columns" has its width.
        sparse,
        /// A colour picture becomes grey.
        grey,
        /// Rows of character codes that end in zeros; as a file, FASTA.
        sequences,
        /// A vector whose file is read as int32, whatever dtype the other inputs are given.
        indices,
        /// A vector, unless the first input is a matrix.
        kernel,
    } kind = Kind::array;
};

/// What an op makes of files whose rows have names.
struct OpTable {
    Records records;
    std::vector<std::string> notes;
};

/// The one declaration of an operation, from which every front end offers it.
struct Op {
    std::string name;
    std::string help;
    std::vector<OpInput> inputs;
    std::vector<std::string> outputs;
    /// Their names are those typed after `--`.
    std::vector<OptionSpec> options;
    /// Called through `run_op`, so the inputs are counted and every option is there.
    OpResult (*run)(Device&, const std::vector<Array>& inputs, const Options&, Backend);
    /// Without it, asking for the fragment back end is an error.
    bool draws = true;
    /// If set, the command line calls this through `tabulate_op`, with the inputs' file names.
    OpTable (*tabulate)(Device&, const std::vector<std::string>& files, std::optional<DType>,
                        const Options&) = nullptr;

    /// The first option of this type, or null.
    const OptionSpec* option_of_type(OptionType type) const;
};

const std::vector<Op>& registered_ops();
/// Refuses an unknown name, suggesting a known one.
const Op& find_op(std::string_view name);

/// Checks the inputs and options against the declaration, fills in defaults, and runs the op.
OpResult run_op(Device& device, const Op& op, const std::vector<Array>& inputs,
                const OptionValues& options = {}, Backend backend = Backend::automatic);
/// The same for an op that has `tabulate`. `dtype` converts the numbers of its files.
OpTable tabulate_op(Device& device, const Op& op, const std::vector<std::string>& files,
                    std::optional<DType> dtype = {}, const OptionValues& options = {},
                    Backend backend = Backend::automatic);

}  // namespace runnel
