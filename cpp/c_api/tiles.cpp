// The calls of d3dfootprint.h on tile data.
#include "c_api/boundary.hpp"
#include "d3d12/tile_data.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

Swizzle to_swizzle(Checks& checks, u32 swizzle) {
  checks.require(swizzle == D3DFP_SWIZZLE_LINEAR || swizzle == D3DFP_SWIZZLE_STANDARD);
  return swizzle == D3DFP_SWIZZLE_LINEAR ? Swizzle::linear : Swizzle::standard;
}

// Calls use(checks, layout) if the row has tile data, and returns the status of the checks.
template <class Use>
d3dfp_status with_tile_data(const d3dfp_descs* descs, size_t row, u32 swizzle,
                            const d3dfp_options* options, Use use) {
  return guarded([&](Checks& checks) {
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    const Swizzle order = to_swizzle(checks, swizzle);
    checks.require(explain_no_tile_data(desc, device, order).empty(), D3DFP_BAD_ROWS);
    if (!checks.failed()) {
      use(checks, TileData(desc, device, order));
    }
    return checks.status();
  });
}

const u8* checked_input(Checks& checks, const void* bytes, size_t size, i64 right_size) {
  checks.require(std::cmp_equal(size, right_size), D3DFP_WRONG_LENGTH);
  checks.require_array(bytes, size);
  return static_cast<const u8*>(bytes);
}

u8* checked_output(Checks& checks, void* bytes, size_t capacity, i64 size) {
  checks.require(std::cmp_greater_equal(capacity, size), D3DFP_TOO_SMALL);
  checks.require(bytes != nullptr || size == 0);
  return static_cast<u8*>(bytes);
}

}  // namespace

d3dfp_status d3dfp_measure_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                 const d3dfp_options* options, d3dfp_tile_sizes* sizes) {
  if (sizes == nullptr) {
    return D3DFP_INVALID_ARGUMENT;
  }
  *sizes = {};
  return with_tile_data(descs, row, swizzle, options, [=](Checks&, const TileData& layout) {
    *sizes = {layout.data_bytes(), layout.tile_count(), layout.standard_mips(), layout.tail_count(),
              layout.tail_bytes()};
  });
}

d3dfp_status d3dfp_pack_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                              const d3dfp_options* options, const void* data, size_t data_size,
                              void* tiles, size_t tiles_capacity, void* tails,
                              size_t tails_capacity, d3dfp_tile_coordinate* coordinates) {
  return with_tile_data(descs, row, swizzle, options, [=](Checks& checks, const TileData& layout) {
    const u8* const from = checked_input(checks, data, data_size, layout.data_bytes());
    u8* const to_tiles =
        checked_output(checks, tiles, tiles_capacity, layout.tile_count() * tile_bytes);
    u8* const to_tails =
        checked_output(checks, tails, tails_capacity, layout.tail_count() * layout.tail_bytes());
    if (checks.failed()) {
      return;
    }
    layout.pack(from, to_tiles, to_tails);
    if (coordinates != nullptr) {
      layout.write_coordinates(coordinates);
    }
  });
}

d3dfp_status d3dfp_unpack_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                const d3dfp_options* options, const void* tiles, size_t tiles_size,
                                const void* tails, size_t tails_size, void* data, size_t capacity) {
  return with_tile_data(descs, row, swizzle, options, [=](Checks& checks, const TileData& layout) {
    u8* const to = checked_output(checks, data, capacity, layout.data_bytes());
    const u8* const from_tiles =
        checked_input(checks, tiles, tiles_size, layout.tile_count() * tile_bytes);
    const u8* const from_tails =
        checked_input(checks, tails, tails_size, layout.tail_count() * layout.tail_bytes());
    if (!checks.failed()) {
      layout.unpack(from_tiles, from_tails, to);
    }
  });
}

d3dfp_status d3dfp_explain_no_tile_data(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                        const d3dfp_options* options, char* text, size_t capacity,
                                        size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](Checks& checks, const Desc& desc, const Device& device) {
                       return explain_no_tile_data(desc, device, to_swizzle(checks, swizzle));
                     });
}
