// Tile shapes and GetResourceTiling. Shapes and guaranteed-standard mips are specified; the size of
// the packed tail is the driver's choice, and ours is an estimate.
#pragma once

#include "d3d12/copyable.hpp"

namespace d3dfp {

// A tile's sides in texels. All are 0 where there is no shape.
struct TileShape {
  u32 width = 0;
  u32 height = 0;
  u32 depth = 0;

  [[nodiscard]] constexpr bool exists() const { return width != 0; }

  [[nodiscard]] constexpr Extent cover(Extent size) const {
    return {tiles_along(size.width, width), static_cast<u32>(tiles_along(size.height, height)),
            static_cast<u32>(tiles_along(size.depth, depth))};
  }

  [[nodiscard]] constexpr u64 count(Extent size) const {
    const Extent tiles = cover(size);
    return tiles.width * tiles.height * tiles.depth;
  }

 private:
  // Every side is a power of two, but for the 341 texels of a 96-bit 1D texture.
  static constexpr u64 tiles_along(u64 texels, u32 side) {
    return is_power_of_two(side) ? (texels + side - 1) >> std::countr_zero(side)
                                 : divide_up(texels, side);
  }
};

// Shapes in elements (texels, or BC blocks), for elements of 8, 16, 32, 64 and 128 bits.
using ShapesByBits = TileShape[5];
// clang-format off
inline constexpr ShapesByBits shapes_64kb_2d = {{256, 256, 1}, {256, 128, 1}, {128, 128, 1}, {128, 64, 1}, {64, 64, 1}};
inline constexpr ShapesByBits shapes_64kb_3d = {{64, 32, 32},  {32, 32, 32},  {32, 32, 16},  {32, 16, 16}, {16, 16, 16}};
inline constexpr ShapesByBits shapes_4kb_2d  = {{64, 64, 1},   {64, 32, 1},   {32, 32, 1},   {32, 16, 1},  {16, 16, 1}};
inline constexpr ShapesByBits shapes_4kb_3d  = {{16, 16, 16},  {16, 16, 8},   {16, 8, 8},    {8, 8, 8},    {8, 8, 4}};
// clang-format on

// No shape is established for planar, 2x1 packed, stencil-family and feedback formats.
constexpr bool has_tile_shapes(const Format& format) {
  return format.has(trait::any_texture) && !format.is_planar() && !format.has(trait::feedback) &&
         (format.unit_width == 1 || format.has(trait::bc));
}

// 96-bit formats take the 128-bit shape.
constexpr TileShape shape_in_texels(const ShapesByBits& shapes, const Format& format) {
  const TileShape shape = shapes[std::bit_width((format.bits / 8U) - 1)];
  const u32 shift = format.element_shift();
  return {shape.width << shift, shape.height << shift, shape.depth};
}

constexpr TileShape shape_4kb(const Desc& desc) {
  const Format& format = format_of(desc.format);
  if (!has_tile_shapes(format)) {
    return {};
  }
  if (desc.dimension == dimension::texture1d) {
    return {small_alignment * 8 / format.bits, 1, 1};
  }
  return shape_in_texels(desc.is_volume() ? shapes_4kb_3d : shapes_4kb_2d, format);
}

// Each doubling of the samples halves the width and the height in turn; 32 samples have no shape.
constexpr TileShape shape_64kb(const Desc& desc) {
  const Format& format = format_of(desc.format);
  if (!has_tile_shapes(format) || desc.dimension == dimension::texture1d ||
      !is_power_of_two(desc.sample_count) || desc.sample_count > 16) {
    return {};
  }
  const TileShape shape =
      shape_in_texels(desc.is_volume() ? shapes_64kb_3d : shapes_64kb_2d, format);
  const auto doublings = static_cast<u32>(std::countr_zero(desc.sample_count));
  return {shape.width >> ((doublings + 1) / 2), shape.height >> (doublings / 2), shape.depth};
}

// The shape as a reserved resource.
constexpr TileShape tile_shape(const Desc& desc) {
  if (desc.is_buffer()) {
    return {tile_bytes, 1, 1};
  }
  return format_of(desc.format).has(trait::tiled) ? shape_64kb(desc) : TileShape{};
}

// From tier 2 a mip is standard if it fills a tile on every axis; at tier 1, if it is whole tiles.
constexpr bool is_standard_mip(Extent size, TileShape shape, const Device& device) {
  if (device.tiled_tier == 1) {
    return size.width % shape.width == 0 && size.height % shape.height == 0 &&
           size.depth % shape.depth == 0;
  }
  return size.width >= shape.width && size.height >= shape.height && size.depth >= shape.depth;
}

constexpr u32 standard_mips(const Desc& desc, TileShape shape, const Device& device) {
  if (desc.is_buffer()) {
    return 1;
  }
  const u32 mips = std::min(resolved_mip_levels(desc), max_mip_levels);
  u32 count = 0;
  while (count < mips && is_standard_mip(mip_extent(desc, count), shape, device)) {
    ++count;
  }
  return count;
}

struct Tiling {
  TileShape shape;
  u32 standard_mips = 0;
  u32 packed_mips = 0;
  u64 tiles_per_slice = 0;  // a slice's standard tiles, then its own tail
};

constexpr Tiling tiling(const Desc& desc, const Device& device) {
  Tiling result{.shape = tile_shape(desc)};
  if (!result.shape.exists()) {
    return result;
  }
  result.standard_mips = standard_mips(desc, result.shape, device);
  result.packed_mips = resolved_mip_levels(desc) - result.standard_mips;
  for (u32 mip = 0; mip < result.standard_mips; ++mip) {
    result.tiles_per_slice += result.shape.count(mip_extent(desc, mip));
  }
  result.tiles_per_slice += divide_up(slice_texel_bytes(desc, result.standard_mips), tile_bytes);
  return result;
}

}  // namespace d3dfp
