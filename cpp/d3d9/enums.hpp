// The enums of d3d9types.h and d3d9.h, and ours for kinds of surface and of event.
#pragma once

#include "common/integers.hpp"

namespace d3dfp::d3d9 {

// D3DRESOURCETYPE, except that SURFACE is split into four types by how the surface was created.
namespace type {
inline constexpr u32 texture = 3, volume_texture = 4, cube_texture = 5, vertex_buffer = 6,
                     index_buffer = 7, offscreen_plain = 8, render_target = 9, depth_stencil = 10,
                     back_buffer = 11;
inline constexpr Named names[] = {
    {"TEXTURE", texture},
    {"VOLUMETEXTURE", volume_texture},
    {"CUBETEXTURE", cube_texture},
    {"VERTEXBUFFER", vertex_buffer},
    {"INDEXBUFFER", index_buffer},
    {"OFFSCREEN_PLAIN", offscreen_plain},
    {"RENDER_TARGET", render_target},
    {"DEPTH_STENCIL", depth_stencil},
    {"BACK_BUFFER", back_buffer},
};
}  // namespace type

namespace pool {
inline constexpr u32 video = 0, managed = 1, system = 2, scratch = 3;
inline constexpr Named names[] = {
    {"DEFAULT", video}, {"MANAGED", managed}, {"SYSTEMMEM", system}, {"SCRATCH", scratch}};
}  // namespace pool

namespace usage {
inline constexpr u32 render_target = 0x1, depth_stencil = 0x2, write_only = 0x8, dynamic = 0x200,
                     auto_mips = 0x400;
inline constexpr Named names[] = {
    {"NONE", 0},
    {"RENDERTARGET", render_target},
    {"DEPTHSTENCIL", depth_stencil},
    {"WRITEONLY", write_only},
    {"SOFTWAREPROCESSING", 0x10},
    {"DONOTCLIP", 0x20},
    {"POINTS", 0x40},
    {"RTPATCHES", 0x80},
    {"NPATCHES", 0x100},
    {"DYNAMIC", dynamic},
    {"AUTOGENMIPMAP", auto_mips},
    {"RESTRICTED_CONTENT", 0x800},
    {"RESTRICT_SHARED_RESOURCE_DRIVER", 0x1000},
    {"RESTRICT_SHARED_RESOURCE", 0x2000},
    {"DMAP", 0x4000},
    {"NONSECURE", 0x800000},
    {"TEXTAPI", 0x10000000},
};
}  // namespace usage

namespace lock_flag {
inline constexpr u32 read_only = 0x10, no_system_lock = 0x800, no_overwrite = 0x1000,
                     discard = 0x2000, do_not_wait = 0x4000, no_dirty_update = 0x8000;
inline constexpr u32 all = 0xF810;
inline constexpr Named names[] = {
    {"NONE", 0},
    {"READONLY", read_only},
    {"NOSYSLOCK", no_system_lock},
    {"NOOVERWRITE", no_overwrite},
    {"DISCARD", discard},
    {"DONOTWAIT", do_not_wait},
    {"NO_DIRTY_UPDATE", no_dirty_update},
};
}  // namespace lock_flag

namespace hresult {
inline constexpr u32 ok = 0, invalid_call = 0x8876086C, was_still_drawing = 0x8876021C,
                     invalid_argument = 0x80070057;
inline constexpr Named names[] = {
    {"D3D_OK", ok},
    {"D3DERR_INVALIDCALL", invalid_call},
    {"D3DERR_WASSTILLDRAWING", was_still_drawing},
    {"D3DERR_DEVICELOST", 0x88760868},
    {"D3DERR_NOTAVAILABLE", 0x8876086A},
    {"E_INVALIDARG", invalid_argument},
};
}  // namespace hresult

inline constexpr Named face_names[] = {{"POSITIVE_X", 0}, {"NEGATIVE_X", 1}, {"POSITIVE_Y", 2},
                                       {"NEGATIVE_Y", 3}, {"POSITIVE_Z", 4}, {"NEGATIVE_Z", 5}};

// D3DMULTISAMPLE_TYPE. From 2 to 16 it is the number of samples.
inline constexpr u32 no_multisample = 0, nonmaskable = 1, max_multisample = 16;
inline constexpr Named multisample_names[] = {
    {"NONE", 0},        {"NONMASKABLE", 1}, {"2_SAMPLES", 2},   {"3_SAMPLES", 3},
    {"4_SAMPLES", 4},   {"5_SAMPLES", 5},   {"6_SAMPLES", 6},   {"7_SAMPLES", 7},
    {"8_SAMPLES", 8},   {"9_SAMPLES", 9},   {"10_SAMPLES", 10}, {"11_SAMPLES", 11},
    {"12_SAMPLES", 12}, {"13_SAMPLES", 13}, {"14_SAMPLES", 14}, {"15_SAMPLES", 15},
    {"16_SAMPLES", 16}};

namespace event {
inline constexpr u32 create = 1, lock = 2, unlock = 3, draw = 4, dirty = 5, update = 6, present = 7,
                     release = 8, read_back = 9, wait = 10, evict = 11;
inline constexpr Named names[] = {
    {"CREATE", create},       {"LOCK", lock},     {"UNLOCK", unlock},   {"DRAW", draw},
    {"DIRTY", dirty},         {"UPDATE", update}, {"PRESENT", present}, {"RELEASE", release},
    {"READ_BACK", read_back}, {"WAIT", wait},     {"EVICT", evict},
};
}  // namespace event

}  // namespace d3dfp::d3d9
