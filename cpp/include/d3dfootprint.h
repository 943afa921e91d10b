/* d3dfootprint: what Direct3D would say about a resource, without a GPU. C99.
 *
 * The caller owns all memory. No call keeps a pointer, throws or changes global state, so any may
 * run on any thread. Outputs must not overlap inputs. An enum's value is the SDK's own number.
 *
 * A struct with `struct_size` may gain fields: set it to the struct's sizeof. A newer library
 * gives the fields that the struct lacks their defaults. An older one refuses a struct that sets a
 * field which it does not know. The other structs never change.
 * A field of type uint8_t is 0 or 1 unless it is a count or an index.
 */
#ifndef D3DFOOTPRINT_H
#define D3DFOOTPRINT_H

#include <stddef.h>
#include <stdint.h>

#include "d3dfootprint_constants.h"

#if defined(_WIN32) && defined(D3DFP_BUILDING_SHARED)
#define D3DFP_API __declspec(dllexport)
#elif defined(_WIN32) && defined(D3DFP_SHARED)
#define D3DFP_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define D3DFP_API __attribute__((visibility("default")))
#else
#define D3DFP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses and options ---- */

typedef int32_t d3dfp_status;
enum {
  D3DFP_OK = 0,
  /* Some rows have no answer. Those are zeros, are marked not valid and have no subresources; all
   * the others are right. */
  D3DFP_BAD_ROWS = 1,
  /* An output has too little room. The size that it needs has been written. */
  D3DFP_TOO_SMALL = 2,
  /* A pointer is null, or a size, a stride or a field of the device is out of range. */
  D3DFP_INVALID_ARGUMENT = 3,
  /* This processor does not run the target. */
  D3DFP_UNKNOWN_TARGET = 4,
  D3DFP_OUT_OF_MEMORY = 5,
  D3DFP_INTERNAL_ERROR = 6,
  /* An input buffer is not of the size that the descriptor needs. That size has been written. */
  D3DFP_WRONG_LENGTH = 7,
  /* The bytes are not those of a texture that Direct3D could be given. */
  D3DFP_UNREADABLE = 8,
  /* A file's descriptor has been written, but its pixels cannot be uploaded as they are stored. */
  D3DFP_NOT_UPLOADABLE = 9
};

/* These strings are static. Each is null where the number has none. */
D3DFP_API const char* d3dfp_version(void); /* such as "1.2.3" */
D3DFP_API const char* d3dfp_status_name(d3dfp_status status);
D3DFP_API const char* d3dfp_format_name(uint32_t format);
D3DFP_API const char* d3dfp_rule_name(uint32_t rule);    /* such as "buffer-height" */
D3DFP_API const char* d3dfp_target_name(uint32_t index); /* those that run here, fastest first */

/* Whose heap sizes and packed tails to estimate. accuracy.md says which were measured. */
enum {
  D3DFP_GPU_NVIDIA = 0,
  D3DFP_GPU_AMD_RDNA2 = 1,
  D3DFP_GPU_AMD_RDNA3 = 2,
  D3DFP_GPU_AMD_RDNA4 = 3,
  D3DFP_GPU_INTEL_XE_LP = 4,
  D3DFP_GPU_INTEL_XE_HPG = 5
};

/* What the adapter and runtime allow. */
typedef struct d3dfp_device {
  uint32_t struct_size;
  uint32_t feature_level; /* D3D_FEATURE_LEVEL, from 10_0 (0xA000) to 12_2 (0xC200) */
  uint32_t tiled_tier;
  uint32_t address_bits_per_resource; /* the limit of a reserved buffer */
  uint32_t address_bits_per_process;  /* the limit of any other */
  uint8_t unaligned_block_textures;   /* BC sides need not be multiples of 4 */
  uint8_t excess_mips;                /* mip_levels may pass the full chain */
  uint8_t tight_alignment;            /* USE_TIGHT_ALIGNMENT is supported */
  uint8_t tight_alignment_floor;      /* a tight resource may name an alignment */
  uint8_t standard_swizzle;           /* 64KB_STANDARD_SWIZZLE is supported */
  uint8_t cross_adapter_row_major;    /* ROW_MAJOR textures can be written to */
  uint8_t msaa_uav;                   /* multisampled textures may have UAVs */
  uint8_t large_msaa_64kb_alignment;  /* any MSAA texture may be 64KB-aligned */
  uint32_t gpu;                       /* it changes only the estimates */
  uint32_t relaxed_format_casting;    /* a castable format may supply RT, DS or UAV */
} d3dfp_device;

/* Fills the device with what a feature level guarantees. Pass sizeof(d3dfp_device). */
D3DFP_API d3dfp_status d3dfp_device_init(d3dfp_device* device, size_t struct_size,
                                         uint32_t feature_level);

enum {
  /* Footprints, upload requests and staging data have no padding to 256 or 512 bytes, as
   * UnrestrictedBufferTextureCopyPitchSupported allows. A summary does not change. */
  D3DFP_UNRESTRICTED_PITCH = 1
};

/* A null pointer to options, or a zero in any field after the first, means the default. */
typedef struct d3dfp_options {
  uint32_t struct_size;
  uint32_t threads;           /* default: one for each usable processor; small inputs start none */
  const char* target;         /* default: the fastest */
  const d3dfp_device* device; /* default: feature level 12_0 */
  uint64_t flags;             /* D3DFP_UNRESTRICTED_PITCH, or 0 */
} d3dfp_options;

/* ---- Direct3D 12 descriptors ---- */

/* D3D12_RESOURCE_DESC1, byte for byte, for programs without d3d12.h. */
typedef struct d3dfp_desc {
  uint32_t dimension;
  uint32_t padding;
  uint64_t alignment;
  uint64_t width;
  uint32_t height;
  uint16_t depth_or_array_size;
  uint16_t mip_levels;
  uint32_t format;
  uint32_t sample_count;
  uint32_t sample_quality;
  uint32_t layout;
  uint32_t flags;
  uint32_t mip_region_width;
  uint32_t mip_region_height;
  uint32_t mip_region_depth;
} d3dfp_desc;

/* Descriptors where they lie. They may be members of larger structs. */
typedef struct d3dfp_descs {
  const void* first;
  size_t count;
  size_t stride;      /* bytes from one to the next; 0 means record_size */
  size_t record_size; /* 64 for D3D12_RESOURCE_DESC1, 56 for D3D12_RESOURCE_DESC */
} d3dfp_descs;

/* An initialiser, for an array of any of the three types. */
#define D3DFP_DESCS(array, count) {(array), (size_t)(count), sizeof *(array), sizeof *(array)}

/* ---- One answer for each descriptor ---- */

typedef struct d3dfp_summary {
  int64_t texel_bytes;          /* unpadded, of every subresource and sample */
  int64_t copyable_bytes;       /* the staging buffer of a full upload */
  int64_t allocation_bytes;     /* an estimate unless allocation_is_exact */
  int64_t min_allocation_bytes; /* likewise */
  int64_t tile_count;           /* exact only if packed_mips is 0 and the GPU is the default */
  int32_t min_alignment;        /* the smallest that it is eligible for */
  int32_t small_tile_count;     /* mip 0 in the tiles of the small-resource rule */
  int32_t subresource_count;    /* planes included */
  int8_t resolved_mip_levels;
  int8_t standard_mips; /* guaranteed not to be packed; an estimate under another GPU */
  int8_t packed_mips;
  uint8_t allocation_is_exact;
  int32_t resolved_alignment; /* the descriptor's own, with 0 resolved */
  int32_t tile_width;         /* of a 64KB tile; 0 where it cannot be tiled */
  int32_t tile_height;
  int16_t tile_depth;
  uint8_t has_footprint;
  uint8_t valid;
} d3dfp_summary;

/* `summaries` has descs->count entries. */
D3DFP_API d3dfp_status d3dfp_analyze(const d3dfp_descs* descs, const d3dfp_options* options,
                                     d3dfp_summary* summaries);

/* Unless `is_exact`, the size and the offsets are estimates, which must never size a real heap. */
typedef struct d3dfp_allocation {
  int64_t size;
  int64_t alignment;
  uint8_t is_exact;
} d3dfp_allocation;

/* Places the list in order, as GetResourceAllocationInfo does. `offsets` has descs->count entries.
 * So has `valid`, here and below, and it may be null. */
D3DFP_API d3dfp_status d3dfp_allocation_info(const d3dfp_descs* descs, const d3dfp_options* options,
                                             int64_t* offsets, uint8_t* valid,
                                             d3dfp_allocation* allocation);

/* Drops `count` top mips, and more until no side is above `max_size` (0 for no limit). A texture
 * keeps its last mip, and stops short of becoming invalid. `dropped` has descs->count entries. */
D3DFP_API d3dfp_status d3dfp_drop_mips(const d3dfp_descs* descs, uint32_t count, uint32_t max_size,
                                       const d3dfp_options* options, d3dfp_desc* dropped,
                                       uint8_t* valid);

/* ---- Findings and sentences ----
 *
 * Each of these writes the size that it needs to `needed`, which may be null, and for text counts
 * the final NUL.
 * With a null output and a capacity of 0 it does only that, and returns D3DFP_OK. */

/* How a resource is created. A null pointer to it means that no heap rule applies. */
typedef struct d3dfp_placement {
  uint32_t struct_size;
  uint32_t heap_flags;
  uint32_t heap_type;      /* 0 if not known */
  uint32_t has_heap_flags; /* 1 if flags of 0 mean NONE, not that they are unknown */
  uint32_t is_reserved;    /* 1 for a reserved, or tiled, resource */
} d3dfp_placement;

typedef struct d3dfp_finding {
  int64_t row;
  uint32_t rule;    /* a rule's number never changes */
  uint8_t is_error; /* else a warning */
} d3dfp_finding;

/* Every rule that each descriptor breaks, in order of row. Findings are not a failure. */
D3DFP_API d3dfp_status d3dfp_validate(const d3dfp_descs* descs, const d3dfp_placement* placement,
                                      const d3dfp_options* options, d3dfp_finding* findings,
                                      size_t capacity, size_t* needed);

/* A line for each finding of one row: the value given, the limit and the way out. */
D3DFP_API d3dfp_status d3dfp_explain(const d3dfp_descs* descs, size_t row,
                                     const d3dfp_placement* placement, const d3dfp_options* options,
                                     char* text, size_t capacity, size_t* needed);

/* Why a valid row is, or is not, eligible for the small alignment. For an invalid row, this and the
 * next two write what d3dfp_explain does, and return D3DFP_BAD_ROWS. */
D3DFP_API d3dfp_status d3dfp_explain_alignment(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_options* options, char* text,
                                               size_t capacity, size_t* needed);

/* Why a valid row has no copyable footprint, or no tiling. The text is empty if it has one. */
D3DFP_API d3dfp_status d3dfp_explain_no_footprint(const d3dfp_descs* descs, size_t row,
                                                  const d3dfp_options* options, char* text,
                                                  size_t capacity, size_t* needed);

D3DFP_API d3dfp_status d3dfp_explain_no_tiling(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_options* options, char* text,
                                               size_t capacity, size_t* needed);

/* ---- Several rows for each descriptor ----
 *
 * `starts` has descs->count + 1 entries, and is always written. Descriptor i has the rows from
 * starts[i] up to starts[i + 1], so the last entry is the capacity needed. With null `rows` and a
 * capacity of 0, a call only counts. */

typedef struct d3dfp_mip {
  int64_t width;
  int32_t height;
  int32_t depth;
  int64_t texel_bytes; /* of one array slice, with all its planes and samples */
} d3dfp_mip;

D3DFP_API d3dfp_status d3dfp_mip_chains(const d3dfp_descs* descs, const d3dfp_options* options,
                                        int64_t* starts, uint8_t* valid, d3dfp_mip* rows,
                                        size_t capacity);

#define D3DFP_PACKED_TILE 0xFFFFFFFFu

/* A packed mip has no tiles of its own, and starts at D3DFP_PACKED_TILE. */
typedef struct d3dfp_tiling {
  uint32_t width_in_tiles;
  uint32_t height_in_tiles;
  uint32_t depth_in_tiles;
  uint32_t start_tile;
} d3dfp_tiling;

/* As GetResourceTiling. A resource with no tile shape is a bad row. */
D3DFP_API d3dfp_status d3dfp_tilings(const d3dfp_descs* descs, const d3dfp_options* options,
                                     int64_t* starts, uint8_t* valid, d3dfp_tiling* rows,
                                     size_t capacity);

/* The same, with NumTilesForPackedMips and StartTileIndexInOverallResource. Both arrays have
 * descs->count entries, and are written with the rows. They are estimates, of the first slice's
 * tail, and 0 where no mip is packed. */
D3DFP_API d3dfp_status d3dfp_tilings_and_tails(const d3dfp_descs* descs,
                                               const d3dfp_options* options, int64_t* starts,
                                               uint8_t* valid, d3dfp_tiling* rows, size_t capacity,
                                               int64_t* tail_tiles, int64_t* tail_start_tiles);

/* Up to `row_pitch`, this is D3D12_PLACED_SUBRESOURCE_FOOTPRINT. */
typedef struct d3dfp_footprint {
  int64_t offset;
  uint32_t format;
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  uint32_t row_pitch;
  uint32_t num_rows;
  uint32_t row_size;
  uint16_t array_slice;
  uint8_t mip;
  uint8_t plane;
} d3dfp_footprint;

#define D3DFP_ALL_SUBRESOURCES (-1)

typedef struct d3dfp_range {
  int64_t first_subresource;
  int64_t num_subresources; /* or D3DFP_ALL_SUBRESOURCES, for all that are left */
  int64_t base_offset;
} d3dfp_range;

/* As GetCopyableFootprints. `range_count` is 0 for everything from offset 0, 1 for one range for
 * all, or descs->count. `total_bytes` has descs->count entries, is written with the rows and may be
 * null. A range past the end, an offset past 2^63 and a resource with no footprint are bad rows. */
D3DFP_API d3dfp_status d3dfp_copyable_footprints(const d3dfp_descs* descs,
                                                 const d3dfp_range* ranges, size_t range_count,
                                                 const d3dfp_options* options, int64_t* starts,
                                                 uint8_t* valid, d3dfp_footprint* rows,
                                                 size_t capacity, int64_t* total_bytes);

/* The same, with all descriptors one after another in one staging buffer of `size` bytes. */
D3DFP_API d3dfp_status d3dfp_staging_layout(const d3dfp_descs* descs, const d3dfp_options* options,
                                            int64_t* starts, uint8_t* valid, d3dfp_footprint* rows,
                                            size_t capacity, int64_t* total_bytes, int64_t* size);

/* ---- Parts of resources ----
 *
 * A call that takes boxes or limits takes 1 for all descriptors, or descs->count of them. `starts`,
 * `valid` and `capacity` are as above. */

enum {
  D3DFP_TO_RIGHT_EDGE = 1,
  D3DFP_TO_BOTTOM_EDGE = 2,
  D3DFP_TO_BACK_EDGE = 4,
  D3DFP_TO_ALL_EDGES = 7
};

/* In the texels of one subresource, or the bytes of a buffer. The ends are exclusive. */
typedef struct d3dfp_box {
  uint64_t left, right;
  uint32_t top, bottom;
  uint32_t front, back;
  uint32_t subresource;
  uint32_t to_edges; /* the ends that are the subresource's own, whatever their fields hold */
} d3dfp_box;

/* Up to `plane`, this is a d3dfp_footprint. */
typedef struct d3dfp_region_footprint {
  int64_t offset;
  uint32_t format;
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  uint32_t row_pitch;
  uint32_t num_rows;
  uint32_t row_size;
  uint16_t array_slice;
  uint8_t mip;
  uint8_t plane;
  int64_t total_bytes;
  uint8_t valid;
} d3dfp_region_footprint;

/* The staging footprint of each box. `rows` has descs->count entries. A box that is empty, out of
 * bounds, off a block boundary, or part of a depth-stencil or multisampled subresource is a bad
 * row. */
D3DFP_API d3dfp_status d3dfp_region_footprints(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                               size_t box_count, const d3dfp_options* options,
                                               d3dfp_region_footprint* rows);

typedef struct d3dfp_tile {
  uint32_t x, y, z; /* in the subresource; in a packed tail, x is the offset into it */
  uint32_t tile;    /* in the resource; an estimate in and after a packed tail */
  uint8_t is_packed;
} d3dfp_tile;

/* The tiles that each box touches, x fastest. A box in a packed mip gives all of its slice's tail.
 * One that is empty or out of bounds is a bad row. */
D3DFP_API d3dfp_status d3dfp_region_tiles(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                          size_t box_count, const d3dfp_options* options,
                                          int64_t* starts, uint8_t* valid, d3dfp_tile* rows,
                                          size_t capacity);

/* Whole subresources, or part of one. The box has the full width, and is all of the first
 * subresource unless that is cut. */
typedef struct d3dfp_upload_request {
  int32_t first_subresource, num_subresources;
  int32_t top, bottom, front, back;
  int64_t total_bytes;
  int64_t offset; /* of its bytes in what d3dfp_pack writes */
} d3dfp_upload_request;

/* Copies of at most `max_bytes` each, which together cover every texel once. A resource is a bad
 * row if one row of it is larger, or a whole depth-stencil or multisampled subresource. */
D3DFP_API d3dfp_status d3dfp_upload_requests(const d3dfp_descs* descs, const int64_t* max_bytes,
                                             size_t limit_count, const d3dfp_options* options,
                                             int64_t* starts, uint8_t* valid,
                                             d3dfp_upload_request* rows, size_t capacity);

/* A line for each reason why one row is bad in the three calls above. The text is empty if the row
 * is good, and is sized as that of d3dfp_explain is. */
D3DFP_API d3dfp_status d3dfp_explain_no_region_footprint(const d3dfp_descs* descs, size_t row,
                                                         const d3dfp_box* box,
                                                         const d3dfp_options* options, char* text,
                                                         size_t capacity, size_t* needed);

D3DFP_API d3dfp_status d3dfp_explain_no_region_tiles(const d3dfp_descs* descs, size_t row,
                                                     const d3dfp_box* box,
                                                     const d3dfp_options* options, char* text,
                                                     size_t capacity, size_t* needed);

D3DFP_API d3dfp_status d3dfp_explain_no_upload_requests(const d3dfp_descs* descs, size_t row,
                                                        int64_t max_bytes,
                                                        const d3dfp_options* options, char* text,
                                                        size_t capacity, size_t* needed);

/* ---- DDS and KTX2 headers ---- */

/* This many of a file's first bytes are always enough. */
#define D3DFP_HEAD_BYTES 2048

enum {
  D3DFP_PIXELS_NATIVE = 0,
  D3DFP_PIXELS_CONVERTED = 1,  /* a loader must convert them to the descriptor's format */
  D3DFP_PIXELS_TRANSCODED = 2, /* Basis Universal, given as BC7, or as BC6H if it is HDR */
  D3DFP_PIXELS_XBOX_TILED = 3
};

enum { D3DFP_COMPRESSION_NONE = 0, D3DFP_COMPRESSION_ZSTANDARD = 1, D3DFP_COMPRESSION_ZLIB = 2 };

typedef struct d3dfp_header {
  d3dfp_desc desc;      /* not judged: d3dfp_analyze does that */
  uint32_t stored_mips; /* fewer than the descriptor's if the file asks its loader for the rest */
  uint32_t image_count;
  uint32_t pixels;      /* a D3DFP_PIXELS value */
  uint32_t compression; /* a D3DFP_COMPRESSION value */
  uint8_t is_ktx2;
  uint8_t is_cube;
  char problem[254]; /* why the file is unreadable or not uploadable; otherwise empty */
} d3dfp_header;

/* One mip of one array slice. Its depth slices, and then its planes, follow at the same pitch.
 * A block is what is compressed together: a KTX2 level, or all of a DDS file's pixels. */
typedef struct d3dfp_image {
  int64_t offset; /* in the file, or in the inflated block if the file is compressed */
  int64_t size;
  int64_t row_pitch;
  int64_t block_offset; /* in the file */
  int64_t block_size;
  int64_t block_inflated_size;
  uint32_t mip;
  uint32_t array_slice;
} d3dfp_image;

/* `head` has the first `head_size` bytes of a file of `file_size`. Fewer than D3DFP_HEAD_BYTES of a
 * longer file may give D3DFP_WRONG_LENGTH. The images come with the mip fastest, as subresources
 * do. With null `images` and a capacity of 0, only the header is written. */
D3DFP_API d3dfp_status d3dfp_read_header(const void* head, size_t head_size, uint64_t file_size,
                                         d3dfp_header* header, d3dfp_image* images,
                                         size_t capacity);

/* ---- Staging data ----
 *
 * For one row. `data` is unpadded bytes in subresource order: the summary's texel_bytes divided by
 * the sample count. `staging` is its copyable_bytes, or as long as `data` with
 * D3DFP_UNRESTRICTED_PITCH. `needed` is the output's size, which a null
 * output and a capacity of 0 ask for; with D3DFP_WRONG_LENGTH it is the input's, and for a bad row
 * 0. */

/* Padding is zeroed. */
D3DFP_API d3dfp_status d3dfp_pack(const d3dfp_descs* descs, size_t row,
                                  const d3dfp_options* options, const void* data, size_t data_size,
                                  void* staging, size_t capacity, size_t* needed);

D3DFP_API d3dfp_status d3dfp_unpack(const d3dfp_descs* descs, size_t row,
                                    const d3dfp_options* options, const void* staging,
                                    size_t staging_size, void* data, size_t capacity,
                                    size_t* needed);

/* ---- Direct3D 9 ----
 *
 * d3d9.md, which is installed with the docs, describes each field. A bad row is a resource that
 * cannot be created, a call on one, or a call whose arguments are out of range. Only `threads` of
 * the options applies. */

/* D3DRESOURCETYPE, with its one SURFACE told apart by how it was made. */
enum {
  D3DFP9_TEXTURE = 3,
  D3DFP9_VOLUMETEXTURE = 4,
  D3DFP9_CUBETEXTURE = 5,
  D3DFP9_VERTEXBUFFER = 6,
  D3DFP9_INDEXBUFFER = 7,
  D3DFP9_OFFSCREEN_PLAIN = 8,
  D3DFP9_RENDER_TARGET = 9,
  D3DFP9_DEPTH_STENCIL = 10,
  D3DFP9_BACK_BUFFER = 11
};

typedef struct d3dfp9_resource {
  uint32_t type;
  uint32_t format;
  uint32_t width;  /* a buffer's length in bytes */
  uint32_t height; /* 1 for a buffer */
  uint32_t depth;  /* 1 for all but a volume */
  uint32_t levels;
  uint32_t usage;
  uint32_t pool;
  uint32_t multisample;
  uint32_t multisample_quality;
  uint8_t lockable;
  uint8_t ex_device;
  uint8_t software_vertex_processing;
  uint8_t user_memory;
} d3dfp9_resource;

typedef struct d3dfp9_lock {
  uint32_t resource; /* an index */
  uint32_t level;
  uint32_t face;
  uint32_t flags;
  int64_t left, top, right, bottom, front, back; /* an image's region */
  uint32_t offset, size;                         /* a buffer's */
  uint32_t observed_pitch, observed_slice_pitch; /* 0 where none was */
  uint8_t has_region;                            /* else the lock is of the whole */
  uint8_t gpu_busy;
  uint8_t pending_readback;
  uint8_t device_lost;
} d3dfp9_lock;

typedef struct d3dfp9_lock_result {
  int64_t offset, pitch, slice_pitch, span_bytes; /* estimates unless pitch_is_exact */
  int64_t region_bytes, discarded_bytes;
  int64_t read_begin, read_end, written_begin, written_end; /* for Map and Unmap */
  int64_t staging_bytes;
  uint32_t hresult;
  uint32_t effective_flags;
  uint32_t staging_row_pitch, staging_width, staging_height, staging_depth, staging_num_rows;
  uint8_t subresource;
  uint8_t staging_format;
  uint8_t valid, keeps_contract, pitch_is_exact;
  uint8_t may_stall, stalls, renames, reads_back, writes_back, adds_dirty, holds_system_lock;
} d3dfp9_lock_result;

/* Such as "discard-needs-dynamic"; static, and null where the number is no rule. */
D3DFP_API const char* d3dfp9_rule_name(uint32_t rule);

/* `results` has `lock_count` entries. */
D3DFP_API d3dfp_status d3dfp9_analyze_locks(const d3dfp9_resource* resources, size_t resource_count,
                                            const d3dfp9_lock* locks, size_t lock_count,
                                            const d3dfp_options* options,
                                            d3dfp9_lock_result* results);

/* These two size their output as d3dfp_validate and d3dfp_explain do. */
D3DFP_API d3dfp_status d3dfp9_validate_locks(const d3dfp9_resource* resources,
                                             size_t resource_count, const d3dfp9_lock* locks,
                                             size_t lock_count, const d3dfp_options* options,
                                             d3dfp_finding* findings, size_t capacity,
                                             size_t* needed);

D3DFP_API d3dfp_status d3dfp9_explain_lock(const d3dfp9_resource* resources, size_t resource_count,
                                           const d3dfp9_lock* lock, char* text, size_t capacity,
                                           size_t* needed);

typedef struct d3dfp9_conversion {
  uint32_t format;
  uint32_t heap_type;
  char swizzle[4]; /* with no NUL */
  uint8_t is_converted, is_padded, is_split, valid;
} d3dfp9_conversion;

/* Both outputs have `count` entries, and `conversions` may be null. A resource with no equivalent
 * is a bad row too. */
D3DFP_API d3dfp_status d3dfp9_to_d3d12(const d3dfp9_resource* resources, size_t count,
                                       const d3dfp_options* options, d3dfp_desc* descs,
                                       d3dfp9_conversion* conversions);

enum {
  D3DFP9_CREATE = 1,
  D3DFP9_LOCK = 2,
  D3DFP9_UNLOCK = 3,
  D3DFP9_DRAW = 4,
  D3DFP9_DIRTY = 5,
  D3DFP9_UPDATE = 6,
  D3DFP9_PRESENT = 7,
  D3DFP9_RELEASE = 8,
  D3DFP9_READ_BACK = 9,
  D3DFP9_WAIT = 10,
  D3DFP9_EVICT = 11
};

typedef struct d3dfp9_event {
  uint32_t kind;
  uint32_t destination; /* of an update */
  d3dfp9_lock call;     /* the resource, and whichever other arguments the kind has */
} d3dfp9_event;

typedef struct d3dfp9_totals {
  int64_t locks, stalls, discarded_bytes, renamed_bytes, uploaded_bytes;
  int64_t nooverwrite_breaches, double_locks, unmatched_locks, lost_updates;
} d3dfp9_totals;

typedef struct d3dfp9_replay_finding {
  int64_t row, frame, other;
  uint32_t resource;
  uint16_t rule;
  uint8_t is_error;
} d3dfp9_replay_finding;

/* Any array may be null, with a capacity of 0. The two counts are always written. */
typedef struct d3dfp9_replay_output {
  uint32_t struct_size;
  uint8_t* valid;             /* one for each event; a bad one is skipped */
  d3dfp9_totals* by_resource; /* one for each resource */
  d3dfp9_totals* by_frame;
  size_t frame_capacity, frame_count;
  d3dfp9_replay_finding* findings;
  size_t finding_capacity, finding_count;
} d3dfp9_replay_output;

/* Whether the GPU is busy is a model, so stalls, renames and breaches are inferred. */
D3DFP_API d3dfp_status d3dfp9_replay(const d3dfp9_resource* resources, size_t resource_count,
                                     const d3dfp9_event* events, size_t event_count,
                                     uint32_t frames_in_flight, d3dfp9_replay_output* output);

/* What follows "call N" for a finding, given the resource and the event that it names. */
D3DFP_API d3dfp_status d3dfp9_explain_finding(const d3dfp9_resource* resource,
                                              const d3dfp9_event* event,
                                              const d3dfp9_replay_finding* finding, char* text,
                                              size_t capacity, size_t* needed);

#ifdef __cplusplus
}
#endif

#endif
