// KTX 2.0 headers, as the Khronos specification gives them.
#include "readers/textures/vulkan_formats.hpp"

namespace d3dfp::files {
namespace {

// Offsets in the file.
namespace at {
constexpr u32 vulkan_format = 12, width = 20, height = 24, depth = 28, layers = 32, faces = 36,
              levels = 40, scheme = 44, descriptor_offset = 48, key_values_offset = 56,
              key_values_length = 60, level_index = 80;
}  // namespace at

constexpr u32 level_entry_bytes = 24, max_levels = 32;
constexpr u32 no_scheme = 0, zstandard = 2, zlib = 3;
constexpr u32 etc1s = 163, uastc = 166, uastc_hdr_4x4 = 167, uastc_hdr_6x6 = 168, srgb_transfer = 2;

// The format that the key KTXdxgiFormat__ names, or UNKNOWN.
u32 declared_dxgi_format(const Head& head) {
  constexpr std::string_view key("KTXdxgiFormat__\0", 16);
  u64 entry = head.u32_at(at::key_values_offset);
  const u64 end = std::min<u64>(entry + head.u32_at(at::key_values_length), head.bytes.size());
  for (; entry + 4 <= end; entry += 4 + align_up(head.u32_at(entry), 4)) {
    if (head.has_text(entry + 4, key)) {
      const u32 format = head.u32_at(entry + 4 + key.size());
      return format_of(format).name != nullptr ? format : format_unknown;
    }
  }
  return format_unknown;
}

[[noreturn]] void refuse_format(u32 number, u32 model) {
  std::string family;
  for (const VulkanFamily& known : unmapped_vulkan_families) {
    if (number >= known.first && number <= known.last) {
      family = std::string(" (") + (model == uastc_hdr_4x4 ? "UASTC HDR 4x4, stored as " : "") +
               known.name + ")";
    }
  }
  throw Unreadable("the format is VkFormat " + std::to_string(number) + family +
                   ", which Direct3D 12 lacks");
}

void read_format(const Head& head, u32 transcode_target, TextureFile& file) {
  const u32 number = head.u32_at(at::vulkan_format);
  const auto* row = std::ranges::find(vulkan_formats, number, &VulkanFormat::number);
  if (row != std::end(vulkan_formats)) {
    file.desc.format = row->format;
    return;
  }
  const u32 colour = head.u32_at(u64{head.u32_at(at::descriptor_offset)} + 12);
  const u32 model = colour & 0xFFU, transfer = (colour >> 16U) & 0xFFU;
  if (number == 0 && (model == etc1s || model == uastc)) {
    file.desc.format = transfer == srgb_transfer ? srgb_twin(transcode_target) : transcode_target;
    file.pixels = Pixels::transcoded;
  } else if (number == 0 && model == uastc_hdr_6x6) {
    file.desc.format = dxgi("BC6H_UF16");  // the one block format that holds HDR
    file.pixels = Pixels::transcoded;
  } else if (number == 0) {
    file.desc.format = declared_dxgi_format(head);
  }
  if (file.desc.format == format_unknown) {
    refuse_format(number, model);
  }
}

void read_shape(const Head& head, TextureFile& file) {
  const u32 height = head.u32_at(at::height), depth = head.u32_at(at::depth);
  const u32 layers = std::max(head.u32_at(at::layers), 1U), faces = head.u32_at(at::faces);
  const u32 levels = std::max(head.u32_at(at::levels), 1U);
  if (faces != 1 && faces != 6) {
    throw Unreadable("the header's face count is " + std::to_string(faces) + ", not 1 or 6");
  }
  if (depth != 0 && (layers > 1 || faces > 1)) {
    throw Unreadable("this is an array of 3D textures, which Direct3D 12 lacks");
  }
  if (levels > max_levels) {
    throw Unreadable("the header's mip count is " + std::to_string(levels) +
                     ", too large for any size, which has at most 32");
  }
  const u32 flat_dimension = height == 0 ? dimension::texture1d : dimension::texture2d;
  file.desc = plain_texture(depth != 0 ? dimension::texture3d : flat_dimension, format_unknown);
  file.desc.width = head.u32_at(at::width);
  file.desc.height = std::max(height, 1U);
  file.desc.depth_or_array_size =
      depth != 0 ? checked_count(depth, "depth") : checked_count(u64{layers} * faces, "array size");
  file.desc.mip_levels = static_cast<u16>(levels);
  file.is_cube = faces == 6;
}

void check_levels(const Head& head, const TextureFile& file) {
  const u32 scheme = file.supercompression;
  const bool has_known_size = file.pixels == Pixels::native &&
                              (scheme == no_scheme || scheme == zstandard || scheme == zlib);
  for (u32 mip = 0; mip < file.desc.mip_levels; ++mip) {
    const u32 entry = at::level_index + (mip * level_entry_bytes);
    const u64 stored_bytes = head.u64_at(entry + 8);
    require_bytes(head.file_bytes, saturating_sum(head.u64_at(entry), stored_bytes), "the file");
    if (has_known_size) {
      require_bytes(scheme == no_scheme ? stored_bytes : head.u64_at(entry + 16),
                    saturating_product(stored_mip_bytes(file.desc, mip), file.desc.array_size()),
                    "a mip");
    }
  }
}

}  // namespace

TextureFile parse_ktx2(const Head& head, u32 transcode_target) {
  TextureFile file{};
  file.file_bytes = static_cast<i64>(head.file_bytes);
  file.is_ktx2 = true;
  file.supercompression = head.u32_at(at::scheme);
  read_shape(head, file);
  read_format(head, transcode_target, file);
  check_levels(head, file);
  return file;
}

}  // namespace d3dfp::files
