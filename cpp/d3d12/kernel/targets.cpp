// Which builds of the kernel exist, and which of them this processor can run.
#include "d3d12/kernel/kernel.hpp"

#if defined(D3DFP_HAS_AVX2) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#endif

namespace d3dfp {

extern const Kernel baseline_kernel, neon_kernel, avx2_kernel;

namespace {

size_t analyze_one_by_one(const Desc* descs, size_t count, const Device& device, Summary* out) {
  size_t invalid = 0;
  for (size_t row = 0; row < count; ++row) {
    out[row] = summarize(descs[row], device);
    invalid += out[row].valid ? 0 : 1;
  }
  return invalid;
}

size_t outline_one_by_one(const Desc* descs, size_t count, const Device& device, Outline* out) {
  std::transform(descs, descs + count, out,
                 [&](const Desc& desc) { return outline(desc, device); });
  return static_cast<size_t>(
      std::count_if(out, out + count, [](Outline found) { return !found.is(Outline::valid); }));
}

constexpr Kernel reference_kernel{"reference", analyze_one_by_one, outline_one_by_one, false};

#ifdef D3DFP_HAS_AVX2
// The AVX2 build also uses BMI1 and BMI2, as MSVC's /arch:AVX2 does.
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

std::span<const Kernel* const> available_kernels() {
#ifdef D3DFP_HAS_AVX2
  static constexpr const Kernel* kernels[] = {&avx2_kernel, &baseline_kernel, &reference_kernel};
  static const size_t first = runs_avx2() ? 0 : 1;  // asked once: cpuid traps in a virtual machine
  return std::span(kernels).subspan(first);
#elif defined(D3DFP_HAS_NEON)
  static constexpr const Kernel* kernels[] = {&neon_kernel, &baseline_kernel, &reference_kernel};
  return kernels;
#else
  static constexpr const Kernel* kernels[] = {&baseline_kernel, &reference_kernel};
  return kernels;
#endif
}

}  // namespace d3dfp
