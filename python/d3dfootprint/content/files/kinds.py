"""What a file's extension, or its first bytes, say that it holds."""

TEXTURE_SUFFIXES = {".dds", ".ktx2"}
#: The extensions of each type of file that we can size, by its name in the column `container`.
SUFFIXES_BY_CONTAINER = {
    "DDS": {".dds"},
    "KTX2": {".ktx2"},
    "PNG": {".png", ".apng"},
    "JPEG": {".jpg", ".jpeg", ".jpe", ".jfif"},
    "TGA": {".tga", ".targa"},
    "BMP": {".bmp", ".dib"},
    "TIFF": {".tif", ".tiff", ".tx"},
    "WebP": {".webp"},
    "PSD": {".psd", ".psb"},
    "GIF": {".gif"},
    "EXR": {".exr"},
    "HDR": {".hdr", ".rgbe"},
}
#: Images that are sized from their headers.
IMAGE_SUFFIXES = set[str]().union(*SUFFIXES_BY_CONTAINER.values()) - TEXTURE_SUFFIXES
_UNSIZED_IMAGE_SUFFIXES = {
    ".avif", ".heic", ".jxl", ".jp2", ".qoi", ".pcx", ".pfm", ".ppm", ".pgm",
    ".heif", ".jxr", ".wdp", ".j2k", ".dpx", ".sgi", ".pnm", ".j2c", ".jpf", ".pbm", ".pam",
}  # fmt: skip
_UNSIZED_TEXTURE_SUFFIXES = {
    ".ktx", ".basis", ".pvr", ".astc", ".pkm", ".crn",
    ".ctex", ".ctexarray", ".ccube", ".ccubearray", ".ctex3d",  # Godot 4
    ".stex", ".texarr", ".tex3d",  # Godot 3
    ".vtf", ".vtex_c",  # Source
    ".paa", ".blp", ".mbm", ".iwi",  # Arma, Blizzard, Kerbal Space Program and Call of Duty
    ".ytd", ".txd",  # GTA and RenderWare
}  # fmt: skip
#: Images and textures that we cannot size.
UNSIZED_SUFFIXES = _UNSIZED_IMAGE_SUFFIXES | _UNSIZED_TEXTURE_SUFFIXES
#: What artists save, and a cooker turns into textures.
SOURCE_IMAGE_SUFFIXES = IMAGE_SUFFIXES | _UNSIZED_IMAGE_SUFFIXES
#: A picture is a texture or an image.
PICTURE_SUFFIXES = TEXTURE_SUFFIXES | IMAGE_SUFFIXES | UNSIZED_SUFFIXES
MODEL_SUFFIXES = {".gltf", ".glb", ".vrm"}
ZIP_SUFFIXES = {".zip", ".pk3", ".pk4", ".usdz"}
#: Documents and tools that happen to be zip archives. Their images are not a game's textures.
ZIPPED_DOCUMENT_SUFFIXES = {
    ".docx", ".docm", ".dotx", ".dotm", ".xlsx", ".xlsm", ".xlsb", ".xltx", ".xltm", ".xlam",
    ".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm", ".ppam", ".thmx", ".vsdx", ".vsdm",
    ".odt", ".ods", ".odp", ".odg", ".odf", ".odb", ".odm", ".ott", ".ots", ".otp", ".otg",
    ".kra", ".ora", ".epub", ".jar", ".whl", ".nupkg", ".npz",
}  # fmt: skip
#: Unreal's files for one asset.
ASSET_SUFFIXES = {".uasset", ".uexp", ".ubulk", ".uptnl", ".umap"}
#: Packages and archives that we cannot read, whose contents may have any name.
PACKAGE_SUFFIXES = {
    ".pak", ".ucas", ".upk", ".utx", ".tfc",  # Unreal
    ".assets", ".ress", ".unity3d", ".bundle", ".assetbundle", ".unitypackage",  # Unity
    ".pck", ".vpk", ".gma", ".bsa", ".ba2", ".wad",  # Godot, Source, Bethesda and id
    ".pbo", ".mpq", ".rpf",  # Arma, Blizzard and GTA
    ".7z", ".rar", ".cab",
    ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz", ".zst", ".lz4",
}  # fmt: skip
#: Files with other files inside. One may start with a texture or an image, and hold many more.
ARCHIVE_SUFFIXES = ZIP_SUFFIXES | ASSET_SUFFIXES | PACKAGE_SUFFIXES
#: The kinds that are known to hold textures, and so are either counted or a problem.
CONTENT_SUFFIXES = PICTURE_SUFFIXES | MODEL_SUFFIXES | ARCHIVE_SUFFIXES
#: Types that are often kept in Git LFS, and that we would not read even if they were pulled.
NEVER_READ_SUFFIXES = ZIPPED_DOCUMENT_SUFFIXES | {
    ".wav", ".ogg", ".mp3", ".flac", ".aif", ".aiff", ".opus", ".m4a", ".aac", ".wma", ".mid",
    ".wem", ".bnk", ".bank", ".fsb", ".xwb", ".xwm", ".it", ".mod", ".s3m", ".xm",
    ".mp4", ".mov", ".avi", ".mkv", ".webm", ".wmv", ".ogv", ".mpg", ".mpeg", ".bik", ".bk2",
    ".fbx", ".obj", ".dae", ".3ds", ".stl", ".ply", ".abc", ".usd", ".usda", ".usdc", ".lwo",
    ".blend", ".blend1", ".max", ".ma", ".mb", ".c4d", ".ztl", ".zpr", ".hip", ".vox", ".vdb",
    ".nif", ".mdl", ".mesh", ".anim", ".bsp", ".asset", ".unity", ".prefab", ".tscn", ".scn",
    ".spp", ".sbs", ".sbsar", ".xcf", ".ai", ".svg", ".ase", ".aseprite", ".clip", ".ico", ".icns",
    ".ttf", ".otf", ".ttc", ".woff", ".woff2", ".pdf", ".doc", ".xls", ".ppt",
    ".exe", ".dll", ".so", ".dylib", ".a", ".lib", ".pdb", ".wasm",
}  # fmt: skip

DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = DELIMITED_SUFFIXES | JSON_SUFFIXES | {".npy"}
_PARQUET_ENDINGS = (
    ".parquet", ".pq", ".parq",
    *(f".parquet.{codec}" for codec in ("gzip", "gz", "snappy", "zstd", "zst", "brotli", "lz4")),
)  # fmt: skip

#: A file that Git LFS has not pulled starts with this, whatever its extension.
GIT_LFS_START = b"version https://git-lfs"
PNG_MAGIC = b"\x89PNG\r\n\x1a\n"
JPEG_MAGIC = b"\xff\xd8\xff"
GLB_MAGIC = b"glTF"
ZIP_MEMBER_MAGIC = b"PK\3\4"
#: The first part of a split zip starts with this, even if there turned out to be no other.
SPLIT_ZIP_MAGIC = b"PK\7\x08"
SEVEN_ZIP_MAGIC = b"7z\xbc\xaf\x27\x1c"
RAR_MAGIC = b"Rar!\x1a\x07"


def suffix_of(name: str) -> str:
    """Return a name's extension in lower case, with its dot. `.gitignore` has none."""
    file_name = name.rpartition("/")[2]
    stem, dot, extension = file_name.rpartition(".")
    if not stem:
        return ""
    return dot + extension.lower()


def is_png_or_jpeg(start: bytes) -> bool:
    """Say whether a file's first 8 bytes or more show an image, whatever the file is called."""
    return start.startswith((PNG_MAGIC, JPEG_MAGIC))


def is_parquet(name: str, start: bytes) -> bool:
    """Say whether a file is Parquet, given its name and its first bytes."""
    if name.lower().endswith(_PARQUET_ENDINGS):
        return True
    # Hive and Athena write parts with no extension, and Spark may end them in `.c000`.
    return start.startswith(b"PAR1") and suffix_of(name).rstrip("0123456789") in ("", ".c")
