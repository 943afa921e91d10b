// The pixel format of a DDS file, from its masks, its FourCC or its DXGI number.
#include <array>
#include <bit>
#include <optional>

#include "common/text.hpp"
#include "readers/textures/dds_formats.hpp"
#include "readers/textures/dds_header.hpp"

namespace d3dfp::files::dds {
namespace {

constexpr u32 has_alpha = 0x1, has_code = 0x4, has_palette = 0x20, has_rgb = 0x40;
constexpr u32 nvtt_srgb = 0x40000000, nvtt_normals = 0x80000000;
constexpr u32 palette_bytes = 1024;

using Masks = std::array<u32, 4>;

void refuse_code(HeaderReader& head, u32 code) {
  std::string text;
  for (u32 rest = code; rest != 0; rest >>= 8U) {
    text += static_cast<char>(rest & 0xFFU);
  }
  const bool is_text = code > 0xFFFF && std::ranges::all_of(text, [](char letter) {
                         return letter >= ' ' && letter <= '~';
                       });
  std::string family;
  for (const auto& [start, name] :
       {std::pair{"AS", "ASTC"}, {"ET", "ETC"}, {"EAC", "EAC"}, {"ATC", "ATC"}, {"PT", "PVRTC"}}) {
    family += is_text && text.starts_with(start) ? std::string(" (") + name + ")" : "";
  }
  head.refuse("the format is FourCC " + (is_text ? "'" + text + "'" : std::to_string(code)) +
              family + ", which Direct3D 12 does not support");
}

// The sRGB variant of a format, or the format itself if it has none.
u32 srgb_twin(u32 format) {
  const std::string twin = std::string(format_of(format).name) + "_SRGB";
  for (u32 other = format + 1; other <= dxgi("BC7_UNORM_SRGB"); ++other) {
    if (const char* name = format_of(other).name; name != nullptr && twin == name) {
      return other;
    }
  }
  return format;
}

// Whether each channel has a byte of the texel to itself, in whatever order.
bool has_byte_channels(u32 bits, const Masks& masks) {
  u32 taken = 0;
  for (const u32 mask : masks) {
    const bool is_byte =
        mask == 0xFF || mask == 0xFF00 || mask == 0xFF0000 || (mask == 0xFF000000 && bits == 32);
    if ((mask != 0 && !is_byte) || (taken & mask) != 0) {
      return false;
    }
    taken |= mask;
  }
  return taken != 0 && (bits == 24 || bits == 32);
}

std::optional<PixelFormat> from_masks(u32 flags, u32 bits, Masks masks) {
  const auto fits = [](u32 wanted, u32 mask) { return wanted == any_mask || wanted == mask; };
  for (const MaskFormat& row : mask_formats) {
    if (row.flags == flags && row.bits == bits && std::ranges::equal(row.masks, masks, fits)) {
      const u32 offset = at::legacy_data + ((flags & has_palette) != 0 ? palette_bytes : 0);
      return PixelFormat{Header::legacy, row.format, row.pixels, offset, row.stored_bits};
    }
  }
  masks[3] = (flags & has_alpha) != 0 ? masks[3] : 0;
  if ((flags & ~has_alpha) == has_rgb && has_byte_channels(bits, masks)) {
    return PixelFormat{Header::legacy, rgba8, Pixels::converted, at::legacy_data, bits};
  }
  return std::nullopt;
}

PixelFormat from_dxgi_number(HeaderReader& head, u32 number, Header header) {
  const auto refuse = [&head, number](const char* why) {
    head.refuse("the format is DXGI number " + std::to_string(number) + why);
  };
  PixelFormat found{header, number, Pixels::native, at::dx10_data};
  // Xbox reuses the numbers of the sampler feedback formats. No file holds sampler feedback, so the
  // Xbox meaning applies whatever the header.
  const auto* xbox = std::ranges::find(xbox_formats, number, &FourCcFormat::code);
  if (xbox != std::end(xbox_formats)) {
    found.format = xbox->format;
    found.pixels = xbox->pixels;
  } else if (number >= 118 && number <= 120) {
    refuse(" (Xbox's 16-bit depth with stencil), which Direct3D 12 on Windows does not support");
  } else if (number >= 133 && number <= 187) {
    refuse(" (ASTC), which Direct3D 12 does not support");
  } else if (number >= dxgi("AI44") && number <= dxgi("A8P8")) {
    refuse(", which needs a palette that the file cannot hold");
  } else if (number == format_unknown || format_of(number).name == nullptr) {
    refuse(", which is not a Direct3D 12 texture format");
  }
  if (header == Header::xbox) {
    found.pixels = Pixels::xbox_tiled;
    found.data_offset = at::xbox_data;
  }
  return found;
}

std::optional<PixelFormat> from_code(HeaderReader& head) {
  const u32 code = head.u32_at(at::code);
  if (code == four_cc("DX10") || code == four_cc("XBOX")) {
    return from_dxgi_number(head, head.u32_at(at::dxgi_format),
                            code == four_cc("XBOX") ? Header::xbox : Header::dx10);
  }
  const auto* row = std::ranges::find(four_cc_formats, code, &FourCcFormat::code);
  if (row == std::end(four_cc_formats)) {
    return std::nullopt;
  }
  return PixelFormat{Header::legacy, row->format, row->pixels, at::legacy_data};
}

// Some writers give a FourCC and set no flags at all. If other flags are set but the FourCC flag is
// not, the FourCC is a leftover and is ignored.
PixelFormat from_flags(HeaderReader& head, u32 flags) {
  const u32 code = head.u32_at(at::code), bits = head.u32_at(at::bits);
  if ((flags & has_code) != 0 || (flags == 0 && code != 0)) {
    if (const std::optional<PixelFormat> found = from_code(head)) {
      return *found;
    }
    refuse_code(head, code);
    return {};
  }
  const Masks masks{head.u32_at(at::masks), head.u32_at(at::masks + 4), head.u32_at(at::masks + 8),
                    head.u32_at(at::masks + 12)};
  if (const std::optional<PixelFormat> found = from_masks(flags, bits, masks)) {
    return *found;
  }
  head.refuse("the pixel format has no DXGI equivalent: flags " + hex(flags) + ", " +
              std::to_string(bits) + " bits, masks " + hex(masks[0]) + " " + hex(masks[1]) + " " +
              hex(masks[2]) + " " + hex(masks[3]));
  return {};
}

}  // namespace

PixelFormat read_pixel_format(HeaderReader& head) {
  const u32 flags = head.u32_at(at::format_flags);
  const bool is_nvtt = head.has_text(at::nvtt_signature, "NVTT");
  const u32 nvtt_flags = is_nvtt ? flags & (nvtt_srgb | nvtt_normals) : 0;
  PixelFormat found = from_flags(head, flags & ~nvtt_flags);
  if ((nvtt_flags & nvtt_srgb) != 0 && found.header == Header::legacy) {
    found.format = srgb_twin(found.format);
  }
  return found;
}

}  // namespace d3dfp::files::dds
