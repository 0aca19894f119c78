// A pixel's place in the color map, from 0 to 1, is a sum over its cells. It is kept in fixed point,
// so that it comes out the same however the cells are shared among launches and ranks.

const float full_level = 1073741824.0;
// This marks a pixel with a cell that is not finite. A saturating sum keeps it.
const uint not_finite_level = 0xffffffffu;
