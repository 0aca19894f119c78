#pragma once

#include <filesystem>

#include "viewer/session/worker.hpp"

namespace runnel::viewer {

/// The device's measured speeds. They are kept in the cache, since measuring holds the simulation
/// up.
class Ceilings {
public:
    /// Starts measuring, unless the cache has them.
    Ceilings(const Device& device, Worker& worker);

    void measure();
    /// Takes over a measurement that has ended.
    void update();
    bool measuring() const { return worker_.fills(rows_); }

    /// 0 until they are known.
    double gigabytes_per_second = 0;
    double gigaflops = 0;

private:
    Worker& worker_;
    std::filesystem::path file_;
    std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
};

}  // namespace runnel::viewer
