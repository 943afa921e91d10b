// The enums and constants of d3d12.h. They are plain integers, since an invalid descriptor may hold
// any value.
#pragma once

#include "common/integers.hpp"

namespace d3dfp {

inline constexpr u32 small_alignment = 4096;
inline constexpr u32 default_alignment = 65536;
inline constexpr u32 msaa_alignment = 4194304;
inline constexpr u32 tight_min_alignment = 8;
inline constexpr u32 tight_buffer_alignment = 256;
inline constexpr u32 row_pitch_alignment = 256;
inline constexpr u32 subresource_alignment = 512;
inline constexpr u32 tile_bytes = 65536;
inline constexpr u32 packed_tile = 0xFFFFFFFF;
inline constexpr u32 max_cpu_visible_buffer_bytes = 0xFFFF0000;
inline constexpr u32 max_mip_levels = 15;
inline constexpr u32 max_sample_count = 32;
inline constexpr u32 max_volume_side = 2048;

inline constexpr Named constant_names[] = {
    {"SMALL_RESOURCE_PLACEMENT_ALIGNMENT", small_alignment},
    {"DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT", default_alignment},
    {"DEFAULT_MSAA_RESOURCE_PLACEMENT_ALIGNMENT", msaa_alignment},
    {"TEXTURE_DATA_PITCH_ALIGNMENT", row_pitch_alignment},
    {"TEXTURE_DATA_PLACEMENT_ALIGNMENT", subresource_alignment},
    {"TILED_RESOURCE_TILE_SIZE_IN_BYTES", tile_bytes},
    {"PACKED_TILE", packed_tile},
    {"REQ_MIP_LEVELS", max_mip_levels},
    {"MAX_MULTISAMPLE_SAMPLE_COUNT", max_sample_count},
    {"REQ_TEXTURE3D_U_V_OR_W_DIMENSION", max_volume_side},
};

namespace dimension {
inline constexpr u32 unknown = 0, buffer = 1, texture1d = 2, texture2d = 3, texture3d = 4;
inline constexpr Named names[] = {
    {"UNKNOWN", unknown},     {"BUFFER", buffer},       {"TEXTURE1D", texture1d},
    {"TEXTURE2D", texture2d}, {"TEXTURE3D", texture3d},
};
}  // namespace dimension

namespace layout {
inline constexpr u32 unknown = 0, row_major = 1, undefined_swizzle = 2, standard_swizzle = 3;
inline constexpr Named names[] = {
    {"UNKNOWN", unknown},
    {"ROW_MAJOR", row_major},
    {"64KB_UNDEFINED_SWIZZLE", undefined_swizzle},
    {"64KB_STANDARD_SWIZZLE", standard_swizzle},
};
}  // namespace layout

namespace flag {
inline constexpr u32 render_target = 0x1, depth_stencil = 0x2, unordered_access = 0x4,
                     deny_shader_resource = 0x8, cross_adapter = 0x10, simultaneous_access = 0x20,
                     decode_reference_only = 0x40, encode_reference_only = 0x80,
                     acceleration_structure = 0x100, tight_alignment = 0x400;
inline constexpr u32 all = 0x5FF;
inline constexpr Named names[] = {
    {"NONE", 0},
    {"ALLOW_RENDER_TARGET", render_target},
    {"ALLOW_DEPTH_STENCIL", depth_stencil},
    {"ALLOW_UNORDERED_ACCESS", unordered_access},
    {"DENY_SHADER_RESOURCE", deny_shader_resource},
    {"ALLOW_CROSS_ADAPTER", cross_adapter},
    {"ALLOW_SIMULTANEOUS_ACCESS", simultaneous_access},
    {"VIDEO_DECODE_REFERENCE_ONLY", decode_reference_only},
    {"VIDEO_ENCODE_REFERENCE_ONLY", encode_reference_only},
    {"RAYTRACING_ACCELERATION_STRUCTURE", acceleration_structure},
    {"USE_TIGHT_ALIGNMENT", tight_alignment},
};
}  // namespace flag

namespace heap_flag {
inline constexpr u32 shared = 0x1, deny_buffers = 0x4, allow_display = 0x8,
                     shared_cross_adapter = 0x20, deny_targets = 0x40, deny_other_textures = 0x80,
                     write_watch = 0x200;
inline constexpr u32 all = 0x3FED;
inline constexpr Named names[] = {
    {"NONE", 0},
    {"SHARED", shared},
    {"DENY_BUFFERS", deny_buffers},
    {"ALLOW_DISPLAY", allow_display},
    {"SHARED_CROSS_ADAPTER", shared_cross_adapter},
    {"DENY_RT_DS_TEXTURES", deny_targets},
    {"DENY_NON_RT_DS_TEXTURES", deny_other_textures},
    {"HARDWARE_PROTECTED", 0x100},
    {"ALLOW_WRITE_WATCH", write_watch},
    {"ALLOW_SHADER_ATOMICS", 0x400},
    {"CREATE_NOT_RESIDENT", 0x800},
    {"CREATE_NOT_ZEROED", 0x1000},
    {"TOOLS_USE_MANUAL_WRITE_TRACKING", 0x2000},
    {"ALLOW_ALL_BUFFERS_AND_TEXTURES", 0},
    {"ALLOW_ONLY_BUFFERS", deny_targets | deny_other_textures},
    {"ALLOW_ONLY_NON_RT_DS_TEXTURES", deny_buffers | deny_targets},
    {"ALLOW_ONLY_RT_DS_TEXTURES", deny_buffers | deny_other_textures},
};
}  // namespace heap_flag

namespace heap_type {
inline constexpr u32 not_given = 0, default_heap = 1, upload = 2, readback = 3, gpu_upload = 5;
inline constexpr Named names[] = {
    {"DEFAULT", default_heap},  {"UPLOAD", upload}, {"READBACK", readback}, {"CUSTOM", 4},
    {"GPU_UPLOAD", gpu_upload},
};
}  // namespace heap_type

// The GPU models that estimate heap sizes and packed mips. These are not from d3d12.h.
namespace gpu {
inline constexpr u32 nvidia = 0, amd_rdna2 = 1, amd_rdna3 = 2, amd_rdna4 = 3, intel_xe_lp = 4,
                     intel_xe_hpg = 5;
inline constexpr Named names[] = {
    {"nvidia", nvidia},       {"amd-rdna2", amd_rdna2},     {"amd-rdna3", amd_rdna3},
    {"amd-rdna4", amd_rdna4}, {"intel-xe-lp", intel_xe_lp}, {"intel-xe-hpg", intel_xe_hpg},
};
}  // namespace gpu

namespace feature_level {
inline constexpr u32 v10_0 = 0xA000, v11_0 = 0xB000, v12_0 = 0xC000, v12_2 = 0xC200;
inline constexpr Named names[] = {
    {"10_0", v10_0}, {"10_1", 0xA100}, {"11_0", v11_0}, {"11_1", 0xB100},
    {"12_0", v12_0}, {"12_1", 0xC100}, {"12_2", v12_2},
};
}  // namespace feature_level

}  // namespace d3dfp
