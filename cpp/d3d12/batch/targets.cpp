// Which builds of the kernel exist, and which of them this processor can run.
#include "d3d12/batch/kernel.hpp"

#if defined(D3DFP_HAS_AVX2) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#endif

namespace d3dfp {

#ifndef D3DFP_SINGLE_FILE  // which has defined its kernels by now
// clang-format off
inline namespace reference { extern const Kernel kernel; extern const RowKernel row_kernel; }
inline namespace baseline { extern const Kernel kernel; extern const RowKernel row_kernel; }
inline namespace avx2 { extern const Kernel kernel; extern const RowKernel row_kernel; }
// clang-format on
#endif

namespace {

#ifdef D3DFP_HAS_AVX2
// The AVX2 build also uses BMI1 and BMI2, as MSVC's /arch:AVX2 does.
#if defined(__clang__) && defined(_MSC_VER)
__attribute__((target("xsave")))
#endif
bool runs_avx2() {
#ifdef _MSC_VER
  constexpr int os_saves_state = 1 << 27, avx2_and_bmi = (1 << 5) | (1 << 3) | (1 << 8);
  int features[4], extended[4];
  __cpuid(features, 1);
  __cpuidex(extended, 7, 0);
  return (features[2] & os_saves_state) != 0 && (_xgetbv(0) & 6) == 6 &&
         (extended[1] & avx2_and_bmi) == avx2_and_bmi;
#else
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
#endif
}
#endif

}  // namespace

std::span<const Target> available_targets() {
  static constexpr Target targets[] = {
#ifdef D3DFP_HAS_AVX2
      {"avx2", &avx2::kernel, &avx2::row_kernel},
#elif defined(D3DFP_HAS_BASELINE) && defined(__aarch64__)
      {"neon", &baseline::kernel, &baseline::row_kernel},  // every Arm64 processor has it
#endif
#ifdef D3DFP_HAS_BASELINE
      {"baseline", &baseline::kernel, &baseline::row_kernel},
#else
      {"baseline", &reference::kernel, &reference::row_kernel},
#endif
      {"reference", &reference::kernel, &reference::row_kernel},
  };
#ifdef D3DFP_HAS_AVX2
  static const size_t first = runs_avx2() ? 0 : 1;  // ask only once: cpuid is slow in a VM
  return std::span(targets).subspan(first);
#else
  return targets;
#endif
}

}  // namespace d3dfp
