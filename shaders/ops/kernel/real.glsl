// The element type of a kernel that serves float32 and float64.
#if $DOUBLE
#define real double
#define real2 dvec2
#define real4 dvec4
#define real4x4 dmat4
#else
#define real float
#define real2 vec2
#define real4 vec4
#define real4x4 mat4
#endif
