#include "runnel/registry/op_declarations.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/solvers/kmeans.hpp"

namespace runnel {
namespace {

OpResult run_kmeans(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const std::optional<int> clusters = options.find<int>("k");
    if (clusters.has_value() == (in.size() > 1)) {
        throw_input_error(
            "kmeans: give the number of clusters as k, or else the centres to start from");
    }
    const KmeansOptions chosen{clusters.value_or(0), options.get<int>("restarts"),
                               options.get<int>("iterations"), options.seed("seed"),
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
    const KmeansOptions defaults;
    return {
        "kmeans",
        "Cluster points by k-means++",
        {{"points", "A row for each"}, {"start", "Centres to start from, in place of k", false}},
        {"labels", "centers", "inertia", "iterations"},
        {{"k", "The number of clusters", OptionType::integer},
         integer_option("restarts", "Runs from different starts; the best counts",
                        defaults.restarts),
         integer_option("iterations", "The most in a run", defaults.max_iterations),
         seed_option()},
        run_kmeans};
}

}  // namespace

std::vector<Op> data_ops() {
    return {black_scholes_op(), monte_carlo_op(), align_op(), kmeans_op()};
}

}  // namespace runnel
