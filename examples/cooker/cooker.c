/* Reads a DDS or uncompressed KTX2 file, and cuts its upload into requests that each fit a staging
 * buffer. It lists them, and writes their bytes to OUT one after another. */
#include <d3dfootprint.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char* otherwise) {
  if (!condition) {
    fprintf(stderr, "cooker: %s\n", otherwise);
    exit(EXIT_FAILURE);
  }
}

static void check(d3dfp_status status) { require(status == D3DFP_OK, d3dfp_status_name(status)); }

static void* allocate(int64_t count, size_t size) {
  void* zeros = calloc((size_t)count + 1, size);
  require(zeros != NULL, "out of memory");
  return zeros;
}

static char* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0 && ftell(file) >= 0, "cannot open the file");
  *size = (size_t)ftell(file);
  char* bytes = allocate((int64_t)*size, 1);
  rewind(file);
  require(fread(bytes, 1, *size, file) == *size, "cannot read the file");
  fclose(file);
  return bytes;
}

/* Builds the staging buffer: copies each row of the file to its place in the footprints. */
static char* stage(const char* file, size_t file_size, d3dfp_header header) {
  d3dfp_image* images = allocate(header.image_count, sizeof *images);
  const d3dfp_desc desc = header.desc;
  check(d3dfp_read_header(file, file_size, file_size, &header, images, header.image_count));

  const d3dfp_descs descs = D3DFP_DESCS(&desc, 1);
  int64_t starts[2], total_bytes;
  check(d3dfp_copyable_footprints(&descs, NULL, 0, NULL, starts, NULL, NULL, 0, NULL));
  d3dfp_footprint* footprints = allocate(starts[1], sizeof *footprints);
  check(d3dfp_copyable_footprints(&descs, NULL, 0, NULL, starts, NULL, footprints,
                                  (size_t)starts[1], &total_bytes));

  char* staging = allocate(total_bytes, 1);
  for (const d3dfp_footprint* to = footprints; to < footprints + starts[1]; ++to) {
    d3dfp_image* from = &images[to->mip + to->array_slice * header.stored_mips];
    for (int64_t row = 0; row < (int64_t)to->num_rows * to->depth; ++row) {
      memcpy(staging + to->offset + row * to->row_pitch, file + from->offset, to->row_size);
      from->offset += from->row_pitch; /* after the last row, this is the next plane's start */
    }
  }
  free(footprints);
  free(images);
  return staging;
}

int main(int argc, char** argv) {
  require(argc == 3 || argc == 4, "usage: cooker TEXTURE OUT [MAX_BYTES]");
  char* rest = NULL;
  const int64_t max_bytes = argc == 4 ? strtoll(argv[3], &rest, 10) : 1 << 20;
  require(rest == NULL || *rest == '\0', "MAX_BYTES must be a whole number");
  size_t file_size;
  char* file = read_file(argv[1], &file_size);

  d3dfp_header header;
  require(d3dfp_read_header(file, file_size, file_size, &header, NULL, 0) == D3DFP_OK,
          header.problem);
  require(header.compression == D3DFP_COMPRESSION_NONE, "this example does not inflate KTX2");
  header.desc.mip_levels = (uint16_t)header.stored_mips;
  const d3dfp_descs descs = D3DFP_DESCS(&header.desc, 1);
  printf("%" PRIu64 "x%" PRIu32 " %s%s, %" PRIu32 " images\n", header.desc.width,
         header.desc.height, d3dfp_format_name(header.desc.format),
         header.desc.dimension == D3DFP_DIMENSION_TEXTURE3D ? " volume" : "", header.image_count);

  char reasons[2048];
  check(
      d3dfp_explain_no_upload_requests(&descs, 0, max_bytes, NULL, reasons, sizeof reasons, NULL));
  require(reasons[0] == '\0', reasons);

  int64_t starts[2];
  check(d3dfp_upload_requests(&descs, &max_bytes, 1, NULL, starts, NULL, NULL, 0));
  d3dfp_upload_request* requests = allocate(starts[1], sizeof *requests);
  check(d3dfp_upload_requests(&descs, &max_bytes, 1, NULL, starts, NULL, requests,
                              (size_t)starts[1]));

  char* staging = stage(file, file_size, header);
  FILE* out = fopen(argv[2], "wb");
  require(out != NULL, "cannot create the output");
  for (const d3dfp_upload_request* each = requests; each < requests + starts[1]; ++each) {
    printf("subresources %d+%d, y %d to %d, z %d to %d: %" PRId64 " bytes\n",
           each->first_subresource, each->num_subresources, each->top, each->bottom, each->front,
           each->back, each->total_bytes);
    require(fwrite(staging + each->offset, (size_t)each->total_bytes, 1, out) == 1,
            "cannot write the output");
  }
  require(fclose(out) == 0, "cannot write the output");

  free(staging);
  free(requests);
  free(file);
  return EXIT_SUCCESS;
}
