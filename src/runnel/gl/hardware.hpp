#pragma once

#include <string>
#include <string_view>

// OpenGL reports little of the processor behind it, so the rest is known by the family that the
// driver's names point to. Nothing here needs a context.

namespace runnel::gl {

struct Capabilities;

/// The GPU on which the planners' sizes were measured, an H100, and a thread of it.
constexpr int reference_multiprocessors = 132;
constexpr int reference_registers = 255;

/// What plans take a GPU's processor to be. The defaults are for an unknown one.
struct Hardware {
    std::string family = "other";
    /// The 32-bit registers that a thread should keep to.
    int registers = 96;
    /// NVIDIA's multiprocessors, AMD's compute units or Intel's subslices.
    int multiprocessors = 8;
    /// A submission that takes longer may get the GPU reset.
    double watchdog_seconds = 2;
};

/// The family that a driver's strings name.
std::string_view family_of(const Capabilities& device);

/// Fills in all that depends on the family: `hardware`, the lanes that shuffle, and whether doubles
/// are emulated. The rest of `device` must be set. `multiprocessors` is 0 if the driver does not
/// report them. Throws an InputError for an unknown family.
void apply_family(Capabilities& device, std::string_view family, int multiprocessors = 0);

}  // namespace runnel::gl
