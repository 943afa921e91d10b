// What a DDS or KTX2 file holds, from its first bytes and its length alone.
#pragma once

#include <string>
#include <vector>

#include "d3d12/desc.hpp"

namespace d3dfp::files {

// Enough for any DDS header, and for a KTX2 header with its level index and format descriptor.
inline constexpr size_t head_bytes = 2048;

struct Head {
  std::span<const u8> bytes;  // the first `head_bytes` of the file, or all of it
  u64 file_bytes;

  [[nodiscard]] bool has_text(u64 offset, std::string_view text) const;
};

// Whether the stored pixels are already in the descriptor's format. Only `native` can be uploaded.
enum class Pixels : u8 { native, converted, transcoded, xbox_tiled };
inline constexpr Named pixels_names[] = {
    {"native", 0}, {"converted", 1}, {"transcoded", 2}, {"xbox_tiled", 3}};

struct TextureFile {
  Desc desc;
  u32 stored_mips;  // fewer than the descriptor's where the file asks its loader to make the rest
  Pixels pixels;
  bool is_ktx2;
  bool is_cube;
};

// One mip of one array slice. Planes follow one another at the same pitch.
struct StoredImage {
  u32 mip;
  u32 array_slice;
  u64 offset_bytes;  // in its block, once that is inflated
  u64 row_pitch_bytes;
  u64 bytes;
};

// Bytes that are compressed together: a KTX2 level, or all of a DDS file's pixels.
struct StoredBlock {
  u64 offset_bytes;
  u64 stored_bytes;
  u64 inflated_bytes;
  std::vector<StoredImage> images;
};

enum class Compression : u8 { none, zstandard, zlib };

struct StoredPixels {
  Compression compression = Compression::none;
  std::vector<StoredBlock> blocks;
  // KTX2's KTXorientation and KTXswizzle. Empty where the file has none.
  std::string orientation;
  std::string swizzle;
};

// A file is refused with a message and not an exception, since engines often turn those off.
struct ParsedTexture {
  TextureFile file;
  std::string problem;  // why it is not a texture that Direct3D could load; empty if it is one
  bool is_foreign;      // it is neither DDS nor KTX2, though it may be some other kind of image
};

struct LocatedPixels {
  StoredPixels pixels;
  std::string problem;  // why the pixels cannot be uploaded; empty if they can
};

// Whether the file is DDS or KTX2. Text that starts with the word "DDS" is not.
bool has_texture_magic(const Head& head);

// Picks the parser by the magic number, not the file name. Basis Universal is reported as BC7, or
// as BC6H if it is HDR.
ParsedTexture parse_texture(const Head& head);

// Why the pixels cannot be uploaded as they are stored. Empty if they can.
std::string why_not_uploadable(u32 format, Pixels pixels);

// Finds each image in the file. The head of the file is enough for everything except the
// orientation and the swizzle.
LocatedPixels locate_pixels(const Head& whole, const TextureFile& file);

}  // namespace d3dfp::files
