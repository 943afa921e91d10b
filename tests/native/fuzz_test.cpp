// Seeded fuzzing of every parser of untrusted input: DDS, KTX2, the text of apitrace dumps and
// Direct3D 9 records.
//
// Usage: fuzz_test ROUNDS SEED FOLDER... The folders hold the files to mutate.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>

#include "check.h"
#include "d3d12/batch/kernel.hpp"
#include "d3d9/batch.hpp"
#include "d3d9/explain.hpp"
#include "random_descs.hpp"
#include "readers/apitrace/reader.hpp"
#include "readers/textures/texture_file.hpp"

namespace {

using namespace d3dfp;

// Returns whether the file was readable.
bool fuzz_texture(Random& random, const std::string& original) {
  std::vector<u8> bytes(
      original.begin(),
      original.begin() + static_cast<i64>(std::min(original.size(), files::head_bytes)));
  for (u32 left = random.pick({1, 1, 2, 4}); left > 0 && bytes.size() >= 4; --left) {
    random.damage(bytes[0], std::min<size_t>(bytes.size(), 176));
    bytes[random.below(std::min<size_t>(bytes.size(), 176))] ^=
        static_cast<u8>(1U << random.below(9));
  }
  u64 file_bytes = random.below(4) == 0
                       ? original.size() + (random.bits() >> (1 + random.below(63)))
                       : original.size();
  if (random.below(8) == 0) {
    file_bytes = random.below(bytes.size() + 1);
    bytes = {bytes.begin(), bytes.begin() + static_cast<i64>(file_bytes)};
  }
  const files::Head head{bytes, file_bytes};
  const auto [file, problem, is_foreign] = files::parse_texture(head);
  if (!problem.empty()) {
    CHECK(problem.size() > 10);
    return false;
  }
  CHECK(format_of(file.desc.format).name != nullptr && file.stored_mips >= 1);
  Summary summary;
  available_targets()[0].kernel->analyze(&file.desc, 1, Device::at_level(feature_level::v12_2),
                                         RowLayout::of<Summary>(), &summary);
  if (file.pixels != files::Pixels::native || !summary.valid) {
    return true;
  }
  // The pixels that the reader accepts must fit in the file. Depth and stencil may take more bytes
  // once they are split into planes.
  CHECK(file.is_ktx2 || static_cast<u64>(summary.texel_bytes) / 5 * 4 <= file_bytes);
  const files::LocatedPixels located = files::locate_pixels(head, file);
  if (!located.problem.empty()) {
    CHECK(located.problem.size() > 10);
    return false;
  }
  size_t image_count = 0;
  for (const files::StoredBlock& block : located.pixels.blocks) {
    CHECK(block.offset_bytes + block.stored_bytes <= file_bytes);
    CHECK(block.images.back().offset_bytes < block.inflated_bytes);
    image_count += block.images.size();
  }
  CHECK(image_count == size_t{file.stored_mips} * file.desc.array_size());
  return true;
}

void fuzz_dump(Random& random, std::string text) {
  constexpr const char* words[] = {
      "0",    "1",    "7",    "-1",   "65536", "4294967295",  "-2147483648", "99999999999999999999",
      "0xb0", "0xc0", "0xd0", "NULL", "?",     "&{",          "}",           "(",
      ")",    ",",    "|",    "\n",   "\x1B[", "D3DFMT_DXT1", "\xFF"};
  for (u32 left = 1 + random.below(12); left > 0; --left) {
    const size_t at = random.below(text.size());
    if (const u32 choice = random.below(4); choice == 0) {
      const size_t line = text.rfind('\n', random.below(text.size())) + 1;
      text.insert(text.rfind('\n', at) + 1, text.substr(line, text.find('\n', line) + 1 - line));
    } else if (choice == 1) {
      text.replace(at, random.below(9), words[random.below(std::size(words))]);
    } else if (const size_t value = text.find("= ", at); value != std::string::npos) {
      text.replace(value + 2, text.find_first_of(",)}\n", value) - value - 2,
                   words[random.below(std::size(words))]);
    }
  }
  trace::Reader reader(1 + random.below(3));
  const size_t cut = random.below(text.size());
  reader.feed(std::string(text, 0, cut));
  reader.feed(std::string(text, cut));
  const trace::Report report = reader.finish();
  CHECK(report.totals.stalls <= report.totals.locks &&
        report.totals.locks + report.untracked_locks <= report.calls);
}

void fuzz_records(Random& random) {
  using namespace d3d9;
  std::vector<Resource> resources(4);
  for (Resource& r : resources) {
    r = {3 + random.below(9),
         kind::format_rows[random.below(std::size(kind::format_rows))].value,
         random.side(16),
         1,
         1,
         0,
         random.pick({0, 0, 1, 0x200, 0x400}),
         random.below(4),
         0,
         0,
         true,
         false,
         false,
         false};
    r.height = r.is_buffer() ? 1 : r.width;
    r.depth = r.is_volume() ? random.side(14) : 1;
    random.damage(r, offsetof(Resource, lockable));
    if (can_be_created(r)) {
      explain_no_equivalent(r);
    }
  }
  std::vector<Event> events(40);
  std::vector<Lock> locks;
  for (Event& each : events) {
    each = {1 + random.below(11),
            random.below(4),
            {random.below(4), random.mostly(0, {1, 2}), 0, random.below(64) << 10U, 0, 0,
             random.side(16), random.side(16), 0, 1, random.side(8), random.side(8), 0, 0,
             random.below(2) != 0, true, false, false}};
    random.damage(each, offsetof(Event, call) + offsetof(Lock, has_region));
    locks.push_back(each.call);
  }
  std::vector<LockResult> results(locks.size());
  analyze_locks(resources, locks, {}, results.data());
  CHECK(std::ranges::all_of(results, [](const LockResult& r) {
    return r.span_bytes >= 0 && r.read_begin <= r.read_end;
  }));
  explain_lock(resources, locks[0]);
  replay(resources, events, 2, {}, std::make_unique<bool[]>(events.size()).get());
}

}  // namespace

int main(int count, char** arguments) {
  CHECK(count >= 4);
  std::vector<std::filesystem::path> paths;
  for (int folder = 3; folder < count; ++folder) {
    std::ranges::copy(std::filesystem::recursive_directory_iterator(arguments[folder]),
                      std::back_inserter(paths));
  }
  std::ranges::sort(paths);
  std::vector<std::string> textures, dumps;
  for (const auto& path : paths) {
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::filesystem::is_regular_file(path)
                                ? std::istreambuf_iterator<char>(file)
                                : std::istreambuf_iterator<char>(),
                            {});
    if (bytes.starts_with("DDS ") || bytes.starts_with("\xABKTX")) {
      textures.push_back(bytes);
    } else if (path.extension() == ".txt" && bytes.find("IDirect3D") != std::string::npos) {
      dumps.push_back(bytes);
    }
  }
  CHECK(!textures.empty() && !dumps.empty());

  Random random(std::stoul(arguments[2]));
  const size_t rounds = std::stoul(arguments[1]);
  size_t readable = 0;
  for (size_t round = 0; round < rounds; ++round) {
    readable += fuzz_texture(random, textures[random.below(textures.size())]) ? 1 : 0;
    if (round % 20 == 0) {
      fuzz_dump(random, dumps[random.below(dumps.size())]);
      fuzz_records(random);
    }
  }
  CHECK(readable > rounds / 10 &&
        readable < rounds);  // some mutated files are readable, and some are not
  printf("%zu headers, of which %zu were readable\n", rounds, readable);
}
