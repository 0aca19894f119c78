#pragma once

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Whether the line is from one of the files under shaders/, and so no user wrote it.
inline bool is_engine_code(const SourceLine& line) {
    return line.origin.file.starts_with("shaders/") && read_embedded(line.origin.file);
}

}  // namespace runnel
