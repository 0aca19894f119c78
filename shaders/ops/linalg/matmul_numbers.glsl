// The arithmetic of a product. A `number` is an element, a `number4` a quad of them, and a `scale`
// alpha or beta. Integers wrap, so signed ones are multiplied as unsigned. A complex number or a
// 64-bit integer is a pair of `part`s, and a quad of pairs keeps the first parts in one vector.
#include "../kernel/real.glsl"

#if $INTEGER
#define part uint
#define part2 uvec2
#define part4 uvec4
#define scale int
#elif $DOUBLE
#define part double
#define part2 dvec2
#define part4 dvec4
#define scale double
#else
#define part float
#define part2 vec2
#define part4 vec4
#define scale float
#endif

#if $PAIR
#define number part2
struct number4 { part4 x; part4 y; };
number4 quad_of(number a, number b, number c, number d) {
    return number4(part4(a.x, b.x, c.x, d.x), part4(a.y, b.y, c.y, d.y));
}
#define ITEM(four, index) number(four.x[index], four.y[index])
#define ZERO_QUAD number4(part4(0), part4(0))
#else
#define number part
#define number4 part4
#define quad_of part4
#define ITEM(four, index) four[index]
#define ZERO_QUAD number4(0)
#endif

#if $PAIR && $INTEGER
number plus(number a, number b) { return a + b + number(0, a.x + b.x < a.x); }
number plus_product(number sum, number a, number b) {
    uint high, low;
    umulExtended(a.x, b.x, high, low);
    return plus(sum, number(low, high + a.x * b.y + a.y * b.x));
}
number4 plus_product(number4 sums, number a, number4 b) {
    uvec4 high, low;
    umulExtended(uvec4(a.x), b.x, high, low);
    low += sums.x;
    return number4(low, sums.y + high + a.x * b.y + a.y * b.x + uvec4(lessThan(low, sums.x)));
}
number scaled(scale factor, number a) {
    return plus_product(number(0), number(factor, factor >> 31), a);
}
#else
number plus(number a, number b) { return a + b; }
number scaled(scale factor, number a) { return part(factor) * a; }
#if $PAIR
number plus_product(number sum, number a, number b) {
    return number(sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x);
}
number4 plus_product(number4 sums, number a, number4 b) {
    return number4(sums.x + a.x * b.x - a.y * b.y, sums.y + a.x * b.y + a.y * b.x);
}
#else
number plus_product(number sum, number a, number b) { return sum + a * b; }
number4 plus_product(number4 sums, number a, number4 b) { return sums + a * b; }
#endif
#endif
