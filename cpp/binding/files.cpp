// Texture headers, many files at a time.
#include <pybind11/stl.h>

#include "binding/binding.hpp"
#include "readers/textures/texture_file.hpp"

namespace d3dfp::binding {
namespace {

struct FileRow {
  i64 file_bytes;
  u32 data_offset;
  u32 supercompression;
  u8 pixels;
  bool is_ktx2;
  bool is_cube;
};

// A file takes a few microseconds, so this many repay a thread.
constexpr size_t min_files_per_thread = 256;

// Returns the cause for each index that could not be read.
py::dict read_textures(const std::vector<std::string>& paths, u32 transcode_target, u32 threads,
                       py::array descs, py::array details) {
  auto* const desc = output<Desc>(descs, paths.size());
  auto* const detail = output<FileRow>(details, paths.size());
  std::vector<std::string> causes(paths.size());
  const auto read_range = [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      try {
        const files::TextureFile file = files::read_texture(paths[at], transcode_target);
        desc[at] = file.desc;
        detail[at] = {file.file_bytes,       file.data_offset,
                      file.supercompression, static_cast<u8>(file.pixels),
                      file.is_ktx2,          file.is_cube};
      } catch (const files::Unreadable& problem) {
        causes[at] = problem.what();
      }
    }
    return size_t{0};
  };
  without_gil([&] {
    return parallel_sum(paths.size(), interruptible(threads), read_range, min_files_per_thread);
  });
  py::dict problems;
  for (size_t at = 0; at < causes.size(); ++at) {
    if (!causes[at].empty()) {
      // The system's own message may be in any encoding.
      problems[py::int_(at)] = py::bytes(causes[at]).attr("decode")("utf-8", "replace");
    }
  }
  return problems;
}

}  // namespace

void register_files(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(FileRow, file_bytes, data_offset, supercompression, pixels, is_ktx2,
                       is_cube);
  module.attr("FILE_ROW") = py::dtype::of<FileRow>();
  module.attr("PIXELS") = to_dict(files::pixels_names);
  module.def("read_textures", &read_textures);
}

}  // namespace d3dfp::binding
