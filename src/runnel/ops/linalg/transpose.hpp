#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

namespace runnel {

enum class TransposeForm {
    fragment,  ///< A gather between packed textures.
    compute,   ///< One thread per element.
    tiled,     ///< Through tiles in shared memory.
};

std::string_view name_of(TransposeForm form);

struct TransposeOptions {
    /// Swap only the last two axes, as NumPy's `matrix_transpose` does.
    bool batched = false;
    Backend backend = Backend::automatic;
    /// Forces one form, in place of the back end's choice.
    std::optional<TransposeForm> form;
};

struct TransposeResult {
    Array array;
    TransposeForm form;
};

/// A new array in a storage buffer, with the axes reversed. Every dtype keeps its bits.
TransposeResult transpose(Device& device, const Array& array, const TransposeOptions& options = {});

}  // namespace runnel
