// Writes the footprints of a block, one descriptor at a time. The time goes on instructions, about
// a third of which are stores, and vector lanes would spend more in putting each row together.
#include "d3d12/batch/ragged.hpp"

namespace d3dfp {
namespace {

template <class Sink>
D3DFP_NOINLINE i64 write_any(const Desc& desc, SubresourceRange range, Pitch pitch, Sink sink) {
  if (desc.dimension == dimension::texture2d) {  // the compiler drops the work on the depth
    return write_range(Facts(desc, Facts::WithoutOptions{dimension::texture2d}), range, pitch,
                       sink);
  }
  return write_range(facts_for_copying(desc), range, pitch, sink);
}

struct SliceBytes {
  i64 span;    // to the end of its last mip
  i64 stride;  // to the start of the next slice
};

// The usual case has a loop of its own, which keeps everything in registers: every mip of a texture
// with an ordinary format, at the aligned pitch.
template <class Sink>
D3DFP_INLINE SliceBytes write_first_slice(const Facts& r, u32 format, u64 base_offset, Sink sink) {
  Elements plane = whole_elements(r);
  plane.format = format;
  const PlaneShapes shapes(r, plane, false);
  u64 offset = base_offset;
  CopyShape shape;
  Mip<> mip = top_mip(r);
  i64 level = 0;
  do {
    shape = shapes.in_lane(0, shapes.of(mip));
    sink.put(shape.row(static_cast<i64>(offset), 0, level));
    offset += static_cast<u64>(shape.stride_bytes);
    mip = mip.next();
  } while (++level < r.mips);
  const auto stride = static_cast<i64>(offset - base_offset);
  return {stride - shape.stride_bytes + shape.bytes(), stride};
}

// Puts a row of the first slice again, for another slice.
template <class Sink>
D3DFP_INLINE void put_again(Sink& sink, FootprintRow row, i64 offset, i32 slice) {
  row.offset = offset;
  row.array_slice = slice;
  sink.put(row);
}

// Rows of the same type are copied as bytes, which takes half as many stores.
D3DFP_INLINE void put_again(WholeRows<FootprintRow>& sink, const FootprintRow& row, i64 offset,
                            i32 slice) {
  FootprintRow* const copy = sink.next++;
  std::memcpy(copy, &row, sizeof row);
  copy->offset = offset;
  copy->array_slice = slice;
}

// Every slice repeats the rows of the first, further along.
template <class Sink>
D3DFP_INLINE i64 write_array(const Facts& r, u32 format, u64 base_offset, Sink sink) {
  FootprintRow first_slice[max_mip_levels];
  const SliceBytes bytes = write_first_slice(r, format, 0, sink_for(first_slice));
  u64 start = base_offset;
  for (i32 slice = 0; slice < r.slices; ++slice) {
    for (const FootprintRow& row : std::span(first_slice, static_cast<size_t>(r.mips))) {
      put_again(sink, row, static_cast<i64>(start + static_cast<u64>(row.offset)), slice);
    }
    start += static_cast<u64>(bytes.stride);
  }
  return ((r.slices - 1) * bytes.stride) + bytes.span;
}

// Whether `count` rows are all of a texture. Another thread may have changed its mips since it was
// validated, so they are checked again.
D3DFP_INLINE bool is_whole(const Facts& r, i64 count) {
  return count == subresource_count(r) && r.mips <= max_mip_levels;
}

// Returns the bytes that the rows span.
template <class Sink>
D3DFP_INLINE i64 write_whole_texture(const Facts& r, u32 format, u64 base_offset, Sink sink) {
  if (r.slices > 1) [[unlikely]] {
    return write_array(r, format, base_offset, sink);
  }
  return write_first_slice(r, format, base_offset, sink).span;
}

// `usual_sink` writes to the block's rows, and is used only for the usual case.
template <class Rows, class UsualSink>
D3DFP_NOINLINE void write_to(const UsualSink usual_sink, const PlannedBlock<Rows>& given,
                             PerRow<SubresourceRange> ranges, Pitch pitch, i64* total_bytes) {
  const PlannedBlock<Rows> block = given;  // the compiler need not reload a copy after each store
  for (size_t row = 0; row < block.count; ++row) {
    const Desc& desc = block.descs[row];
    const i64 start = block.starts[row];
    const i64 count = block.starts[row + 1] - start;
    const auto format = static_cast<u8>(desc.format);
    const auto base_offset = static_cast<u64>(ranges[row].base_offset);
    const bool is_usual = format_words.is_ordinary[format] && pitch == Pitch::aligned && count != 0;
    // A texture's options do not change its footprints, so it is read as a plain one.
    if (is_usual && desc.dimension == dimension::texture2d) [[likely]] {
      if (const Facts r(desc, dimension::texture2d); is_whole(r, count)) [[likely]] {
        total_bytes[row] = write_whole_texture(r, format, base_offset, usual_sink.from(start));
        continue;
      }
    } else if (is_usual && desc.is_volume()) {
      if (const Facts r(desc, dimension::texture3d); is_whole(r, count)) {
        total_bytes[row] = write_whole_texture(r, format, base_offset, usual_sink.from(start));
        continue;
      }
    }
    SubresourceRange range = ranges[row];
    range.num_subresources = count;
    total_bytes[row] = write_any(desc, range, pitch, sink_for(given.rows).from(start));
  }
}

// Calls write(sink) with a sink that tests for as few fields as possible.
template <size_t Field = 0, class Write>
void with_best_sink(const PartialRows& rows, Write write) {
  // offset, row_pitch, num_rows and row_size are all that copying the texels needs.
  constexpr u32 for_copying = 0b1110'0001;
  if constexpr (Field < PartialRows::max_fields) {
    if (rows.wanted == 1U << Field) {
      write(SomeFields<1U << Field, true>{rows});
    } else {
      with_best_sink<Field + 1>(rows, write);
    }
  } else if (rows.wanted == for_copying) {
    write(SomeFields<for_copying, true>{rows});
  } else if ((rows.wanted & ~for_copying) == 0) {
    write(SomeFields<for_copying>{rows});
  } else {
    write(sink_for(rows));
  }
}

}  // namespace

template <class Rows>
void write_block_footprints(const PlannedBlock<Rows>& block, PerRow<SubresourceRange> ranges,
                            Pitch pitch, i64* total_bytes) {
  const auto write = [&](auto sink) { write_to(sink, block, ranges, pitch, total_bytes); };
  if constexpr (std::is_same_v<Rows, PartialRows>) {
    with_best_sink(block.rows, write);
  } else {
    write(sink_for(block.rows));
  }
}
template void write_block_footprints(const PlannedBlock<FootprintRow*>&, PerRow<SubresourceRange>,
                                     Pitch, i64*);
template void write_block_footprints(const PlannedBlock<d3dfp_footprint*>&,
                                     PerRow<SubresourceRange>, Pitch, i64*);
template void write_block_footprints(const PlannedBlock<PartialRows>&, PerRow<SubresourceRange>,
                                     Pitch, i64*);

}  // namespace d3dfp
