#include "d3d12/batch/flat.hpp"

#include "d3d12/drop_mips.hpp"

namespace d3dfp {
namespace {

struct Piece {
  i64 bytes;
  i32 alignment;  // 0 for a bad row
  bool is_exact;
};

// `piece_of` turns a summary into what is placed. With `pad_end`, the size is a multiple of the
// largest alignment.
template <class PieceOf>
Placed place(const Batch& batch, i64* offsets, bool* valid, bool pad_end, i64 bad_offset,
             PieceOf piece_of) {
  // The threads leave each piece's size where its offset will go.
  std::vector<u8> alignment_bits(batch.size());
  const size_t estimates = batch.sum_over_blocks([&](const Block& block) {
    constexpr size_t step = 256;
    Summary summaries[step];
    size_t inexact = 0;
    for (size_t at = 0; at < block.count; ++at) {
      if (at % step == 0) {
        batch.kernel->analyze(block.descs + at, std::min(step, block.count - at), batch.device,
                              summaries);
      }
      const Piece piece = piece_of(summaries[at % step]);
      const size_t row = block.first_row + at;
      offsets[row] = piece.bytes;
      valid[row] = piece.alignment != 0;
      alignment_bits[row] = static_cast<u8>(std::countr_zero(static_cast<u32>(piece.alignment)));
      inexact += valid[row] && !piece.is_exact ? 1 : 0;
    }
    return inexact;
  });

  u64 end = 0;
  u64 largest_alignment = 1;
  size_t bad_rows = 0;
  for (size_t row = 0; row < batch.size(); ++row) {
    const u64 alignment = u64{1} << alignment_bits[row];
    const u64 start = align_up(end, alignment);
    const auto bytes = static_cast<u64>(offsets[row]);
    valid[row] = valid[row] && start + bytes <= max_result_bytes - msaa_alignment;
    offsets[row] = valid[row] ? static_cast<i64>(start) : bad_offset;
    if (valid[row]) {
      end = start + bytes;
      largest_alignment = std::max(largest_alignment, alignment);
    } else {
      ++bad_rows;
    }
  }
  return {static_cast<i64>(pad_end ? align_up(end, largest_alignment) : end),
          static_cast<i64>(largest_alignment), estimates == 0, bad_rows};
}

bool is_given(const Placement& placement) {
  return placement.has_heap_flags || placement.heap_type != heap_type::not_given ||
         placement.reserved;
}

}  // namespace

size_t analyze(const Batch& batch, Summary* out) {
  return batch.sum_over_blocks([&](const Block& block) {
    return batch.kernel->analyze(block.descs, block.count, batch.device, out + block.first_row);
  });
}

void validate(const Batch& batch, PerRow<Placement> placements, Findings& out) {
  batch.sum_over_blocks([&](const Block& block) {
    Outline outlines[max_block_rows];
    batch.kernel->outline(block.descs, block.count, batch.device, outlines);
    std::vector<Finding> found;
    for (size_t at = 0; at < block.count; ++at) {
      const Placement placement = placements[block.first_row + at];
      if (outlines[at].is(Outline::valid) && !outlines[at].is(Outline::warned) &&
          !is_given(placement)) {
        continue;
      }
      const auto row = static_cast<i64>(block.first_row + at);
      if (block.has_bad_cell != nullptr && block.has_bad_cell[at]) {
        found.push_back({row, cell_value_rule.value, true});
        continue;
      }
      for_each_broken_rule(
          block.descs[at], batch.device, placement, [&](u16 rule, Level level, const char*) {
            if (found.empty() || found.back().row != row || found.back().rule != rule) {
              found.push_back({row, rule, level == Level::error});
            }
          });
    }
    out.add(std::move(found));
    return size_t{0};
  });
}

size_t copy_descs(const Batch& batch, Desc* out, bool* valid) {
  return batch.sum_over_blocks([&](const Block& block) {
    size_t bad_rows = 0;
    for (size_t at = 0; at < block.count; ++at) {
      const bool is_bad = block.has_bad_cell != nullptr && block.has_bad_cell[at];
      out[block.first_row + at] = block.descs[at];
      valid[block.first_row + at] = !is_bad;
      bad_rows += is_bad ? 1 : 0;
    }
    return bad_rows;
  });
}

size_t drop_mips(const Batch& batch, PerRow<i64> counts, PerRow<i64> max_sides, Desc* out,
                 bool* valid) {
  return batch.sum_over_blocks([&](const Block& block) {
    size_t bad_rows = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      const Desc desc = block.descs[at];
      valid[row] = counts[row] >= 0 && max_sides[row] >= 0 && is_valid(desc, batch.device);
      out[row] = valid[row] ? drop_mips(desc, batch.device, static_cast<u64>(counts[row]),
                                        static_cast<u64>(max_sides[row]))
                            : Desc{};
      bad_rows += valid[row] ? 0 : 1;
    }
    return bad_rows;
  });
}

Placed place_in_heap(const Batch& batch, i64* offsets, bool* valid) {
  return place(batch, offsets, valid, true, 0, [](const Summary& summary) {
    return Piece{summary.allocation_bytes, summary.resolved_alignment, summary.allocation_is_exact};
  });
}

Placed place_in_staging(const Batch& batch, i64* offsets, bool* valid) {
  return place(batch, offsets, valid, false, -1, [](const Summary& summary) {
    return Piece{summary.copyable_bytes, summary.has_footprint ? i32{subresource_alignment} : 0,
                 true};
  });
}

}  // namespace d3dfp
