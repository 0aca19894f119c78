#pragma once

#include "runnel/sketch/codegen/kernel_templates.hpp"

namespace runnel {

/// Spells a pipeline out as the slots and lists of sketch/passes/fused.comp.
KernelTemplate fused_template(const BoundPass& pass, const FusedForm& form,
                              const FieldSlots& fields);

}  // namespace runnel
