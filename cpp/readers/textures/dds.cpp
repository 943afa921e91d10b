// Reads the size and shape of a DDS file with a legacy, DX10 or Xbox header. Some writers leave
// fields that contradict each other. Each possible interpretation is then a candidate, and the
// length of the file decides between them.
#include <bit>

#include "d3d12/facts.hpp"
#include "readers/textures/dds_header.hpp"

namespace d3dfp::files {
namespace {

using namespace dds;

constexpr u32 has_height = 0x2, has_mip_count = 0x20000, has_depth = 0x800000, caps_mips = 0x400000;
constexpr u32 caps_cube = 0x200, caps_faces = 0xFC00, caps_volume = 0x200000, dx10_cube = 0x4;
constexpr u32 cube_faces = 6;
// Sides have 32 bits, so every mip from this one on is 1x1x1.
constexpr u32 distinct_mips = 32;
// Some writers leave a few bytes after the pixels.
constexpr u64 max_trailer_bytes = 128;

struct Shape {
  u32 dimension;
  u64 depth_or_array_size;
  bool is_cube = false;
};

// The shapes that a legacy header could mean. The first is the one that Microsoft's rules give.
std::vector<Shape> legacy_shapes(HeaderReader& head) {
  const u32 caps2 = head.u32_at(at::caps2), depth = head.u32_at(at::depth);
  const Shape flat{dimension::texture2d, 1}, volume{dimension::texture3d, depth},
      cube{dimension::texture2d, cube_faces, true};
  std::vector<Shape> shapes{flat};
  if ((head.u32_at(at::flags) & has_depth) != 0) {
    shapes = {volume};
  } else if ((caps2 & caps_cube) != 0) {
    if ((caps2 & caps_faces) != caps_faces) {
      head.refuse("this is a partial cube map, with " +
                  std::to_string(std::popcount(caps2 & caps_faces)) +
                  " faces; Direct3D 12 needs all 6");
    }
    shapes = {cube};
  }
  if ((caps2 & (caps_cube | caps_faces)) != 0) {
    shapes.push_back(cube);
  }
  if ((caps2 & caps_volume) != 0 && depth > 1) {
    shapes.push_back(volume);
  }
  return shapes;
}

std::vector<Shape> dx10_shapes(HeaderReader& head) {
  const u32 flags = head.u32_at(at::flags), caps2 = head.u32_at(at::caps2);
  const u32 given = head.u32_at(at::dimension), height = head.u32_at(at::height);
  const u64 depth = head.u32_at(at::depth), count = std::max(head.u32_at(at::array_size), 1U);
  const Shape flat{dimension::texture2d, count}, volume{dimension::texture3d, depth};
  if (given == dimension::texture1d) {
    if ((flags & has_height) != 0 && height != 1) {
      head.refuse("the header says 1D, but gives a height of " + std::to_string(height));
    }
    const Shape line{dimension::texture1d, count};
    return height > 1 ? std::vector{line, flat} : std::vector{line};
  }
  if (given == dimension::texture3d) {
    if (count > 1) {
      head.refuse("this is an array of 3D textures, which Direct3D 12 does not support");
    }
    return {volume};
  }
  if (given != dimension::texture2d && given != dimension::unknown) {
    head.refuse("the header's dimension is " + std::to_string(given) + ", not 2, 3 or 4");
  }
  const bool is_cube = (head.u32_at(at::misc) & dx10_cube) != 0;
  std::vector<Shape> shapes;
  if (is_cube || (caps2 & (caps_cube | caps_faces)) != 0) {
    shapes.push_back({dimension::texture2d, count * cube_faces, true});
    if (count % cube_faces == 0) {  // some writers count faces, not cubes
      shapes.push_back({dimension::texture2d, count, true});
    }
  }
  if (!is_cube) {
    shapes.insert(shapes.begin(), flat);
  }
  if (((flags & has_depth) != 0 || (caps2 & caps_volume) != 0) && depth > 1 && count == 1) {
    shapes.push_back(volume);
  }
  return shapes;
}

// The stored bytes of the first `mips` mips of one array slice.
u64 chain_bytes(const Desc& desc, u32 mips, u32 texel_bits) {
  u64 bytes =
      stored_mip(desc, distinct_mips, texel_bits).bytes() * (mips - std::min(mips, distinct_mips));
  for (u32 mip = 0; mip < std::min(mips, distinct_mips); ++mip) {
    bytes = saturating_sum(bytes, stored_mip(desc, mip, texel_bits).bytes());
  }
  return bytes;
}

// How many mips the file must hold in full. Old writers store too few bytes for BC mips smaller
// than 4x4, so those may be short. Mip 0 must always be complete.
u32 mips_stored_whole(const Desc& desc) {
  if (!format_of(desc.format).has(trait::bc)) {
    return desc.mip_levels;
  }
  const auto blocks = static_cast<u32>(std::min<u64>(desc.width, desc.height) / 4);
  return std::clamp<u32>(static_cast<u32>(std::bit_width(blocks)), 1, desc.mip_levels);
}

// One interpretation of the header, and how many bytes of pixels it needs.
struct Reading {
  Shape shape;
  Desc desc;
  u64 bytes;
  u64 least_bytes;  // without the mips that an old writer may have stored short
};

Reading reading_of(HeaderReader& head, const PixelFormat& format, Shape shape, u32 mips) {
  Desc desc = plain_texture(shape.dimension, format.format);
  desc.width = head.u32_at(at::width);
  desc.height = shape.dimension == dimension::texture1d ? 1 : head.u32_at(at::height);
  // Clamp for now. parse_dds refuses a count that is too large only if this reading is chosen.
  desc.depth_or_array_size =
      static_cast<u16>(std::min<u64>(shape.depth_or_array_size, std::numeric_limits<u16>::max()));
  if (format.header == Header::legacy) {
    // Old writers may count more mips than the full chain has.
    mips = std::min(mips, static_cast<u32>(Facts(desc).full_chain));
  }
  desc.mip_levels = head.checked_count(std::max(mips, 1U), "mip count");
  const u64 slices = desc.is_volume() ? 1 : shape.depth_or_array_size;
  const auto bytes_of = [&](u32 count) {
    return saturating_product(chain_bytes(desc, count, format.texel_bits), slices);
  };
  return {shape, desc, bytes_of(desc.mip_levels), bytes_of(mips_stored_whole(desc))};
}

// The header says that there are mips, but counts none.
bool has_uncounted_mips(HeaderReader& head) {
  return head.u32_at(at::mip_count) == 0 && ((head.u32_at(at::flags) & has_mip_count) != 0 ||
                                             (head.u32_at(at::caps) & caps_mips) != 0);
}

// Prefers the reading that needs the most bytes. A smaller one is chosen only if the file is too
// short for the largest and has the length that the smaller one needs. If none fits, the largest is
// returned, and the caller reports the file as truncated.
Reading choose_reading(HeaderReader& head, const PixelFormat& format, u64 present_bytes) {
  std::vector<Reading> readings;
  for (const Shape shape :
       format.header == Header::legacy ? legacy_shapes(head) : dx10_shapes(head)) {
    readings.push_back(reading_of(head, format, shape, head.u32_at(at::mip_count)));
    if (has_uncounted_mips(head)) {
      const auto full_chain = static_cast<u32>(Facts(readings.back().desc).full_chain);
      const Reading chain = reading_of(head, format, shape, full_chain);
      if (chain.bytes == present_bytes) {
        readings.push_back(chain);
      }
    }
  }
  if (format.header == Header::xbox) {
    return readings.front();  // tiling adds padding, so the length cannot decide
  }
  const Reading largest = *std::ranges::max_element(readings, {}, &Reading::bytes);
  const auto accounts_for_file = [&](const Reading& reading) {
    return present_bytes >= reading.least_bytes &&
           present_bytes <
               saturating_sum(reading.bytes, std::min(reading.bytes, max_trailer_bytes));
  };
  // If two readings need the same bytes, prefer the later one, which uses more of the header.
  std::ranges::reverse(readings);
  const auto found = std::ranges::find_if(readings, accounts_for_file);
  return present_bytes >= largest.least_bytes || found == readings.end() ? largest : *found;
}

u64 payload_bytes(const Head& head, const PixelFormat& format) {
  return head.file_bytes - std::min<u64>(head.file_bytes, format.data_offset);
}

// Lays out the array slices in order, with `mips` stored mips in each. Mips beyond the descriptor's
// count take up space but are not listed.
StoredBlock lay_out(const Desc& desc, u32 mips, u32 row_alignment_bytes) {
  StoredBlock block{};
  for (u32 slice = 0; slice < desc.array_size(); ++slice) {
    for (u32 mip = 0; mip < mips; ++mip) {
      StoredMip image = stored_mip(desc, mip);
      image.row_bytes = align_up(image.row_bytes, row_alignment_bytes);
      if (mip < desc.mip_levels) {
        block.images.push_back({mip, slice, block.stored_bytes, image.row_bytes, image.bytes()});
      }
      block.stored_bytes = saturating_sum(block.stored_bytes, image.bytes());
    }
  }
  block.inflated_bytes = block.stored_bytes;
  return block;
}

}  // namespace

TextureFile parse_dds(HeaderReader& head) {
  head.u32_at(at::legacy_data - 4);  // refuses a truncated header
  const u32 header_size = head.u32_at(at::header_size), format_size = head.u32_at(at::format_size);
  if ((header_size != 124 && header_size != 24) ||
      (format_size != 32 && format_size != 24 && format_size != 0)) {
    head.refuse("the header is corrupt: its size is " + std::to_string(header_size) +
                " and its pixel format's size is " + std::to_string(format_size) +
                ", but they should be 124 and 32");
  }
  const PixelFormat format = read_pixel_format(head);
  if (head.has_refused()) {
    return {};
  }
  const u64 present_bytes = payload_bytes(head, format);
  const Reading reading = choose_reading(head, format, present_bytes);
  head.checked_count(reading.shape.depth_or_array_size,
                     reading.desc.is_volume() ? "depth" : "array size");
  TextureFile file{reading.desc, reading.desc.mip_levels, format.pixels, false,
                   reading.shape.is_cube};
  if (format.header == Header::xbox) {
    head.require_bytes(present_bytes, head.u32_at(at::xbox_data_size), "the pixel data");
  } else if (present_bytes >= reading.least_bytes && present_bytes < reading.bytes) {
    file.pixels = Pixels::converted;
  } else {
    head.require_bytes(present_bytes, reading.bytes, "the pixel data");
  }
  return file;
}

// Old writers may pad rows to 4 bytes, or store more mips than the full chain has. The header shows
// neither, so the length of the file has to decide.
StoredPixels locate_dds_pixels(HeaderReader& whole, const TextureFile& file) {
  const PixelFormat format = read_pixel_format(whole);
  const Desc& desc = file.desc;
  const u32 counted_mips = whole.u32_at(at::mip_count);
  const u64 present_bytes = payload_bytes(whole, format);
  StoredBlock block = lay_out(desc, desc.mip_levels, 1);

  std::vector<StoredBlock> others;
  const bool has_several_rows = block.images.size() > 1 || stored_mip(desc, 0).rows > 1;
  if (format.header == Header::legacy && format_of(desc.format).unit_width == 1 &&
      has_several_rows) {
    others.push_back(lay_out(desc, desc.mip_levels, 4));
  }
  if (desc.array_size() > 1 && counted_mips > desc.mip_levels && counted_mips <= distinct_mips) {
    others.push_back(lay_out(desc, counted_mips, 1));
  }
  std::erase_if(others, [&](const StoredBlock& other) {
    return other.stored_bytes == block.stored_bytes || other.stored_bytes > present_bytes;
  });
  if (!others.empty()) {
    if (std::ranges::count(others, present_bytes, &StoredBlock::stored_bytes) != 1) {
      whole.refuse("the file has " + std::to_string(present_bytes) + " bytes of pixels where " +
                   std::to_string(block.stored_bytes) +
                   " are needed, and the rest may be padded rows or extra mips, so the "
                   "layout is ambiguous; export it again");
      return {};
    }
    block = *std::ranges::find(others, present_bytes, &StoredBlock::stored_bytes);
  }
  block.offset_bytes = format.data_offset;
  StoredPixels pixels;
  pixels.blocks.push_back(std::move(block));
  return pixels;
}

}  // namespace d3dfp::files
