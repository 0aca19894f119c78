#pragma once

#include "runnel/compute/engine.hpp"

// Prices options on a share that follows geometric Brownian motion. `terms` has a row per option:
// spot, strike, years, rate and volatility, then any barrier, and last an optional continuous
// dividend yield. Results are float32 for float32 terms, and otherwise float64. A term that is out
// of range makes the next wait for the device throw a RunError.

namespace runnel {

/// Returns rows of the call and put prices. With `greeks`, each row continues with the two deltas,
/// gamma, vega, the two thetas and the two rhos.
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
    /// The number of evenly spaced dates, ending at expiry. An Asian option averages over them.
    int64_t dates = 50;
    /// The barrier of every option, for terms that have no barrier column.
    std::optional<double> barrier;
    /// Check the barrier only on the dates, and not continuously.
    bool discrete = false;
    uint64_t seed = 0;
};

/// Returns rows of the call, its standard error, the put, and its standard error. All rows use the
/// same random numbers.
Array monte_carlo(Device& device, const Array& terms, const MonteCarloOptions& options = {});

}  // namespace runnel
