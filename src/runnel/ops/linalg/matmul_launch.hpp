#pragma once

#include "runnel/ops/linalg/matmul_forms.hpp"

/// What the launches of all matmul's forms have in common.
namespace runnel::matmul_launch {

/// The terms that a thread can add in one launch, if each takes this many loop iterations.
int64_t terms_per_thread(const Device& device, int64_t passes_per_term);
/// True if an element is two numbers in a kernel.
bool is_pair(DType dtype);

/// Calls `launch` for each box of the job. The capacity's cost is that of float32.
void for_each_box(Device& device, const MatmulJob& job, launch_tiles::Capacity capacity,
                  const std::function<void(const launch_tiles::Box&)>& launch);

/// A kernel of shaders/ops/linalg, for the job's dtype.
Kernel kernel_for(Device& device, const MatmulJob& job, const std::string& file,
                  std::initializer_list<std::pair<const char*, int64_t>> constants = {});

/// Appends the arguments of matmul_result.glsl to `others`.
Arguments with_result(const MatmulJob& job, const launch_tiles::Box& box, Arguments others);
/// The arguments of a kernel that reads both factors from their buffers.
Arguments buffer_arguments(const MatmulJob& job, const launch_tiles::Box& box);

}  // namespace runnel::matmul_launch
