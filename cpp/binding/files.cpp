// Reads the headers of many texture files at once, and copies the images out of one file.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "binding/binding.hpp"
#include "d3d12/footprints.hpp"
#include "readers/textures/texture_file.hpp"

#ifdef _WIN32
#include <fstream>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace d3dfp::binding {
namespace {

struct FileRow {
  i64 file_bytes;  // -1 if the file cannot be opened
  std::array<char, 24> start;
  u32 stored_mips;
  u8 pixels;
  bool is_ktx2;
  bool is_cube;
  bool is_texture;  // it has the magic number of DDS or KTX2, even if the rest is damaged
  bool is_foreign;  // it is not DDS or KTX2, but it may be another kind of image
};

// A header takes only a few microseconds to read, so fewer files are not worth another thread.
constexpr size_t min_files_per_thread = 256;

// The system's own messages, and a file's text, may be in any encoding.
py::object to_text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

// Returns why the file gives no descriptor, or nothing if it does.
std::string describe(const files::Head& head, Desc& desc, FileRow& row) {
  row.file_bytes = static_cast<i64>(head.file_bytes);
  std::copy_n(head.bytes.begin(), std::min(head.bytes.size(), row.start.size()), row.start.begin());
  row.is_texture = files::has_texture_magic(head);
  files::ParsedTexture parsed = files::parse_texture(head);
  desc = parsed.file.desc;
  row.stored_mips = parsed.file.stored_mips;
  row.pixels = static_cast<u8>(parsed.file.pixels);
  row.is_ktx2 = parsed.file.is_ktx2;
  row.is_cube = parsed.file.is_cube;
  row.is_foreign = parsed.is_foreign;
  return std::move(parsed.problem);
}

// A path as the system takes it. It never passes through UTF-8, because a file's name need not be
// valid Unicode, and MSVC's library throws when it is asked to convert such a name.
#ifdef _WIN32
using NativePath = std::filesystem::path;

NativePath native_path(py::handle path) { return path.cast<NativePath>(); }
#else
// A std::filesystem::path would also split itself into steps, which is slow and not needed.
using NativePath = std::string;

NativePath native_path(py::handle path) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), static_cast<void*>(&encoded)) == 0) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::bytes>(encoded);
}
#endif

// Reads the head of a file into `buffer`. If it cannot, it returns nothing and sets errno.
std::optional<files::Head> read_head(const NativePath& path, std::span<u8> buffer) {
#ifdef _WIN32
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(path, std::ios::binary);
  const std::streamoff length = file.seekg(0, std::ios::end).tellg();
  const std::streamoff count = std::min<std::streamoff>(length, std::ssize(buffer));
  if (length < 0 || !file.seekg(0).read(reinterpret_cast<char*>(buffer.data()), count)) {
    return std::nullopt;
  }
#else
  // A stream would take much longer to set up than these calls take.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return std::nullopt;
  }
  const ssize_t count = pread(file, buffer.data(), buffer.size(), 0);
  struct stat status{};
  const bool was_read = count >= 0 && fstat(file, &status) == 0;
  const int read_error = errno;
  close(file);
  if (!was_read) {
    errno = read_error;
    return std::nullopt;
  }
  const i64 length = std::max<i64>(status.st_size, count);
#endif
  return files::Head{buffer.first(static_cast<size_t>(count)), static_cast<u64>(length)};
}

std::string describe_file(const NativePath& path, Desc& desc, FileRow& row) {
  u8 buffer[files::head_bytes];
  if (const std::optional<files::Head> head = read_head(path, buffer)) {
    return describe(*head, desc, row);
  }
  row.file_bytes = -1;
  return "the file cannot be read: " + std::generic_category().message(errno);
}

// Fills `descs` and `details`, which must start as zeros. Returns a message for the index of each
// file that could not be read. `describe_one` takes an index, and that entry of each array.
py::dict describe_all(size_t count, u32 threads, py::array& descs, py::array& details,
                      const auto& describe_one) {
  auto* const desc = output<Desc>(descs, count);
  auto* const detail = output<FileRow>(details, count);
  std::vector<std::string> causes(count);
  const auto read_range = [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      causes[at] = describe_one(at, desc[at], detail[at]);
    }
    return size_t{0};
  };
  without_gil([&] {
    return parallel_sum(count, interruptible(threads), read_range, min_files_per_thread);
  });
  py::dict problems;
  for (size_t at = 0; at < count; ++at) {
    if (!causes[at].empty()) {
      problems[py::int_(at)] = to_text(causes[at]);
    }
  }
  return problems;
}

py::dict read_textures(const py::sequence& given, u32 threads, py::array descs, py::array details) {
  std::vector<NativePath> paths;
  paths.reserve(given.size());
  for (const py::handle path : py::list(given)) {
    paths.push_back(native_path(path));
  }
  return describe_all(
      paths.size(), threads, descs, details,
      [&](size_t at, Desc& desc, FileRow& row) { return describe_file(paths[at], desc, row); });
}

// The same, for files inside other files. Each is given as its first bytes and its length.
py::dict parse_textures(const std::vector<std::pair<std::string, u64>>& starts, u32 threads,
                        py::array descs, py::array details) {
  return describe_all(
      starts.size(), threads, descs, details, [&](size_t at, Desc& desc, FileRow& row) {
        const auto& [start, file_bytes] = starts[at];
        const std::span bytes(reinterpret_cast<const u8*>(start.data()), start.size());
        return describe({bytes, file_bytes}, desc, row);
      });
}

// `bytes` is a whole file, with pixels that are already in a DXGI format. Returns (compression,
// blocks, orientation, swizzle).
py::tuple locate_pixels(const py::array& bytes) {
  constexpr const char* compressions[] = {"none", "zstandard", "zlib"};
  const auto size = static_cast<size_t>(bytes.size());
  const files::Head whole{{input<u8>(bytes, size), size}, size};
  const files::ParsedTexture parsed = files::parse_texture(whole);
  if (!parsed.problem.empty()) {
    throw py::value_error(parsed.problem);
  }
  const auto [pixels, problem] = files::locate_pixels(whole, parsed.file);
  if (!problem.empty()) {
    throw py::value_error(problem);
  }
  return py::make_tuple(compressions[static_cast<size_t>(pixels.compression)], pixels.blocks,
                        to_text(pixels.orientation), to_text(pixels.swizzle));
}

// Copies one plane without its padding, and returns the stored bytes that come after it.
std::span<const u8> copy_plane(std::span<const u8> stored, u64 pitch_bytes,
                               const FootprintRow& plane, u8* to) {
  const auto row_bytes = static_cast<size_t>(plane.row_size);
  const auto row_count = static_cast<size_t>(i64{plane.num_rows} * plane.depth);
  if (pitch_bytes < row_bytes || stored.size() / pitch_bytes < row_count) {
    throw py::value_error("an image passed to _core does not fit its block");
  }
  const auto pitch = static_cast<size_t>(pitch_bytes);
  if (pitch == row_bytes) {
    std::memcpy(to, stored.data(), row_count * row_bytes);
  } else {
    for (size_t row = 0; row < row_count; ++row) {
      std::memcpy(to + (row * row_bytes), &stored[row * pitch], row_bytes);
    }
  }
  return stored.subspan(row_count * pitch);
}

// Copies a block's images to their places in the whole texture's unpadded `data`.
void copy_images(const files::StoredBlock& block, const py::array& inflated,
                 const py::array& footprints, py::array data) {
  const auto count = static_cast<size_t>(footprints.size());
  const std::span rows(input<FootprintRow>(footprints, count), count);
  std::vector<size_t> starts{0};
  for (const FootprintRow& row : rows) {
    starts.push_back(starts.back() + static_cast<size_t>(unpadded_bytes_of(row)));
  }
  const size_t mip_count = static_cast<size_t>(rows.back().mip) + 1;
  const size_t rows_per_plane = count / (static_cast<size_t>(rows.back().plane) + 1);
  const auto inflated_bytes = static_cast<size_t>(inflated.size());
  const std::span from(input<u8>(inflated, inflated_bytes), inflated_bytes);
  u8* const to = output<u8>(data, starts.back());
  without_gil([&] {
    for (const files::StoredImage& image : block.images) {
      auto stored =
          from.subspan(static_cast<size_t>(std::min<u64>(image.offset_bytes, from.size())));
      const size_t first_plane = image.mip + (image.array_slice * mip_count);
      for (size_t index = first_plane; index < count; index += rows_per_plane) {
        stored = copy_plane(stored, image.row_pitch_bytes, rows[index], to + starts[index]);
      }
    }
  });
}

}  // namespace

void register_files(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(FileRow, file_bytes, start, stored_mips, pixels, is_ktx2, is_cube,
                       is_texture, is_foreign);
  module.attr("FILE_ROW") = py::dtype::of<FileRow>();
  module.attr("PIXELS") = to_dict(files::pixels_names);
  module.attr("HEAD_BYTES") = files::head_bytes;
  module.def("read_textures", &read_textures);
  module.def("parse_textures", &parse_textures);
  module.def("why_not_uploadable", [](u32 format, u8 pixels) {
    return files::why_not_uploadable(format, static_cast<files::Pixels>(pixels));
  });
  py::class_<files::StoredBlock>(module, "StoredBlock")
      .def_readonly("offset_bytes", &files::StoredBlock::offset_bytes)
      .def_readonly("stored_bytes", &files::StoredBlock::stored_bytes)
      .def_readonly("inflated_bytes", &files::StoredBlock::inflated_bytes)
      .def_property_readonly("first_mip",
                             [](const files::StoredBlock& block) { return block.images.at(0).mip; })
      .def("copy_images", &copy_images);
  module.def("locate_pixels", &locate_pixels);
}

}  // namespace d3dfp::binding
