// The DXGI formats, one per row. Sizes come from Microsoft's DirectX-Headers. Support comes from
// the format tables for feature levels 11_0 to 12_1, merged over each typeless family.
#pragma once

#include <array>
#include <cstdlib>

#include "d3d12/format.hpp"

namespace d3dfp {

inline constexpr u8 format_unknown = 0;

namespace planes {
inline constexpr u8 r16g16 = 33, r32 = 39, r8g8 = 48, r16 = 53, r8 = 60;  // all TYPELESS
// clang-format off
//                                    count, {format, bytes, width, height and span shifts}...
inline constexpr Planes depth_stencil = {2, {r32, 4, 0, 0, 0}, {r8,     1, 0, 0, 0}};
inline constexpr Planes nv12          = {2, {r8,  1, 0, 0, 0}, {r8g8,   2, 1, 1, 0}};
inline constexpr Planes p016          = {2, {r16, 2, 0, 0, 0}, {r16g16, 4, 1, 1, 0}};
inline constexpr Planes nv11          = {2, {r8,  1, 0, 0, 0}, {r8g8,   2, 2, 0, 1}};
inline constexpr Planes p208          = {2, {r8,  1, 0, 0, 0}, {r8g8,   2, 1, 0, 0}};
inline constexpr Planes v208          = {3, {r8,  1, 0, 0, 0}, {r8,     1, 0, 1, 0}};
inline constexpr Planes v408          = {3, {r8,  1, 0, 0, 0}, {r8,     1, 0, 0, 0}};
// clang-format on
}  // namespace planes

namespace trait {
// clang-format off
inline constexpr Format format_rows[] = {
    // value, name,                                bits, unit, support, other traits, planes
    {  0, "UNKNOWN",                                   0, 1, 1, "t"},
    {  1, "R32G32B32A32_TYPELESS",                   128, 1, 1, "123 m R U S t"},
    {  2, "R32G32B32A32_FLOAT",                      128, 1, 1, "123 m R U S t"},
    {  3, "R32G32B32A32_UINT",                       128, 1, 1, "123 m R U S t"},
    {  4, "R32G32B32A32_SINT",                       128, 1, 1, "123 m R U S t"},
    {  5, "R32G32B32_TYPELESS",                       96, 1, 1, "123 m R? S?"},
    {  6, "R32G32B32_FLOAT",                          96, 1, 1, "123 m R? S?"},
    {  7, "R32G32B32_UINT",                           96, 1, 1, "123 m R? S?"},
    {  8, "R32G32B32_SINT",                           96, 1, 1, "123 m R? S?"},
    {  9, "R16G16B16A16_TYPELESS",                    64, 1, 1, "123 m R U S t"},
    { 10, "R16G16B16A16_FLOAT",                       64, 1, 1, "123 m R U S t", scan_out},
    { 11, "R16G16B16A16_UNORM",                       64, 1, 1, "123 m R U S t"},
    { 12, "R16G16B16A16_UINT",                        64, 1, 1, "123 m R U S t"},
    { 13, "R16G16B16A16_SNORM",                       64, 1, 1, "123 m R U S t"},
    { 14, "R16G16B16A16_SINT",                        64, 1, 1, "123 m R U S t"},
    { 15, "R32G32_TYPELESS",                          64, 1, 1, "123 m R U S t"},
    { 16, "R32G32_FLOAT",                             64, 1, 1, "123 m R U S t"},
    { 17, "R32G32_UINT",                              64, 1, 1, "123 m R U S t"},
    { 18, "R32G32_SINT",                              64, 1, 1, "123 m R U S t"},
    { 19, "R32G8X24_TYPELESS",                        64, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 20, "D32_FLOAT_S8X24_UINT",                     64, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 21, "R32_FLOAT_X8X24_TYPELESS",                 64, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 22, "X32_TYPELESS_G8X24_UINT",                  64, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 23, "R10G10B10A2_TYPELESS",                     32, 1, 1, "123 m R U S t"},
    { 24, "R10G10B10A2_UNORM",                        32, 1, 1, "123 m R U S t", scan_out},
    { 25, "R10G10B10A2_UINT",                         32, 1, 1, "123 m R U S t"},
    { 26, "R11G11B10_FLOAT",                          32, 1, 1, "123 m R U S t"},
    { 27, "R8G8B8A8_TYPELESS",                        32, 1, 1, "123 m R U S t"},
    { 28, "R8G8B8A8_UNORM",                           32, 1, 1, "123 m R U S t", scan_out},
    { 29, "R8G8B8A8_UNORM_SRGB",                      32, 1, 1, "123 m R U S t", scan_out},
    { 30, "R8G8B8A8_UINT",                            32, 1, 1, "123 m R U S t"},
    { 31, "R8G8B8A8_SNORM",                           32, 1, 1, "123 m R U S t"},
    { 32, "R8G8B8A8_SINT",                            32, 1, 1, "123 m R U S t"},
    { 33, "R16G16_TYPELESS",                          32, 1, 1, "123 m R U S t"},
    { 34, "R16G16_FLOAT",                             32, 1, 1, "123 m R U S t"},
    { 35, "R16G16_UNORM",                             32, 1, 1, "123 m R U S t"},
    { 36, "R16G16_UINT",                              32, 1, 1, "123 m R U S t"},
    { 37, "R16G16_SNORM",                             32, 1, 1, "123 m R U S t"},
    { 38, "R16G16_SINT",                              32, 1, 1, "123 m R U S t"},
    { 39, "R32_TYPELESS",                             32, 1, 1, "123 m R D U S t"},
    { 40, "D32_FLOAT",                                32, 1, 1, "12 m R D U S t"},
    { 41, "R32_FLOAT",                                32, 1, 1, "123 m R D U S t"},
    { 42, "R32_UINT",                                 32, 1, 1, "123 m R D U S t"},
    { 43, "R32_SINT",                                 32, 1, 1, "123 m R D U S t"},
    { 44, "R24G8_TYPELESS",                           32, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 45, "D24_UNORM_S8_UINT",                        32, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 46, "R24_UNORM_X8_TYPELESS",                    32, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 47, "X24_TYPELESS_G8_UINT",                     32, 1, 1, "12 m D S", 0, planes::depth_stencil},
    { 48, "R8G8_TYPELESS",                            16, 1, 1, "123 m R U S t"},
    { 49, "R8G8_UNORM",                               16, 1, 1, "123 m R U S t"},
    { 50, "R8G8_UINT",                                16, 1, 1, "123 m R U S t"},
    { 51, "R8G8_SNORM",                               16, 1, 1, "123 m R U S t"},
    { 52, "R8G8_SINT",                                16, 1, 1, "123 m R U S t"},
    { 53, "R16_TYPELESS",                             16, 1, 1, "123 m R D U S t"},
    { 54, "R16_FLOAT",                                16, 1, 1, "123 m R D U S t"},
    { 55, "D16_UNORM",                                16, 1, 1, "12 m R D U S t"},
    { 56, "R16_UNORM",                                16, 1, 1, "123 m R D U S t"},
    { 57, "R16_UINT",                                 16, 1, 1, "123 m R D U S t"},
    { 58, "R16_SNORM",                                16, 1, 1, "123 m R D U S t"},
    { 59, "R16_SINT",                                 16, 1, 1, "123 m R D U S t"},
    { 60, "R8_TYPELESS",                               8, 1, 1, "123 m R U S t"},
    { 61, "R8_UNORM",                                  8, 1, 1, "123 m R U S t"},
    { 62, "R8_UINT",                                   8, 1, 1, "123 m R U S t"},
    { 63, "R8_SNORM",                                  8, 1, 1, "123 m R U S t"},
    { 64, "R8_SINT",                                   8, 1, 1, "123 m R U S t"},
    { 65, "A8_UNORM",                                  8, 1, 1, "123 m R U S t"},
    { 66, "R1_UNORM",                                  1, 8, 1, ""},
    { 67, "R9G9B9E5_SHAREDEXP",                       32, 1, 1, "123 m R? U? S? t", scan_out | optional_scan_out},
    { 68, "R8G8_B8G8_UNORM",                          16, 2, 1, "123 m"},
    { 69, "G8R8_G8B8_UNORM",                          16, 2, 1, "123 m"},
    { 70, "BC1_TYPELESS",                             64, 4, 4, "23 m t", bc},
    { 71, "BC1_UNORM",                                64, 4, 4, "23 m t", bc},
    { 72, "BC1_UNORM_SRGB",                           64, 4, 4, "23 m t", bc},
    { 73, "BC2_TYPELESS",                            128, 4, 4, "23 m t", bc},
    { 74, "BC2_UNORM",                               128, 4, 4, "23 m t", bc},
    { 75, "BC2_UNORM_SRGB",                          128, 4, 4, "23 m t", bc},
    { 76, "BC3_TYPELESS",                            128, 4, 4, "23 m t", bc},
    { 77, "BC3_UNORM",                               128, 4, 4, "23 m t", bc},
    { 78, "BC3_UNORM_SRGB",                          128, 4, 4, "23 m t", bc},
    { 79, "BC4_TYPELESS",                             64, 4, 4, "23 m t", bc},
    { 80, "BC4_UNORM",                                64, 4, 4, "23 m t", bc},
    { 81, "BC4_SNORM",                                64, 4, 4, "23 m t", bc},
    { 82, "BC5_TYPELESS",                            128, 4, 4, "23 m t", bc},
    { 83, "BC5_UNORM",                               128, 4, 4, "23 m t", bc},
    { 84, "BC5_SNORM",                               128, 4, 4, "23 m t", bc},
    { 85, "B5G6R5_UNORM",                             16, 1, 1, "123 m R U? S t"},
    { 86, "B5G5R5A1_UNORM",                           16, 1, 1, "123 m R? U? S? t"},
    { 87, "B8G8R8A8_UNORM",                           32, 1, 1, "123 m R U? S t", scan_out},
    { 88, "B8G8R8X8_UNORM",                           32, 1, 1, "123 m R S t"},
    { 89, "R10G10B10_XR_BIAS_A2_UNORM",               32, 1, 1, "2 R U t", scan_out},
    { 90, "B8G8R8A8_TYPELESS",                        32, 1, 1, "123 m R U? S t"},
    { 91, "B8G8R8A8_UNORM_SRGB",                      32, 1, 1, "123 m R U? S t", scan_out},
    { 92, "B8G8R8X8_TYPELESS",                        32, 1, 1, "123 m R S t"},
    { 93, "B8G8R8X8_UNORM_SRGB",                      32, 1, 1, "123 m R S t"},
    { 94, "BC6H_TYPELESS",                           128, 4, 4, "23 m t", bc | needs_11_0},
    { 95, "BC6H_UF16",                               128, 4, 4, "23 m t", bc | needs_11_0},
    { 96, "BC6H_SF16",                               128, 4, 4, "23 m t", bc | needs_11_0},
    { 97, "BC7_TYPELESS",                            128, 4, 4, "23 m t", bc | needs_11_0},
    { 98, "BC7_UNORM",                               128, 4, 4, "23 m t", bc | needs_11_0},
    { 99, "BC7_UNORM_SRGB",                          128, 4, 4, "23 m t", bc | needs_11_0},
    {100, "AYUV",                                     32, 1, 1, "2 m R U", video | optional},
    {101, "Y410",                                     32, 1, 1, "2 U", video | optional},
    {102, "Y416",                                     64, 1, 1, "2 m U", video | optional},
    {103, "NV12",                                      8, 2, 2, "2 R U", video, planes::nv12},
    {104, "P010",                                     16, 2, 2, "2 R U", video | optional, planes::p016},
    {105, "P016",                                     16, 2, 2, "2 R U", video | optional, planes::p016},
    {106, "420_OPAQUE",                                8, 2, 2, "2", video | opaque},
    {107, "YUY2",                                     16, 2, 1, "2 U", video},
    {108, "Y210",                                     32, 2, 1, "2 U", video | optional},
    {109, "Y216",                                     32, 2, 1, "2 U", video | optional},
    {110, "NV11",                                      8, 4, 1, "2 R U", video | optional, planes::nv11},
    {111, "AI44",                                      8, 1, 1, "2", video | optional},
    {112, "IA44",                                      8, 1, 1, "2", video | optional},
    {113, "P8",                                        8, 1, 1, "2", video | optional},
    {114, "A8P8",                                     16, 1, 1, "2", video | optional},
    {115, "B4G4R4A4_UNORM",                           16, 1, 1, "123 m R? U? S? t"},
    {130, "P208",                                      8, 2, 1, "2", video | optional, planes::p208},
    {131, "V208",                                      8, 1, 2, "2", video | optional, planes::v208},
    {132, "V408",                                      8, 1, 1, "2", video | optional, planes::v408},
    {189, "SAMPLER_FEEDBACK_MIN_MIP_OPAQUE",           8, 1, 1, "2 m U", feedback},
    {190, "SAMPLER_FEEDBACK_MIP_REGION_USED_OPAQUE",   8, 1, 1, "2 m U", feedback},
    {191, "A4B4G4R4_UNORM",                           16, 1, 1, "123 m R? U? S? t", optional},
};
// clang-format on
}  // namespace trait

// Indexed by DXGI number. The last entry is an invalid format, which stands for every larger
// number.
inline constexpr auto formats = [] {
  std::array<Format, 193> by_value{};
  for (const Format& row : trait::format_rows) {
    by_value[row.value] = row;
  }
  return by_value;
}();

D3DFP_INLINE constexpr size_t format_index(u32 value) {
  constexpr u32 last = formats.size() - 1;
  return value < last ? value : last;
}

constexpr const Format& format_of(u32 value) { return formats[format_index(value)]; }

// A format's number from its name, for use in other tables. A misspelt name is a compile error.
consteval u8 dxgi(std::string_view name) {
  for (const Format& format : trait::format_rows) {
    if (name == format.name) {
      return format.value;
    }
  }
  std::abort();
}

constexpr u32 four_cc(const char (&text)[5]) {
  return u32{static_cast<u8>(text[0])} | (u32{static_cast<u8>(text[1])} << 8U) |
         (u32{static_cast<u8>(text[2])} << 16U) | (u32{static_cast<u8>(text[3])} << 24U);
}

}  // namespace d3dfp
