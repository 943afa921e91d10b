#include "readers/textures/texture_file.hpp"

#include <cstring>

#include "d3d12/device.hpp"
#include "readers/textures/containers.hpp"

namespace d3dfp::files {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view dds_magic = "DDS ", ktx2_magic = "\xABKTX 20\xBB\r\n\x1A\n";
constexpr u64 max_images = u64{max_mip_levels} * Device{}.max_array_size();

// Other files that often have a texture's name, by their first bytes, and what to tell the user.
constexpr std::pair<std::string_view, const char*> lookalikes[] = {
    {"version https://git-lfs"sv, "this is a Git LFS pointer, not the texture; run `git lfs pull`"},
    {"\xABKTX 11"sv, "this is a KTX 1 file, which is not supported; convert it to KTX2 or DDS"},
    {"\0\5\x16\7"sv, "this is macOS's AppleDouble metadata, not the texture; exclude ._*"},
};

}  // namespace

bool Head::has_text(u64 offset, std::string_view text) const {
  return offset + text.size() <= bytes.size() &&
         std::memcmp(bytes.data() + offset, text.data(), text.size()) == 0;
}

bool has_texture_magic(const Head& head) {
  // The header's size follows the magic number, so its last byte is 0. No text has that byte.
  constexpr size_t size_end = 7;
  const bool is_text = head.bytes.size() > size_end && head.bytes[size_end] != 0;
  return (head.has_text(0, dds_magic) && !is_text) || head.has_text(0, ktx2_magic);
}

ParsedTexture parse_texture(const Head& head) {
  const bool is_dds = head.has_text(0, dds_magic);
  if (is_dds || head.has_text(0, ktx2_magic)) {
    HeaderReader reader(head);
    const TextureFile file = is_dds ? parse_dds(reader) : parse_ktx2(reader);
    return {reader.has_refused() ? TextureFile{} : file, reader.problem(), false};
  }
  if (head.file_bytes == 0) {
    return {{}, "the file is empty", false};
  }
  for (const auto& [magic, cause] : lookalikes) {
    if (head.has_text(0, magic)) {
      return {{}, cause, false};
    }
  }
  return {{}, "this is not a DDS or KTX2 file: it starts with neither magic number", true};
}

std::string why_not_uploadable(u32 format, Pixels pixels) {
  const Format& stored = format_of(format);
  if (stored.is_planar() && !stored.has(trait::video)) {
    return "its interleaved depth and stencil need converting to two planes";
  }
  switch (pixels) {
    case Pixels::converted:
      return "its pixels need converting to " + std::string(stored.name);
    case Pixels::transcoded:
      return "it is Basis Universal, whose pixels need transcoding";
    case Pixels::xbox_tiled:
      return "its pixels are Xbox-tiled";
    default:
      return "";
  }
}

LocatedPixels locate_pixels(const Head& whole, const TextureFile& file) {
  if (std::string cause = why_not_uploadable(file.desc.format, file.pixels); !cause.empty()) {
    return {{}, std::move(cause)};
  }
  // A corrupt header can claim billions of images, and listing them would exhaust memory.
  if (const u64 count = u64{file.stored_mips} * file.desc.array_size(); count > max_images) {
    return {{},
            "it has " + std::to_string(count) + " images, but no texture has more than " +
                std::to_string(max_images)};
  }
  HeaderReader reader(whole);
  StoredPixels pixels =
      file.is_ktx2 ? locate_ktx2_pixels(reader, file) : locate_dds_pixels(reader, file);
  return {std::move(pixels), reader.problem()};
}

}  // namespace d3dfp::files
