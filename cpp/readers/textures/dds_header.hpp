// The fields of a DDS header, and the pixel format that they describe.
#pragma once

#include "readers/textures/containers.hpp"

namespace d3dfp::files::dds {

// Offsets in the file.
namespace at {
inline constexpr u32 header_size = 4, flags = 8, height = 12, width = 16, depth = 24,
                     mip_count = 28, nvtt_signature = 68, format_size = 76, format_flags = 80,
                     code = 84, bits = 88, masks = 92, caps = 108, caps2 = 112, legacy_data = 128;
inline constexpr u32 dxgi_format = 128, dimension = 132, misc = 136, array_size = 140,
                     dx10_data = 148;
inline constexpr u32 xbox_data_size = 156, xbox_data = 164;
}  // namespace at

enum class Header : u8 { legacy, dx10, xbox };

struct PixelFormat {
  Header header;
  u32 format;
  Pixels pixels;
  u32 data_offset;
  u32 texel_bits = 0;  // as stored in the file, or 0 if the same as the DXGI format's
};

// Refuses the file if Direct3D 12 has no such format.
PixelFormat read_pixel_format(HeaderReader& head);

}  // namespace d3dfp::files::dds
