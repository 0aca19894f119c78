// The functions that operators in the user's code are rewritten to; see glsl/arithmetic.hpp.

// This follows a name that may also be a macro's. Mesa's preprocessor would otherwise look past a
// closing parenthesis for the macro's arguments, and lose newlines.
#define RN_NOTHING

// The remainder of a floored division, which has the sign of b. GLSL's % is undefined for negative
// numbers. The macro is for constant expressions, which cannot call a function.
#define RN_CONSTANT_MOD(a, b) RN_FLOORED((a) - (b) * ((a) / (b)), b)
#define RN_FLOORED(r, b) ((r) + (b) * max(-sign(r) * sign(b), 0))
int rn_mod(int a, int b) {
    int flip = b >> 31;
    // Negate both if b is negative. A negative a is then counted from the end of the period.
    bool below = b < 0 ? a > 0 : a < 0;
    uint period = uint(abs(b));
    uint remainder = (below ? uint(abs(a)) - 1u : uint(abs(a))) % period;
    return (int(below ? period - 1u - remainder : remainder) ^ flip) - flip;
}
uint rn_mod(int a, uint b) { return a < 0 ? b - 1u - uint(~a) % b : uint(a) % b; }
