#pragma once

#include "runnel/glsl/arithmetic.hpp"

namespace runnel {

/// Where code declares and uses its arrays of doubles and of their vectors.
struct DoubleArrays {
    /// One name of a declaration, or the type of a constructor or a function's result.
    struct Declarator {
        /// The tokens that start the qualifiers, and name the type.
        size_t first;
        size_t type_name;
        /// The comma before the name, unless it is the declaration's first.
        std::optional<size_t> comma;
        GlslType type;
    };

    struct Use {
        enum class Kind {
            /// `value` is an element that is read.
            read,
            /// `value` becomes an element, in a constructor or a list in braces.
            insert,
            /// `whole` assigns `given` to all of the element `value`.
            assign,
            /// `whole` changes the element `value` in any other way.
            update,
            /// The element is the target of a later `assign` or `update`.
            none
        };
        Kind kind;
        Span value;
        Span whole;
        Span given;
    };

    /// Whether the type is an array of doubles or of their vectors, in a thread's or group's
    /// memory.
    static bool includes(const GlslType& type) {
        return type.base == GlslType::Base::float64 && type.array_depth > 0 && type.columns == 1 &&
               !type.is_in_buffer;
    }

    /// Notes that `whole` changes `target`, if that is an element or a part of one. `given` is the
    /// right side of a plain assignment.
    void note_change(const Operand& target, const Span& whole, const Span* given = nullptr) {
        if (!target.element_use) return;
        Use use = uses[*target.element_use];
        uses[*target.element_use].kind = Use::Kind::none;
        const bool assigns = given != nullptr && target.last == use.value.last;
        use.kind = assigns ? Use::Kind::assign : Use::Kind::update;
        use.whole = whole;
        if (assigns) use.given = *given;
        uses.push_back(std::move(use));
    }

    /// All those that name doubles, arrays or not. Those of one declaration are in order.
    std::vector<Declarator> declarators;
    /// Each comes after those inside it.
    std::vector<Use> uses;
};

}  // namespace runnel
