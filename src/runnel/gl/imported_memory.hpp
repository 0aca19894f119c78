#pragma once

#include <cstdint>

namespace runnel::gl {

/// Gives the buffer that is bound to `target` memory from NVIDIA's compute driver, which has none
/// of the quirk `large-buffers-slow`. Returns false, with the buffer untouched, if there is no such
/// driver or either driver refuses. It uses up OpenGL's error flag. The memory goes when the buffer
/// does.
bool give_imported_memory(unsigned target, int64_t bytes);

}  // namespace runnel::gl
