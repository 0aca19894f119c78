#include "runnel/registry/data_ops.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/solvers/kmeans.hpp"

namespace runnel {
namespace {

OpResult run_kmeans(Device& device, OpInputs in, const OptionValues& options, Backend /*backend*/) {
    const std::optional<int> clusters = whole_number_of(options, "k");
    if (clusters.has_value() == (in.size() > 1)) {
        throw_input_error(
            "kmeans: give the number of clusters as k, or else the centres to start from");
    }
    const KmeansOptions chosen{clusters.value_or(0), *whole_number_of(options, "restarts"),
                               *whole_number_of(options, "iterations"),
                               parse_seed(std::get<std::string>(options.at("seed"))),
                               in.size() > 1 ? std::optional(in[1]) : std::nullopt};
    const KmeansResult made = kmeans(device, in[0], chosen);
    OpResult result = result_of({made.labels, made.centers, scalar_array(device, made.inertia),
                                 scalar_array(device, static_cast<int32_t>(made.iterations))});
    if (!made.settled) {
        result.notes.push_back(
            format_text("the labels had not settled after {} iterations", made.iterations));
    }
    return result;
}

Op kmeans_op() {
    const KmeansOptions usual;
    return {
        "kmeans",
        "Cluster points by k-means++",
        {{"points", "A row for each"}, {"start", "Centres to start from, in place of k", false}},
        {"labels", "centers", "inertia", "iterations"},
        {list_option("k", "The number of clusters"),
         {"restarts", "Runs from different starts; the best counts",
          static_cast<double>(usual.restarts)},
         {"iterations", "The most in a run", static_cast<double>(usual.max_iterations)},
         {"seed", "Up to 2^64 - 1", std::string("0")}},
        run_kmeans,
        false};
}

}  // namespace

std::vector<Op> data_ops() {
    return {black_scholes_op(), monte_carlo_op(), align_op(), kmeans_op()};
}

}  // namespace runnel
