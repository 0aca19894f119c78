#include "runnel/core/fail.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/ops/primitives/random.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

uint64_t word_of(const OptionValues& options, const std::string& name, uint64_t most = UINT64_MAX) {
    const uint64_t word = parse_seed(std::get<std::string>(options.at(name)));
    if (word > most) throw_input_error("'{}' is at most {}, not {}", name, most, word);
    return word;
}

template <auto function>
Op generator(std::string name, std::string help) {
    return {
        std::move(name),
        std::move(help),
        {},
        {"result"},
        {list_option("shape", "The lengths of its axes, as in 512,512"),
         {"dtype", "float32 or float64", std::string("float32")},
         {"seed", "Up to 2^64 - 1", std::string("0")},
         {"step", "Another step gives other numbers", std::string("0")},
         {"stream", "So does another stream", std::string("0")}},
        [](Device& device, OpInputs, const OptionValues& options, Backend backend) {
            const std::vector<int> lengths = whole_numbers_of(options, "shape");
            const RandomOptions chosen{
                parse_dtype(std::get<std::string>(options.at("dtype"))), word_of(options, "seed"),
                static_cast<uint32_t>(word_of(options, "step", UINT32_MAX)),
                static_cast<uint32_t>(word_of(options, "stream", UINT32_MAX)), backend};
            return result_of({function(device, {lengths.begin(), lengths.end()}, chosen)}, backend);
        }};
}

}  // namespace

std::vector<Op> random_ops() {
    return {generator<random_uniform>("uniform", "Random numbers from 0 up to 1"),
            generator<random_normal>("normal", "Random numbers with mean 0 and variance 1"),
            {"philox",
             "The Philox4x32-10 generator itself",
             {vector_input("counters", "Rows of 4 integers")},
             {"result"},
             {{"key", "Up to 2^64 - 1; the low half is the first word", std::string("0")}},
             [](Device& device, OpInputs in, const OptionValues& options, Backend backend) {
                 return result_of({philox(device, in[0], word_of(options, "key"), backend)},
                                  backend);
             }}};
}

}  // namespace runnel
