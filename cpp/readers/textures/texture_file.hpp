// What a DDS or KTX2 file holds, from its first bytes and its length alone.
#pragma once

#include <stdexcept>
#include <string>

#include "d3d12/desc.hpp"

namespace d3dfp::files {

// Enough for any DDS header, and for a KTX2 header with its level index and format descriptor.
inline constexpr size_t head_bytes = 2048;

struct Head {
  std::span<const u8> bytes;  // the first `head_bytes` of the file, or all of it
  u64 file_bytes;

  // These throw Unreadable past the end.
  [[nodiscard]] u32 u32_at(u64 offset) const;
  [[nodiscard]] u64 u64_at(u64 offset) const;
  [[nodiscard]] bool has_text(u64 offset, std::string_view text) const;
};

// Whether the stored pixels are the format's own, as they must be for an upload.
enum class Pixels : u8 { native, converted, transcoded, xbox_tiled };
inline constexpr Named pixels_names[] = {
    {"native", 0}, {"converted", 1}, {"transcoded", 2}, {"xbox_tiled", 3}};

struct TextureFile {
  Desc desc;
  i64 file_bytes;
  u32 data_offset;       // DDS only; a KTX2 file has an index of levels
  u32 supercompression;  // KTX2's scheme
  Pixels pixels;
  bool is_ktx2;
  bool is_cube;
};

// The file is no texture that Direct3D could be given. The message names the cause.
class Unreadable : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Goes by the magic number, not the name. Basis Universal is sized as `transcode_target`.
TextureFile parse_texture(const Head& head, u32 transcode_target);

// `path` is in UTF-8, or in the system's own bytes on POSIX.
TextureFile read_texture(std::string_view path, u32 transcode_target);

}  // namespace d3dfp::files
