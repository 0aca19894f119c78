#pragma once

namespace runnel::gl {

/// Reserves the disk blocks of the index of Mesa's shader cache, or turns that cache off if its
/// disk or quota is full. Mesa 22 maps the index as a sparse file, so a write to it on a full disk
/// ends the process with SIGBUS. Call this before the driver starts.
void reserve_driver_cache();

}  // namespace runnel::gl
