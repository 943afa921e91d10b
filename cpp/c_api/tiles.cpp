// The calls of d3dfootprint.h on tile data.
#include "c_api/boundary.hpp"
#include "d3d12/tile_data.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

Swizzle to_swizzle(u32 swizzle) {
  require(swizzle == D3DFP_SWIZZLE_LINEAR || swizzle == D3DFP_SWIZZLE_STANDARD);
  return swizzle == D3DFP_SWIZZLE_LINEAR ? Swizzle::linear : Swizzle::standard;
}

TileData tile_data_of(const d3dfp_descs* descs, size_t row, u32 swizzle,
                      const d3dfp_options* options) {
  const Desc desc = desc_at(descs, row);
  const Device device = to_device(options);
  require(explain_no_tile_data(desc, device, to_swizzle(swizzle)).empty(), D3DFP_BAD_ROWS);
  return {desc, device, to_swizzle(swizzle)};
}

const u8* input(const void* bytes, size_t size, i64 right_size) {
  require(std::cmp_equal(size, right_size), D3DFP_WRONG_LENGTH);
  require(bytes != nullptr || size == 0);
  return static_cast<const u8*>(bytes);
}

u8* output(void* bytes, size_t capacity, i64 size) {
  require(std::cmp_greater_equal(capacity, size), D3DFP_TOO_SMALL);
  require(bytes != nullptr || size == 0);
  return static_cast<u8*>(bytes);
}

}  // namespace

d3dfp_status d3dfp_measure_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                 const d3dfp_options* options, d3dfp_tile_sizes* sizes) {
  return guarded([&] {
    require(sizes != nullptr);
    *sizes = {};
    const TileData layout = tile_data_of(descs, row, swizzle, options);
    *sizes = {layout.data_bytes(), layout.tile_count(), layout.standard_mips(), layout.tail_count(),
              layout.tail_bytes()};
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_pack_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                              const d3dfp_options* options, const void* data, size_t data_size,
                              void* tiles, size_t tiles_capacity, void* tails,
                              size_t tails_capacity, d3dfp_tile_coordinate* coordinates) {
  return guarded([&] {
    const TileData layout = tile_data_of(descs, row, swizzle, options);
    const u8* const from = input(data, data_size, layout.data_bytes());
    layout.pack(from, output(tiles, tiles_capacity, layout.tile_count() * tile_bytes),
                output(tails, tails_capacity, layout.tail_count() * layout.tail_bytes()));
    if (coordinates != nullptr) {
      layout.write_coordinates(coordinates);
    }
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_unpack_tiles(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                const d3dfp_options* options, const void* tiles, size_t tiles_size,
                                const void* tails, size_t tails_size, void* data, size_t capacity) {
  return guarded([&] {
    const TileData layout = tile_data_of(descs, row, swizzle, options);
    u8* const to = output(data, capacity, layout.data_bytes());
    layout.unpack(input(tiles, tiles_size, layout.tile_count() * tile_bytes),
                  input(tails, tails_size, layout.tail_count() * layout.tail_bytes()), to);
    return D3DFP_OK;
  });
}

d3dfp_status d3dfp_explain_no_tile_data(const d3dfp_descs* descs, size_t row, u32 swizzle,
                                        const d3dfp_options* options, char* text, size_t capacity,
                                        size_t* needed) {
  return guarded([&] {
    return write_lines(
        explain_no_tile_data(desc_at(descs, row), to_device(options), to_swizzle(swizzle)), text,
        capacity, needed);
  });
}
