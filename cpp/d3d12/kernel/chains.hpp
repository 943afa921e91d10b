// The rows of rules/rows.hpp, faster. What does not change down a mip chain is worked out once, and
// later array slices are the first with an offset. Rare resources go to the plain rules.
//
// These are scalar: rows are written one after another, and moving them out of vectors costs more
// than the vectors save.
#pragma once

#include <cstring>

#include "d3d12/rows.hpp"

namespace d3dfp::chains {

// Walks down the mips of a texture with one plane.
template <bool IsVolume>
class Walker {
 public:
  D3DFP_INLINE Walker(const Desc& desc, const Format& format)
      : width(static_cast<u32>(desc.width)),
        height(desc.height),
        depth(IsVolume ? desc.depth_or_array_size : 1),
        width_slack_(format.unit_width - 1U),
        element_shift_(format.element_shift()),
        height_slack_(format.unit_height - 1U),
        column_bytes_(format.bits / 8U >> element_shift_) {}

  [[nodiscard]] D3DFP_INLINE u32 padded_width() const {
    return (width + width_slack_) & ~width_slack_;
  }
  [[nodiscard]] D3DFP_INLINE u32 padded_height() const {
    return (height + height_slack_) & ~height_slack_;
  }
  [[nodiscard]] D3DFP_INLINE u32 num_rows() const {
    return (height + height_slack_) >> element_shift_;
  }
  [[nodiscard]] D3DFP_INLINE u32 total_rows() const { return num_rows() * depth; }
  [[nodiscard]] D3DFP_INLINE u32 row_size() const { return padded_width() * column_bytes_; }

  D3DFP_INLINE void step() {
    width = halved(width);
    height = halved(height);
    depth = IsVolume ? halved(depth) : 1;
  }

  u32 width, height, depth;

 private:
  D3DFP_INLINE static u32 halved(u32 side) { return side > 1 ? side >> 1U : 1; }

  u32 width_slack_, element_shift_, height_slack_, column_bytes_;
};

D3DFP_INLINE bool is_walkable(const Desc& desc, const Format& format) {
  return !desc.is_buffer() && !format.is_planar() && !format.has(trait::opaque);
}

D3DFP_INLINE void store_pair(void* first_field, u32 first, u32 second) {
  const u64 pair = first | (u64{second} << 32U);
  std::memcpy(first_field, &pair, sizeof pair);
}

template <bool IsVolume>
D3DFP_INLINE void walk_mips(const Desc& desc, const Format& format, std::span<MipRow> rows) {
  Walker<IsVolume> mip(desc, format);
  const u32 samples = desc.sample_count;
  for (MipRow& row : rows) {
    row.width = mip.width;
    store_pair(&row.height, mip.height, mip.depth);
    row.texel_bytes = static_cast<i64>(u64{mip.row_size() * samples} * mip.total_rows());
    mip.step();
  }
}

D3DFP_INLINE void write_mip_rows(const Desc& desc, std::span<MipRow> rows) {
  const Format& format = format_of(desc.format);
  if (!is_walkable(desc, format)) {
    d3dfp::write_mip_rows(desc, rows);
  } else if (desc.is_volume()) {
    walk_mips<true>(desc, format, rows);
  } else {
    walk_mips<false>(desc, format, rows);
  }
}

struct SliceSize {
  u64 bytes;
  u64 stride_bytes;  // with the last mip padded as the others are
};

template <bool IsVolume>
D3DFP_INLINE SliceSize walk_footprints(const Desc& desc, const Format& format, u64 base_offset,
                                       std::span<FootprintRow> rows) {
  Walker<IsVolume> mip(desc, format);
  const u32 format_value = desc.format;
  u64 offset = base_offset;
  u32 slice_mip_plane = 0, row_size = 0, pitch = 0;
  u64 padded_bytes = 0;
  for (FootprintRow& row : rows) {
    row_size = mip.row_size();
    pitch = static_cast<u32>(align_up(row_size, row_pitch_alignment));
    row.offset = static_cast<i64>(offset);
    store_pair(&row.format, format_value, mip.padded_width());
    store_pair(&row.height, mip.padded_height(), mip.depth);
    store_pair(&row.row_pitch, pitch, mip.num_rows());
    store_pair(&row.row_size, row_size, slice_mip_plane);
    padded_bytes = u64{pitch} * mip.total_rows();
    offset += align_up(padded_bytes, subresource_alignment);
    slice_mip_plane += 1U << 16U;
    mip.step();
  }
  const u64 stride_bytes = offset - base_offset;
  return {stride_bytes - (padded_bytes % subresource_alignment) - (pitch - row_size), stride_bytes};
}

D3DFP_INLINE u64 write_footprint_rows(const Desc& desc, u32 first_subresource, u64 base_offset,
                                      std::span<FootprintRow> rows) {
  const Format& format = format_of(desc.format);
  if (!is_walkable(desc, format) || first_subresource != 0 || rows.empty()) {
    return d3dfp::write_footprint_rows(desc, first_subresource, base_offset, rows);
  }
  const auto slice = rows.first(std::min<size_t>(resolved_mip_levels(desc), rows.size()));
  const SliceSize size = desc.is_volume()
                             ? walk_footprints<true>(desc, format, base_offset, slice)
                             : walk_footprints<false>(desc, format, base_offset, slice);
  if (slice.size() == rows.size()) {
    return size.bytes;
  }
  for (size_t at = slice.size(); at < rows.size(); ++at) {
    const FootprintRow& earlier = rows[at - slice.size()];
    rows[at] = earlier;
    rows[at].offset = earlier.offset + static_cast<i64>(size.stride_bytes);
    rows[at].array_slice = static_cast<u16>(earlier.array_slice + 1);
  }
  const FootprintRow& last = rows.back();
  return (static_cast<u64>(last.offset) - base_offset) +
         (((u64{last.num_rows} * last.depth) - 1) * last.row_pitch) + last.row_size;
}

// log2 of a single-sample tile's sides, by whether it is a volume's and by format.
struct TileShifts {
  u8 width, height, depth;
};
inline constexpr auto tile_shifts = [] {
  std::array<std::array<TileShifts, formats.size()>, 2> table{};
  for (const Format& format : trait::format_rows) {
    for (const bool is_volume : {false, true}) {
      const TileShape shape = tile_shape(
          plain_texture(is_volume ? dimension::texture3d : dimension::texture2d, format.value));
      const auto log2 = [](u32 side) { return static_cast<u8>(std::bit_width(side >> 1U)); };
      table[is_volume ? 1 : 0][format.value] = {log2(shape.width), log2(shape.height),
                                                log2(shape.depth)};
    }
  }
  return table;
}();

// Rows up to `writable_end` belong to later descriptors, and may be scribbled on.
D3DFP_INLINE void write_tiling_rows(const Desc& desc, const Device& device,
                                    std::span<TilingRow> rows, const TilingRow* writable_end) {
  if (desc.is_buffer() || desc.is_msaa() || device.tiled_tier == 1 ||
      writable_end - rows.data() < i64{max_mip_levels}) {
    d3dfp::write_tiling_rows(desc, device, rows);
    return;
  }
  // A fixed count costs less than the mispredicted end of an exact one.
  std::fill_n(rows.data(), max_mip_levels, TilingRow{0, 0, 0, packed_tile});
  const TileShifts& shift_of = tile_shifts[desc.is_volume() ? 1 : 0][format_index(desc.format)];
  const Extent shift{shift_of.width, shift_of.height, shift_of.depth};
  const auto mips = static_cast<u32>(std::min<size_t>(resolved_mip_levels(desc), rows.size()));
  auto width = static_cast<u32>(desc.width);
  u32 height = desc.height, depth = desc.depth();
  const u32 deep = desc.is_volume() ? depth >> shift.depth : width;
  const u32 whole_tiles = std::min({width >> shift.width, height >> shift.height, deep});
  const u32 standard = std::min(mips, static_cast<u32>(std::bit_width(whole_tiles)));
  u32 tiles = 0;
  for (TilingRow& row : rows.first(standard)) {
    row = {((width - 1) >> shift.width) + 1, ((height - 1) >> shift.height) + 1,
           ((depth - 1) >> shift.depth) + 1, tiles};
    tiles += row.width_in_tiles * row.height_in_tiles * row.depth_in_tiles;
    width >>= 1U;
    height >>= 1U;
    depth = std::max(depth >> 1U, 1U);
  }
  if (rows.size() > mips) {
    tiles += static_cast<u32>(divide_up(slice_texel_bytes(desc, standard), tile_bytes));
    for (size_t at = mips; at < rows.size(); ++at) {
      const TilingRow earlier = rows[at - mips];
      rows[at] = {earlier.width_in_tiles, earlier.height_in_tiles, earlier.depth_in_tiles,
                  earlier.start_tile + (earlier.start_tile == packed_tile ? 0 : tiles)};
    }
  }
}

}  // namespace d3dfp::chains
