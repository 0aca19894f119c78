#pragma once

#include <map>
#include <string>

namespace runnel::test {

/// Each takes any bytes, and returns or throws an InputError. Anything else is a fault.
const std::map<std::string, void (*)(const std::string&)>& parsers();

}  // namespace runnel::test
