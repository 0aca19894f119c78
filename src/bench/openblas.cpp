#include "bench/openblas.hpp"

#include <dlfcn.h>

#include "runnel/core/fail.hpp"

namespace runnel::bench {
namespace {

using Sgemm = void (*)(int order, int transpose_a, int transpose_b, int m, int n, int k,
                       float alpha, const float* a, int a_pitch, const float* b, int b_pitch,
                       float beta, float* c, int c_pitch);

constexpr int cblas_row_major = 101;
constexpr int cblas_no_transpose = 111;

Sgemm find_sgemm() {
    // Never closed, as the library keeps threads of its own.
    static void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    static const auto sgemm =
        reinterpret_cast<Sgemm>(library == nullptr ? nullptr : dlsym(library, "cblas_sgemm"));
    return sgemm;
}

}  // namespace

bool openblas_is_installed() {
    return find_sgemm() != nullptr;
}

void openblas_multiply(const HostArray& a, const HostArray& b, HostArray& product) {
    const Sgemm sgemm = find_sgemm();
    if (sgemm == nullptr) throw_run_error("OpenBLAS is not installed");
    const auto side = static_cast<int>(a.shape().at(0));
    sgemm(cblas_row_major, cblas_no_transpose, cblas_no_transpose, side, side, side, 1,
          a.values<float>().data(), side, b.values<float>().data(), side, 0,
          product.values<float>().data(), side);
}

}  // namespace runnel::bench
