"""NVIDIA's layout, step by step. A mip is its columns, element bytes, rows and depth."""

SAMPLE_GRIDS = {1: (1, 1), 2: (2, 1), 4: (2, 2), 8: (4, 2), 16: (4, 4), 32: (4, 8)}


def up(value, unit):
    return -(-value // unit) * unit


def next_power_of_two(value):
    return 1 << (value - 1).bit_length()


def fit(block, rows):
    while block > 8 and rows <= block // 2:
        block //= 2
    return block


def in_samples(mips, samples):
    across, down = SAMPLE_GRIDS[next_power_of_two(samples)]
    return [(columns * across, size, rows * down, depth) for columns, size, rows, depth in mips]


def chain_bytes(mips, block, block_depth=1):
    total = 0
    for columns, size, rows, depth in mips:
        block = fit(block, rows)
        depth = up(depth, min(block_depth, next_power_of_two(depth)))
        total += up(columns * size, 64) * up(rows, block) * depth
    return total


def nvidia_heap_bytes(mips, samples, slices, is_written_by_gpu, block_depth):
    mips = in_samples(mips, samples)
    rows = mips[0][2]
    block = fit(128 if is_written_by_gpu else 64, rows)
    if rows < 512:
        while block > 32 and 5 * up(rows, block) > 6 * rows:
            block //= 2
        while 8 < block <= 32 and 4 * up(rows, block) > 7 * rows:
            block //= 2
    one_slice = chain_bytes(mips, block, block_depth)
    return one_slice if slices == 1 else up(one_slice, 64 * block) * slices


def nvidia_tail_bytes(packed_mips, samples, tile_rows, tile_depth):
    block = tile_rows * SAMPLE_GRIDS[samples][1]
    return chain_bytes(in_samples(packed_mips, samples), block, tile_depth)
