#pragma once

#include "runnel/gl/capabilities.hpp"

namespace runnel {

/// A device to plan for on a machine that does not have it.
struct Profile {
    std::string name;
    gl::Capabilities device;
};

const std::vector<Profile>& profiles();

}  // namespace runnel
