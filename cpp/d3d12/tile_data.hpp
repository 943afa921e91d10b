// Moves one resource's texels between unpadded bytes in subresource order and 64KB tiles. The mips
// that a driver may pack have no known place in a tile, so they go to a staging buffer, the "tail".
#pragma once

#include <string>
#include <vector>

#include "d3d12/device.hpp"
#include "d3d12/footprints.hpp"

namespace d3dfp {

// The order of the elements in a tile: that of CopyTiles, or of 64KB_STANDARD_SWIZZLE.
enum class Swizzle : u8 { linear, standard };

// Why a resource has no tile data. Empty if it has.
std::vector<std::string> explain_no_tile_data(const Desc& desc, const Device& device,
                                              Swizzle swizzle);

class TileData {
 public:
  // `explain_no_tile_data` must have found nothing.
  TileData(const Desc& desc, const Device& device, Swizzle swizzle);

  [[nodiscard]] i64 data_bytes() const { return slices_ * slice_bytes_; }
  [[nodiscard]] i64 tile_count() const { return slices_ * tiles_per_slice_; }
  [[nodiscard]] i64 standard_mips() const { return std::ssize(mips_); }
  [[nodiscard]] i64 tail_count() const { return tail_.rows.empty() ? 0 : slices_; }
  [[nodiscard]] i64 tail_bytes() const { return tail_.total_bytes; }

  // `tails` holds them end to end.
  void pack(const u8* data, u8* tiles, u8* tails) const;
  void unpack(const u8* tiles, const u8* tails, u8* data) const;

  // `Row` is Python's row type or C's.
  template <class Row>
  void write_coordinates(Row* rows) const {
    for_each_tile([&rows](const Tile& tile) {
      using Number = decltype(rows->x);
      rows->subresource = static_cast<Number>(tile.subresource);
      rows->x = static_cast<Number>(tile.place.x);
      rows->y = static_cast<Number>(tile.place.y);
      rows->z = static_cast<Number>(tile.place.z);
      ++rows;
    });
  }

 private:
  // x counts bytes and y rows of elements, unless they count tiles.
  struct Extent {
    i64 x, y, z;
  };
  struct StandardMip {
    Extent size, tiles;
  };
  struct Tile {
    i64 subresource;
    Extent place;
    const StandardMip& mip;
    i64 mip_offset_bytes;  // in the unpadded data
  };

  template <class Visit>
  void for_each_tile(Visit visit) const {
    for (i64 slice = 0; slice < slices_; ++slice) {
      i64 subresource = slice * (standard_mips() + std::ssize(tail_.rows));
      i64 offset_bytes = slice * slice_bytes_;
      for (const StandardMip& mip : mips_) {
        const auto [across, down, deep] = mip.tiles;
        for (i64 at = 0; at < across * down * deep; ++at) {
          const Extent place{at % across, at / across % down, at / across / down};
          visit(Tile{subresource, place, mip, offset_bytes});
        }
        offset_bytes += mip.size.x * mip.size.y * mip.size.z;
        ++subresource;
      }
    }
  }

  [[nodiscard]] Extent filled_part(const Tile& tile) const;
  template <class Prepare, class Move>
  void for_each_run(const u8* data, Prepare prepare, Move move) const;

  Extent tile_{tile_bytes, 1, 1};
  // For standard swizzle: what each 16 bytes of a row, each row and each depth slice add to the
  // offset in a tile. They are empty for linear tiles.
  std::vector<u32> x_offsets_, y_offsets_, z_offsets_;
  std::vector<StandardMip> mips_;
  Footprints tail_;
  i64 slices_ = 1, slice_bytes_ = 0, tiles_per_slice_ = 0;
};

}  // namespace d3dfp
