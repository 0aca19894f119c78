#pragma once

#include "runnel/compute/engine.hpp"

// Options on a share that follows geometric Brownian motion. `terms` has a row for each: spot,
// strike, years, rate and volatility, then any barrier, and last perhaps a continuous dividend
// yield. Results are float32 if the terms are, and otherwise float64. A term that is out of range
// is a RunError when the device is next waited for.

namespace runnel {

/// Rows of call and put. With `greeks` they go on: the two deltas, gamma, vega, the two thetas and
/// the two rhos.
Array black_scholes(Device& device, const Array& terms, bool greeks = true);

enum class Payoff {
    european,
    asian,
    geometric_asian,
    up_and_out,
    up_and_in,
    down_and_out,
    down_and_in
};

inline bool has_barrier(Payoff payoff) {
    return payoff >= Payoff::up_and_out;
}

struct MonteCarloOptions {
    Payoff payoff = Payoff::european;
    int64_t paths = 100'000;
    /// Evenly spaced, with the last at expiry. An Asian option averages over them.
    int64_t dates = 50;
    /// For terms that have no sixth column with a barrier of their own.
    std::optional<double> barrier;
    /// The barrier is watched on the dates alone, and not all the time.
    bool discrete = false;
    uint64_t seed = 0;
};

/// Rows of the call, its standard error, the put, and its standard error. All rows share their
/// random numbers.
Array monte_carlo(Device& device, const Array& terms, const MonteCarloOptions& options = {});

}  // namespace runnel
