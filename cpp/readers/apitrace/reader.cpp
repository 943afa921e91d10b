// From bytes to lines, and from lines to the handler of each call.
#include "readers/apitrace/reader.hpp"

namespace d3dfp::trace {
namespace {

// Removes the colours of `apitrace dump --color`.
void copy_without_colours(std::string_view line, std::string& plain) {
  plain.clear();
  bool is_in_code = false;
  for (const char letter : line) {
    if (!is_in_code && letter != '\x1B') {
      plain += letter;
    }
    is_in_code = letter == '\x1B' || (is_in_code && letter != 'm');
  }
}

bool is_direct3d9(const Call& call) {
  const std::string_view name = call.interface_name;
  return name.empty()
             ? call.method.starts_with("Direct3DCreate9")
             : name.starts_with("IDirect3D") && (name.ends_with('9') || name.ends_with("9Ex"));
}

// Finds a Direct3D 9 call that has other text in front of it, such as a timestamp. Comments,
// backtraces and strings may name a method too, so only a name followed by argument values counts.
std::optional<Call> find_buried_call(std::string_view line) {
  constexpr std::string_view marker = "Direct3D";
  line = trimmed(line);
  if (line.starts_with("//")) {
    return std::nullopt;
  }
  for (size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker, at)) {
    const size_t start = at > 0 && line[at - 1] == 'I' ? at - 1 : at;
    const std::optional<Call> call = Call::parse(line.substr(start));
    if (call && is_direct3d9(*call) && call->lists_values()) {
      return call;
    }
    while (at < line.size() && is_name_letter(line[at])) {
      ++at;
    }
  }
  return std::nullopt;
}

}  // namespace

const Reader::Handling* Reader::handling_of(std::string_view method) {
  static const auto by_method = [] {
    std::unordered_map<std::string_view, Handling> table;
    bool sees_failures = true;
    const auto add = [&](Handler handler, std::initializer_list<std::string_view> methods) {
      for (const std::string_view name : methods) {
        table[name] = {handler, sees_failures};
      }
    };
    add(&Reader::on_lock, {"Lock", "LockRect", "LockBox"});
    add(&Reader::on_unlock, {"Unlock", "UnlockRect", "UnlockBox"});
    add(&Reader::on_device_context, {"GetDC", "ReleaseDC"});
    add(&Reader::on_add_dirty, {"AddDirtyRect", "AddDirtyBox"});
    add(&Reader::on_update_texture, {"UpdateTexture"});
    add(&Reader::on_update_surface, {"UpdateSurface"});
    add(&Reader::on_present, {"Present", "PresentEx"});

    sees_failures = false;
    add(&Reader::on_create,
        {"CreateVertexBuffer", "CreateIndexBuffer", "CreateTexture", "CreateCubeTexture",
         "CreateVolumeTexture", "CreateOffscreenPlainSurface", "CreateOffscreenPlainSurfaceEx",
         "CreateRenderTarget", "CreateRenderTargetEx", "CreateDepthStencilSurface",
         "CreateDepthStencilSurfaceEx"});
    add(&Reader::on_create_device, {"CreateDevice", "CreateDeviceEx"});
    add(&Reader::on_reset, {"Reset", "ResetEx"});
    add(&Reader::on_create_swap_chain, {"CreateAdditionalSwapChain"});
    add(&Reader::on_get_swap_chain, {"GetSwapChain"});
    add(&Reader::on_get_subresource, {"GetSurfaceLevel", "GetCubeMapSurface", "GetVolumeLevel"});
    add(&Reader::on_get_back_buffer, {"GetBackBuffer"});
    add(&Reader::on_get_bound_surface, {"GetRenderTarget", "GetDepthStencilSurface"});
    add(&Reader::on_query_interface, {"QueryInterface"});
    add(&Reader::on_release, {"Release"});
    add(&Reader::on_dirty_everything, {"GenerateMipSubLevels", "SetAutoGenFilterType"});
    add(&Reader::on_preload, {"PreLoad"});
    add(&Reader::on_read_back, {"GetRenderTargetData", "GetFrontBufferData"});
    add(&Reader::on_evict, {"EvictManagedResources"});
    add(&Reader::on_set_target, {"SetRenderTarget", "SetDepthStencilSurface"});
    add(&Reader::on_set_input, {"SetStreamSource", "SetStreamSourceFreq", "SetIndices",
                                "SetTexture", "SetFVF", "SetVertexDeclaration"});
    add(&Reader::on_create_declaration, {"CreateVertexDeclaration"});
    add(&Reader::on_state_block,
        {"BeginStateBlock", "EndStateBlock", "CreateStateBlock", "Capture", "Apply"});
    add(&Reader::on_draw,
        {"DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP"});
    add(&Reader::on_clear, {"Clear"});
    add(&Reader::on_blit, {"ColorFill", "StretchRect"});
    add(&Reader::on_create_query, {"CreateQuery"});
    add(&Reader::on_query, {"Issue", "GetData"});
    return table;
  }();
  const auto known = by_method.find(method);
  return known == by_method.end() ? nullptr : &known->second;
}

void Reader::feed(std::string_view text) {
  while (!text.empty()) {
    const size_t end = text.find('\n');
    const std::string_view piece = text.substr(0, end);
    if (end != std::string_view::npos && unfinished_line_.empty()) {
      read_line(piece.substr(0, max_line_bytes));
    } else {
      unfinished_line_ += piece.substr(0, max_line_bytes - unfinished_line_.size());
      if (end == std::string_view::npos) {
        return;
      }
      read_line(unfinished_line_);
      unfinished_line_.clear();
    }
    text.remove_prefix(end + 1);
  }
}

void Reader::read_line(std::string_view line) {
  ++line_number_;
  if (line.find('\x1B') != std::string_view::npos) {
    copy_without_colours(line, plain_line_);
    line = plain_line_;
  }
  if (const std::optional<Call> next = Call::parse(line); next && is_direct3d9(*next)) {
    follow(*next);
  } else if (const std::optional<Call> buried = find_buried_call(line)) {
    count_call(*buried);
    leave_out(*buried, "other text, such as a timestamp, comes before the call; remove it");
  }
}

void Reader::count_call(const Call& call) {
  ++findings().calls;
  findings().has_call_with_names |= call.rest.starts_with("this");
  findings().has_call_without_names |= call.lacks_argument_names();
  if (call.method == "Lock" || call.method == "LockRect" || call.method == "LockBox") {
    ++findings().lock_calls;
  }
}

void Reader::leave_out(const Call& call, std::string_view cause) {
  Report& report = findings();
  if (++report.unreadable_line_count <= i64{Report::unreadable_lines_kept}) {
    report.unreadable_lines.push_back(
        {line_number_, std::string(call.method) + ": " + std::string(cause)});
  }
}

void Reader::follow(const Call& call) {
  count_call(call);
  if (!call.has_bracket) {
    leave_out(call, "no arguments follow its name");
    return;
  }
  if (call.lacks_argument_names()) {
    leave_out(call, "its arguments have no names, as with --arg-names=no");
    return;
  }
  const Handling* handling = handling_of(call.method);
  if (handling == nullptr) {
    return;
  }
  begin_call(call.number.value_or(line_number_));
  try {
    const auto [arguments, result] = call.split();
    const Invocation invocation{call, arguments, result, read_hresult(result),
                                arguments.address("this")};
    if (handling->sees_failures || !invocation.has_failed()) {
      (this->*handling->handler)(invocation);
    }
  } catch (const Malformed& fault) {
    leave_out(call, fault.what());
  }
}

Report Reader::finish() {
  feed("\n");
  retire_all();
  devices_.for_each([this](const DeviceState& device) { retire_own_surfaces(device); });
  for (const auto& [address, chain] : extra_swap_chains_) {
    retire_buffers(chain);
  }
  findings().frames = frame();
  end_frame();
  return std::move(findings());
}

}  // namespace d3dfp::trace
