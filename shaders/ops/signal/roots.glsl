// e^(-2 pi i k / n), for k from 0 to n. Quarter turns are removed in integers, so it is equally
// accurate for every n, unlike the GPU's own sine.
vec2 root(int k, int n) {
    int quarters = int(float(k) * (4.0 / float(n)) + 0.5);
    float r = float(int(4u * uint(k) - uint(quarters) * uint(n))) * (1.57079632679 / float(n));
    float z = r * r;
    float sine = r + r * z * (-1.66666667e-1 + z * (8.33333333e-3 + z * (-1.98412698e-4 + z * 2.7557319e-6)));
    float cosine = 1.0 + z * (-0.5 + z * (4.16666667e-2 + z * (-1.38888889e-3 + z * (2.48015873e-5 - z * 2.7557319e-7))));
    vec2 turned = (quarters & 1) == 0 ? vec2(cosine, -sine) : vec2(-sine, -cosine);
    return (quarters & 2) == 0 ? turned : -turned;
}
