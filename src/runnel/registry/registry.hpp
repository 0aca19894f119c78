#pragma once

#include <functional>

#include "runnel/io/arrays/records.hpp"
#include "runnel/registry/op_result.hpp"

namespace runnel {

class Expr;

struct OpInput {
    std::string name;
    std::string help;
    bool required = true;

    enum class Kind {
        array,
        /// A table of one row or column is read as a vector, as by `numpy.loadtxt`.
        vector,
        /// Like `vector`, and taken as complex64. A sketch's vec2 field counts as complex.
        complex,
        /// Three arrays, as in HostSparse. The option "columns" gives the matrix's width.
        sparse,
        /// A color picture is converted to gray.
        grey,
        /// Rows of character codes, padded with zeros. As a file, it is FASTA.
        sequences,
        /// A vector whose file is read as int32, whatever dtype the other inputs are given.
        indices,
        /// A convolution's kernel: a vector, unless the first input is a matrix.
        kernel,
    } kind = Kind::array;
    /// What a file is read as, unless the user names a dtype. By default it keeps its own.
    std::optional<DType> dtype;
    /// The columns to take from a table that has them.
    std::vector<std::string> columns;
};

/// The result of an op that reads and writes tables with named rows.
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
    OpResult (*run)(Device&, const std::vector<Array>& inputs, const Options&, Backend) = nullptr;
    /// If false, asking for the fragment back end is an error.
    bool has_fragment_form = false;
    /// If set, the command line calls this through `tabulate_op`, with the inputs' file names.
    OpTable (*tabulate)(Device&, const std::vector<std::string>& files, std::optional<DType>,
                        const Options&) = nullptr;
    /// If set, it does what `run` does for one input, which it reads without storing it.
    OpResult (*run_fused)(Device&, const Expr& input, const Options&, Backend) = nullptr;
    /// Takes the place of `run` for an op that is a sketch, whose defaults may follow from other
    /// options and from the inputs. It gets only the options that were given, which are valid.
    std::function<OpResult(Device&, const std::vector<Array>& inputs, const OptionValues&, Backend)>
        run_sketch;
    /// In a sketch, the options `x`, `y`, `z`, `spacing` and `order` default to the boundary and
    /// grid of the field that the op writes.
    bool takes_field_boundary = false;

    /// The first option of this type, or null.
    const OptionSpec* option_of_type(OptionType type) const;
};

/// The ops that are written in C++. library/op_catalog.hpp adds those that are sketches.
const std::vector<Op>& registered_ops();
/// Refuses an unknown name, suggesting a known one.
const Op& find_op(std::string_view name);

/// Checks the inputs and options against the declaration, fills in defaults, and runs the op.
OpResult run_op(Device& device, const Op& op, const std::vector<Array>& inputs,
                const OptionValues& options = {}, Backend backend = Backend::automatic);
/// Like `run_op`, for an op that has `run_fused`.
OpResult run_fused_op(Device& device, const Op& op, const Expr& input,
                      const OptionValues& options = {}, Backend backend = Backend::automatic);
/// Like `run_op`, for an op that has `tabulate`. `dtype` converts the numbers of its files.
OpTable tabulate_op(Device& device, const Op& op, const std::vector<std::string>& files,
                    std::optional<DType> dtype = {}, const OptionValues& options = {},
                    Backend backend = Backend::automatic);

}  // namespace runnel
