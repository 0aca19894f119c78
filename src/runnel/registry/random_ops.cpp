#include "runnel/ops/primitives/random.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

/// An option that is one 32-bit word of the generator's counter.
OptionSpec counter_option(std::string name, std::string doc) {
    return {std::move(name), std::move(doc), OptionType::stream, std::string("0"), {}, UINT32_MAX};
}

template <auto function>
Op generator(std::string name, std::string help) {
    return {std::move(name),
            std::move(help),
            {},
            {"result"},
            {{"shape", "The lengths of its axes, as in 512,512", OptionType::integers},
             {"dtype", "float32 or float64", OptionType::text, std::string("float32")},
             seed_option(),
             counter_option("step", "Another step gives other numbers"),
             counter_option("stream", "So does another stream")},
            [](Device& device, OpInputs, const Options& options, Backend backend) {
                const RandomOptions chosen{parse_dtype(options.text("dtype")), options.seed("seed"),
                                           static_cast<uint32_t>(options.seed("step")),
                                           static_cast<uint32_t>(options.seed("stream")), backend};
                return result_of({function(device, options.list<int64_t>("shape"), chosen)},
                                 backend);
            },
            true};
}

}  // namespace

std::vector<Op> random_ops() {
    return {generator<random_uniform>("uniform", "Random numbers from 0 up to 1"),
            generator<random_normal>("normal", "Random numbers with mean 0 and variance 1"),
            {"philox",
             "The Philox4x32-10 generator itself",
             {vector_input("counters", "Rows of 4 integers")},
             {"result"},
             {{"key", "Up to 2^64 - 1; the low half is the first word", OptionType::seed,
               std::string("0")}},
             [](Device& device, OpInputs in, const Options& options, Backend backend) {
                 return result_of({philox(device, in[0], options.seed("key"), backend)}, backend);
             },
             true}};
}

}  // namespace runnel
