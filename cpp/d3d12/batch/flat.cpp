#include "d3d12/batch/flat.hpp"

#include <numeric>

#include "d3d12/findings.hpp"
#include "d3d12/mips.hpp"

namespace d3dfp {
namespace {

struct Piece {
  i64 bytes;
  i64 alignment;  // 0 for a bad row
  bool is_exact;
};

// `piece_of` turns a descriptor and some fields of `analyze` into what is placed. With `pad_end`,
// the size is a multiple of the largest alignment.
template <class Fields, class PieceOf>
Placed place(const Batch& batch, i64* offsets, bool* valid, bool pad_end, i64 bad_offset,
             PieceOf piece_of) {
  // The threads leave each piece's size where its offset will go.
  std::vector<u32> alignments(batch.size());
  const size_t estimates = batch.sum_over_blocks([&](const Block& block) {
    Fields fields[max_block_rows];
    batch.analyze_into(block.descs, block.count, fields);
    size_t inexact = 0;
    for (size_t at = 0; at < block.count; ++at) {
      const Piece piece = piece_of(block.descs[at], fields[at]);
      const size_t row = block.first_row + at;
      offsets[row] = piece.bytes;
      valid[row] = piece.alignment != 0;
      alignments[row] = static_cast<u32>(piece.alignment);
      inexact += valid[row] && !piece.is_exact ? 1 : 0;
    }
    return inexact;
  });

  u64 end = 0;
  u64 largest_alignment = 1;
  size_t bad_rows = 0;
  for (size_t row = 0; row < batch.size(); ++row) {
    const u64 alignment = std::max(alignments[row], 1U);
    // A 96-bit texel's 12 bytes are the one alignment that is no power of two.
    const u64 start = alignment == 12 ? divide_up(end, 12) * 12 : align_up(end, alignment);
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

// A resource starts on a multiple of its largest element, so every plane starts on one of its own.
Placed place_unpadded(const Batch& batch, i64* offsets, bool* valid) {
  struct Fields {
    i64 texel_bytes;
    bool has_footprint;
  };
  return place<Fields>(batch, offsets, valid, false, -1, [](const Desc& desc, const Fields& of) {
    const auto& [first, later] = format_words.planes[format_index(desc.format)];
    return Piece{unpadded_bytes(desc, of.texel_bytes),
                 of.has_footprint ? std::max(first.element_bytes, later.element_bytes) : 0, true};
  });
}

struct Validity {
  bool valid;
};

Desc without_top_mip(const Desc& desc) {
  const Mip<> next = top_mip(Facts(desc)).next();
  Desc smaller = desc;
  smaller.width = static_cast<u64>(next.width.value());
  smaller.height = static_cast<u32>(next.height.value());
  if (desc.is_volume()) {
    smaller.depth_or_array_size = static_cast<u16>(next.depth.value());
  }
  smaller.mip_levels = desc.mip_levels == 0 ? 0 : static_cast<u16>(desc.mip_levels - 1);
  return smaller;
}

// Takes one mip at a time from each row that has more to lose, and stops short of an invalid one.
void drop_from_block(const Batch& batch, const Block& block, PerRow<i64> counts,
                     PerRow<i64> max_sides, Desc* out) {
  std::vector<size_t> rows(block.count);
  std::iota(rows.begin(), rows.end(), block.first_row);
  std::vector<Desc> smaller;
  Validity verdicts[max_block_rows];
  for (i64 dropped = 0; !rows.empty(); ++dropped) {
    std::erase_if(rows, [&](size_t row) {
      const Facts r(out[row]);
      return r.mips <= 1 ||
             (dropped >= counts[row] && std::max({r.width, r.height, r.depth}) <= max_sides[row]);
    });
    smaller.resize(rows.size());
    std::ranges::transform(rows, smaller.begin(),
                           [out](size_t row) { return without_top_mip(out[row]); });
    batch.analyze_into(smaller.data(), smaller.size(), verdicts);
    size_t kept = 0;
    for (size_t at = 0; at < rows.size(); ++at) {
      if (verdicts[at].valid) {
        out[rows[at]] = smaller[at];
        rows[kept++] = rows[at];
      }
    }
    rows.resize(kept);
  }
}

}  // namespace

size_t analyze(const Batch& batch, const RowLayout& layout, void* rows) {
  return batch.sum_over_blocks([&](const Block& block) {
    return batch.target.kernel->analyze(
        block.descs, block.count, batch.device, layout,
        static_cast<std::byte*>(rows) + (block.first_row * layout.row_bytes));
  });
}

// The lanes find the rows that have any finding, and only those are gone through rule by rule.
void validate(const Batch& batch, PerRow<Placement> placements, Findings& out) {
  batch.sum_over_blocks([&](const Block& block) {
    u16 suspects[max_block_rows];
    const size_t count = batch.target.kernel->screen(block.descs, block.count, batch.device,
                                                     placements.from(block.first_row), suspects);
    std::vector<Finding> found;
    std::vector<BrokenRule> broken;
    for (const size_t at : std::span(suspects, count)) {
      const auto row = static_cast<i64>(block.first_row + at);
      if (block.has_bad_cell != nullptr && block.has_bad_cell[at]) {
        found.push_back({row, cell_value_rule.value, true});
        continue;
      }
      list_broken_rules(block.descs[at], batch.device, placements[block.first_row + at], broken);
      for (const BrokenRule& rule : broken) {
        if (found.empty() || found.back().row != row || found.back().rule != rule.number) {
          found.push_back({row, rule.number, rule.level == Level::error});
        }
      }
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
    Validity verdicts[max_block_rows];
    batch.analyze_into(block.descs, block.count, verdicts);
    size_t bad_rows = 0;
    for (size_t at = 0, row = block.first_row; at < block.count; ++at, ++row) {
      valid[row] = counts[row] >= 0 && max_sides[row] >= 0 && verdicts[at].valid;
      out[row] = valid[row] ? block.descs[at] : Desc{};
      bad_rows += valid[row] ? 0 : 1;
    }
    drop_from_block(batch, block, counts, max_sides, out);
    return bad_rows;
  });
}

Placed place_in_heap(const Batch& batch, i64* offsets, bool* valid) {
  struct Fields {
    i64 allocation_bytes;
    i32 resolved_alignment;
    bool allocation_is_exact;
  };
  return place<Fields>(batch, offsets, valid, true, 0, [](const Desc&, const Fields& of) {
    return Piece{of.allocation_bytes, of.resolved_alignment, of.allocation_is_exact};
  });
}

Placed place_in_staging(const Batch& batch, i64* offsets, bool* valid) {
  if (batch.pitch == Pitch::unrestricted) {
    return place_unpadded(batch, offsets, valid);
  }
  struct Fields {
    i64 copyable_bytes;
    bool has_footprint;
  };
  return place<Fields>(batch, offsets, valid, false, -1, [](const Desc&, const Fields& of) {
    return Piece{of.copyable_bytes, of.has_footprint ? subresource_alignment : 0, true};
  });
}

}  // namespace d3dfp
