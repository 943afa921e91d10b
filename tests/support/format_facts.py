"""What the model needs to know about a format, without asking the code under test.

Most facts follow from the format's name. tests/test_format_facts.py checks all of them against a
reference table.
"""

import re

# Each video format's bits, unit width, unit height and planes. A planar format's bits are those of
# one luma sample.
VIDEO = {
    "AYUV": (32, 1, 1, 1),
    "Y410": (32, 1, 1, 1),
    "Y416": (64, 1, 1, 1),
    "NV12": (8, 2, 2, 2),
    "P010": (16, 2, 2, 2),
    "P016": (16, 2, 2, 2),
    "OPAQUE_420": (8, 2, 2, 1),
    "YUY2": (16, 2, 1, 1),
    "Y210": (32, 2, 1, 1),
    "Y216": (32, 2, 1, 1),
    "NV11": (8, 4, 1, 2),
    "AI44": (8, 1, 1, 1),
    "IA44": (8, 1, 1, 1),
    "P8": (8, 1, 1, 1),
    "A8P8": (16, 1, 1, 1),
    "P208": (8, 2, 1, 2),
    "V208": (8, 1, 2, 3),
    "V408": (8, 1, 1, 3),
}
# The same four numbers, for the other formats whose names do not give them.
IRREGULAR = {
    "R1_UNORM": (1, 8, 1, 1),
    "R8G8_B8G8_UNORM": (16, 2, 1, 1),
    "G8R8_G8B8_UNORM": (16, 2, 1, 1),
    "SAMPLER_FEEDBACK_MIN_MIP_OPAQUE": (8, 1, 1, 1),
    "SAMPLER_FEEDBACK_MIP_REGION_USED_OPAQUE": (8, 1, 1, 1),
}
LISTED = VIDEO | IRREGULAR


def format_facts(name):
    is_compressed = name.startswith("BC")
    if name in LISTED:
        numbers = LISTED[name]
    elif is_compressed:
        numbers = (64 if name.startswith(("BC1", "BC4")) else 128, 4, 4, 1)
    else:
        channel_bits = [int(digits) for digits in re.findall(r"\d+", name)]
        has_stencil = 24 in channel_bits  # as in D24_UNORM_S8_UINT and D32_FLOAT_S8X24_UINT
        numbers = (sum(channel_bits), 1, 1, 2 if has_stencil else 1)
    facts = dict(zip(("bits", "unit_width", "unit_height", "planes"), numbers, strict=True))
    return facts | {"block_compressed": is_compressed, "video": name in VIDEO}
