/* Checks what d3dfootprint.h promises, from a C99 program. */
#include <d3dfootprint.h>
#include <string.h>

#include "check.h"

static d3dfp_desc texture(uint64_t width) {
  d3dfp_desc desc = {.dimension = D3DFP_DIMENSION_TEXTURE2D,
                     .height = 4,
                     .depth_or_array_size = 1,
                     .format = D3DFP_FORMAT_R8G8B8A8_UNORM,
                     .sample_count = 1};
  desc.width = width;
  return desc;
}

static void test_names(void) {
  CHECK(strcmp(d3dfp_version(), EXPECTED_VERSION) == 0);
  CHECK(strcmp(d3dfp_status_name(D3DFP_INTERNAL_ERROR), "D3DFP_INTERNAL_ERROR") == 0);
  CHECK(strcmp(d3dfp_rule_name(7), "buffer-height") == 0);
  CHECK(strcmp(d3dfp9_rule_name(45), "stall") == 0);
  CHECK(strcmp(d3dfp_format_name(98), "BC7_UNORM") == 0);
  CHECK(!d3dfp_status_name(-1) && !d3dfp_rule_name(127) && !d3dfp_format_name(150) &&
        !d3dfp_target_name(9));
}

static void test_strides_and_bad_rows(void) {
  struct {
    const char* name;
    d3dfp_desc desc;
  } assets[3] = {{"a", texture(4)}, {"b", texture(0)}, {"c", texture(8)}};
  d3dfp_descs descs = {&assets[0].desc, 3, sizeof assets[0], 56};
  d3dfp_summary summaries[3];
  CHECK(d3dfp_analyze(&descs, NULL, summaries) == D3DFP_BAD_ROWS);
  CHECK(summaries[0].texel_bytes == 84 && !summaries[1].valid &&
        summaries[2].resolved_mip_levels == 4);

  int64_t starts[4], totals[3], size;
  uint8_t valid[3];
  d3dfp_footprint rows[7];
  CHECK(d3dfp_staging_layout(&descs, NULL, starts, NULL, NULL, 0, NULL, &size) == D3DFP_BAD_ROWS);
  CHECK(starts[3] == 7 && size == 2048 + 2052);
  CHECK(d3dfp_staging_layout(&descs, NULL, starts, valid, rows, 6, totals, &size) ==
        D3DFP_TOO_SMALL);
  CHECK(d3dfp_staging_layout(&descs, NULL, starts, valid, rows, 7, totals, &size) ==
        D3DFP_BAD_ROWS);
  CHECK(rows[3].offset == 2048 && totals[0] == 1540 && totals[1] == 0 && !valid[1]);

  const d3dfp_range ranges[3] = {{1, 1, 5}, {0, 1, 0}, {3, D3DFP_ALL_SUBRESOURCES, 9}};
  CHECK(d3dfp_copyable_footprints(&descs, ranges, 3, NULL, starts, NULL, rows, 7, NULL) ==
        D3DFP_BAD_ROWS);
  CHECK(starts[3] == 2 && rows[0].offset == 5 && rows[1].offset == 9 && rows[1].mip == 3);
  CHECK(d3dfp_copyable_footprints(&descs, ranges, 2, NULL, starts, NULL, rows, 7, NULL) ==
        D3DFP_INVALID_ARGUMENT);

  const d3dfp_desc packed[2] = {texture(4), texture(8)};
  const d3dfp_descs without_stride = {packed, 2, 0, sizeof *packed};
  CHECK(d3dfp_analyze(&without_stride, NULL, summaries) == D3DFP_OK &&
        summaries[1].texel_bytes == 172);

  char text[200];
  size_t needed = 777;
  CHECK(d3dfp_explain_alignment(&descs, 1, NULL, text, sizeof text, NULL) == D3DFP_BAD_ROWS &&
        strstr(text, "width is 0"));
  CHECK(d3dfp_pack(&descs, 1, NULL, NULL, 0, NULL, 0, &needed) == D3DFP_BAD_ROWS && needed == 0);
  assets[0].desc.format = 106;
  assets[0].desc.mip_levels = 1;
  CHECK(d3dfp_explain_no_footprint(&descs, 0, NULL, text, sizeof text, NULL) == D3DFP_OK &&
        strstr(text, "420_OPAQUE"));
  CHECK(d3dfp_explain_no_tiling(&descs, 2, NULL, text, sizeof text, NULL) == D3DFP_OK &&
        text[0] == 0);

  descs.stride = 8;
  CHECK(d3dfp_analyze(&descs, NULL, summaries) == D3DFP_INVALID_ARGUMENT);
  const d3dfp_descs none = {NULL, 0, 64, 64};
  CHECK(d3dfp_analyze(&none, NULL, NULL) == D3DFP_OK);
  CHECK(d3dfp_analyze(NULL, NULL, summaries) == D3DFP_INVALID_ARGUMENT);
}

static void test_options(void) {
  const d3dfp_desc desc = texture(16384);
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  d3dfp_summary summary;
  d3dfp_device device;
  struct {
    d3dfp_options known;
    uint64_t from_a_later_version;
  } newer = {{sizeof newer, 1, NULL, NULL, 0}, 0};
  CHECK(d3dfp_analyze(&descs, &newer.known, &summary) == D3DFP_OK);
  newer.from_a_later_version = 1;
  CHECK(d3dfp_analyze(&descs, &newer.known, &summary) == D3DFP_INVALID_ARGUMENT);

  d3dfp_options options = {sizeof options, 0, NULL, &device, 0};
  CHECK(d3dfp_device_init(&device, sizeof device, 0x9300) == D3DFP_INVALID_ARGUMENT);
  CHECK(d3dfp_device_init(&device, sizeof device, 0xA000) == D3DFP_OK);
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_BAD_ROWS);

  /* A program built against 0.1.0 has a shorter device. Nothing past it is written or read. */
  memset(&device, 0xFF, sizeof device);
  CHECK(d3dfp_device_init(&device, offsetof(d3dfp_device, gpu), 0xC000) == D3DFP_OK);
  CHECK(device.gpu == 0xFFFFFFFF && d3dfp_analyze(&descs, &options, &summary) == D3DFP_OK);

  options.target = "altivec";
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_UNKNOWN_TARGET);
  options.struct_size = 0;
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_INVALID_ARGUMENT);
}

static void test_findings_text_and_packing(void) {
  const d3dfp_desc desc = texture(4);
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  const d3dfp_placement upload = {sizeof upload, 0, 2, 0, 0};
  d3dfp_finding finding;
  char text[200], staging[1540], data[84] = "abc";
  size_t needed;
  CHECK(d3dfp_validate(&descs, &upload, NULL, &finding, 1, &needed) == D3DFP_OK && needed == 1);
  CHECK(strcmp(d3dfp_rule_name(finding.rule), "heap-type-texture") == 0 && finding.is_error);
  CHECK(d3dfp_explain(&descs, 0, &upload, NULL, text, 9, &needed) == D3DFP_TOO_SMALL &&
        text[0] == 0);
  CHECK(d3dfp_explain(&descs, 0, &upload, NULL, text, needed, NULL) == D3DFP_OK);
  CHECK(strlen(text) + 1 == needed && strstr(text, "heap_type is UPLOAD") == text);
  CHECK(d3dfp_explain(&descs, 1, NULL, NULL, text, sizeof text, NULL) == D3DFP_INVALID_ARGUMENT);

  CHECK(d3dfp_pack(&descs, 0, NULL, data, 83, staging, 1540, &needed) == D3DFP_WRONG_LENGTH &&
        needed == 84);
  CHECK(d3dfp_pack(&descs, 0, NULL, data, 84, staging, 1539, &needed) == D3DFP_TOO_SMALL &&
        needed == 1540);
  CHECK(d3dfp_pack(&descs, 0, NULL, data, 84, staging, 1540, NULL) == D3DFP_OK &&
        strcmp(staging, "abc") == 0);
}

static void test_ranges(void) {
  const d3dfp_desc desc = texture(4); /* its mips have 64, 16 and 4 bytes */
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  const char data[20] = "0123456789abcdefXYZ";
  char text[200], staging[517], back[20];
  size_t needed;
  memset(staging, '#', sizeof staging);
  CHECK(d3dfp_pack_range(&descs, 0, 1, 2, NULL, data, 19, staging, 517, &needed) ==
            D3DFP_WRONG_LENGTH &&
        needed == 20);
  CHECK(d3dfp_pack_range(&descs, 0, 1, 3, NULL, data, 20, staging, 517, &needed) == D3DFP_BAD_ROWS);
  CHECK(d3dfp_pack_range(&descs, 0, -1, 1, NULL, data, 20, staging, 517, NULL) == D3DFP_BAD_ROWS);
  CHECK(d3dfp_pack_range(&descs, 0, 1, -2, NULL, data, 20, staging, 517, NULL) == D3DFP_BAD_ROWS);
  CHECK(d3dfp_pack_range(&descs, 0, 3, 0, NULL, NULL, 0, staging, 517, &needed) == D3DFP_OK &&
        needed == 0);
  CHECK(staging[0] == '#');
  CHECK(d3dfp_explain_no_range(&descs, 0, 1, 3, NULL, text, sizeof text, NULL) == D3DFP_OK &&
        strstr(text, "is 3, but from subresource 1 there are 2 left"));

  CHECK(d3dfp_pack_range(&descs, 0, 1, D3DFP_ALL_SUBRESOURCES, NULL, data, 20, staging, 517,
                         &needed) == D3DFP_OK &&
        needed == 516);
  CHECK(strcmp(staging + 256, "89abcdef") == 0 && strcmp(staging + 512, "XYZ") == 0 &&
        staging[516] == '#');
  CHECK(d3dfp_unpack_range(&descs, 0, 1, 2, NULL, staging, 516, back, 20, NULL) == D3DFP_OK &&
        memcmp(back, data, 20) == 0);

  d3dfp_upload upload = {300, 1, 2};
  d3dfp_upload_request rows[2];
  int64_t starts[2];
  CHECK(d3dfp_upload_requests_range(&descs, &upload, 1, NULL, starts, NULL, rows, 2) == D3DFP_OK);
  CHECK(starts[1] == 2 && rows[0].first_subresource == 1 && rows[0].total_bytes == 264);
  CHECK(rows[0].offset == 0 && rows[1].offset == 512);
  upload.first_subresource = 2;
  CHECK(d3dfp_upload_requests_range(&descs, &upload, 1, NULL, starts, NULL, rows, 2) ==
        D3DFP_BAD_ROWS);
  CHECK(d3dfp_explain_no_upload_requests_range(&descs, 0, &upload, NULL, text, sizeof text, NULL) ==
            D3DFP_OK &&
        strstr(text, "there are 1 left"));
}

static void test_format_info(void) {
  d3dfp_format_facts facts;
  CHECK(d3dfp_format_info(D3DFP_FORMAT_R9G9B9E5_SHAREDEXP, NULL, &facts) == D3DFP_OK);
  CHECK(facts.bits == 32 && (facts.optional_support1 & D3DFP_SUPPORT1_DISPLAY) != 0);
  CHECK(d3dfp_format_info(120, NULL, &facts) == D3DFP_BAD_ROWS && facts.bits == 0);

  d3dfp_device device;
  const d3dfp_options options = {sizeof options, 0, NULL, &device, 0};
  CHECK(d3dfp_device_init(&device, sizeof device, D3DFP_FEATURE_LEVEL_10_0) == D3DFP_OK);
  CHECK(d3dfp_format_info(D3DFP_FORMAT_BC7_UNORM, &options, &facts) == D3DFP_OK);
  CHECK(facts.unit_width == 4 && facts.support1 == 0 && facts.support2 == 0);
}

/* No check may be skipped or may crash, since nothing is thrown to end a call early. */
static void test_null_arguments(void) {
  const d3dfp_desc desc = texture(4);
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  int64_t starts[2];
  d3dfp_allocation allocation;
  d3dfp9_replay_output replayed = {.struct_size = sizeof replayed};
  const d3dfp_status statuses[] = {
      d3dfp_device_init(NULL, sizeof(d3dfp_device), D3DFP_FEATURE_LEVEL_12_0),
      d3dfp_format_info(0, NULL, NULL),
      d3dfp_analyze(&descs, NULL, NULL),
      d3dfp_allocation_info(&descs, NULL, NULL, NULL, &allocation),
      d3dfp_allocation_info(&descs, NULL, starts, NULL, NULL),
      d3dfp_drop_mips(&descs, 1, 0, NULL, NULL, NULL),
      d3dfp_tier1_heap_flags(&descs, NULL, NULL),
      d3dfp_validate(NULL, NULL, NULL, NULL, 0, NULL),
      d3dfp_validate(&descs, NULL, NULL, NULL, 1, NULL),
      d3dfp_explain(NULL, 0, NULL, NULL, NULL, 0, NULL),
      d3dfp_explain_alignment(NULL, 0, NULL, NULL, 0, NULL),
      d3dfp_explain_no_footprint(NULL, 0, NULL, NULL, 0, NULL),
      d3dfp_explain_no_tiling(NULL, 0, NULL, NULL, 0, NULL),
      d3dfp_mip_chains(&descs, NULL, NULL, NULL, NULL, 0),
      d3dfp_mip_chains(&descs, NULL, starts, NULL, NULL, 9),
      d3dfp_tilings_and_tails(&descs, NULL, starts, NULL, NULL, 0, starts, NULL),
      d3dfp_copyable_footprints(NULL, NULL, 0, NULL, starts, NULL, NULL, 0, NULL),
      d3dfp_copyable_footprints(&descs, NULL, 1, NULL, starts, NULL, NULL, 0, NULL),
      d3dfp_copyable_footprints(&descs, NULL, 0, NULL, NULL, NULL, NULL, 0, NULL),
      d3dfp_staging_layout(&descs, NULL, starts, NULL, NULL, 0, NULL, NULL),
      d3dfp_region_footprints(&descs, NULL, 1, NULL, NULL),
      d3dfp_region_tiles(&descs, NULL, 1, NULL, starts, NULL, NULL, 0),
      d3dfp_upload_requests(&descs, NULL, 1, NULL, starts, NULL, NULL, 0),
      d3dfp_upload_requests_range(&descs, NULL, 1, NULL, starts, NULL, NULL, 0),
      d3dfp_explain_no_region_footprint(&descs, 0, NULL, NULL, NULL, 0, NULL),
      d3dfp_explain_no_region_tiles(&descs, 0, NULL, NULL, NULL, 0, NULL),
      d3dfp_explain_no_upload_requests_range(&descs, 0, NULL, NULL, NULL, 0, NULL),
      d3dfp_read_header("DDS ", 4, 4, NULL, NULL, 0),
      d3dfp_pack(NULL, 0, NULL, NULL, 0, NULL, 0, NULL),
      d3dfp_pack_range(&descs, 0, 2, 1, NULL, NULL, 4, starts, 4, NULL),
      d3dfp_measure_tiles(&descs, 0, 0, NULL, NULL),
      d3dfp_pack_tiles(NULL, 0, 0, NULL, NULL, 0, NULL, 0, NULL, 0, NULL),
      d3dfp_get_copyable_footprints(NULL, NULL, 0, 1, 0, NULL, NULL, NULL, NULL),
      d3dfp_estimate_allocation_info(NULL, NULL, NULL, NULL),
      d3dfp_estimate_allocation_info3(&descs, &desc.sample_count, NULL, NULL, NULL, NULL, NULL),
      d3dfp_estimate_tiling(NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL),
      d3dfp9_analyze_locks(NULL, 1, NULL, 1, NULL, NULL),
      d3dfp9_validate_locks(NULL, 1, NULL, 1, NULL, NULL, 0, NULL),
      d3dfp9_explain_lock(NULL, 0, NULL, NULL, 0, NULL),
      d3dfp9_to_d3d12(NULL, 1, NULL, NULL, NULL),
      d3dfp9_replay(NULL, 0, NULL, 0, 2, NULL),
      d3dfp9_replay(NULL, 0, NULL, 1, 2, &replayed),
      d3dfp9_explain_finding(NULL, NULL, NULL, NULL, 0, NULL),
  };
  for (size_t at = 0; at < sizeof statuses / sizeof *statuses; ++at) {
    CHECK(statuses[at] == D3DFP_INVALID_ARGUMENT);
  }
}

static void test_regions(void) {
  d3dfp_desc pair[2] = {texture(256), texture(256)};
  pair[0].height = pair[1].height = 256;
  const d3dfp_descs descs = D3DFP_DESCS(pair, 2);
  const d3dfp_box boxes[2] = {{.left = 100,
                               .right = 200,
                               .top = 250,
                               .to_edges = D3DFP_TO_BOTTOM_EDGE | D3DFP_TO_BACK_EDGE},
                              {.left = 256, .to_edges = D3DFP_TO_ALL_EDGES}};
  d3dfp_region_footprint regions[2];
  CHECK(d3dfp_region_footprints(&descs, boxes, 2, NULL, regions) == D3DFP_BAD_ROWS);
  CHECK(regions[0].valid && regions[0].row_pitch == 512 && regions[0].total_bytes == 5 * 512 + 400);
  CHECK(!regions[1].valid && regions[1].total_bytes == 0);
  CHECK(d3dfp_region_footprints(&descs, boxes, 1, NULL, regions) == D3DFP_OK);
  d3dfp_box unknown_edge = boxes[0];
  unknown_edge.to_edges |= 0x10000;
  CHECK(d3dfp_region_footprints(&descs, &unknown_edge, 1, NULL, regions) == D3DFP_OK);
  CHECK(regions[0].row_size == 400);
  CHECK(d3dfp_region_footprints(&descs, boxes, 0, NULL, regions) == D3DFP_INVALID_ARGUMENT);
  CHECK(d3dfp_region_footprints(&descs, NULL, 1, NULL, regions) == D3DFP_INVALID_ARGUMENT);

  char text[200];
  CHECK(d3dfp_explain_no_region_footprint(&descs, 1, &boxes[1], NULL, text, sizeof text, NULL) ==
            D3DFP_OK &&
        strstr(text, "out of bounds"));
  CHECK(d3dfp_explain_no_region_tiles(&descs, 0, boxes, NULL, text, sizeof text, NULL) ==
            D3DFP_OK &&
        text[0] == 0);

  int64_t starts[3], tail_tiles[2], tail_starts[2];
  d3dfp_tile tiles[2];
  CHECK(d3dfp_region_tiles(&descs, boxes, 2, NULL, starts, NULL, tiles, 1) == D3DFP_TOO_SMALL);
  CHECK(d3dfp_region_tiles(&descs, boxes, 2, NULL, starts, NULL, tiles, 2) == D3DFP_BAD_ROWS);
  CHECK(starts[2] == 2 && tiles[1].x == 1 && tiles[1].y == 1 && tiles[1].tile == 3);
  d3dfp_tiling tilings[18];
  CHECK(d3dfp_tilings_and_tails(&descs, NULL, starts, NULL, tilings, 18, tail_tiles, tail_starts) ==
            D3DFP_OK &&
        tail_tiles[1] == 1 && tail_starts[1] == 5);

  const int64_t limits[2] = {1023, 200000};
  d3dfp_upload_request requests[3];
  CHECK(d3dfp_upload_requests(&descs, limits, 2, NULL, starts, NULL, requests, 3) ==
        D3DFP_BAD_ROWS);
  CHECK(starts[1] == 0 && starts[2] == 3 && requests[1].top == 195 &&
        requests[1].offset == 195 * 1024 && requests[2].num_subresources == 8);
  CHECK(d3dfp_explain_no_upload_requests(&descs, 0, 1023, NULL, text, sizeof text, NULL) ==
            D3DFP_OK &&
        strstr(text, "takes 1024 bytes"));
}

static void test_unrestricted_pitch_and_casting(void) {
  d3dfp_desc desc = texture(4);
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  d3dfp_options options = {.struct_size = sizeof options, .flags = D3DFP_UNRESTRICTED_PITCH};
  size_t needed = 0;
  CHECK(d3dfp_pack(&descs, 0, &options, NULL, 0, NULL, 0, &needed) == D3DFP_OK && needed == 84);
  options.struct_size = offsetof(d3dfp_options, flags); /* as it was released */
  CHECK(d3dfp_pack(&descs, 0, &options, NULL, 0, NULL, 0, &needed) == D3DFP_OK && needed == 1540);

  d3dfp_device device;
  d3dfp_summary summary;
  CHECK(d3dfp_device_init(&device, sizeof device, D3DFP_FEATURE_LEVEL_12_0) == D3DFP_OK);
  options = (d3dfp_options){.struct_size = sizeof options, .device = &device};
  desc.format = D3DFP_FORMAT_BC1_UNORM;
  desc.flags = D3DFP_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_BAD_ROWS);
  device.relaxed_format_casting = 1;
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_OK);
  options.flags = 2;
  CHECK(d3dfp_analyze(&descs, &options, &summary) == D3DFP_INVALID_ARGUMENT);
}

static void test_headers(void) {
  /* A DX10 header: 8x4 BC1, with 2 mips in each of 2 slices. */
  uint32_t words[37] = {0x20534444,
                        124,
                        0x21007,
                        4,
                        8,
                        0,
                        0,
                        2,
                        [19] = 32,
                        4,
                        0x30315844,
                        [32] = D3DFP_FORMAT_BC1_UNORM,
                        D3DFP_DIMENSION_TEXTURE2D,
                        0,
                        2};
  d3dfp_header header;
  d3dfp_image images[4];
  CHECK(d3dfp_read_header(words, 148, 196, &header, images, 3) == D3DFP_TOO_SMALL &&
        header.image_count == 4);
  CHECK(d3dfp_read_header(words, 148, 196, &header, images, 4) == D3DFP_OK && !header.problem[0]);
  CHECK(header.desc.width == 8 && images[3].offset == 188 && images[3].size == 8 &&
        images[2].row_pitch == 16 && images[2].array_slice == 1);
  CHECK(d3dfp_read_header(words, 100, 196, &header, NULL, 0) == D3DFP_WRONG_LENGTH);
  CHECK(d3dfp_read_header(words, 148, 148, &header, NULL, 0) == D3DFP_UNREADABLE &&
        strstr(header.problem, "truncated") && header.desc.width == 0);
  CHECK(d3dfp_read_header(NULL, 0, 0, &header, NULL, 0) == D3DFP_UNREADABLE);
  CHECK(d3dfp_read_header(words, 148, 100, &header, NULL, 0) == D3DFP_INVALID_ARGUMENT);
  words[7] = words[35] = 65535;
  CHECK(d3dfp_read_header(words, 148, (uint64_t)1 << 60, &header, NULL, 0) ==
            D3DFP_NOT_UPLOADABLE &&
        header.desc.mip_levels == 65535 && header.image_count == 0);
}

static void test_direct3d_9(void) {
  const d3dfp9_resource buffer = {
      .type = D3DFP9_VERTEXBUFFER, .width = 64, .height = 1, .depth = 1};
  const d3dfp9_lock discard = {.flags = 0x2000, .gpu_busy = 1};
  d3dfp9_lock_result result;
  d3dfp_finding finding;
  d3dfp_desc desc;
  char text[200];
  size_t needed;
  CHECK(d3dfp9_analyze_locks(&buffer, 1, &discard, 1, NULL, &result) == D3DFP_OK);
  CHECK(!result.keeps_contract && result.renames && result.written_end == 64);
  CHECK(d3dfp9_analyze_locks(NULL, 0, &discard, 1, NULL, &result) == D3DFP_BAD_ROWS);
  CHECK(d3dfp9_validate_locks(&buffer, 1, &discard, 1, NULL, &finding, 1, &needed) == D3DFP_OK);
  CHECK(strcmp(d3dfp9_rule_name(finding.rule), "discard-needs-dynamic") == 0);
  CHECK(d3dfp9_explain_lock(&buffer, 1, &discard, text, sizeof text, NULL) == D3DFP_OK &&
        strstr(text, "DYNAMIC"));
  CHECK(d3dfp9_to_d3d12(&buffer, 1, NULL, &desc, NULL) == D3DFP_OK && desc.width == 64);

  const d3dfp9_event events[] = {{.kind = D3DFP9_DRAW},
                                 {.kind = D3DFP9_PRESENT},
                                 {.kind = D3DFP9_LOCK},
                                 {.kind = D3DFP9_UNLOCK}};
  d3dfp9_totals frames[2], total;
  d3dfp9_replay_finding stall;
  d3dfp9_replay_output out = {.struct_size = sizeof out};
  CHECK(d3dfp9_replay(&buffer, 1, events, 4, 2, &out) == D3DFP_OK && out.frame_count == 2 &&
        out.finding_count == 1);
  out = (d3dfp9_replay_output){sizeof out, NULL, &total, frames, 2, 0, &stall, 1, 0};
  CHECK(d3dfp9_replay(&buffer, 1, events, 4, 2, &out) == D3DFP_OK && total.stalls == 1 &&
        frames[1].stalls == 1);
  CHECK(d3dfp9_explain_finding(&buffer, &events[stall.row], &stall, text, sizeof text, NULL) ==
        D3DFP_OK);
  CHECK(strstr(text, "frame 0 is still drawing"));
}

static void test_totals_without_rows(void) {
  const d3dfp_desc two[2] = {texture(4), texture(8)};
  for (size_t count = 1; count <= 2; ++count) {
    const d3dfp_descs descs = D3DFP_DESCS(two, count);
    int64_t starts[3], totals[2] = {0, 0};
    CHECK(d3dfp_copyable_footprints(&descs, NULL, 0, NULL, starts, NULL, NULL, 0, totals) ==
          D3DFP_OK);
    CHECK(totals[0] == 1540 && totals[1] == (count == 2 ? 2052 : 0));
  }
}

static void test_cut_buffers_and_heap_flags(void) {
  d3dfp_desc two[2] = {texture(((uint64_t)1 << 32) + 7), texture(8)};
  two[0].dimension = D3DFP_DIMENSION_BUFFER;
  two[0].format = 0;
  two[0].height = two[0].mip_levels = 1;
  two[0].layout = D3DFP_LAYOUT_ROW_MAJOR;
  two[1].format = D3DFP_FORMAT_BC7_UNORM;
  const d3dfp_descs descs = D3DFP_DESCS(two, 2);
  const int64_t limits[2] = {(int64_t)1 << 32, 32};
  int64_t starts[3];
  d3dfp_upload_request requests[6];
  CHECK(d3dfp_upload_requests(&descs, limits, 2, NULL, starts, NULL, requests, 6) == D3DFP_OK);
  CHECK(requests[1].offset == limits[0] && requests[1].total_bytes == 7 && requests[5].bottom == 4);

  uint32_t flags[2];
  CHECK(d3dfp_tier1_heap_flags(&descs, NULL, flags) == D3DFP_OK && flags[0] == 0xC0 &&
        flags[1] == 0x44);
}

static void test_tile_data(void) {
  static uint8_t data[4 * (130 * 128 + 65 * 64)], again[sizeof data], tiles[2 << 16], tail[1 << 15];
  d3dfp_desc desc = texture(130);
  desc.height = 128;
  desc.mip_levels = 2;
  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  for (size_t at = 0; at < sizeof data; ++at) {
    data[at] = (uint8_t)(1 + at % 251);
  }
  for (uint32_t swizzle = 0; swizzle <= D3DFP_SWIZZLE_STANDARD; ++swizzle) {
    d3dfp_tile_sizes sizes;
    d3dfp_tile_coordinate places[2];
    CHECK(d3dfp_measure_tiles(&descs, 0, swizzle, NULL, &sizes) == D3DFP_OK);
    CHECK(sizes.tile_count == 2 && sizes.tail_count == 1 && sizes.tail_bytes == 63 * 512 + 260);
    const size_t tail_size = (size_t)sizes.tail_bytes;
    CHECK(d3dfp_pack_tiles(&descs, 0, swizzle, NULL, data, sizeof data, tiles, sizeof tiles - 1,
                           tail, tail_size, NULL) == D3DFP_TOO_SMALL);
    CHECK(d3dfp_pack_tiles(&descs, 0, swizzle, NULL, data, 5, tiles, sizeof tiles, tail, tail_size,
                           NULL) == D3DFP_WRONG_LENGTH);
    CHECK(d3dfp_pack_tiles(&descs, 0, swizzle, NULL, data, sizeof data, tiles, sizeof tiles, tail,
                           tail_size, places) == D3DFP_OK);
    CHECK(places[1].x == 1 && tiles[swizzle ? 16 : 512] == data[520] && tiles[65536 + 8] == 0);
    CHECK(d3dfp_unpack_tiles(&descs, 0, swizzle, NULL, tiles, sizeof tiles, tail, tail_size, again,
                             sizeof again) == D3DFP_OK);
    CHECK(memcmp(data, again, sizeof data) == 0);
  }
  char text[200];
  desc.format = D3DFP_FORMAT_D32_FLOAT;
  CHECK(d3dfp_explain_no_tile_data(&descs, 0, D3DFP_SWIZZLE_STANDARD, NULL, text, sizeof text,
                                   NULL) == D3DFP_OK);
  CHECK(strstr(text, "depth"));
}

int main(void) {
  test_names();
  test_strides_and_bad_rows();
  test_options();
  test_findings_text_and_packing();
  test_ranges();
  test_format_info();
  test_null_arguments();
  test_regions();
  test_unrestricted_pitch_and_casting();
  test_totals_without_rows();
  test_cut_buffers_and_heap_flags();
  test_tile_data();
  test_headers();
  test_direct3d_9();
  return 0;
}
