// VkFormat numbers. The mapping is the Khronos table's, plus BC1_RGB, which their own transcoder
// writes.
#pragma once

#include "readers/textures/containers.hpp"

namespace d3dfp::files {

struct VulkanFormat {
  u32 number;
  u8 format;
  u32 stored_bits = 0;  // set only if the file's texels need converting to the DXGI format
};

// Vulkan names a packed format from its high bits and DXGI from its low bits, so Vulkan's R5G6B5 is
// DXGI's B5G6R5.
// clang-format off
inline constexpr VulkanFormat vulkan_formats[] = {
    {4, dxgi("B5G6R5_UNORM")},              {8, dxgi("B5G5R5A1_UNORM")},
    {9, dxgi("R8_UNORM")},                  {10, dxgi("R8_SNORM")},
    {13, dxgi("R8_UINT")},                  {14, dxgi("R8_SINT")},
    {16, dxgi("R8G8_UNORM")},               {17, dxgi("R8G8_SNORM")},
    {20, dxgi("R8G8_UINT")},                {21, dxgi("R8G8_SINT")},
    {37, dxgi("R8G8B8A8_UNORM")},           {38, dxgi("R8G8B8A8_SNORM")},
    {41, dxgi("R8G8B8A8_UINT")},            {42, dxgi("R8G8B8A8_SINT")},
    {43, dxgi("R8G8B8A8_UNORM_SRGB")},      {44, dxgi("B8G8R8A8_UNORM")},
    {50, dxgi("B8G8R8A8_UNORM_SRGB")},      {51, dxgi("R8G8B8A8_UNORM")},
    {52, dxgi("R8G8B8A8_SNORM")},           {55, dxgi("R8G8B8A8_UINT")},
    {56, dxgi("R8G8B8A8_SINT")},            {57, dxgi("R8G8B8A8_UNORM_SRGB")},
    {64, dxgi("R10G10B10A2_UNORM")},        {68, dxgi("R10G10B10A2_UINT")},
    {70, dxgi("R16_UNORM")},                {71, dxgi("R16_SNORM")},
    {74, dxgi("R16_UINT")},                 {75, dxgi("R16_SINT")},
    {76, dxgi("R16_FLOAT")},                {77, dxgi("R16G16_UNORM")},
    {78, dxgi("R16G16_SNORM")},             {81, dxgi("R16G16_UINT")},
    {82, dxgi("R16G16_SINT")},              {83, dxgi("R16G16_FLOAT")},
    {91, dxgi("R16G16B16A16_UNORM")},       {92, dxgi("R16G16B16A16_SNORM")},
    {95, dxgi("R16G16B16A16_UINT")},        {96, dxgi("R16G16B16A16_SINT")},
    {97, dxgi("R16G16B16A16_FLOAT")},       {98, dxgi("R32_UINT")},
    {99, dxgi("R32_SINT")},                 {100, dxgi("R32_FLOAT")},
    {101, dxgi("R32G32_UINT")},             {102, dxgi("R32G32_SINT")},
    {103, dxgi("R32G32_FLOAT")},            {104, dxgi("R32G32B32_UINT")},
    {105, dxgi("R32G32B32_SINT")},          {106, dxgi("R32G32B32_FLOAT")},
    {107, dxgi("R32G32B32A32_UINT")},       {108, dxgi("R32G32B32A32_SINT")},
    {109, dxgi("R32G32B32A32_FLOAT")},      {122, dxgi("R11G11B10_FLOAT")},
    {123, dxgi("R9G9B9E5_SHAREDEXP")},      {124, dxgi("D16_UNORM")},
    {126, dxgi("D32_FLOAT")},               {130, dxgi("D32_FLOAT_S8X24_UINT")},
    {131, dxgi("BC1_UNORM")},               {132, dxgi("BC1_UNORM_SRGB")},
    {133, dxgi("BC1_UNORM")},               {134, dxgi("BC1_UNORM_SRGB")},
    {135, dxgi("BC2_UNORM")},               {136, dxgi("BC2_UNORM_SRGB")},
    {137, dxgi("BC3_UNORM")},               {138, dxgi("BC3_UNORM_SRGB")},
    {139, dxgi("BC4_UNORM")},               {140, dxgi("BC4_SNORM")},
    {141, dxgi("BC5_UNORM")},               {142, dxgi("BC5_SNORM")},
    {143, dxgi("BC6H_UF16")},               {144, dxgi("BC6H_SF16")},
    {145, dxgi("BC7_UNORM")},               {146, dxgi("BC7_UNORM_SRGB")},
    {1000340000, dxgi("B4G4R4A4_UNORM")},   {1000470001, dxgi("A8_UNORM")},
    {2, dxgi("A4B4G4R4_UNORM")},
    // Vulkan keeps the stencil in the low byte, and DXGI in the high one.
    {129, dxgi("D24_UNORM_S8_UINT"), 32},
    // R8G8B8 and B8G8R8, which gain an alpha channel.
    {23, dxgi("R8G8B8A8_UNORM"), 24},       {30, dxgi("R8G8B8A8_UNORM"), 24},
    {24, dxgi("R8G8B8A8_SNORM"), 24},       {31, dxgi("R8G8B8A8_SNORM"), 24},
    {27, dxgi("R8G8B8A8_UINT"), 24},        {34, dxgi("R8G8B8A8_UINT"), 24},
    {28, dxgi("R8G8B8A8_SINT"), 24},        {35, dxgi("R8G8B8A8_SINT"), 24},
    {29, dxgi("R8G8B8A8_UNORM_SRGB"), 24},  {36, dxgi("R8G8B8A8_UNORM_SRGB"), 24},
    // So does R16G16B16.
    {84, dxgi("R16G16B16A16_UNORM"), 48},   {85, dxgi("R16G16B16A16_SNORM"), 48},
    {88, dxgi("R16G16B16A16_UINT"), 48},    {89, dxgi("R16G16B16A16_SINT"), 48},
    {90, dxgi("R16G16B16A16_FLOAT"), 48},
};
// clang-format on

// Names for common formats that have no DXGI equivalent, so that a message can say what it found.
struct VulkanFamily {
  u32 first;
  u32 last;
  const char* name;
};

inline constexpr VulkanFamily unmapped_vulkan_families[] = {
    {3, 7, "a 16-bit channel order"},
    {15, 15, "R8_SRGB"},
    {22, 22, "R8G8_SRGB"},
    {58, 63, "A2R10G10B10"},
    {110, 121, "64-bit channels"},
    {125, 128, "a depth-stencil layout"},
    {147, 152, "ETC2"},
    {153, 156, "ETC2 EAC"},
    {157, 184, "ASTC"},
    {1000054000, 1000054007, "PVRTC"},
    {1000066000, 1000066013, "ASTC HDR"},
    {1000156000, 1000156033, "YCbCr"},
    {1000288000, 1000288029, "3D ASTC"},
};

}  // namespace d3dfp::files
