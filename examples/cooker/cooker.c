/* What an asset cooker asks: is this texture legal, and how does it lie in an upload buffer? */
#include <d3dfootprint.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(d3dfp_status status) {
  if (status != D3DFP_OK) {
    fprintf(stderr, "%s\n", d3dfp_status_name(status));
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  /* A D3D12_RESOURCE_DESC or D3D12_RESOURCE_DESC1 would do as well. */
  d3dfp_desc texture = {.dimension = 3, /* TEXTURE2D */
                        .width = 250,
                        .height = 128,
                        .depth_or_array_size = 1,
                        .mip_levels = 3,
                        .format = 98, /* BC7_UNORM */
                        .sample_count = 1};
  const d3dfp_descs descs = D3DFP_DESCS(&texture, 1);

  d3dfp_summary summary;
  if (d3dfp_analyze(&descs, NULL, &summary) == D3DFP_BAD_ROWS) {
    char reasons[1024];
    check(d3dfp_explain(&descs, 0, NULL, NULL, reasons, sizeof reasons, NULL));
    printf("%s", reasons);
    texture.width = 252;
    check(d3dfp_analyze(&descs, NULL, &summary));
  }

  int64_t starts[2];
  const size_t count = (size_t)summary.subresource_count;
  d3dfp_footprint* rows = malloc(count * sizeof *rows);
  check(d3dfp_copyable_footprints(&descs, NULL, 0, NULL, starts, NULL, rows, count, NULL));
  for (size_t i = 0; i < count; ++i) {
    printf("mip %d: offset %" PRId64 ", pitch %" PRIu32 "\n", rows[i].mip, rows[i].offset,
           rows[i].row_pitch);
  }

  const size_t texel_bytes = (size_t)summary.texel_bytes;
  const size_t upload_bytes = (size_t)summary.copyable_bytes;
  void* texels = calloc(texel_bytes, 1);
  void* upload = malloc(upload_bytes);
  check(d3dfp_pack(&descs, 0, NULL, texels, texel_bytes, upload, upload_bytes, NULL));
  printf("packed %" PRId64 " bytes into %" PRId64 "\n", summary.texel_bytes,
         summary.copyable_bytes);

  free(upload);
  free(texels);
  free(rows);
  return EXIT_SUCCESS;
}
