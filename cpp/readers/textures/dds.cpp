// DDS headers: legacy, DX10 and Xbox. Whatever DirectXTex reads with DDS_FLAGS_PERMISSIVE reads the
// same here.
#include "common/text.hpp"
#include "d3d12/mips.hpp"
#include "readers/textures/dds_formats.hpp"

namespace d3dfp::files {
namespace {

// Offsets in the file.
namespace at {
constexpr u32 header_size = 4, flags = 8, height = 12, width = 16, depth = 24, mip_count = 28,
              nvtt_signature = 68, format_size = 76, format_flags = 80, code = 84, bits = 88,
              masks = 92, caps2 = 112, legacy_data = 128;
constexpr u32 dxgi_format = 128, dimension = 132, misc = 136, array_size = 140, dx10_data = 148;
constexpr u32 xbox_data_size = 156, xbox_data = 164;
}  // namespace at

constexpr u32 has_height = 0x2, has_depth = 0x800000;
constexpr u32 has_code = 0x4, has_palette = 0x20, nvtt_srgb = 0x40000000, nvtt_normals = 0x80000000;
constexpr u32 legacy_cube = 0x200, all_faces = 0xFC00, dx10_cube = 0x4;
constexpr u32 palette_bytes = 1024;

[[noreturn]] void refuse_code(u32 code) {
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
  throw Unreadable("the format is FourCC " + (is_text ? "'" + text + "'" : std::to_string(code)) +
                   family + ", which Direct3D 12 lacks");
}

// Sets the format. Returns the bits of a stored texel, or 0 where they are the format's own.
u32 read_legacy_format(const Head& head, u32 flags, TextureFile& file) {
  if ((flags & has_code) != 0) {
    const u32 code = head.u32_at(at::code);
    const auto* row = std::ranges::find(four_cc_formats, code, &FourCcFormat::code);
    if (row == std::end(four_cc_formats)) {
      refuse_code(code);
    }
    file.desc.format = row->format;
    file.pixels = row->pixels;
    return 0;
  }
  const u32 bits = head.u32_at(at::bits);
  const u32 masks[] = {head.u32_at(at::masks), head.u32_at(at::masks + 4),
                       head.u32_at(at::masks + 8), head.u32_at(at::masks + 12)};
  const auto fits = [](u32 wanted, u32 mask) { return wanted == any_mask || wanted == mask; };
  for (const MaskFormat& row : mask_formats) {
    if (row.flags == flags && row.bits == bits && std::ranges::equal(row.masks, masks, fits)) {
      file.desc.format = row.format;
      file.pixels = row.pixels;
      file.data_offset += (flags & has_palette) != 0 ? palette_bytes : 0;
      return row.stored_bits;
    }
  }
  throw Unreadable("the pixel format has no DXGI equivalent: flags " + hex(flags) + ", " +
                   std::to_string(bits) + " bits, masks " + hex(masks[0]) + " " + hex(masks[1]) +
                   " " + hex(masks[2]) + " " + hex(masks[3]));
}

void read_legacy_shape(const Head& head, TextureFile& file) {
  Desc& desc = file.desc;
  const u32 caps2 = head.u32_at(at::caps2);
  if ((head.u32_at(at::flags) & has_depth) != 0) {
    desc.dimension = dimension::texture3d;
    desc.depth_or_array_size = checked_count(head.u32_at(at::depth), "depth");
  } else if ((caps2 & legacy_cube) != 0) {
    if ((caps2 & all_faces) != all_faces) {
      throw Unreadable("this is a partial cube map, with " +
                       std::to_string(std::popcount(caps2 & all_faces)) +
                       " faces; Direct3D 12 needs all 6");
    }
    desc.depth_or_array_size = 6;
    file.is_cube = true;
  }
  // Old writers count more mips than the size has.
  desc.mip_levels =
      static_cast<u16>(std::max(std::min(head.u32_at(at::mip_count), full_chain(desc)), 1U));
}

u32 read_dx10_format(const Head& head) {
  const u32 format = head.u32_at(at::dxgi_format);
  const auto refusal = [format](const char* why) {
    return Unreadable("the format is DXGI number " + std::to_string(format) + why);
  };
  if (format >= 133 && format <= 187) {
    throw refusal(" (ASTC), which Direct3D 12 lacks");
  }
  if (format >= dxgi("AI44") && format <= dxgi("A8P8")) {
    throw refusal(", which needs a palette that the file cannot hold");
  }
  if (format == format_unknown || format_of(format).name == nullptr) {
    throw refusal(", which is no texture format of Direct3D 12");
  }
  return format;
}

// Returns the array size, in cubes for a cube map.
u32 read_dx10_shape(const Head& head, TextureFile& file) {
  Desc& desc = file.desc;
  const u32 flags = head.u32_at(at::flags);
  const u32 given = head.u32_at(at::dimension);
  const u32 array_size = std::max(head.u32_at(at::array_size), 1U);
  desc.dimension = given == dimension::unknown ? dimension::texture2d : given;
  desc.mip_levels = checked_count(std::max(head.u32_at(at::mip_count), 1U), "mip count");
  if (desc.dimension == dimension::texture1d) {
    if ((flags & has_height) != 0 && desc.height != 1) {
      throw Unreadable("the header says 1D, but gives a height of " + std::to_string(desc.height));
    }
    desc.height = 1;
  } else if (desc.dimension == dimension::texture2d) {
    file.is_cube = (head.u32_at(at::misc) & dx10_cube) != 0;
  } else if (!desc.is_volume()) {
    throw Unreadable("the header's dimension is " + std::to_string(given) + ", not 2, 3 or 4");
  } else if (array_size > 1) {
    throw Unreadable("this is an array of 3D textures, which Direct3D 12 lacks");
  } else if ((flags & has_depth) == 0) {
    throw Unreadable("the header says 3D, but lacks the flag that gives it a depth");
  } else {
    desc.depth_or_array_size = checked_count(head.u32_at(at::depth), "depth");
  }
  return array_size;
}

u64 stored_slice_bytes(const Desc& desc, u32 texel_bits) {
  // From mip 32 on, all are 1x1x1.
  const u32 distinct_mips = std::min<u32>(desc.mip_levels, 32);
  u64 bytes = stored_mip_bytes(desc, 32, texel_bits) * (desc.mip_levels - distinct_mips);
  for (u32 mip = 0; mip < distinct_mips; ++mip) {
    bytes = saturating_sum(bytes, stored_mip_bytes(desc, mip, texel_bits));
  }
  return bytes;
}

u64 payload_bytes(const Head& head, const TextureFile& file) {
  return head.file_bytes - std::min<u64>(head.file_bytes, file.data_offset);
}

void read_legacy(const Head& head, u32 format_flags, TextureFile& file) {
  file.data_offset = at::legacy_data;
  const bool is_nvtt = head.has_text(at::nvtt_signature, "NVTT");
  const u32 nvtt_flags = is_nvtt ? format_flags & (nvtt_srgb | nvtt_normals) : 0;
  const u32 texel_bits = read_legacy_format(head, format_flags & ~nvtt_flags, file);
  if ((nvtt_flags & nvtt_srgb) != 0) {
    file.desc.format = srgb_twin(file.desc.format);
  }
  read_legacy_shape(head, file);
  require_bytes(
      payload_bytes(head, file),
      saturating_product(stored_slice_bytes(file.desc, texel_bits), file.desc.array_size()), "it");
}

void read_dx10(const Head& head, bool is_xbox, TextureFile& file) {
  file.data_offset = is_xbox ? at::xbox_data : at::dx10_data;
  file.pixels = is_xbox ? Pixels::xbox_tiled : Pixels::native;
  file.desc.format = read_dx10_format(head);
  const u64 array_size = read_dx10_shape(head, file);
  const u64 present = payload_bytes(head, file);
  const u64 slice_bytes = stored_slice_bytes(file.desc, 0);
  // Some writers count a cube array's faces, which only the file's length reveals.
  const bool counts_faces = !is_xbox && array_size % 6 == 0 &&
                            present / array_size >= slice_bytes &&
                            present / array_size < saturating_product(slice_bytes, 2);
  const u64 slices = file.is_cube && !counts_faces ? array_size * 6 : array_size;
  if (!file.desc.is_volume()) {
    file.desc.depth_or_array_size = checked_count(slices, "array size");
  }
  require_bytes(present,
                is_xbox ? head.u32_at(at::xbox_data_size) : saturating_product(slice_bytes, slices),
                "it");
}

}  // namespace

TextureFile parse_dds(const Head& head) {
  static_cast<void>(head.u32_at(at::legacy_data - 4));  // the whole header is there
  const u32 header_size = head.u32_at(at::header_size), format_size = head.u32_at(at::format_size);
  if ((header_size != 124 && header_size != 24) ||
      (format_size != 32 && format_size != 24 && format_size != 0)) {
    throw Unreadable("the header is corrupt: its size is " + std::to_string(header_size) +
                     " and its pixel format's " + std::to_string(format_size) + ", not 124 and 32");
  }
  TextureFile file{};
  file.file_bytes = static_cast<i64>(head.file_bytes);
  file.desc = plain_texture(dimension::texture2d, format_unknown);
  file.desc.width = head.u32_at(at::width);
  file.desc.height = head.u32_at(at::height);
  file.desc.depth_or_array_size = 1;

  // Unreal Tournament 2004 wrote a FourCC with no size and no flags.
  const u32 given_flags = head.u32_at(at::format_flags);
  const u32 format_flags = given_flags == 0 && format_size == 0 ? has_code : given_flags;
  const bool is_xbox = head.has_text(at::code, "XBOX");
  if ((format_flags & has_code) != 0 && (is_xbox || head.has_text(at::code, "DX10"))) {
    read_dx10(head, is_xbox, file);
  } else {
    read_legacy(head, format_flags, file);
  }
  return file;
}

}  // namespace d3dfp::files
