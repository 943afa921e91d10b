// The Direct3D 9 formats, a row each. The DXGI equivalents are those of Microsoft's legacy format
// table and of D3D9On12; the conversions are inferred.
#pragma once

#include <array>
#include <cstdlib>

#include "d3d12/formats.hpp"

namespace d3dfp::d3d9 {

namespace kind {
inline constexpr u32 converted = 1U << 0U;  // the bytes must be rewritten for Direct3D 12
inline constexpr u32 depth = 1U << 1U, lockable = 1U << 2U, dxt = 1U << 3U, vendor = 1U << 4U,
                     planar = 1U << 5U, buffer = 1U << 6U;
inline constexpr u32 ati = 1U << 7U;      // locks as if each texel were a byte
inline constexpr u32 unsized = 1U << 8U;  // its size is not known
}  // namespace kind

struct Format {
  const char* name;
  u32 value;
  u8 block_bytes;
  u8 dxgi_format;                // for an index format, the view's; UNKNOWN if there is none
  const char* swizzle = "rgba";  // what a view must feed to red, green, blue and alpha
  u32 kinds = 0;
  u8 block_width = 1;
  u8 block_height = 1;

  [[nodiscard]] constexpr bool is(u32 any_kind) const { return (kinds & any_kind) != 0; }
  [[nodiscard]] constexpr bool has_blocks() const { return block_width > 1; }
};

namespace kind {
// clang-format off
inline constexpr Format format_rows[] = {
    // name,                 value,         bytes, DXGI format, swizzle, kinds, block
    {"UNKNOWN",              0,                0, dxgi("UNKNOWN")},
    {"R8G8B8",               20,               3, dxgi("B8G8R8X8_UNORM"), "rgba", converted},
    {"A8R8G8B8",             21,               4, dxgi("B8G8R8A8_UNORM")},
    {"X8R8G8B8",             22,               4, dxgi("B8G8R8X8_UNORM")},
    {"R5G6B5",               23,               2, dxgi("B5G6R5_UNORM")},
    {"X1R5G5B5",             24,               2, dxgi("B5G5R5A1_UNORM"), "rgb1"},
    {"A1R5G5B5",             25,               2, dxgi("B5G5R5A1_UNORM")},
    {"A4R4G4B4",             26,               2, dxgi("B4G4R4A4_UNORM")},
    {"R3G3B2",               27,               1, dxgi("B8G8R8X8_UNORM"), "rgba", converted},
    {"A8",                   28,               1, dxgi("A8_UNORM")},
    {"A8R3G3B2",             29,               2, dxgi("B8G8R8A8_UNORM"), "rgba", converted},
    {"X4R4G4B4",             30,               2, dxgi("B4G4R4A4_UNORM"), "rgb1"},
    {"A2B10G10R10",          31,               4, dxgi("R10G10B10A2_UNORM")},
    {"A8B8G8R8",             32,               4, dxgi("R8G8B8A8_UNORM")},
    {"X8B8G8R8",             33,               4, dxgi("R8G8B8A8_UNORM"), "rgb1"},
    {"G16R16",               34,               4, dxgi("R16G16_UNORM"), "rg11"},
    {"A2R10G10B10",          35,               4, dxgi("R10G10B10A2_UNORM"), "bgra"},
    {"A16B16G16R16",         36,               8, dxgi("R16G16B16A16_UNORM")},
    {"A8P8",                 40,               2, dxgi("B8G8R8A8_UNORM"), "rgba", converted},
    {"P8",                   41,               1, dxgi("B8G8R8A8_UNORM"), "rgba", converted},
    {"L8",                   50,               1, dxgi("R8_UNORM"), "rrr1"},
    {"A8L8",                 51,               2, dxgi("R8G8_UNORM"), "rrrg"},
    {"A4L4",                 52,               1, dxgi("R8G8_UNORM"), "rrrg", converted},
    {"V8U8",                 60,               2, dxgi("R8G8_SNORM"), "rg11"},
    {"L6V5U5",               61,               2, dxgi("R16G16B16A16_SNORM"), "rgba", converted},
    {"X8L8V8U8",             62,               4, dxgi("R16G16B16A16_SNORM"), "rgba", converted},
    {"Q8W8V8U8",             63,               4, dxgi("R8G8B8A8_SNORM")},
    {"V16U16",               64,               4, dxgi("R16G16_SNORM"), "rg11"},
    {"A2W10V10U10",          67,               4, dxgi("R16G16B16A16_SNORM"), "rgba", converted},
    {"D16_LOCKABLE",         70,               2, dxgi("D16_UNORM"), "rgba", depth | lockable},
    {"D32",                  71,               4, dxgi("D32_FLOAT"), "rgba", depth | converted},
    {"D15S1",                73,               2, dxgi("D24_UNORM_S8_UINT"), "rgba", depth | converted},
    {"D24S8",                75,               4, dxgi("D24_UNORM_S8_UINT"), "rgba", depth},
    {"D24X8",                77,               4, dxgi("D24_UNORM_S8_UINT"), "rgba", depth},
    {"D24X4S4",              79,               4, dxgi("D24_UNORM_S8_UINT"), "rgba", depth | converted},
    {"D16",                  80,               2, dxgi("D16_UNORM"), "rgba", depth},
    {"L16",                  81,               2, dxgi("R16_UNORM"), "rrr1"},
    {"D32F_LOCKABLE",        82,               4, dxgi("D32_FLOAT"), "rgba", depth | lockable},
    {"D24FS8",               83,               4, dxgi("D24_UNORM_S8_UINT"), "rgba", depth},
    {"D32_LOCKABLE",         84,               4, dxgi("D32_FLOAT"), "rgba", depth | lockable | converted},
    {"S8_LOCKABLE",          85,               1, dxgi("D24_UNORM_S8_UINT"), "rgba", depth | lockable | converted},
    {"VERTEXDATA",           100,              1, dxgi("UNKNOWN"), "rgba", buffer},
    {"INDEX16",              101,              2, dxgi("R16_UINT"), "rgba", buffer},
    {"INDEX32",              102,              4, dxgi("R32_UINT"), "rgba", buffer},
    {"Q16W16V16U16",         110,              8, dxgi("R16G16B16A16_SNORM")},
    {"R16F",                 111,              2, dxgi("R16_FLOAT"), "r111"},
    {"G16R16F",              112,              4, dxgi("R16G16_FLOAT"), "rg11"},
    {"A16B16G16R16F",        113,              8, dxgi("R16G16B16A16_FLOAT")},
    {"R32F",                 114,              4, dxgi("R32_FLOAT"), "r111"},
    {"G32R32F",              115,              8, dxgi("R32G32_FLOAT"), "rg11"},
    {"A32B32G32R32F",        116,             16, dxgi("R32G32B32A32_FLOAT")},
    {"CxV8U8",               117,              2, dxgi("R16G16B16A16_SNORM"), "rgba", converted},
    {"A1",                   118,              1, dxgi("UNKNOWN"), "rgba", 0, 8, 1},
    {"A2B10G10R10_XR_BIAS",  119,              4, dxgi("R10G10B10_XR_BIAS_A2_UNORM")},
    {"BINARYBUFFER",         199,              1, dxgi("UNKNOWN")},
    {"DXT1",                 four_cc("DXT1"),  8, dxgi("BC1_UNORM"), "rgba", dxt, 4, 4},
    {"DXT2",                 four_cc("DXT2"), 16, dxgi("BC2_UNORM"), "rgba", dxt, 4, 4},
    {"DXT3",                 four_cc("DXT3"), 16, dxgi("BC2_UNORM"), "rgba", dxt, 4, 4},
    {"DXT4",                 four_cc("DXT4"), 16, dxgi("BC3_UNORM"), "rgba", dxt, 4, 4},
    {"DXT5",                 four_cc("DXT5"), 16, dxgi("BC3_UNORM"), "rgba", dxt, 4, 4},
    {"R8G8_B8G8",            four_cc("RGBG"),  4, dxgi("G8R8_G8B8_UNORM"), "rgba", 0, 2, 1},
    {"G8R8_G8B8",            four_cc("GRGB"),  4, dxgi("R8G8_B8G8_UNORM"), "rgba", 0, 2, 1},
    {"YUY2",                 four_cc("YUY2"),  4, dxgi("YUY2"), "rgba", 0, 2, 1},
    {"UYVY",                 four_cc("UYVY"),  4, dxgi("YUY2"), "rgba", converted, 2, 1},
    {"MULTI2_ARGB8",         four_cc("MET1"),  0, dxgi("UNKNOWN"), "rgba", unsized},
    {"ATI1",                 four_cc("ATI1"),  8, dxgi("BC4_UNORM"), "r111", vendor | ati, 4, 4},
    {"ATI2",                 four_cc("ATI2"), 16, dxgi("BC5_UNORM"), "gr11", vendor | ati, 4, 4},
    {"DF16",                 four_cc("DF16"),  2, dxgi("D16_UNORM"), "rgba", vendor | depth},
    {"DF24",                 four_cc("DF24"),  4, dxgi("D24_UNORM_S8_UINT"), "rgba", vendor | depth},
    {"INTZ",                 four_cc("INTZ"),  4, dxgi("D24_UNORM_S8_UINT"), "rgba", vendor | depth},
    {"AYUV",                 four_cc("AYUV"),  4, dxgi("AYUV"), "rgba", vendor},
    {"NV12",                 four_cc("NV12"),  1, dxgi("NV12"), "rgba", vendor | planar},
    {"YV12",                 four_cc("YV12"),  1, dxgi("NV12"), "rgba", vendor | planar | converted},
    {"NULL",                 four_cc("NULL"),  0, dxgi("UNKNOWN"), "rgba", vendor},
};
// clang-format on
}  // namespace kind

inline constexpr u32 x8r8g8b8 = 22, vertex_data = 100, index16 = 101, index32 = 102;

// A perfect hash, since a search through the FourCCs would be most of a lock's cost.
inline constexpr u32 format_hash_modulus = 331;
inline constexpr auto format_rows_by_hash = [] {
  std::array<u8, format_hash_modulus> rows{};
  for (size_t row = 1; row < std::size(kind::format_rows); ++row) {
    u8& slot = rows[kind::format_rows[row].value % format_hash_modulus];
    if (slot != 0) {
      std::abort();  // a compile error: choose another modulus
    }
    slot = static_cast<u8>(row);
  }
  return rows;
}();

// Returns the row of UNKNOWN if no format has this number.
constexpr const Format& format_of(u32 value) {
  const Format& row = kind::format_rows[format_rows_by_hash[value % format_hash_modulus]];
  return row.value == value ? row : kind::format_rows[0];
}

}  // namespace d3dfp::d3d9
