#pragma once

#include "cli/console.hpp"

// A device's driver, limits, features and quirks, as `devices` and `selftest` show them.

namespace runnel::cli {

Json device_json(const gl::Capabilities& device);
TextRows device_rows(const gl::Capabilities& device);

}  // namespace runnel::cli
