/* d3dfootprint computes what Direct3D would report about a resource, without a GPU. This header is
 * C99. c-api.md shows how to use it, and sizes.md explains the different sizes.
 *
 * Memory and threads: the caller owns all memory. No call keeps a pointer, throws, or changes
 * global state, so any call may run on any thread. Outputs must not overlap inputs.
 *
 * Rows: most calls take an array of descriptors, and each descriptor is a "row". A "bad row" is one
 * that the call cannot answer, usually because the descriptor is invalid.
 *
 * Values: Direct3D's enums use the SDK's numbers. A uint8_t field is 0 or 1, unless it is a count
 * or an index.
 *
 * Versions: a struct with a `struct_size` field may gain fields in later releases. Set that field
 * to the struct's sizeof. A newer library uses defaults for the fields that your struct lacks. An
 * older library refuses a struct that sets a field it does not know. Other structs never change. */
#ifndef D3DFOOTPRINT_H
#define D3DFOOTPRINT_H

#include <stddef.h>
#include <stdint.h>

#include "d3dfootprint_constants.h"

/* The version of this header. d3dfp_version gives that of the library. */
#define D3DFP_VERSION "0.4.0"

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
  /* Some rows are bad. Their results are zeros, are marked not valid and have no subresources. The
   * results of all the other rows are correct. */
  D3DFP_BAD_ROWS = 1,
  /* An output buffer is too small. The size that it needs has been written. */
  D3DFP_TOO_SMALL = 2,
  /* A pointer is null, or a size, a stride or a field of the device is out of range. */
  D3DFP_INVALID_ARGUMENT = 3,
  /* The options name a target (instruction set) that is unknown or that this processor lacks. */
  D3DFP_UNKNOWN_TARGET = 4,
  /* In a library built without exceptions, a failed allocation ends the program instead. */
  D3DFP_OUT_OF_MEMORY = 5,
  D3DFP_INTERNAL_ERROR = 6,
  /* An input buffer has the wrong size for the descriptor. The right size has been written. */
  D3DFP_WRONG_LENGTH = 7,
  /* The file is not a texture that Direct3D could load. */
  D3DFP_UNREADABLE = 8,
  /* A file's descriptor has been written, but its pixels cannot be uploaded as they are stored. */
  D3DFP_NOT_UPLOADABLE = 9
};

/* These return static strings, or null if nothing has that number. */
D3DFP_API const char* d3dfp_version(void); /* such as "1.2.3" */
D3DFP_API const char* d3dfp_status_name(d3dfp_status status);
D3DFP_API const char* d3dfp_format_name(uint32_t format);
D3DFP_API const char* d3dfp_rule_name(uint32_t rule); /* such as "buffer-height" */
/* The targets (instruction sets) that this processor can run, from index 0, fastest first. */
D3DFP_API const char* d3dfp_target_name(uint32_t index);

/* The GPU to estimate heap sizes and packed mips for. accuracy.md says which were measured. */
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
  uint32_t address_bits_per_resource; /* limits the size of a reserved buffer */
  uint32_t address_bits_per_process;  /* limits the size of any other buffer */
  uint8_t unaligned_block_textures;   /* BC sides need not be multiples of 4 */
  uint8_t excess_mips;                /* mip_levels may exceed the full chain */
  uint8_t tight_alignment;            /* USE_TIGHT_ALIGNMENT is supported */
  uint8_t tight_alignment_floor;      /* USE_TIGHT_ALIGNMENT allows a non-zero alignment */
  uint8_t standard_swizzle;           /* 64KB_STANDARD_SWIZZLE is supported */
  uint8_t cross_adapter_row_major;    /* ROW_MAJOR textures can be written to */
  uint8_t msaa_uav;                   /* multisampled textures may have UAVs */
  uint8_t large_msaa_64kb_alignment;  /* any MSAA texture may be 64KB-aligned */
  uint32_t gpu;                       /* a D3DFP_GPU value; it changes only the estimates */
  /* 1 if a castable format may provide render target, depth-stencil or UAV support. */
  uint32_t relaxed_format_casting;
} d3dfp_device;

/* Fills the device with what a feature level guarantees. Pass sizeof(d3dfp_device). */
D3DFP_API d3dfp_status d3dfp_device_init(d3dfp_device* device, size_t struct_size,
                                         uint32_t feature_level);

enum {
  /* Do not pad rows to 256 bytes or subresources to 512, as on an adapter that reports
   * UnrestrictedBufferTextureCopyPitchSupported. This affects footprints, upload requests and
   * staging data, but not d3dfp_summary. A format with several planes keeps its padding. */
  D3DFP_UNRESTRICTED_PITCH = 1
};

/* Pass a null pointer for all the defaults. A zero in any field except struct_size selects that
 * field's default. */
typedef struct d3dfp_options {
  uint32_t struct_size;
  uint32_t threads;           /* default: one for each usable processor; small inputs start none */
  const char* target;         /* default: the fastest */
  const d3dfp_device* device; /* default: feature level 12_0 */
  uint64_t flags;             /* D3DFP_UNRESTRICTED_PITCH, or 0 */
} d3dfp_options;

/* ---- Formats ---- */

/* The bits of D3D12_FORMAT_SUPPORT1 and D3D12_FORMAT_SUPPORT2 that the rules know about. */
enum {
  D3DFP_SUPPORT1_BUFFER = 0x1, /* known only for UNKNOWN */
  D3DFP_SUPPORT1_TEXTURE1D = 0x10,
  D3DFP_SUPPORT1_TEXTURE2D = 0x20,
  D3DFP_SUPPORT1_TEXTURE3D = 0x40,
  D3DFP_SUPPORT1_MIP = 0x1000,
  D3DFP_SUPPORT1_RENDER_TARGET = 0x4000,
  D3DFP_SUPPORT1_DEPTH_STENCIL = 0x10000,
  D3DFP_SUPPORT1_DISPLAY = 0x80000,
  D3DFP_SUPPORT1_MULTISAMPLE_RENDERTARGET = 0x200000,
  D3DFP_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW = 0x2000000,
  D3DFP_SUPPORT2_TILED = 0x200
};

typedef struct d3dfp_format_facts {
  uint32_t bits; /* of a texel; of a block for BC; of a luma sample for planar video */
  uint32_t unit_width, unit_height; /* the texels that are stored together, such as 4x4 for BC */
  uint32_t planes;
  uint32_t support1, support2; /* what every adapter with the device's capabilities has */
  uint32_t optional_support1;  /* what only some of them have */
  uint8_t block_compressed;
  uint8_t video;
  uint8_t has_mips;
} d3dfp_format_facts;

/* Looks up a DXGI format. A number that is not a format gives zeros and D3DFP_BAD_ROWS. */
D3DFP_API d3dfp_status d3dfp_format_info(uint32_t format, const d3dfp_options* options,
                                         d3dfp_format_facts* facts);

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

/* A view of your array of descriptors, which is not copied. With a stride, the descriptors can be
 * members of larger structs. */
typedef struct d3dfp_descs {
  const void* first;
  size_t count;
  size_t stride;      /* bytes from one to the next; 0 means record_size */
  size_t record_size; /* 64 for D3D12_RESOURCE_DESC1, 56 for D3D12_RESOURCE_DESC */
} d3dfp_descs;

/* Initialises a d3dfp_descs from an array of d3dfp_desc, D3D12_RESOURCE_DESC or
 * D3D12_RESOURCE_DESC1. */
#define D3DFP_DESCS(array, count) {(array), (size_t)(count), sizeof *(array), sizeof *(array)}

/* ---- One answer for each descriptor ---- */

typedef struct d3dfp_summary {
  int64_t texel_bytes;          /* all subresources and samples, with no padding */
  int64_t copyable_bytes;       /* the staging buffer for a full upload */
  int64_t allocation_bytes;     /* heap size; an estimate unless allocation_is_exact */
  int64_t min_allocation_bytes; /* the same, at min_alignment */
  int64_t tile_count;           /* exact only if packed_mips is 0 and the GPU is the default */
  int32_t min_alignment;        /* the smallest alignment that the resource is eligible for */
  int32_t small_tile_count;     /* the tiles in mip 0, as the small-alignment rule counts them */
  int32_t subresource_count;    /* planes included */
  int8_t resolved_mip_levels;
  int8_t standard_mips; /* mips that are never packed; an estimate under a non-default GPU */
  int8_t packed_mips;
  uint8_t allocation_is_exact;
  int32_t resolved_alignment; /* the descriptor's alignment, or the default if that is 0 */
  int32_t tile_width;         /* of a 64KB tile; 0 if the resource cannot be tiled */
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

/* Places the resources one after another in a heap, as GetResourceAllocationInfo does. `offsets`
 * has descs->count entries. Here and in every call below, `valid` has descs->count entries or is
 * null; it is set to 0 for each bad row and to 1 for the others. */
D3DFP_API d3dfp_status d3dfp_allocation_info(const d3dfp_descs* descs, const d3dfp_options* options,
                                             int64_t* offsets, uint8_t* valid,
                                             d3dfp_allocation* allocation);

/* Removes the `count` largest mips of each texture, and then more until no side is above `max_size`
 * (0 means no limit). It stops early rather than remove the last mip or make the texture invalid.
 * `dropped` has descs->count entries, and receives the new descriptors. */
D3DFP_API d3dfp_status d3dfp_drop_mips(const d3dfp_descs* descs, uint32_t count, uint32_t max_size,
                                       const d3dfp_options* options, d3dfp_desc* dropped,
                                       uint8_t* valid);

/* Writes the ALLOW_ONLY_ flags of the heap that each resource needs at resource heap tier 1, or 0
 * for a bad row. `heap_flags` has descs->count entries. */
D3DFP_API d3dfp_status d3dfp_tier1_heap_flags(const d3dfp_descs* descs,
                                              const d3dfp_options* options, uint32_t* heap_flags);

/* ---- Findings and messages ----
 *
 * Each of these calls writes the capacity that it needs to `needed`, which may be null. For text,
 * that includes the final NUL. To ask only for the capacity, pass a null output and a capacity of
 * 0; the call then returns D3DFP_OK. */

/* How a resource is created. If you pass a null pointer instead, the heap rules are not checked. */
typedef struct d3dfp_placement {
  uint32_t struct_size;
  uint32_t heap_flags;
  uint32_t heap_type;      /* 0 if not known */
  uint32_t has_heap_flags; /* 1 if a heap_flags of 0 means NONE; 0 if it means unknown */
  uint32_t is_reserved;    /* 1 for a reserved, or tiled, resource */
} d3dfp_placement;

typedef struct d3dfp_finding {
  int64_t row;
  uint32_t rule;    /* a rule's number never changes */
  uint8_t is_error; /* else a warning */
} d3dfp_finding;

/* Lists the rules that each descriptor breaks, in row order. Findings do not fail the call. */
D3DFP_API d3dfp_status d3dfp_validate(const d3dfp_descs* descs, const d3dfp_placement* placement,
                                      const d3dfp_options* options, d3dfp_finding* findings,
                                      size_t capacity, size_t* needed);

/* Writes a line for each finding of one row, with the value given, the limit and how to fix it. */
D3DFP_API d3dfp_status d3dfp_explain(const d3dfp_descs* descs, size_t row,
                                     const d3dfp_placement* placement, const d3dfp_options* options,
                                     char* text, size_t capacity, size_t* needed);

/* Explains why a valid row is, or is not, eligible for the small alignment. For an invalid row,
 * this call and the next two write the text of d3dfp_explain and return D3DFP_BAD_ROWS. */
D3DFP_API d3dfp_status d3dfp_explain_alignment(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_options* options, char* text,
                                               size_t capacity, size_t* needed);

/* These explain why a valid row has no copyable footprint, or no tiling. The text is empty if it
 * does have one. */
D3DFP_API d3dfp_status d3dfp_explain_no_footprint(const d3dfp_descs* descs, size_t row,
                                                  const d3dfp_options* options, char* text,
                                                  size_t capacity, size_t* needed);

D3DFP_API d3dfp_status d3dfp_explain_no_tiling(const d3dfp_descs* descs, size_t row,
                                               const d3dfp_options* options, char* text,
                                               size_t capacity, size_t* needed);

/* ---- Several results for each descriptor ----
 *
 * These calls write the results of all descriptors into one array, `rows`. Descriptor i has the
 * entries from starts[i] up to, but not including, starts[i + 1]. `starts` has descs->count + 1
 * entries and is always written, so its last entry is the capacity that `rows` needs. To ask only
 * for that, pass null `rows` and a capacity of 0. */

typedef struct d3dfp_mip {
  int64_t width;
  int32_t height;
  int32_t depth;
  int64_t texel_bytes; /* of one array slice, with all its planes and samples */
} d3dfp_mip;

/* Lists the size of every mip of each descriptor. */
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

/* Lists the tiles of each subresource, as GetResourceTiling does. A resource that cannot be tiled
 * is a bad row. */
D3DFP_API d3dfp_status d3dfp_tilings(const d3dfp_descs* descs, const d3dfp_options* options,
                                     int64_t* starts, uint8_t* valid, d3dfp_tiling* rows,
                                     size_t capacity);

/* The same, and also NumTilesForPackedMips (`tail_tiles`) and StartTileIndexInOverallResource
 * (`tail_start_tiles`). Both arrays have descs->count entries. The values are estimates for the
 * first array slice, and are 0 if no mip is packed. */
D3DFP_API d3dfp_status d3dfp_tilings_and_tails(const d3dfp_descs* descs,
                                               const d3dfp_options* options, int64_t* starts,
                                               uint8_t* valid, d3dfp_tiling* rows, size_t capacity,
                                               int64_t* tail_tiles, int64_t* tail_start_tiles);

/* The fields up to and including `row_pitch` match D3D12_PLACED_SUBRESOURCE_FOOTPRINT. */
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

/* Lists the footprint of each subresource, as GetCopyableFootprints does.
 *
 * `range_count` is 0 (all subresources, from offset 0), 1 (one range for every descriptor) or
 * descs->count (a range for each). `total_bytes` has descs->count entries or is null, and is
 * written even if `rows` is null. A row is bad if its range goes past the last subresource, its
 * data would end past 2^63 bytes, or the resource has no footprint. */
D3DFP_API d3dfp_status d3dfp_copyable_footprints(const d3dfp_descs* descs,
                                                 const d3dfp_range* ranges, size_t range_count,
                                                 const d3dfp_options* options, int64_t* starts,
                                                 uint8_t* valid, d3dfp_footprint* rows,
                                                 size_t capacity, int64_t* total_bytes);

/* The same, but places all the descriptors one after another in one staging buffer, and writes that
 * buffer's bytes to `size`. */
D3DFP_API d3dfp_status d3dfp_staging_layout(const d3dfp_descs* descs, const d3dfp_options* options,
                                            int64_t* starts, uint8_t* valid, d3dfp_footprint* rows,
                                            size_t capacity, int64_t* total_bytes, int64_t* size);

/* ---- Parts of resources ----
 *
 * `box_count`, `limit_count` and `upload_count` are either 1, to use one value for every
 * descriptor, or descs->count. `starts`, `valid` and `capacity` work as above. */

enum {
  D3DFP_TO_RIGHT_EDGE = 1,
  D3DFP_TO_BOTTOM_EDGE = 2,
  D3DFP_TO_BACK_EDGE = 4,
  D3DFP_TO_ALL_EDGES = 7
};

/* A box in one subresource, in texels, or in bytes for a buffer. `right`, `bottom` and `back` are
 * exclusive. An end may be at the mip's edge, or at the end of the block that the edge is in. */
typedef struct d3dfp_box {
  uint64_t left, right;
  uint32_t top, bottom;
  uint32_t front, back;
  uint32_t subresource;
  uint32_t to_edges; /* D3DFP_TO_ flags: these ends are the subresource's edges, not their fields */
} d3dfp_box;

/* The fields up to and including `plane` match d3dfp_footprint. */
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

/* Computes the staging footprint of each box. `rows` has descs->count entries. A row is bad if its
 * box is empty, is out of bounds, is not aligned to the format's blocks, or covers only part of a
 * depth-stencil subresource. So is a multisampled texture, which cannot be copied to a buffer. */
D3DFP_API d3dfp_status d3dfp_region_footprints(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                               size_t box_count, const d3dfp_options* options,
                                               d3dfp_region_footprint* rows);

typedef struct d3dfp_tile {
  uint32_t x, y, z; /* in the subresource; in a packed tail, x is the offset into it */
  uint32_t tile;    /* in the resource; an estimate in and after a packed tail */
  uint8_t is_packed;
} d3dfp_tile;

/* Lists the tiles that each box touches, with x varying fastest. A box in a packed mip touches the
 * whole packed tail of its array slice. A row is bad if its box is empty or out of bounds. */
D3DFP_API d3dfp_status d3dfp_region_tiles(const d3dfp_descs* descs, const d3dfp_box* boxes,
                                          size_t box_count, const d3dfp_options* options,
                                          int64_t* starts, uint8_t* valid, d3dfp_tile* rows,
                                          size_t capacity);

/* One copy: either several whole subresources, or part of one. A texture's box always has the
 * full width of its footprint, and is rounded up to whole blocks. For whole subresources, it is the
 * size of the first one. A part of a buffer starts at `offset`. */
typedef struct d3dfp_upload_request {
  int32_t first_subresource, num_subresources;
  int32_t top, bottom, front, back;
  int64_t total_bytes;
  int64_t offset; /* where its bytes start in the output of d3dfp_pack or d3dfp_pack_range */
} d3dfp_upload_request;

/* Splits each resource's upload into copies of at most `max_bytes`, which together cover every
 * texel once. A texture is bad if it is multisampled, or if one row or one depth-stencil
 * subresource is larger than that, since those cannot be split. */
D3DFP_API d3dfp_status d3dfp_upload_requests(const d3dfp_descs* descs, const int64_t* max_bytes,
                                             size_t limit_count, const d3dfp_options* options,
                                             int64_t* starts, uint8_t* valid,
                                             d3dfp_upload_request* rows, size_t capacity);

typedef struct d3dfp_upload {
  int64_t max_bytes;
  int64_t first_subresource;
  int64_t num_subresources; /* or D3DFP_ALL_SUBRESOURCES, for all that are left */
} d3dfp_upload;

/* The same, for a range of each resource's subresources. Offsets count from the start of the range.
 * A row is also bad if its range goes past the last subresource. */
D3DFP_API d3dfp_status d3dfp_upload_requests_range(const d3dfp_descs* descs,
                                                   const d3dfp_upload* uploads, size_t upload_count,
                                                   const d3dfp_options* options, int64_t* starts,
                                                   uint8_t* valid, d3dfp_upload_request* rows,
                                                   size_t capacity);

/* These write a line for each reason why one row is bad in the four calls above. The text is empty
 * if the row is good. `capacity` and `needed` work as in d3dfp_explain. */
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

D3DFP_API d3dfp_status d3dfp_explain_no_upload_requests_range(const d3dfp_descs* descs, size_t row,
                                                              const d3dfp_upload* upload,
                                                              const d3dfp_options* options,
                                                              char* text, size_t capacity,
                                                              size_t* needed);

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
  d3dfp_desc desc;      /* not validated: use d3dfp_analyze for that */
  uint32_t stored_mips; /* below desc.mip_levels if the loader must generate the rest */
  uint32_t image_count;
  uint32_t pixels;      /* a D3DFP_PIXELS value */
  uint32_t compression; /* a D3DFP_COMPRESSION value */
  uint8_t is_ktx2;
  uint8_t is_cube;
  char problem[254]; /* why the file is unreadable or not uploadable; otherwise empty */
} d3dfp_header;

/* One mip of one array slice. Its depth slices, and then its planes, follow each other at the same
 * row pitch. A "block" is a range of the file that is compressed as a unit: one KTX2 level, or all
 * of a DDS file's pixels. */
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

/* Reads the header of a DDS or KTX2 file. `head` holds the first `head_size` bytes of a file that
 * is `file_size` bytes long. Pass D3DFP_HEAD_BYTES bytes, or the whole file if it is shorter; fewer
 * may give D3DFP_WRONG_LENGTH. The images are in subresource order, with the mip varying fastest.
 * To get only the header, pass null `images` and a capacity of 0. */
D3DFP_API d3dfp_status d3dfp_read_header(const void* head, size_t head_size, uint64_t file_size,
                                         d3dfp_header* header, d3dfp_image* images,
                                         size_t capacity);

/* ---- Staging data ----
 *
 * These convert the data of one row between two layouts. `data` is unpadded and in subresource
 * order; its size is the summary's texel_bytes divided by the sample count. `staging` follows the
 * copyable footprints; its size is their total_bytes. A call that fails writes no data.
 *
 * `needed` receives the size of the output. To ask only for that, pass a null output and a capacity
 * of 0. With D3DFP_WRONG_LENGTH it receives the size that the input should have, and for a bad row
 * it receives 0. */

/* Copies `data` into the staging layout, and fills the padding with zeros. */
D3DFP_API d3dfp_status d3dfp_pack(const d3dfp_descs* descs, size_t row,
                                  const d3dfp_options* options, const void* data, size_t data_size,
                                  void* staging, size_t capacity, size_t* needed);

/* Copies `staging` back into unpadded data. */
D3DFP_API d3dfp_status d3dfp_unpack(const d3dfp_descs* descs, size_t row,
                                    const d3dfp_options* options, const void* staging,
                                    size_t staging_size, void* data, size_t capacity,
                                    size_t* needed);

/* The same two calls, where both buffers hold only a range of subresources. `num_subresources` may
 * be D3DFP_ALL_SUBRESOURCES. A range that goes past the last subresource makes the row bad. */
D3DFP_API d3dfp_status d3dfp_pack_range(const d3dfp_descs* descs, size_t row,
                                        int64_t first_subresource, int64_t num_subresources,
                                        const d3dfp_options* options, const void* data,
                                        size_t data_size, void* staging, size_t capacity,
                                        size_t* needed);

D3DFP_API d3dfp_status d3dfp_unpack_range(const d3dfp_descs* descs, size_t row,
                                          int64_t first_subresource, int64_t num_subresources,
                                          const d3dfp_options* options, const void* staging,
                                          size_t staging_size, void* data, size_t capacity,
                                          size_t* needed);

/* Writes a line for each reason why a row is bad in these calls, as d3dfp_explain does. */
D3DFP_API d3dfp_status d3dfp_explain_no_range(const d3dfp_descs* descs, size_t row,
                                              int64_t first_subresource, int64_t num_subresources,
                                              const d3dfp_options* options, char* text,
                                              size_t capacity, size_t* needed);

/* ---- Tile data ----
 *
 * These convert the unpadded data of one row into 64KB tiles and back. The tiles are those of each
 * mip that no driver may pack, by subresource and then with x varying fastest. Each array slice's
 * other mips go in a "tail": a staging buffer, laid out by their copyable footprints. The data of
 * a multisampled texture holds all the samples of each texel together. */

enum {
  D3DFP_SWIZZLE_LINEAR = 0,  /* as CopyTiles and DirectStorage take tiles */
  D3DFP_SWIZZLE_STANDARD = 1 /* as 64KB_STANDARD_SWIZZLE stores them */
};

typedef struct d3dfp_tile_sizes {
  int64_t data_bytes;
  int64_t tile_count; /* each has 65536 bytes */
  int64_t standard_mips;
  int64_t tail_count; /* the array size, or 0 if there are no other mips */
  int64_t tail_bytes; /* of each */
} d3dfp_tile_sizes;

/* D3D12_TILED_RESOURCE_COORDINATE. */
typedef struct d3dfp_tile_coordinate {
  uint32_t x, y, z, subresource;
} d3dfp_tile_coordinate;

/* Gives the sizes of the buffers below. They are zeros for a bad row. */
D3DFP_API d3dfp_status d3dfp_measure_tiles(const d3dfp_descs* descs, size_t row, uint32_t swizzle,
                                           const d3dfp_options* options, d3dfp_tile_sizes* sizes);

/* Fills the tiles, with zeros beyond a mip's edge, and the tails, end to end. `coordinates` has an
 * entry for each tile, or is null. */
D3DFP_API d3dfp_status d3dfp_pack_tiles(const d3dfp_descs* descs, size_t row, uint32_t swizzle,
                                        const d3dfp_options* options, const void* data,
                                        size_t data_size, void* tiles, size_t tiles_capacity,
                                        void* tails, size_t tails_capacity,
                                        d3dfp_tile_coordinate* coordinates);

D3DFP_API d3dfp_status d3dfp_unpack_tiles(const d3dfp_descs* descs, size_t row, uint32_t swizzle,
                                          const d3dfp_options* options, const void* tiles,
                                          size_t tiles_size, const void* tails, size_t tails_size,
                                          void* data, size_t capacity);

/* Writes a line for each reason why a row is bad in these calls, as d3dfp_explain does. */
D3DFP_API d3dfp_status d3dfp_explain_no_tile_data(const d3dfp_descs* descs, size_t row,
                                                  uint32_t swizzle, const d3dfp_options* options,
                                                  char* text, size_t capacity, size_t* needed);

/* ---- Calls in the shape of ID3D12Device's ----
 *
 * Their structs have the SDK's layout, any output may be null, and a bad row gives the device's own
 * failure values. They allocate nothing, and use neither `threads` nor `target`. In C++, use them
 * through d3dfootprint_d3d12.hpp or d3dfootprint_com.hpp. */

/* D3D12_PLACED_SUBRESOURCE_FOOTPRINT. */
typedef struct d3dfp_placed_footprint {
  uint64_t offset;
  uint32_t format, width, height, depth, row_pitch;
} d3dfp_placed_footprint;

/* GetCopyableFootprints, for the first descriptor. On failure every output is all ones. */
D3DFP_API d3dfp_status d3dfp_get_copyable_footprints(
    const d3dfp_descs* descs, const d3dfp_options* options, uint32_t first_subresource,
    uint32_t num_subresources, uint64_t base_offset, d3dfp_placed_footprint* layouts,
    uint32_t* num_rows, uint64_t* row_sizes, uint64_t* total_bytes);

/* D3D12_RESOURCE_ALLOCATION_INFO1. */
typedef struct d3dfp_placed_allocation {
  uint64_t offset, alignment, size;
} d3dfp_placed_allocation;

/* An estimate of GetResourceAllocationInfo1. `each` has descs->count entries. On failure the size
 * of the `whole` is all ones, and only the entries before the bad row are written. A resource that
 * needs a castable format is a bad row, since this call takes no lists of them. */
D3DFP_API d3dfp_status d3dfp_estimate_allocation_info(const d3dfp_descs* descs,
                                                      const d3dfp_options* options,
                                                      d3dfp_placed_allocation* each,
                                                      d3dfp_placed_allocation* whole);

/* An estimate of GetResourceAllocationInfo3. Descriptor i has the castable_counts[i] formats at
 * castable_formats[i]. Both arrays may be null. A list needs the device's relaxed_format_casting,
 * and a row is bad if its list breaks Direct3D's rules, which c-api.md gives. `is_exact` receives 1
 * if no part of the answer is an estimate. */
D3DFP_API d3dfp_status d3dfp_estimate_allocation_info3(
    const d3dfp_descs* descs, const uint32_t* castable_counts,
    const uint32_t* const* castable_formats, const d3dfp_options* options,
    d3dfp_placed_allocation* each, d3dfp_placed_allocation* whole, uint8_t* is_exact);

/* D3D12_PACKED_MIP_INFO, D3D12_TILE_SHAPE and D3D12_SUBRESOURCE_TILING. */
typedef struct d3dfp_packed_mip_info {
  uint8_t standard_mips, packed_mips;
  uint32_t tail_tiles, tail_start_tile;
} d3dfp_packed_mip_info;
typedef struct d3dfp_tile_shape {
  uint32_t width, height, depth;
} d3dfp_tile_shape;
typedef struct d3dfp_subresource_tiling {
  uint32_t width_in_tiles;
  uint16_t height_in_tiles, depth_in_tiles;
  uint32_t start_tile;
} d3dfp_subresource_tiling;

/* An estimate of GetResourceTiling, for the first descriptor. `tiling_count` says how many
 * `tilings` are wanted, and receives how many were written. On failure the outputs are zeros. */
D3DFP_API d3dfp_status d3dfp_estimate_tiling(const d3dfp_descs* descs, const d3dfp_options* options,
                                             uint32_t* tile_count, d3dfp_packed_mip_info* packed,
                                             d3dfp_tile_shape* shape, uint32_t* tiling_count,
                                             uint32_t first_subresource,
                                             d3dfp_subresource_tiling* tilings);

/* ---- Direct3D 9 ----
 *
 * d3d9.md, which is installed with the docs, describes each field. A bad row is a resource that
 * cannot be created, a call on such a resource, or a call whose arguments are out of range. These
 * calls use only the `threads` field of the options. */

/* D3DRESOURCETYPE, except that SURFACE is split into four types by how the surface was created. */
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
  uint32_t resource; /* an index into the array of resources */
  uint32_t level;
  uint32_t face;
  uint32_t flags;
  int64_t left, top, right, bottom, front, back; /* an image's region */
  uint32_t offset, size;                         /* a buffer's range, in bytes */
  uint32_t observed_pitch, observed_slice_pitch; /* from a real lock, or 0 if not known */
  uint8_t has_region;                            /* 0 locks the whole level or buffer */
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

/* A rule's name, such as "discard-needs-dynamic". The string is static. Null if no rule has that
 * number. */
D3DFP_API const char* d3dfp9_rule_name(uint32_t rule);

/* Computes what each lock returns and does. `results` has `lock_count` entries. */
D3DFP_API d3dfp_status d3dfp9_analyze_locks(const d3dfp9_resource* resources, size_t resource_count,
                                            const d3dfp9_lock* locks, size_t lock_count,
                                            const d3dfp_options* options,
                                            d3dfp9_lock_result* results);

/* These list and explain the rules that locks break. `capacity` and `needed` work as in
 * d3dfp_validate and d3dfp_explain. */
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

/* Finds the Direct3D 12 equivalent of each resource. Both outputs have `count` entries, and
 * `conversions` may be null. A resource with no equivalent is a bad row too. */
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

/* Any array may be null, with a capacity of 0. frame_count and finding_count are always written. */
typedef struct d3dfp9_replay_output {
  uint32_t struct_size;
  uint8_t* valid;             /* one for each event; a bad one is skipped */
  d3dfp9_totals* by_resource; /* one for each resource */
  d3dfp9_totals* by_frame;
  size_t frame_capacity, frame_count;
  d3dfp9_replay_finding* findings;
  size_t finding_capacity, finding_count;
} d3dfp9_replay_output;

/* Follows a sequence of calls, and reports stalls, misuse and totals. When the GPU is busy is
 * modelled from `frames_in_flight`, so stalls, renames and NOOVERWRITE breaches are inferred. */
D3DFP_API d3dfp_status d3dfp9_replay(const d3dfp9_resource* resources, size_t resource_count,
                                     const d3dfp9_event* events, size_t event_count,
                                     uint32_t frames_in_flight, d3dfp9_replay_output* output);

/* Writes the sentence for a finding, to be printed after "call N". Pass the resource and the event
 * that the finding refers to. */
D3DFP_API d3dfp_status d3dfp9_explain_finding(const d3dfp9_resource* resource,
                                              const d3dfp9_event* event,
                                              const d3dfp9_replay_finding* finding, char* text,
                                              size_t capacity, size_t* needed);

#ifdef __cplusplus
}
#endif

#endif
