#pragma once

#include "runnel/sketch/codegen/field_slots.hpp"

namespace runnel {

/// The template that has a kernel's `main`, and the values that its form gives the template.
struct KernelTemplate {
    /// A path under shaders/.
    std::string path;
    Slots slots;
    Lists lists;
};

KernelTemplate template_of(const BoundPass& pass, const KernelPlan& kernel,
                           const FieldSlots& fields);

}  // namespace runnel
