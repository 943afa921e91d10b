// The whole C library as one file, for any build system. Compile it as C++20, with this folder on
// the include path. It needs neither exceptions nor RTTI. docs/c-api.md has the details.
//
// It has the baseline vector kernel (SSE2 or NEON). Only the CMake build adds one for AVX2, which
// needs compiler options of its own.
#define D3DFP_SINGLE_FILE

// The formulas are compiled twice: for one lane, and then for vectors. D3DFP_TARGET names a
// namespace that is inline, and two of those would make every call ambiguous. So here each target
// is an ordinary namespace inside an inline one.
namespace d3dfp::inline targets::reference {}
namespace d3dfp {
using namespace reference;
}

// clang-format off
#define D3DFP_TARGET targets::reference
#include "common/columns.cpp"
#include "d3d12/explain.cpp"
#include "d3d12/explain_regions.cpp"
#include "d3d12/findings.cpp"
#include "d3d12/tile_data.cpp"
#include "d3d12/batch/flat.cpp"
#include "d3d12/batch/footprints.cpp"
#include "d3d12/batch/kernel.cpp"
#include "d3d12/batch/narrowing.cpp"
#include "d3d12/batch/ragged.cpp"
#include "d3d12/batch/regions.cpp"
#include "d3d12/batch/row_kernel.cpp"
#include "d3d12/batch/source.cpp"
#include "d3d9/batch.cpp"
#include "d3d9/explain.cpp"
#include "d3d9/replay.cpp"
#include "d3d9/sequence.cpp"
#include "readers/textures/containers.cpp"
#include "readers/textures/dds.cpp"
#include "readers/textures/dds_pixel_format.cpp"
#include "readers/textures/ktx2.cpp"
#include "readers/textures/texture_file.cpp"
#include "c_api/boundary.cpp"
#include "c_api/d3d12.cpp"
#include "c_api/d3d9.cpp"
#include "c_api/formats.cpp"
#include "c_api/headers.cpp"
#include "c_api/regions.cpp"
#include "c_api/single.cpp"
#include "c_api/staging.cpp"
#include "c_api/tiles.cpp"

#if defined(__x86_64__) || defined(__aarch64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define D3DFP_HAS_BASELINE
#define D3DFP_VECTORS
#undef D3DFP_TARGET
#define D3DFP_TARGET targets::baseline

// Forget the headers that open the target's namespace, so that they are read again.
#undef D3DFP_COMMON_LANES_LANES_HPP
#undef D3DFP_COMMON_LANES_LENGTHS_HPP
#undef D3DFP_COMMON_LANES_RECORD_HPP
#undef D3DFP_D3D12_ALIGNMENT_HPP
#undef D3DFP_D3D12_ANALYZE_HPP
#undef D3DFP_D3D12_BATCH_RESULT_STORES_HPP
#undef D3DFP_D3D12_BATCH_ROW_LISTS_HPP
#undef D3DFP_D3D12_CASTING_HPP
#undef D3DFP_D3D12_COPYABLE_HPP
#undef D3DFP_D3D12_FACTS_HPP
#undef D3DFP_D3D12_GPUS_AMD_HPP
#undef D3DFP_D3D12_GPUS_ESTIMATE_HPP
#undef D3DFP_D3D12_GPUS_INTEL_HPP
#undef D3DFP_D3D12_GPUS_NVIDIA_HPP
#undef D3DFP_D3D12_GPUS_TILING_HPP
#undef D3DFP_D3D12_MIPS_HPP
#undef D3DFP_D3D12_PLANES_HPP
#undef D3DFP_D3D12_REGIONS_HPP
#undef D3DFP_D3D12_ROWS_COPY_SHAPES_HPP
#undef D3DFP_D3D12_ROWS_MIP_ROWS_HPP
#undef D3DFP_D3D12_ROWS_SINKS_HPP
#undef D3DFP_D3D12_ROWS_TILING_ROWS_HPP
#undef D3DFP_D3D12_RULE_TABLE_HPP
#undef D3DFP_D3D12_SIZES_HPP
#undef D3DFP_D3D12_TILES_HPP
#undef D3DFP_D3D12_VALIDATE_HPP

#include "d3d12/batch/kernel.cpp"
#include "d3d12/batch/row_kernel.cpp"
#endif

#include "d3d12/batch/targets.cpp"
#include "common/parallel.cpp"  // last, since it includes windows.h and its many macros
// clang-format on
