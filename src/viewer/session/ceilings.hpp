#pragma once

#include <filesystem>

#include "viewer/session/worker.hpp"

namespace runnel::viewer {

/// The device's measured peak speeds. They are cached on disk, since measuring pauses the
/// simulation.
class Ceilings {
public:
    /// Starts measuring, unless the cache has them.
    Ceilings(const Device& device, Worker& worker);

    void measure();
    /// Stores the result of a measurement, once it has ended.
    void update();
    bool measuring() const { return worker_.fills(rows_); }

    /// Both are 0 until they are known.
    double gigabytes_per_second = 0;
    double gigaflops = 0;

private:
    Worker& worker_;
    std::filesystem::path file_;
    std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
};

}  // namespace runnel::viewer
