// The calls of d3dfootprint.h on staging data.
#include "c_api/boundary.hpp"
#include "d3d12/explain.hpp"
#include "d3d12/pack.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

enum class Direction : u8 { into_staging, out_of_staging };

d3dfp_status move_texels(Direction direction, const d3dfp_descs* descs, size_t row,
                         i64 first_subresource, i64 num_subresources, const d3dfp_options* options,
                         const void* from, size_t from_size, void* to, size_t capacity,
                         size_t* needed) {
  return guarded([&](Checks& checks) {
    report_size(needed, 0);
    const Desc desc = checks.desc_at(descs, row);
    const Device device = checks.device(options);
    const Pitch pitch = checks.pitch(options);
    checks.require(explain_no_footprints(desc, device, first_subresource, num_subresources).empty(),
                   D3DFP_BAD_ROWS);
    if (checks.failed()) {
      return checks.status();
    }
    const Footprints layout = footprints_of_range(desc, first_subresource, num_subresources, pitch);
    const bool is_packing = direction == Direction::into_staging;
    const auto from_bytes =
        static_cast<u64>(is_packing ? layout.unpadded_bytes : layout.total_bytes);
    const auto to_bytes = static_cast<u64>(is_packing ? layout.total_bytes : layout.unpadded_bytes);
    if (!checks.has_room(to, capacity, to_bytes, needed) ||
        !checks.require(from != nullptr || from_bytes == 0)) {
      return checks.status();
    }
    if (!checks.require(from_size == from_bytes, D3DFP_WRONG_LENGTH)) {
      report_size(needed, from_bytes);
    } else if (is_packing) {
      pack(layout, static_cast<const u8*>(from), static_cast<u8*>(to));
    } else {
      unpack(layout, static_cast<const u8*>(from), static_cast<u8*>(to));
    }
    return checks.status();
  });
}

}  // namespace

d3dfp_status d3dfp_pack(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                        const void* data, size_t data_size, void* staging, size_t capacity,
                        size_t* needed) {
  return d3dfp_pack_range(descs, row, 0, all_subresources, options, data, data_size, staging,
                          capacity, needed);
}

d3dfp_status d3dfp_unpack(const d3dfp_descs* descs, size_t row, const d3dfp_options* options,
                          const void* staging, size_t staging_size, void* data, size_t capacity,
                          size_t* needed) {
  return d3dfp_unpack_range(descs, row, 0, all_subresources, options, staging, staging_size, data,
                            capacity, needed);
}

d3dfp_status d3dfp_pack_range(const d3dfp_descs* descs, size_t row, i64 first_subresource,
                              i64 num_subresources, const d3dfp_options* options, const void* data,
                              size_t data_size, void* staging, size_t capacity, size_t* needed) {
  return move_texels(Direction::into_staging, descs, row, first_subresource, num_subresources,
                     options, data, data_size, staging, capacity, needed);
}

d3dfp_status d3dfp_unpack_range(const d3dfp_descs* descs, size_t row, i64 first_subresource,
                                i64 num_subresources, const d3dfp_options* options,
                                const void* staging, size_t staging_size, void* data,
                                size_t capacity, size_t* needed) {
  return move_texels(Direction::out_of_staging, descs, row, first_subresource, num_subresources,
                     options, staging, staging_size, data, capacity, needed);
}

d3dfp_status d3dfp_explain_no_range(const d3dfp_descs* descs, size_t row, i64 first_subresource,
                                    i64 num_subresources, const d3dfp_options* options, char* text,
                                    size_t capacity, size_t* needed) {
  return explain_row(descs, row, options, text, capacity, needed,
                     [=](Checks& /*checks*/, const Desc& desc, const Device& device) {
                       return explain_no_footprints(desc, device, first_subresource,
                                                    num_subresources);
                     });
}
