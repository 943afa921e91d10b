#include "d3d12/tile_data.hpp"

#include <array>
#include <cstring>

#include "common/prefetch.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"
#include "d3d12/tiles.hpp"

namespace d3dfp {
namespace {

// In every pattern below, this many bytes of a row stay together.
constexpr i64 run_bytes = 16;
constexpr i64 line_bytes = 64, strip_bytes = 512;

// The bits of an offset in a standard-swizzle tile, from bit 15 down to bit 4, for elements of 8 to
// 128 bits. From the right, each letter takes the next bit of that coordinate. The source is the
// page on D3D12_TEXTURE_LAYOUT.
constexpr std::array<std::string_view, 5> flat_patterns = {
    "XYXYXYXYYYYY", "XYXYXYXYXYYY", "XYXYXYXYXYYY", "XYXYXYXYXXYY", "XYXYXYXYXXYY"};
constexpr std::array<std::string_view, 5> volume_patterns = {
    "XYZXYZYZZZYY", "XYZXYZYZZZYY", "XYZXYZXYZZYY", "XYZXYZXXZZYY", "XYZXYZXXZZYY"};

// The offset of each value of one coordinate. Each of its bits doubles the table.
std::vector<u32> offsets_along(char axis, std::string_view pattern) {
  std::vector<u32> offsets{0};
  u32 bit = run_bytes;
  for (auto letter = pattern.rbegin(); letter != pattern.rend(); ++letter, bit *= 2) {
    for (size_t at = 0, count = *letter == axis ? offsets.size() : 0; at < count; ++at) {
      offsets.push_back(offsets[at] + bit);
    }
  }
  return offsets;
}

i64 standard_mips_of(const Desc& desc, const Device& device) {
  const Facts r(desc);
  return desc.is_buffer() ? 1 : guaranteed_standard_mips(r, tile_shape(r), device);
}

Footprints tail_of(const Desc& desc, const Device& device) {
  const i64 standard_mips = standard_mips_of(desc, device);
  return {desc, standard_mips, Facts(desc).mips - standard_mips};
}

// What keeps a resource out of the standard swizzle, or null.
const char* barred_from_swizzle(const Facts& r) {
  if (r.is_buffer()) {
    return "a buffer";
  }
  if (r.is_msaa()) {
    return "a multisampled texture";
  }
  if (r.is_tight()) {
    return "a texture with USE_TIGHT_ALIGNMENT";
  }
  return is_copied_only_whole(r) ? "a depth-stencil texture or a depth format" : nullptr;
}

// Calls move(offset in the tiles, offset in the data, bytes) on each run of one row of a tile.
template <class Move>
D3DFP_INLINE void move_row(const u32* x_offsets, i64 in_tiles, i64 in_data, i64 bytes, Move move) {
  // A copy of a constant length needs no call.
  i64 done = 0;
  if (x_offsets == nullptr) {
    for (; done + line_bytes <= bytes; done += line_bytes) {
      move(in_tiles + done, in_data + done, line_bytes);
    }
  } else {
    for (; done + run_bytes <= bytes; done += run_bytes) {
      move(in_tiles + *x_offsets++, in_data + done, run_bytes);
    }
  }
  if (done < bytes) {
    move(in_tiles + (x_offsets == nullptr ? done : *x_offsets), in_data + done, bytes - done);
  }
}

}  // namespace

std::vector<std::string> explain_no_tile_data(const Desc& desc, const Device& device,
                                              Swizzle swizzle) {
  if (std::vector<std::string> found = explain_no_tiling(desc, device); !found.empty()) {
    return found;
  }
  const Facts r(desc);
  if (r.plane_count > 1 || !has_one_bit(r.element_bytes)) {
    return {std::string("the order of ") + format_of(desc.format).name +
            "'s bytes in a tile is not defined"};
  }
  if (const char* barred = barred_from_swizzle(r);
      swizzle == Swizzle::standard && barred != nullptr) {
    return {std::string("the standard swizzle is not defined for ") + barred +
            "; use linear tiles"};
  }
  if (!can_copy_through_buffer(desc) && standard_mips_of(desc, device) == 0) {
    return {
        "a driver may pack this multisampled texture, and then nothing can copy it from a buffer; "
        "make it at least one tile large"};
  }
  return {};
}

TileData::TileData(const Desc& desc, const Device& device, Swizzle swizzle)
    : tail_(tail_of(desc, device)) {
  const Facts r(desc);
  if (desc.is_buffer()) {
    mips_.push_back({{r.buffer_bytes(), 1, 1}, {tiles_to_hold(r.buffer_bytes()), 1, 1}});
  } else {
    const TileShape shape = tile_shape(r);
    const Elements elements = whole_elements(r);
    // The samples of a texel lie together.
    const auto extent_of = [&](const Mip<>& mip) {
      return Extent{elements.row_bytes(mip.width) * r.sample_count,
                    elements.rows(mip.height).value(), mip.depth.value()};
    };
    tile_ = extent_of({Length(i64{1} << shape.width_log2), Length(i64{1} << shape.height_log2),
                       Length(i64{1} << shape.depth_log2)});
    for (i64 level = 0; level < r.mips - std::ssize(tail_.rows); ++level) {
      const Mip<> mip = mip_at(r, level), tiles = shape.cover(mip);
      mips_.push_back(
          {extent_of(mip), {tiles.width.value(), tiles.height.value(), tiles.depth.value()}});
    }
    slices_ = r.slices;
  }
  slice_bytes_ = tail_.unpadded_bytes;
  for (const auto& [size, tiles] : mips_) {
    slice_bytes_ += size.x * size.y * size.z;
    tiles_per_slice_ += tiles.x * tiles.y * tiles.z;
  }
  if (swizzle == Swizzle::standard) {
    const std::string_view pattern = (desc.is_volume() ? volume_patterns : flat_patterns)
                                         .at(static_cast<size_t>(log2_down(r.element_bytes)));
    x_offsets_ = offsets_along('X', pattern);
    y_offsets_ = offsets_along('Y', pattern);
    z_offsets_ = offsets_along('Z', pattern);
  }
}

// A tile at a mip's edge is only partly filled.
TileData::Extent TileData::filled_part(const Tile& tile) const {
  const Extent& size = tile.mip.size;
  return {std::min(tile_.x, size.x - (tile.place.x * tile_.x)),
          std::min(tile_.y, size.y - (tile.place.y * tile_.y)),
          std::min(tile_.z, size.z - (tile.place.z * tile_.z))};
}

// Calls `move` on each run of every tile. A volume's linear tiles have short rows, so a few
// neighbours are taken together, which keeps the reading of the data in order. `prepare` sees each
// tile first.
template <class Prepare, class Move>
void TileData::for_each_run(const u8* data, Prepare prepare, Move move) const {
  const Extent whole = tile_;
  const i64 strip_tiles = x_offsets_.empty() ? std::max<i64>(strip_bytes / whole.x, 1) : 1;
  const u32* const x_offsets = x_offsets_.empty() ? nullptr : x_offsets_.data();
  i64 tiles_seen = 0;
  for_each_tile([&](const Tile& tile) {
    prepare(tiles_seen++ * tile_bytes, tile);
    const Extent size = tile.mip.size, filled = filled_part(tile);
    const i64 count = (tile.place.x % strip_tiles) + 1;
    if (count < strip_tiles && tile.place.x + 1 < tile.mip.tiles.x) {
      return;
    }
    const i64 strip_start = (tiles_seen - count) * tile_bytes;
    const i64 left_bytes = (tile.place.x + 1 - count) * whole.x;
    for (i64 z = 0; z < filled.z; ++z) {
      const i64 first_row = (((tile.place.z * whole.z) + z) * size.y) + (tile.place.y * whole.y);
      i64 in_data = tile.mip_offset_bytes + (first_row * size.x) + left_bytes;
      for (i64 y = 0; y < filled.y; ++y, in_data += size.x) {
        // The processor does not foresee the jumps between rows, so fetch a later one.
        prefetch(data, static_cast<size_t>(in_data + (8 * size.x)),
                 static_cast<size_t>(count * whole.x));
        const i64 row = x_offsets == nullptr ? ((z * whole.y) + y) * whole.x
                                             : y_offsets_[static_cast<size_t>(y)] +
                                                   z_offsets_[static_cast<size_t>(z)];
        for (i64 at = 0; at < count; ++at) {
          move_row(x_offsets, strip_start + (at * tile_bytes) + row, in_data + (at * whole.x),
                   at + 1 < count ? whole.x : filled.x, move);
        }
      }
    }
  });
}

void TileData::pack(const u8* data, u8* tiles, u8* tails) const {
  const auto clear_if_at_edge = [&](i64 in_tiles, const Tile& tile) {
    if (const auto [x, y, z] = filled_part(tile); x * y * z != tile_bytes) {
      std::memset(tiles + in_tiles, 0, tile_bytes);
    }
  };
  for_each_run(data, clear_if_at_edge, [tiles, data](i64 in_tiles, i64 in_data, i64 bytes) {
    std::memcpy(tiles + in_tiles, data + in_data, static_cast<size_t>(bytes));
  });
  for (i64 slice = 0; slice < tail_count(); ++slice) {
    d3dfp::pack(tail_, data + ((slice + 1) * slice_bytes_) - tail_.unpadded_bytes,
                tails + (slice * tail_bytes()));
  }
}

void TileData::unpack(const u8* tiles, const u8* tails, u8* data) const {
  for_each_run(
      data, [](i64 /*in_tiles*/, const Tile& /*tile*/) {},
      [tiles, data](i64 in_tiles, i64 in_data, i64 bytes) {
        std::memcpy(data + in_data, tiles + in_tiles, static_cast<size_t>(bytes));
      });
  for (i64 slice = 0; slice < tail_count(); ++slice) {
    d3dfp::unpack(tail_, tails + (slice * tail_bytes()),
                  data + ((slice + 1) * slice_bytes_) - tail_.unpadded_bytes);
  }
}

}  // namespace d3dfp
