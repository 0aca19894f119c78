#pragma once

#include <cstdint>

namespace runnel::gl {

/// Backs the buffer bound to `target` with memory from NVIDIA's CUDA driver, which avoids the
/// `large-buffers-slow` quirk. Returns false, with the buffer untouched, if CUDA is missing or
/// either driver refuses. Clears OpenGL's error flag. The memory is freed with the buffer.
bool give_imported_memory(unsigned target, int64_t bytes);

}  // namespace runnel::gl
