// The record of DeviceErrors. Word 0 names the first source to report; the details follow it.
layout(std430) buffer rn_errors_block { int rn_errors[]; };
uniform int rn_error_source;

// Reports an error. Returns true for the one thread that is first, which may then store details.
bool rn_claim_error() { return atomicCompSwap(rn_errors[0], 0, rn_error_source) == 0; }
