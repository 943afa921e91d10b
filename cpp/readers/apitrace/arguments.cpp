#include "readers/apitrace/arguments.hpp"

namespace d3dfp::trace {
namespace {

using namespace d3d9;
using std::string_view;

// Whether one flag is set. Other flags with the same prefix are ignored. False if the field is
// missing.
bool has_flag(const Fields& fields, string_view name, string_view prefix, Named flag) {
  return fields.find(name) && (fields.number32(name, {{&flag, 1}, prefix, true}) & flag.value) != 0;
}

// A texture over user memory passes that memory in pSharedHandle. apitrace prints it as a blob, or
// as an address.
bool has_user_memory(const Fields& arguments) {
  const string_view handle = arguments.find("pSharedHandle").value_or("NULL");
  return handle.starts_with("blob(") || parse_value(handle).value_or(0) != 0;
}

// Returns 0 (UNKNOWN) for a name that is not in the format table.
u32 read_format(const Fields& fields, string_view name) {
  string_view text = fields.text(name);
  if (text == "D3DFMT_ATI1N" || text == "D3DFMT_ATI2N") {
    text.remove_suffix(1);
  }
  for (const d3d9::Format& format : kind::format_rows) {
    if (text.starts_with("D3DFMT_") && text.substr(7) == format.name) {
      return format.value;
    }
  }
  return static_cast<u32>(parse_value(text).value_or(0));
}

u32 read_multisample(const Fields& fields, string_view name) {
  return fields.number32(name, {multisample_names, "D3DMULTISAMPLE_"});
}

struct Creator {
  string_view method;
  u32 type;
  string_view width;
  string_view output;
};

constexpr Creator creators[] = {
    {"CreateVertexBuffer", type::vertex_buffer, "Length", "ppVertexBuffer"},
    {"CreateIndexBuffer", type::index_buffer, "Length", "ppIndexBuffer"},
    {"CreateTexture", type::texture, "Width", "ppTexture"},
    {"CreateCubeTexture", type::cube_texture, "EdgeLength", "ppCubeTexture"},
    {"CreateVolumeTexture", type::volume_texture, "Width", "ppVolumeTexture"},
    {"CreateOffscreenPlainSurface", type::offscreen_plain, "Width", "ppSurface"},
    {"CreateRenderTarget", type::render_target, "Width", "ppSurface"},
    {"CreateDepthStencilSurface", type::depth_stencil, "Width", "ppSurface"},
};

Resource single(u32 kind) {
  Resource resource{};
  resource.type = kind;
  resource.width = resource.height = resource.depth = resource.levels = 1;
  return resource;
}

}  // namespace

std::optional<Creation> read_creation(string_view method, const Fields& arguments) {
  if (method.ends_with("Ex")) {
    method.remove_suffix(2);
  }
  const auto* creator = std::ranges::find(creators, method, &Creator::method);
  if (creator == std::end(creators)) {
    return std::nullopt;
  }
  Resource r = single(creator->type);
  r.width = arguments.number32(creator->width);
  r.format = r.type == type::vertex_buffer ? vertex_data : read_format(arguments, "Format");
  if (!r.is_buffer()) {
    r.height = r.type == type::cube_texture ? r.width : arguments.number32("Height");
  }
  if (r.is_volume()) {
    r.depth = arguments.number32("Depth");
  }
  if (r.is_texture()) {
    r.levels = std::min(arguments.number32("Levels"), r.full_chain());
  }
  if (!r.is_surface()) {
    r.usage = arguments.number32("Usage", {usage::names, "D3DUSAGE_"});
  }
  if (r.is_target_surface()) {
    r.multisample = read_multisample(arguments, "MultiSample");
    r.lockable = r.type == type::render_target && arguments.number("Lockable") != 0;
  } else {
    r.pool = arguments.number32("Pool", {pool::names, "D3DPOOL_"});
  }
  r.user_memory = r.pool == pool::system && !r.is_buffer() && has_user_memory(arguments);
  return Creation{r, arguments.address(creator->output)};
}

std::optional<SwapChain> read_presentation(const Fields& arguments) {
  const std::optional<Fields> given = arguments.members("pPresentationParameters");
  if (!given) {
    return std::nullopt;
  }
  SwapChain chain{single(type::back_buffer), std::nullopt};
  Resource& back = chain.back_buffer;
  back.width = given->number32("BackBufferWidth");
  back.height = given->number32("BackBufferHeight");
  back.format = read_format(*given, "BackBufferFormat");
  back.format = back.format == 0 ? x8r8g8b8 : back.format;  // assume the desktop's format
  back.multisample =
      given->find("MultiSampleType") ? read_multisample(*given, "MultiSampleType") : 0;
  back.lockable = has_flag(*given, "Flags", "D3DPRESENTFLAG_", {"LOCKABLE_BACKBUFFER", 0x1});
  if (given->find("EnableAutoDepthStencil") && given->number("EnableAutoDepthStencil") != 0) {
    Resource& depth = chain.depth_surface.emplace(back);
    depth.type = type::depth_stencil;
    depth.format = read_format(*given, "AutoDepthStencilFormat");
    depth.lockable = false;
  }
  return chain;
}

bool asks_for_software_vertex_processing(const Fields& arguments) {
  return has_flag(arguments, "BehaviorFlags", "D3DCREATE_", {"SOFTWARE_VERTEXPROCESSING", 0x20});
}

std::pair<u32, u32> read_subresource(const Fields& arguments, u32 face, u32 level) {
  return {arguments.find("FaceType")
              ? arguments.number32("FaceType", {face_names, "D3DCUBEMAP_FACE_"})
              : face,
          arguments.find("Level") ? arguments.number32("Level") : level};
}

std::optional<Box> read_region(const Fields& arguments, string_view name) {
  const std::optional<Fields> edges = arguments.members(name);
  if (!edges) {
    return std::nullopt;
  }
  if (edges->find("left")) {
    return Box{edges->number("left"),  edges->number("top"),    0,
               edges->number("right"), edges->number("bottom"), 1};
  }
  return Box{edges->number("Left"),  edges->number("Top"),    edges->number("Front"),
             edges->number("Right"), edges->number("Bottom"), edges->number("Back")};
}

Lock read_lock(string_view method, const Fields& arguments) {
  Lock lock{};
  lock.flags = arguments.number32("Flags", {lock_flag::names, "D3DLOCK_"});
  if (method == "Lock") {
    lock.has_region = true;
    lock.offset = arguments.number32("OffsetToLock");
    lock.size = arguments.number32("SizeToLock");
  } else if (const auto box = read_region(arguments, method == "LockBox" ? "pBox" : "pRect")) {
    lock.has_region = true;
    lock.left = box->left;
    lock.top = box->top;
    lock.front = box->front;
    lock.right = box->right;
    lock.bottom = box->bottom;
    lock.back = box->back;
  }
  return lock;
}

std::pair<i64, i64> read_pitches(string_view method, const Fields& arguments) {
  const string_view name = method == "LockBox" ? "pLockedVolume" : "pLockedRect";
  const std::optional<Fields> locked =
      arguments.find(name) ? arguments.members(name) : std::nullopt;
  const auto member = [&locked](string_view member_name) {
    return locked ? parse_value(locked->find(member_name).value_or("0")).value_or(0) : 0;
  };
  return {member(method == "LockBox" ? "RowPitch" : "Pitch"), member("SlicePitch")};
}

i64 read_element_count(const Fields& arguments, string_view count_name) {
  constexpr Named topologies[] = {{"POINTLIST", 1},    {"LINELIST", 2},      {"LINESTRIP", 3},
                                  {"TRIANGLELIST", 4}, {"TRIANGLESTRIP", 5}, {"TRIANGLEFAN", 6}};
  constexpr std::pair<i64, i64> each_and_extra[] = {{0, 0}, {1, 0}, {2, 0}, {1, 1},
                                                    {3, 0}, {1, 2}, {1, 2}};
  const u32 topology = arguments.number32("PrimitiveType", {topologies, "D3DPT_"});
  const i64 primitives = arguments.number32(count_name);
  const auto [each, extra] = each_and_extra[topology < std::size(each_and_extra) ? topology : 0];
  return primitives == 0 ? 0 : (each * primitives) + extra;
}

u32 read_declared_streams(const Fields& arguments) {
  constexpr string_view key = "Stream = ";
  const string_view elements = arguments.text("pVertexElements");
  u32 streams = 0;
  for (size_t at = elements.find(key); at != string_view::npos; at = elements.find(key, at)) {
    at += key.size();
    const string_view value = elements.substr(at, 8);
    const i64 stream = parse_value(value.substr(0, value.find_first_of(",}"))).value_or(-1);
    streams |= stream >= 0 && stream < 32 ? 1U << static_cast<u32>(stream) : 0;
  }
  return streams;
}

std::optional<u32> read_hresult(string_view result) {
  constexpr u32 s_false = 1, e_fail = 0x80004005;
  if (result.empty() || result == "?") {
    return std::nullopt;
  }
  if (const auto known = parse_value(result, {hresult::names, ""})) {
    return static_cast<u32>(*known);
  }
  if (result == "S_OK") {
    return hresult::ok;
  }
  if (result.starts_with("S_") || result.starts_with("D3DOK_")) {
    return s_false;
  }
  if (!result.starts_with("E_") && result.find("ERR") == string_view::npos) {
    throw Malformed("its result is not a known HRESULT");
  }
  return e_fail;
}

}  // namespace d3dfp::trace
