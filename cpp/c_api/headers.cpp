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
  return guarded([&]() -> d3dfp_status {
    require(header != nullptr && (head != nullptr || head_size == 0));
    // The parser clamps sizes to max_result_bytes, so a file that long would pass every length
    // check.
    require(head_size <= file_size && file_size < max_result_bytes);
    *header = {};
    // Use no more bytes than Python reads, so that both always give the same answer.
    const files::Head given{{static_cast<const u8*>(head), std::min(head_size, files::head_bytes)},
                            file_size};
    const auto refuse = [header](d3dfp_status status, std::string_view cause) {
      cause.copy(header->problem, sizeof header->problem - 1);
      return status;
    };
    try {
      const files::TextureFile file = files::parse_texture(given);
      *twin<Desc>(&header->desc, 1) = file.desc;
      header->stored_mips = file.stored_mips;
      header->pixels = static_cast<u32>(file.pixels);
      header->is_ktx2 = file.is_ktx2;
      header->is_cube = file.is_cube;
      const files::StoredPixels pixels = files::locate_pixels(given, file);
      header->compression = static_cast<u32>(pixels.compression);
      header->image_count = file.stored_mips * file.desc.array_size();
      if (has_room(images, capacity, header->image_count, nullptr)) {
        write_images(pixels, file.stored_mips, images);
      }
      return D3DFP_OK;
    } catch (const files::Unreadable& problem) {
      if (header->stored_mips != 0) {
        return refuse(D3DFP_NOT_UPLOADABLE, problem.what());
      }
      if (head_size < std::min<u64>(file_size, files::head_bytes)) {
        return refuse(D3DFP_WRONG_LENGTH,
                      "the header could not be read from these bytes; give the file's first "
                      "D3DFP_HEAD_BYTES bytes");
      }
      return refuse(D3DFP_UNREADABLE, problem.what());
    }
  });
}
