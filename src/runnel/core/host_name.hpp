#pragma once

#include <string>

namespace runnel {

std::string host_name();

}  // namespace runnel
