// The benchmarks of expressions, reductions, primitives and random numbers.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/op_cases.hpp"

namespace runnel::bench {
namespace {

using Arrays = OpCase::Arrays;
using Inputs = std::vector<HostArray>;

constexpr int64_t samples = 4096;
constexpr int64_t distinct_keys = 1000;
constexpr int bins = 256;

HostArray integers(const Device& device, const Shape& shape, DType dtype,
                   const std::function<uint32_t(int64_t)>& value_at) {
    HostArray array(dtype, noise_array(device, shape, 0).shape());
    const std::span words(reinterpret_cast<uint32_t*>(array.bytes().data()), array.size());
    for (int64_t index = 0; index < array.size(); ++index) words[index] = value_at(index);
    return array;
}

uint32_t random_word(int64_t index) {
    const auto bits = [&](uint32_t seed) {
        return static_cast<uint32_t>((noise(index, seed) + 1) * 0x1p23F);
    };
    return bits(1) << 8U ^ bits(2);
}

HostArray words_below(const Device& device, int64_t size, int64_t limit) {
    return integers(device, {size}, DType::uint32,
                    [&](int64_t index) { return random_word(index) % limit; });
}

auto floats(uint32_t count) {
    return [count](const Device& device, int64_t size) {
        Inputs inputs;
        for (uint32_t seed = 1; seed <= count; ++seed)
            inputs.push_back(noise_array(device, {size}, seed));
        return inputs;
    };
}

Inputs keys(const Device& device, int64_t size) {
    return {words_below(device, size, int64_t{1} << 32)};
}

/// Checks evenly spread elements of the first result.
auto sampled(const std::function<double(Arrays inputs, int64_t index)>& expected) {
    return [expected](Arrays in, Arrays out, Comparison& comparison) {
        for (const int64_t at : spread_indices(out[0].size(), samples))
            comparison.add(out[0][at], expected(in, at));
    };
}

double total(Arrays in, const std::function<double(int64_t)>& term) {
    double sum = 0;
    for (int64_t at = 0; at < in[0].size(); ++at) sum += term(at);
    return sum;
}

int64_t extreme(const Numbers& values, double sign) {
    int64_t best = 0;
    for (int64_t at = 1; at < values.size(); ++at)
        best = sign * values[at] > sign * values[best] ? at : best;
    return best;
}

/// Records an exact check. A relative error could hide a wrong integer among large ones.
void require(Comparison& comparison, bool holds) {
    comparison.add(holds ? 1 : NAN, 1);
}

/// Checks that the keys are in order, and by a checksum that they are those of the input.
void check_order(const Numbers& input, const std::function<double(int64_t)>& key_at,
                 Comparison& comparison) {
    const auto mixed = [](double key) {
        return static_cast<uint64_t>(key) * static_cast<uint64_t>(key + 12345);
    };
    uint64_t checksum = 0;
    for (int64_t at = 0; at < input.size(); ++at) {
        checksum += mixed(input[at]) - mixed(key_at(at));
        if (at > 0) require(comparison, key_at(at - 1) <= key_at(at));
    }
    require(comparison, checksum == 0);
}

void check_groups(Arrays in, Arrays out, Comparison& comparison) {
    std::map<double, double> sums;
    for (int64_t at = 0; at < in[0].size(); ++at) sums[in[0][at]] += in.size() > 1 ? in[1][at] : 1;
    require(comparison, out[2][0] == static_cast<double>(sums.size()));
    int64_t group = 0;
    for (const auto& [key, sum] : sums) {
        require(comparison, out[0][group] == key);
        comparison.add(out[1][group++], sum);
    }
}

void check_histogram(Arrays in, Arrays out, Comparison& comparison) {
    std::vector<double> counts(bins);
    for (int64_t at = 0; at < in[0].size(); ++at)
        ++counts.at(static_cast<size_t>((in[0][at] + 1) * bins / 2));
    for (int bin = 0; bin < bins; ++bin) require(comparison, out[0][bin] == counts[bin]);
}

std::array<uint32_t, 4> philox(std::array<uint32_t, 4> words) {
    for (uint32_t round = 0; round < 10; ++round) {
        const uint64_t first = uint64_t{0xD2511F53} * words[0];
        const uint64_t second = uint64_t{0xCD9E8D57} * words[2];
        words = {static_cast<uint32_t>(second >> 32U) ^ words[1] ^ (round * 0x9E3779B9U),
                 static_cast<uint32_t>(second),
                 static_cast<uint32_t>(first >> 32U) ^ words[3] ^ (round * 0xBB67AE85U),
                 static_cast<uint32_t>(first)};
    }
    return words;
}

double draw(int64_t index, size_t which) {
    return (philox({static_cast<uint32_t>(index)}).at(which) >> 8U) * 0x1p-24;
}

std::vector<OpCase> reduction_cases() {
    const auto sum_of = [](Arrays in, int64_t) {
        return total(in, [&](int64_t at) { return in[0][at]; });
    };
    const auto product_of = [](Arrays in, int64_t) {
        return total(in, [&](int64_t at) { return in[0][at] * in.back()[at]; });
    };
    const auto whole = [](const char* name, uint32_t inputs,
                          const std::function<double(Arrays, int64_t)>& expected) {
        return OpCase{name, "of float32", 1, floats(inputs), sampled(expected)};
    };
    return {
        whole("eval", 3,
              [](Arrays in, int64_t at) {
                  const double a = in[0][at], b = in[1][at], c = in[2][at];
                  return (a * b + c) * a - std::abs(b) * 2 + std::sin(c);
              }),
        whole("sum", 1, sum_of),
        whole(
            "mean", 1,
            [=](Arrays in, int64_t) { return sum_of(in, 0) / static_cast<double>(in[0].size()); }),
        whole("min", 1, [](Arrays in, int64_t) { return in[0][extreme(in[0], -1)]; }),
        whole("max", 1, [](Arrays in, int64_t) { return in[0][extreme(in[0], 1)]; }),
        whole("argmin", 1, [](Arrays in, int64_t) { return extreme(in[0], -1); }),
        whole("argmax", 1, [](Arrays in, int64_t) { return extreme(in[0], 1); }),
        whole("dot", 2, product_of),
        whole("norm", 1, [=](Arrays in, int64_t) { return std::sqrt(product_of(in, 0)); }),
        {"cumsum", "of float32", 1, floats(1), [](Arrays in, Arrays out, Comparison& comparison) {
             double sum = 0;
             for (int64_t at = 0; at < in[0].size(); ++at)
                 comparison.add(out[0][at], sum += in[0][at]);
         }}};
}

std::vector<OpCase> ordering_cases() {
    const OptionValues even_bins{{"bins", double{bins}}, {"range", std::vector{-1.0, 1.0}}};
    return {
        {"sort", "of uint32", 1, keys,
         [](Arrays in, Arrays out, Comparison& comparison) {
             check_order(
                 in[0], [&](int64_t at) { return out[0][at]; }, comparison);
         }},
        {"argsort", "of uint32", 1, keys,
         [](Arrays in, Arrays out, Comparison& comparison) {
             check_order(
                 in[0], [&](int64_t at) { return in[0][static_cast<int64_t>(out[0][at])]; },
                 comparison);
         }},
        {"searchsorted", "of random integers among 65536", 1,
         [](const Device& device, int64_t size) {
             return Inputs{
                 integers(device, {65536}, DType::uint32, [](int64_t at) { return 2 * at; }),
                 words_below(device, size, 131071)};
         },
         sampled([](Arrays in, int64_t at) { return std::ceil(in[1][at] / 2); })},
        {"take", "at random indices", 1,
         [](const Device& device, int64_t size) {
             return Inputs{noise_array(device, {size}, 1), words_below(device, size, size)};
         },
         sampled([](Arrays in, int64_t at) { return in[0][static_cast<int64_t>(in[1][at])]; })},
        {"compress", "of a random half", 1,
         [](const Device& device, int64_t size) {
             return Inputs{words_below(device, size, 2), noise_array(device, {size}, 3)};
         },
         [](Arrays in, Arrays out, Comparison& comparison) {
             int64_t kept = 0;
             for (int64_t at = 0; at < in[0].size(); ++at) {
                 if (in[0][at] != 0) comparison.add(out[0][kept++], in[1][at]);
             }
             require(comparison, out[1][0] == static_cast<double>(kept));
         }},
        {"unique", "of 1000 distinct keys", 1,
         [](const Device& device, int64_t size) {
             return Inputs{words_below(device, size, distinct_keys)};
         },
         check_groups},
        {"reduce-by-key", "of 1000 distinct keys", 1,
         [](const Device& device, int64_t size) {
             return Inputs{words_below(device, size, distinct_keys),
                           noise_array(device, {size}, 3)};
         },
         check_groups},
        {"histogram", "of random float32 in 256 bins", 1, floats(1), check_histogram, even_bins},
        {"histogram-flat", "of one value throughout", 1,
         [](const Device& device, int64_t size) {
             return Inputs{integers(device, {size}, DType::float32, [](int64_t) { return 0; })};
         },
         check_histogram, even_bins, "histogram"}};
}

std::vector<OpCase> random_cases() {
    const auto nothing = [](const Device&, int64_t) { return Inputs{}; };
    return {
        {"uniform", "float32", 1, nothing, sampled([](Arrays, int64_t at) { return draw(at, 0); })},
        {"normal", "float32", 1, nothing, sampled([](Arrays, int64_t at) {
             return std::sqrt(-2 * std::log(1 - draw(at, 0))) *
                    std::cos(2 * std::numbers::pi * (draw(at, 1) - 0.5));
         })},
        {"philox", "on counters", 1,
         [](const Device& device, int64_t size) {
             return Inputs{integers(device, {ceil_div(size, 4), 4}, DType::uint32,
                                    [](int64_t at) { return at % 4 == 0 ? at / 4 : 0; })};
         },
         sampled([](Arrays, int64_t at) {
             return philox({static_cast<uint32_t>(at / 4)}).at(at % 4);
         })}};
}

}  // namespace

std::vector<OpCase> array_cases() {
    std::vector<OpCase> cases;
    for (const auto family : {reduction_cases, ordering_cases, random_cases})
        std::ranges::move(family(), std::back_inserter(cases));
    return cases;
}

}  // namespace runnel::bench
