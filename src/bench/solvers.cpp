#include <cmath>
#include <numbers>
#include <utility>

#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "bench/workloads.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/solvers/alignment.hpp"
#include "runnel/solvers/clustering.hpp"
#include "runnel/solvers/pricing.hpp"

namespace runnel::bench {
namespace {

/// Spots and strikes from 50 to 150, up to 2 years, rates up to 10%, and volatilities up to 50%.
HostArray random_terms(const Device& device, int64_t count) {
    constexpr std::array<float, 5> middles{100, 100, 1.1F, 0.05F, 0.3F};
    constexpr std::array<float, 5> reaches{50, 50, 0.9F, 0.05F, 0.2F};
    HostArray terms = noise_array(device, {count, 5}, 1);
    size_t at = 0;
    for (float& value : terms.values<float>()) {
        value = middles[at % 5] + reaches[at % 5] * value;
        ++at;
    }
    return terms;
}

double call_price(const HostArray& terms, int64_t row) {
    const float* term = &terms.values<float>()[5 * row];
    const double owed = term[1] * std::exp(-double{term[3]} * term[2]);
    const double spread = term[4] * std::sqrt(double{term[2]});
    const double d1 = std::log(term[0] / owed) / spread + spread / 2;
    const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
    return term[0] * below(d1) - owed * below(d1 - spread);
}

double call_error(const Row& row, const HostArray& terms, const HostArray& prices,
                  double tolerance) {
    Comparison comparison;
    for (const int64_t at : spread_indices(terms.shape()[0], 4096)) {
        comparison.add(prices.values<float>()[at * prices.shape()[1]], call_price(terms, at));
    }
    return comparison.checked_error(row, tolerance);
}

/// Lengths are log-uniform from 30 to 1500, but for one in 4096 that is 20 times as long.
std::vector<std::string> random_proteins(int64_t count, uint32_t seed) {
    std::vector<std::string> proteins(count);
    int64_t drawn = 0;
    for (int64_t at = 0; at < count; ++at) {
        const double length =
            30 * std::pow(50, (noise(at, seed) + 1) / 2) * (at % 4096 == 4095 ? 20 : 1);
        proteins[at].resize(static_cast<size_t>(length));
        for (char& letter : proteins[at]) {
            letter = blosum62().letters[static_cast<size_t>(9.99 * (noise(drawn++, seed + 1) + 1))];
        }
    }
    return proteins;
}

double local_score(const std::string& query, const std::string& target, const Scoring& scoring) {
    const auto& [letters, scores] = scoring.matrix;
    std::vector<double> above(target.size());
    std::vector<double> falling(target.size());
    double best = 0;
    for (const char letter : query) {
        const double* row = &scores[letters.find(letter) * letters.size()];
        double diagonal = 0;
        double gapped = 0;
        for (size_t at = 0; at < target.size(); ++at) {
            const double score =
                std::max({0.0, diagonal + row[letters.find(target[at])], gapped, falling[at]});
            diagonal = std::exchange(above[at], score);
            gapped = std::max(gapped - scoring.gap_extend, score - scoring.gap_open);
            falling[at] = std::max(falling[at] - scoring.gap_extend, score - scoring.gap_open);
            best = std::max(best, score);
        }
    }
    return best;
}

}  // namespace

void run_black_scholes(Device& device, const Settings& settings, Report report) {
    const int64_t count = choose_size(device, settings, int64_t{1} << 24, int64_t{1} << 16);
    Row row{.benchmark = "black-scholes", .variant = "prices", .size = count, .unit = "Goptions/s"};
    if (skips(settings, row, report)) return;
    const HostArray terms = random_terms(device, count);
    const Array resident = upload(device, terms);
    for (const bool greeks : {false, true}) {
        const auto run = [&] { return black_scholes(device, resident, greeks); };
        row.variant = greeks ? "greeks" : "prices";
        row.error = call_error(row, terms, download(device, run()), 1e-5);
        row.rate = rate_of(device, static_cast<double>(count), run);
        report(row);
    }
}

void run_monte_carlo(Device& device, const Settings& settings, Report report) {
    const int64_t count = choose_size(device, settings, 256, 2);
    Row row{.benchmark = "monte-carlo", .variant = "auto", .size = count, .unit = "Gsteps/s"};
    if (skips(settings, row, report)) return;
    const HostArray terms = random_terms(device, count);
    const Array resident = upload(device, terms);
    // A barrier that is never met leaves the European price.
    const MonteCarloOptions options{.payoff = Payoff::up_and_out, .barrier = 1e9};
    const auto run = [&] { return monte_carlo(device, resident, options); };
    row.error = call_error(row, terms, download(device, run()), 0.05);
    row.rate = rate_of(device, static_cast<double>(count * options.paths * options.dates), run);
    report(row);
}

void run_kmeans(Device& device, const Settings& settings, Report report) {
    constexpr int64_t dimensions = 32;
    constexpr int64_t clusters = 64;
    const int64_t count = choose_size(device, settings, int64_t{1} << 20, 4096);
    Row row{.benchmark = "kmeans", .variant = "auto", .size = count, .unit = "Gdistances/s"};
    if (skips(settings, row, report)) return;
    const HostArray points = noise_array(device, {count, dimensions}, 1);
    const HostArray start = noise_array(device, {clusters, dimensions}, 2);
    const Array centers = upload(device, start);
    const Clustering clustering(device, upload(device, points));
    const auto iterate = [&] {
        return clustering.means(clustering.assign(centers).labels, centers);
    };

    const HostArray labels = download(device, clustering.assign(centers).labels);
    const std::span<const float> x = points.values<float>();
    const auto distance = [&](int64_t point, int64_t center) {
        double sum = 0;
        for (int64_t at = 0; at < dimensions; ++at) {
            sum += std::pow(double{x[point * dimensions + at]} -
                                start.values<float>()[center * dimensions + at],
                            2);
        }
        return sum;
    };
    Comparison comparison;
    for (const int64_t point : spread_indices(count, 256)) {
        double nearest = INFINITY;
        for (int64_t center = 0; center < clusters; ++center)
            nearest = std::min(nearest, distance(point, center));
        comparison.add(distance(point, labels.values<uint32_t>()[point]) / nearest, 1);
    }
    std::vector<double> sums(start.size());
    std::vector<double> sizes(start.size());
    const std::span<const uint32_t> label = labels.values<uint32_t>();
    for (int64_t at = 0; at < std::ssize(x); ++at) {
        const int64_t place = label[at / dimensions] * dimensions + at % dimensions;
        sums.at(place) += x[at];
        ++sizes[place];
    }
    const HostArray means = download(device, iterate());
    for (size_t at = 0; at < sums.size(); ++at) {
        if (sizes[at] > 0) comparison.add(means.values<float>()[at], sums[at] / sizes[at]);
    }
    row.error = comparison.checked_error(row, 1e-5);
    row.rate = rate_of(device, static_cast<double>(count * clusters), iterate);
    report(row);
}

void run_align(Device& device, const Settings& settings, Report report) {
    const int64_t count = choose_size(device, settings, 65536, 128);
    Row row{.benchmark = "align", .variant = "auto", .size = count, .unit = "Gcells/s"};
    if (skips(settings, row, report)) return;
    const std::vector<std::string> queries =
        random_proteins(device.engine().capabilities().software ? 2 : 64, 1);
    const std::vector<std::string> targets = random_proteins(count, 3);
    const Scoring scoring{blosum62()};
    const auto run = [&] { return alignment_scores(device, queries, targets, scoring); };
    const HostArray scores = run();
    Comparison comparison;
    for (const int64_t at : spread_indices(scores.size(), 48)) {
        comparison.add(scores.values<double>()[at],
                       local_score(queries[at / count], targets[at % count], scoring));
    }
    row.error = comparison.checked_error(row, 0);
    std::array<double, 2> letters{};
    for (const std::string& query : queries) letters[0] += static_cast<double>(query.size());
    for (const std::string& target : targets) letters[1] += static_cast<double>(target.size());
    row.rate = rate_of(device, letters[0] * letters[1], run);
    report(row);
}

}  // namespace runnel::bench
