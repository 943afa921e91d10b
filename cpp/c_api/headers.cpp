// d3dfp_read_header, on the parser that Python uses.
#include "c_api/boundary.hpp"
#include "readers/textures/texture_file.hpp"

using namespace d3dfp;
using namespace d3dfp::c_api;

namespace {

static_assert(D3DFP_HEAD_BYTES == files::head_bytes);

void write_images(const files::StoredPixels& pixels, u32 stored_mips, d3dfp_image* images) {
  const bool is_plain = pixels.compression == files::Compression::none;
  const auto as_size = [](u64 bytes) { return static_cast<i64>(bytes); };
  for (const files::StoredBlock& block : pixels.blocks) {
    for (const files::StoredImage& image : block.images) {
      images[image.mip + (image.array_slice * stored_mips)] = {
          as_size(image.offset_bytes + (is_plain ? block.offset_bytes : 0)),
          as_size(image.bytes),
          as_size(image.row_pitch_bytes),
          as_size(block.offset_bytes),
          as_size(block.stored_bytes),
          as_size(block.inflated_bytes),
          image.mip,
          image.array_slice};
    }
  }
}

}  // namespace

d3dfp_status d3dfp_read_header(const void* head, size_t head_size, u64 file_size,
                               d3dfp_header* header, d3dfp_image* images, size_t capacity) {
  return guarded([&](Checks& checks) -> d3dfp_status {
    // The parser clamps sizes to max_result_bytes, so a file that long would pass every length
    // check.
    if (!checks.require(header != nullptr) || !checks.require_array(head, head_size) ||
        !checks.require(head_size <= file_size && file_size < max_result_bytes)) {
      return checks.status();
    }
    *header = {};
    // Use no more bytes than Python reads, so that both always give the same answer.
    const files::Head given{{static_cast<const u8*>(head), std::min(head_size, files::head_bytes)},
                            file_size};
    const auto refuse = [header](d3dfp_status status, std::string_view cause) {
      cause.copy(header->problem, sizeof header->problem - 1);
      return status;
    };

    const files::ParsedTexture parsed = files::parse_texture(given);
    if (!parsed.problem.empty()) {
      if (head_size < std::min<u64>(file_size, files::head_bytes)) {
        return refuse(D3DFP_WRONG_LENGTH,
                      "the header could not be read from these bytes; give the file's first "
                      "D3DFP_HEAD_BYTES bytes");
      }
      return refuse(D3DFP_UNREADABLE, parsed.problem);
    }
    const files::TextureFile& file = parsed.file;
    *twin<Desc>(&header->desc) = file.desc;
    header->stored_mips = file.stored_mips;
    header->pixels = static_cast<u32>(file.pixels);
    header->is_ktx2 = file.is_ktx2;
    header->is_cube = file.is_cube;

    const files::LocatedPixels located = files::locate_pixels(given, file);
    if (!located.problem.empty()) {
      return refuse(D3DFP_NOT_UPLOADABLE, located.problem);
    }
    header->compression = static_cast<u32>(located.pixels.compression);
    header->image_count = file.stored_mips * file.desc.array_size();
    if (checks.has_room(images, capacity, header->image_count, nullptr)) {
      write_images(located.pixels, file.stored_mips, images);
    }
    return checks.status();
  });
}
