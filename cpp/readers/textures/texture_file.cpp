#include "readers/textures/texture_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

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

u32 Head::u32_at(u64 offset) const {
  if (offset + 4 > bytes.size()) {
    throw Unreadable(bytes.size() == file_bytes
                         ? "the header is truncated: the file has only " +
                               std::to_string(file_bytes) + " bytes"
                         : "the header is corrupt: it points to byte " + std::to_string(offset));
  }
  u32 value = 0;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

u64 Head::u64_at(u64 offset) const { return u32_at(offset) | (u64{u32_at(offset + 4)} << 32U); }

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

TextureFile parse_texture(const Head& head) {
  if (head.has_text(0, dds_magic)) {
    return parse_dds(head);
  }
  if (head.has_text(0, ktx2_magic)) {
    return parse_ktx2(head);
  }
  if (head.file_bytes == 0) {
    throw Unreadable("the file is empty");
  }
  for (const auto& [magic, cause] : lookalikes) {
    if (head.has_text(0, magic)) {
      throw Unreadable(cause);
    }
  }
  throw Foreign("this is not a DDS or KTX2 file: it starts with neither magic number");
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

StoredPixels locate_pixels(const Head& whole, const TextureFile& file) {
  if (const std::string cause = why_not_uploadable(file.desc.format, file.pixels); !cause.empty()) {
    throw Unreadable(cause);
  }
  // A corrupt header can claim billions of images, and listing them would exhaust memory.
  if (const u64 count = u64{file.stored_mips} * file.desc.array_size(); count > max_images) {
    throw Unreadable("it has " + std::to_string(count) + " images, but no texture has more than " +
                     std::to_string(max_images));
  }
  return file.is_ktx2 ? locate_ktx2_pixels(whole, file) : locate_dds_pixels(whole, file);
}

Head read_head(const std::filesystem::path& path, std::span<u8, head_bytes> buffer) {
  const auto failure = [] {
    return Unreadable("the file cannot be read: " + std::generic_category().message(errno));
  };
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(path, std::ios::binary);
  if (!file) {
    throw failure();
  }
  const std::streamoff length = file.seekg(0, std::ios::end).tellg();
  const std::streamoff wanted = std::min<std::streamoff>(length, head_bytes);
  if (length < 0 || !file.seekg(0).read(reinterpret_cast<char*>(buffer.data()), wanted)) {
    throw failure();
  }
  return {buffer.first(static_cast<size_t>(wanted)), static_cast<u64>(length)};
}

}  // namespace d3dfp::files
