// The pixel formats of legacy DDS headers. The mapping follows DirectXTex, with extra rows for
// formats that real tools write and DirectXTex refuses.
#pragma once

#include "readers/textures/containers.hpp"

namespace d3dfp::files {

struct FourCcFormat {
  u32 code;
  u8 format;
  Pixels pixels = Pixels::native;
};

inline constexpr u32 any_mask = 0xDEADDEAD;

struct MaskFormat {
  u32 flags;
  u32 bits;
  u32 masks[4];  // red, green, blue, alpha
  u8 format;
  Pixels pixels = Pixels::native;
  u32 stored_bits = bits;
};

// clang-format off
inline constexpr u8 bc3 = dxgi("BC3_UNORM"), rgba8 = dxgi("R8G8B8A8_UNORM"), rgb10a2 = dxgi("R10G10B10A2_UNORM");

inline constexpr FourCcFormat four_cc_formats[] = {
    {four_cc("DXT1"), dxgi("BC1_UNORM")},
    {four_cc("DXT2"), dxgi("BC2_UNORM")}, {four_cc("DXT3"), dxgi("BC2_UNORM")},
    {four_cc("DXT4"), bc3}, {four_cc("DXT5"), bc3},
    // These have permuted channels, which are left as stored.
    {four_cc("RXGB"), bc3}, {four_cc("A2D5"), bc3}, {four_cc("xGBR"), bc3}, {four_cc("RxBG"), bc3},
    {four_cc("RBxG"), bc3}, {four_cc("xRBG"), bc3}, {four_cc("RGxB"), bc3}, {four_cc("xGxR"), bc3},
    {four_cc("GXRB"), bc3}, {four_cc("GRXB"), bc3}, {four_cc("BRGX"), bc3},
    {four_cc("ATI1"), dxgi("BC4_UNORM")}, {four_cc("BC4U"), dxgi("BC4_UNORM")}, {four_cc("BC4S"), dxgi("BC4_SNORM")},
    {four_cc("ATI2"), dxgi("BC5_UNORM")}, {four_cc("BC5U"), dxgi("BC5_UNORM")}, {four_cc("BC5S"), dxgi("BC5_SNORM")},
    {four_cc("A2XY"), dxgi("BC5_UNORM")}, {four_cc("BC6H"), dxgi("BC6H_UF16")},
    {four_cc("BC7L"), dxgi("BC7_UNORM")}, {four_cc("BC7\0"), dxgi("BC7_UNORM")},
    {four_cc("RGBG"), dxgi("R8G8_B8G8_UNORM")}, {four_cc("GRGB"), dxgi("G8R8_G8B8_UNORM")},
    {four_cc("YUY2"), dxgi("YUY2")}, {four_cc("UYVY"), dxgi("YUY2"), Pixels::converted},
    // D3DFORMAT numbers.
    {36, dxgi("R16G16B16A16_UNORM")}, {110, dxgi("R16G16B16A16_SNORM")},
    {111, dxgi("R16_FLOAT")}, {112, dxgi("R16G16_FLOAT")}, {113, dxgi("R16G16B16A16_FLOAT")},
    {114, dxgi("R32_FLOAT")}, {115, dxgi("R32G32_FLOAT")}, {116, dxgi("R32G32B32A32_FLOAT")},
    // Written by gli.
    {23, dxgi("B5G6R5_UNORM")}, {25, dxgi("B5G5R5A1_UNORM")}, {26, dxgi("B4G4R4A4_UNORM")},
};

inline constexpr MaskFormat mask_formats[] = {
    {0x41,    32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000},        dxgi("B8G8R8A8_UNORM")},
    {0x40,    32, {0xFF0000, 0xFF00, 0xFF, any_mask},          dxgi("B8G8R8X8_UNORM")},
    {0x41,    32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000},        rgba8},
    {0x40,    32, {0xFF, 0xFF00, 0xFF0000, any_mask},          rgba8, Pixels::converted},
    {0x40,    32, {0xFFFF, 0xFFFF0000, 0, any_mask},           dxgi("R16G16_UNORM")},
    {0x40,    32, {0xFFFFFFFF, 0, 0, any_mask},                dxgi("R32_FLOAT")},
    // D3DX wrote these two with red and blue exchanged, and DirectXTex reads them so.
    {0x41,    32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000},    rgb10a2},
    {0x41,    32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000},    rgb10a2, Pixels::converted},
    {0x40,    24, {0xFF0000, 0xFF00, 0xFF, any_mask},          rgba8, Pixels::converted},
    {0x40,    16, {0xF800, 0x7E0, 0x1F, any_mask},             dxgi("B5G6R5_UNORM")},
    {0x41,    16, {0x7C00, 0x3E0, 0x1F, 0x8000},               dxgi("B5G5R5A1_UNORM")},
    {0x40,    16, {0x7C00, 0x3E0, 0x1F, any_mask},             dxgi("B5G5R5A1_UNORM"), Pixels::converted},
    {0x41,    16, {0xF00, 0xF0, 0xF, 0xF000},                  dxgi("B4G4R4A4_UNORM")},
    {0x40,    16, {0xF00, 0xF0, 0xF, any_mask},                dxgi("B4G4R4A4_UNORM"), Pixels::converted},
    {0x41,    16, {0xE0, 0x1C, 0x3, 0xFF00},                   rgba8, Pixels::converted},
    {0x40,     8, {0xE0, 0x1C, 0x3, any_mask},                 dxgi("B5G6R5_UNORM"), Pixels::converted},
    {0x20000,  8, {any_mask, any_mask, any_mask, any_mask},    dxgi("R8_UNORM")},
    {0x20000, 16, {0xFFFF, any_mask, any_mask, any_mask},      dxgi("R16_UNORM")},
    {0x20001, 16, {0xFF, any_mask, any_mask, 0xFF00},          dxgi("R8G8_UNORM")},
    {0x20001,  8, {0xFF, any_mask, any_mask, 0xFF00},          dxgi("R8G8_UNORM"), Pixels::native, 16},
    {0x20001,  8, {0xF, any_mask, any_mask, 0xF0},             dxgi("B4G4R4A4_UNORM"), Pixels::converted},
    {0x40,     8, {0xFF, 0, 0, any_mask},                      dxgi("R8_UNORM")},
    {0x40,    16, {0xFFFF, 0, 0, any_mask},                    dxgi("R16_UNORM")},
    {0x41,    16, {0xFF, 0, 0, 0xFF00},                        dxgi("R8G8_UNORM")},
    {0x2,      8, {any_mask, any_mask, any_mask, 0xFF},        dxgi("A8_UNORM")},
    {0x20,     8, {any_mask, any_mask, any_mask, any_mask},    rgba8, Pixels::converted},
    {0x21,    16, {any_mask, any_mask, any_mask, any_mask},    rgba8, Pixels::converted},
    {0x80000, 16, {0xFF, any_mask, any_mask, any_mask},        dxgi("R8G8_SNORM")},
    {0x80000, 32, {0xFF, any_mask, any_mask, any_mask},        dxgi("R8G8B8A8_SNORM")},
    {0x80000, 32, {0xFFFF, any_mask, any_mask, any_mask},      dxgi("R16G16_SNORM")},
    {0x80001, 32, {0x3FF00000, any_mask, any_mask, 0xC0000000}, rgb10a2, Pixels::converted},
    {0x40000, 16, {0x1F, 0x3E0, 0xFC00, any_mask},             rgba8, Pixels::converted},
    {0x40000, 32, {0xFF, 0xFF00, 0xFF0000, any_mask},          rgba8, Pixels::converted},
    // Written by GIMP and NVTT 3.
    {0x40,    24, {0xFF, 0xFF00, 0xFF0000, any_mask},          rgba8, Pixels::converted},
    {0x20040,  8, {0xFF, any_mask, any_mask, any_mask},        dxgi("R8_UNORM")},
    // Alpha alone, from writers that leave the bit count at 0.
    {0x2,      0, {any_mask, any_mask, any_mask, any_mask},    dxgi("A8_UNORM"), Pixels::native, 8},
};

// The DXGI numbers that only Xbox has. Each maps to a Windows format with the same bits per texel.
inline constexpr FourCcFormat xbox_formats[] = {
    {116, rgb10a2, Pixels::converted}, {117, rgb10a2, Pixels::converted},  // 10:10:10:2 floats
    {189, rgb10a2, Pixels::converted},                                     // 10:10:10:2 SNORM
    {190, dxgi("R8_UNORM"), Pixels::converted},                            // R4G4
};
// clang-format on

}  // namespace d3dfp::files
