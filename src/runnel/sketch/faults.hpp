#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

/// Where generated kernels report what would make a result wrong; see sketch/faults.glsl.
class Faults {
public:
    struct Suspect {
        Kernel kernel;
        std::string name;
        Origin origin;
        int rank;
        int radius;
    };

    explicit Faults(Device& device);

    /// The arguments that let this kernel report.
    Arguments watch(Suspect suspect);
    /// Waits for the device. Throws a RunError for the first fault, now and on every later call.
    void check();

private:
    Device* device_;
    Array record_;
    std::vector<Suspect> suspects_;
};

}  // namespace runnel
