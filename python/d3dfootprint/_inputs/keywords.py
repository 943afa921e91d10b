"""The keywords of `texture2d` and its like, so that a type checker catches a misspelt one."""

from typing import TypedDict

from ..dtypes import Values


class Keywords(TypedDict, total=False):
    alignment: Values
    mip_levels: Values
    mips: Values
    sample_count: Values
    sample_quality: Values
    layout: Values
    flags: Values
    mip_region_width: Values
    mip_region_height: Values
    mip_region_depth: Values


class ArrayKeywords(Keywords, total=False):
    array_size: Values
    depth_or_array_size: Values
    layers: Values
    faces: Values
    is_cube: Values
    msaa: Values


class ReplaceKeywords(Keywords, total=False):
    dimension: Values
    width: Values
    height: Values
    depth: Values
    array_size: Values
    depth_or_array_size: Values
    format: Values
