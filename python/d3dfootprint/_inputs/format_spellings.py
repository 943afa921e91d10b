"""The names that engines, tools and other APIs use for formats, without underscores or hyphens."""

#: What apitrace and the FourCCs call some Direct3D 9 formats.
D3D9_SPELLINGS = {
    "ATI1N": "ATI1",
    "ATI2N": "ATI2",
    "RGBG": "R8G8_B8G8",
    "GRGB": "G8R8_G8B8",
    "MET1": "MULTI2_ARGB8",
}

#: Unity counts a texel's bits in these names, while OpenGL and others count a channel's.
AMBIGUOUS_SPELLINGS = {
    "RG16": ("R16G16_UNORM", "R8G8_UNORM"),
    "RG32": ("R32G32_FLOAT", "R16G16_UNORM"),
    "RGBA16": ("R16G16B16A16_UNORM", "B4G4R4A4_UNORM"),
    "RGBA32": ("R32G32B32A32_FLOAT", "R8G8B8A8_UNORM"),
}

# Unreal's names are listed without their PF_ prefix. Its depth buffer has 24 or 32 bits, depending
# on a setting, and we assume the larger.
_IRREGULAR = {
    "BC1_UNORM": "DXT1 DXT1A",
    "BC1_UNORM_SRGB": "DXT1SRGB",
    "BC2_UNORM": "DXT2 DXT3",
    "BC2_UNORM_SRGB": "DXT3SRGB",
    "BC3_UNORM": "DXT4 DXT5 DXT5NM",
    "BC3_UNORM_SRGB": "DXT5SRGB",
    "BC4_UNORM": "ATI1 ATI1N BC4U",
    "BC4_SNORM": "BC4S",
    "BC5_UNORM": "ATI2 ATI2N BC5U 3DC",
    "BC5_SNORM": "BC5S",
    "BC6H_UF16": "BC6 BC6H BC6U",
    "BC6H_SF16": "BC6S BC6HSIGNED",
    "R8_UNORM": "G8 L8",
    "A8_UNORM": "A8 ALPHA8",
    "R8G8_SNORM": "V8U8",
    "R8G8B8A8_UNORM": "A8B8G8R8",
    "R8G8B8A8_UNORM_SRGB": "SRGBA8 SRGB8ALPHA8",
    "B8G8R8A8_UNORM": "A8R8G8B8",
    "B8G8R8X8_UNORM": "X8R8G8B8",
    "B5G6R5_UNORM": "RGB565 R5G6B5 R5G6B5UNORM B5G6R5",
    "B5G5R5A1_UNORM": "RGB5A1 A1R5G5B5 B5G5R5A1",
    "B4G4R4A4_UNORM": "RGBA4 RGBA4444 A4R4G4B4 B4G4R4A4",
    "R10G10B10A2_UNORM": "RGB10A2 RGB10A2UNORM R10G10B10A2 A2B10G10R10",
    "R11G11B10_FLOAT": "R11G11B10 R11G11B10F RG11B10F R11FG11FB10F FLOATRGB FLOATR11G11B10",
    "R9G9B9E5_SHAREDEXP": "RGB9E5 R9G9B9E5 R9G9B9EXP5",
    "R16_UNORM": "G16 L16",
    "R16_FLOAT": "RHALF R16FFILTER",
    "R16G16_UNORM": "G16R16",
    "R16G16_SNORM": "G16R16SNORM",
    "R16G16_FLOAT": "RGHALF G16R16F G16R16FFILTER",
    "R16G16B16A16_UNORM": "A16B16G16R16",
    "R16G16B16A16_FLOAT": "RGBAHALF A16B16G16R16F FLOATRGBA",
    "R32_FLOAT": "RFLOAT",
    "R32G32_FLOAT": "RGFLOAT G32R32F",
    "R32G32_UINT": "R64UINT",
    "R32G32B32A32_FLOAT": "RGBAFLOAT A32B32G32R32F",
    "D16_UNORM": "D16 SHADOWDEPTH",
    "D24_UNORM_S8_UINT": "D24 D24S8 D24X8 DEPTH24STENCIL8",
    "X24_TYPELESS_G8_UINT": "X24G8",
    "D32_FLOAT": "D32 D32F",
    "D32_FLOAT_S8X24_UINT": "D32S8 D32FS8 DEPTH32FSTENCIL8 DEPTHSTENCIL",
}
_SUFFIXES = {
    "UNORM": ["", "UNORM"],
    "UNORM_SRGB": ["SRGB", "UNORMSRGB"],
    "SNORM": ["SNORM"],
    "FLOAT": ["F", "FLOAT"],
    "UINT": ["UI", "UINT"],
    "SINT": ["I", "SINT"],
}


def dxgi_spellings() -> dict[str, str]:
    """Map spellings to DXGI names. The caller drops names that do not exist, as for `RGB8`."""
    spellings = {}
    for short_stem, stem in _stems().items():
        for kind, suffixes in _SUFFIXES.items():
            for suffix in suffixes:
                spellings[short_stem + suffix] = f"{stem}_{kind}"
    for spelling in AMBIGUOUS_SPELLINGS:
        del spellings[spelling]
    for name, others in _IRREGULAR.items():
        for spelling in others.split():
            spellings[spelling] = name
    return spellings


def _stems() -> dict[str, str]:
    """Map the start of a spelling, such as `RG8`, to the start of a DXGI name, such as `R8G8`."""
    stems = {f"BC{number}": f"BC{number}" for number in (1, 2, 3, 4, 5, 7)}
    for channels in ("R", "RG", "RGB", "RGBA", "BGRA", "BGRX"):
        for bits in (8, 16, 32):
            stem = "".join(f"{channel}{bits}" for channel in channels)
            stems[f"{channels}{bits}"] = stem
            stems[stem] = stem
    return stems
