// KTX 2.0 headers, as the Khronos specification gives them.
#include <cstring>

#include "d3d12/facts.hpp"
#include "readers/textures/vulkan_formats.hpp"

namespace d3dfp::files {
namespace {

// Offsets in the file.
namespace place {
constexpr u32 vulkan_format = 12, width = 20, height = 24, depth = 28, layers = 32, faces = 36,
              levels = 40, scheme = 44, descriptor_offset = 48, key_values_offset = 56,
              key_values_length = 60, level_index = 80;
}  // namespace place

constexpr u32 level_entry_bytes = 24, max_levels = 32;
constexpr u32 no_scheme = 0, zstandard = 2, zlib = 3;
constexpr u32 etc1s = 163, uastc = 166, uastc_hdr_4x4 = 167, uastc_hdr_6x6 = 168, xuastc_ldr = 169,
              xubc7 = 170;
constexpr u32 srgb_transfer = 2;

// An entry of the level index.
struct Level {
  u64 offset_bytes;
  u64 stored_bytes;
  u64 inflated_bytes;
};

Level level_of(HeaderReader& head, u32 mip) {
  const u32 entry = place::level_index + (mip * level_entry_bytes);
  const bool is_plain = head.u32_at(place::scheme) == no_scheme;
  return {head.u64_at(entry), head.u64_at(entry + 8), head.u64_at(entry + (is_plain ? 8 : 16))};
}

// The value of a key in the key/value data. Empty if the key is not in the bytes that `head` holds.
std::string_view value_of(HeaderReader& head, std::string_view key) {
  const std::string_view bytes(reinterpret_cast<const char*>(head.bytes.data()), head.bytes.size());
  u64 entry = head.u32_at(place::key_values_offset);
  const u64 end = std::min<u64>(entry + head.u32_at(place::key_values_length), bytes.size());
  for (; entry + 4 <= end; entry += 4 + align_up(head.u32_at(entry), 4)) {
    const std::string_view pair = bytes.substr(static_cast<size_t>(entry + 4), head.u32_at(entry));
    if (pair.size() > key.size() && pair.starts_with(key) && pair[key.size()] == '\0') {
      return pair.substr(key.size() + 1);
    }
  }
  return {};
}

std::string text_of(HeaderReader& head, std::string_view key) {
  const std::string_view value = value_of(head, key);
  return std::string(value.substr(0, value.find('\0')));
}

// The format that the key KTXdxgiFormat__ names, or UNKNOWN.
u32 declared_dxgi_format(HeaderReader& head) {
  const std::string_view value = value_of(head, "KTXdxgiFormat__");
  u32 format = format_unknown;
  if (value.size() >= sizeof format) {
    std::memcpy(&format, value.data(), sizeof format);
  }
  return format_of(format).name != nullptr ? format : format_unknown;
}

void refuse_format(HeaderReader& head, u32 number) {
  std::string family;
  for (const VulkanFamily& known : unmapped_vulkan_families) {
    if (number >= known.first && number <= known.last) {
      family = std::string(" (") + known.name + ")";
    }
  }
  head.refuse("the format is VkFormat " + std::to_string(number) + family +
              ", which Direct3D 12 does not support");
}

// Sets the file's format. Returns the bits of a stored texel, or 0 if they match the DXGI format.
u32 read_format(HeaderReader& head, TextureFile& file) {
  const u32 number = head.u32_at(place::vulkan_format);
  const auto* row = std::ranges::find(vulkan_formats, number, &VulkanFormat::number);
  if (row != std::end(vulkan_formats)) {
    file.desc.format = row->format;
    file.pixels = row->stored_bits == 0 ? Pixels::native : Pixels::converted;
    return row->stored_bits;
  }
  const u32 colour = head.u32_at(u64{head.u32_at(place::descriptor_offset)} + 12);
  const u32 model = colour & 0xFFU, transfer = (colour >> 16U) & 0xFFU;
  if (number == 0 && (model == etc1s || model == uastc || model == xuastc_ldr || model == xubc7)) {
    file.desc.format = transfer == srgb_transfer ? dxgi("BC7_UNORM_SRGB") : dxgi("BC7_UNORM");
    file.pixels = Pixels::transcoded;
  } else if (model == uastc_hdr_4x4 || (number == 0 && model == uastc_hdr_6x6)) {
    file.desc.format = dxgi("BC6H_UF16");  // the one block format that holds HDR
    file.pixels = Pixels::transcoded;
  } else if (number == 0) {
    file.desc.format = declared_dxgi_format(head);
  }
  if (file.desc.format == format_unknown) {
    refuse_format(head, number);
  }
  return 0;
}

void read_shape(HeaderReader& head, TextureFile& file) {
  const u32 height = head.u32_at(place::height), stored_depth = head.u32_at(place::depth);
  const u32 layers = std::max(head.u32_at(place::layers), 1U), faces = head.u32_at(place::faces);
  const u32 levels = head.u32_at(place::levels);
  // Some writers give a cube map a depth of 1, where the specification asks for 0.
  const u32 depth = stored_depth == 1 && faces == 6 ? 0 : stored_depth;
  if (faces != 1 && faces != 6) {
    head.refuse("the header's face count is " + std::to_string(faces) + ", not 1 or 6");
  }
  if (depth != 0 && (layers > 1 || faces > 1)) {
    head.refuse("this is an array of 3D textures, which Direct3D 12 does not support");
  }
  if (levels > max_levels) {
    head.refuse("the header's mip count is " + std::to_string(levels) +
                ", too large for any texture size; the limit is 32");
  }
  const u32 flat_dimension = height == 0 ? dimension::texture1d : dimension::texture2d;
  file.desc = plain_texture(depth != 0 ? dimension::texture3d : flat_dimension, format_unknown);
  file.desc.width = head.u32_at(place::width);
  file.desc.height = std::max(height, 1U);
  file.desc.depth_or_array_size = depth != 0
                                      ? head.checked_count(depth, "depth")
                                      : head.checked_count(u64{layers} * faces, "array size");
  // A count of 0 asks the loader to generate a full chain from the one level that is stored.
  file.desc.mip_levels = static_cast<u16>(levels == 0 ? Facts(file.desc).full_chain : levels);
  file.stored_mips = std::max(levels, 1U);
  file.is_cube = faces == 6;
}

// A level that is too long is refused as well, since it may hold layers or faces that the header
// does not count.
void check_levels(HeaderReader& head, const TextureFile& file, u32 texel_bits) {
  const u32 scheme = head.u32_at(place::scheme);
  const bool has_known_size = file.pixels != Pixels::transcoded &&
                              (scheme == no_scheme || scheme == zstandard || scheme == zlib);
  for (u32 mip = 0; mip < file.stored_mips; ++mip) {
    const Level level = level_of(head, mip);
    head.require_bytes(head.file_bytes, saturating_sum(level.offset_bytes, level.stored_bytes),
                       "the file");
    if (!has_known_size) {
      continue;
    }
    const u64 needed_bytes =
        saturating_product(stored_mip(file.desc, mip, texel_bits).bytes(), file.desc.array_size());
    head.require_bytes(level.inflated_bytes, needed_bytes, "a mip");
    if (level.inflated_bytes > needed_bytes) {
      head.refuse("mip " + std::to_string(mip) + " has more bytes than the " +
                  std::to_string(needed_bytes) + " that the header calls for (it has " +
                  std::to_string(level.inflated_bytes) +
                  "); the header's size, format, layers or faces are wrong");
    }
  }
}

Compression compression_of(HeaderReader& head) {
  const u32 scheme = head.u32_at(place::scheme);
  switch (scheme) {
    case no_scheme:
      return Compression::none;
    case zstandard:
      return Compression::zstandard;
    case zlib:
      return Compression::zlib;
    default:
      head.refuse("supercompression scheme " + std::to_string(scheme) + " is not known");
      return Compression::none;
  }
}

}  // namespace

TextureFile parse_ktx2(HeaderReader& head) {
  TextureFile file{};
  file.is_ktx2 = true;
  read_shape(head, file);
  const u32 texel_bits = read_format(head, file);
  if (head.has_refused()) {
    return {};
  }
  check_levels(head, file, texel_bits);
  return file;
}

// A level holds one mip of every slice.
StoredPixels locate_ktx2_pixels(HeaderReader& whole, const TextureFile& file) {
  StoredPixels pixels{
      compression_of(whole), {}, text_of(whole, "KTXorientation"), text_of(whole, "KTXswizzle")};
  for (u32 mip = 0; mip < file.stored_mips; ++mip) {
    const Level level = level_of(whole, mip);
    const StoredMip image = stored_mip(file.desc, mip);
    StoredBlock block{level.offset_bytes, level.stored_bytes, level.inflated_bytes, {}};
    for (u32 slice = 0; slice < file.desc.array_size(); ++slice) {
      block.images.push_back({mip, slice, slice * image.bytes(), image.row_bytes, image.bytes()});
    }
    pixels.blocks.push_back(std::move(block));
  }
  return pixels;
}

}  // namespace d3dfp::files
