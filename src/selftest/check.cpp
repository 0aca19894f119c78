#include "selftest/check.hpp"

#include <algorithm>

namespace runnel::selftest {

Checks all_checks() {
    Checks all;
    for (const Checks& family :
         {transfer_checks(), stencil_checks(), pass_checks(), op_checks(), arithmetic_checks()})
        all.insert(all.end(), family.begin(), family.end());
    std::stable_partition(all.begin(), all.end(),
                          [](const Check& check) { return !check.name.ends_with("64"); });
    return all;
}

}  // namespace runnel::selftest
